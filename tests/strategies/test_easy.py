import pytest

from elf import v1 as pb
from elf_bots.strategies.easy import Easy
from elf_bots.strategies.pool.tuning import Dabbler
from elf_bots.strategies.random_play import RandomPlay
from tests.strategies.tables import ODD_TABLES, moves, new_game, win_share


@pytest.mark.parametrize("settings", [pb.Settings(seats=4), *ODD_TABLES])
def test_it_plays_no_nonsense_at_any_table(settings):
    for view, move in moves(new_game(settings, 1), 1, Easy):
        assert sum(move.predict.stones) <= view.settings.stones
        if move.HasField("award"):
            short = [said > p.stones for said, p in zip(view.prediction, view.players, strict=True)]
            assert short[move.award.seat] or not any(short)


def test_it_loses_to_a_beginner_and_beats_chance():
    assert win_share(Dabbler, [Easy], 40) > 0.5  # Every fifth of its moves is by lot.
    assert win_share(Easy, [RandomPlay], 10) > 0.6
