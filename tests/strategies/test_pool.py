import pytest

from elf import v1 as pb
from elf_bots.catalog import load_strategy
from elf_bots.strategies.pool import exploiter
from elf_bots.strategies.pool.held_out import HELD_OUT
from elf_bots.strategies.pool.tuning import TUNING
from tests.strategies.tables import ODD_TABLES, play


@pytest.mark.parametrize("kind", [*TUNING, *HELD_OUT])
def test_each_loads_by_name_and_plays_legally_at_any_table(kind):
    assert load_strategy(f"{kind.__module__}:{kind.__name__}") is kind
    for number, settings in enumerate(ODD_TABLES):
        assert play([kind] * settings.seats, number, settings).view().phase == pb.PHASE_FINISHED


def test_the_halves_share_no_opponent():
    assert not any(issubclass(kind, TUNING) for kind in HELD_OUT)


@pytest.mark.slow
@pytest.mark.parametrize(
    "name", ["Exploiter", "Even", "Alternating", "Modest", "Swindler", "Trained"]
)
def test_the_exploiters_play_legally(name):
    kind = getattr(exploiter, name)
    for settings in pb.Settings(seats=4), *ODD_TABLES[:3]:
        assert play([kind] * settings.seats, 0, settings).view().phase == pb.PHASE_FINISHED
