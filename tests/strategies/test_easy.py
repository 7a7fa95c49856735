import pytest

from elf import v1 as pb
from elf_bots.strategies.easy import Easy
from elf_bots.strategies.pool.tuning import Dabbler
from elf_bots.strategies.random_play import RandomPlay
from tests.rules.positions import FOR, award_to, offer, take_side
from tests.strategies.tables import ODD_TABLES, moves, new_game, told, win_share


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


def test_it_accepts_a_stone_that_it_lacks_and_no_other():
    def answer(receiver):
        game = new_game(pb.Settings(seats=3, first_challenger=0), 0)
        game.apply(1, pb.Move(predict=pb.Predict(stones=[0, 2, 0])))
        next(view for view, _ in moves(game, 0, Easy) if view.duel.plays)
        game.make_offer(0, offer(award_to(receiver), take_side(FOR)))
        return told(game, 1, Easy).answer_offer(game.view(1), game.view(1).offers[-1])

    assert (answer(1), answer(2)) == (True, False)
