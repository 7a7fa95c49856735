import pytest

from elf import v1 as pb
from tests.rules.positions import assert_refused, at_first_deal, deal, default_move, play_until


def test_everyone_sees_how_many_cards_each_player_got():
    game = at_first_deal()
    game.apply(0, deal([0, 2, 2, 2, 2, 2, 2, 2, 2, 2, 0]))
    assert [player.hand_size for player in game.view().players] == [2, 0, 9]
    assert game.events()[-1].dealt.counts == [2, 0, 9]
    assert game.view().deck_size == 41


def test_the_challenger_does_not_see_the_cards_first():
    assert not at_first_deal().view(0).prompt.drawn


def test_with_a_sighted_deal_each_drawn_card_goes_to_the_seat_named_for_it():
    game = at_first_deal(sighted_deal=True)
    drawn = game.view(0).prompt.drawn
    game.apply(0, deal([1, *[0] * 9, 2]))
    assert (game.view(1).hand, game.view(2).hand) == ([drawn[0]], [drawn[10]])
    assert game.events(0)[-1].dealt.drawn == drawn


def test_the_challenger_must_hold_a_card_afterwards_old_or_new():
    game = at_first_deal()
    assert_refused(game, 0, deal([1] * 11), "at least one")
    default_move(game)
    play_until(game, pb.PHASE_DEAL).apply(1, deal([2] * 11))
    assert game.view().phase == pb.PHASE_CHALLENGE


@pytest.mark.parametrize(
    ("seats", "words"),
    [([0] * 10, "11 receivers"), ([0] * 12, "11 receivers"), ([0] * 10 + [3], "no seat 3")],
)
def test_every_card_goes_to_a_seat(seats, words):
    assert_refused(at_first_deal(), 0, deal(seats), words)


def test_only_the_challenger_deals():
    assert_refused(at_first_deal(), 1, deal([1] * 11), "not your turn", pb.REASON_NO_SUCH_PROMPT)
