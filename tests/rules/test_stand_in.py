import random

import pytest

from elf import v1 as pb
from elf_rules import Game
from elf_rules.stand_in import stand_in_move
from tests.rules.positions import talk_at_random


def play_stand_in(game):
    seat = game.waiting_for()[0]
    game.apply(seat, stand_in_move(game._state, game.view(seat)), pb.MADE_BY_CLOCK)


@pytest.mark.parametrize("players", [3, 5, 8])
def test_stand_ins_break_no_word_that_a_move_could_keep(players):
    rng, kept = random.Random(players), 0
    for number in range(12):
        game = Game(pb.Settings(round_limit=5), list("abcdefgh")[:players], bytes([number]) * 32)
        while game.waiting_for():
            list(talk_at_random(game, rng))
            play_stand_in(game)
        outcomes = [event.settled.outcome for event in game.events()]
        assert pb.OUTCOME_BROKEN not in outcomes
        kept += outcomes.count(pb.OUTCOME_KEPT)
    assert kept > 5


def test_a_deal_for_many_small_promises_has_all_its_cards():
    game = Game(pb.Settings(stones=31, first_challenger=0), list("abcdefgh"), bytes(32))
    for _ in range(8):
        play_stand_in(game)
    for seat, cards in enumerate([5, 1, 1, 1, 1], 1):
        game.make_offer(0, pb.Offer(give={"deal_to": {"seat": seat, "cards": cards}}))
    play_stand_in(game)
    assert [player.hand_size for player in game.view().players][1:6] == [5, 1, 1, 1, 1]
