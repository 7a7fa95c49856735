import pytest

from elf import v1 as pb
from elf_bots.catalog import load_strategy
from elf_bots.strategies.pool.early import EARLY
from elf_bots.strategies.pool.exploiter import Trained
from elf_bots.strategies.pool.held_out import HELD_OUT
from elf_bots.strategies.pool.tuning import TUNING
from tests.strategies.tables import ODD_TABLES, play


@pytest.mark.parametrize("kind", [*TUNING, *EARLY, *HELD_OUT])
def test_each_loads_by_name_and_plays_legally_at_any_table(kind):
    assert load_strategy(f"{kind.__module__}:{kind.__name__}") is kind
    for number, settings in enumerate(ODD_TABLES):
        assert play([kind] * settings.seats, number, settings).view().phase == pb.PHASE_FINISHED


def test_the_exploiter_plays_legally():
    assert play([Trained] * 3, 0, ODD_TABLES[0]).view().phase == pb.PHASE_FINISHED
