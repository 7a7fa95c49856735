"""`expert` looks ahead on rules of its own. They must be the real ones."""

from itertools import product

from elf import v1 as pb
from elf_bots.strategies.expert.position import OVER, holder_in
from elf_bots.strategies.pool.tuning import Planner
from elf_bots.strategies.random_play import RandomPlay
from elf_rules import state
from tests.strategies.tables import ODD_TABLES, moves, new_game, real_position


def make(position, move):
    match move.WhichOneof("kind"):
        case "deal":
            position.deal([(seat, 1) for seat in move.deal.seats])
        case "challenge":
            position.challenge(holder_in(move.challenge))
        case "play":
            index = position.hands[position.turn].index(move.play.card.value)
            position.play(index, move.play.side == pb.SIDE_FOR)
        case "pass_turn":
            position.pass_turn()
        case "award":
            position.award(move.award.seat)


def test_a_position_goes_through_whole_games_as_the_rules_do(monkeypatch):
    real_shuffle = state.shuffle
    monkeypatch.setattr(  # Only the first shuffle: a position puts played cards back in order.
        state, "shuffle", lambda items, seed, k: list(items) if k else real_shuffle(items, seed, k)
    )
    reasons = set()
    for number, (kind, settings) in enumerate(product([RandomPlay, Planner] * 2, ODD_TABLES)):
        game, position = new_game(settings, number), None
        for view, move in moves(game, number, kind):
            if view.phase != pb.PHASE_PREDICT:
                real = real_position(game, view)
                position = (position or real).copy()
                assert vars(position) == vars(real)
                make(position, move)
        result = game.view().result
        assert (position.phase, position.stones) == (OVER, list(result.stones))
        reasons.add(result.reason)
    assert reasons == set(pb.EndReason.values()[1:])
