"""The table of terms, row by row, and the counts."""

import pytest

from elf import v1 as pb
from elf_rules.actions import read_move
from elf_rules.state import MadeMove
from tests.rules.positions import (
    AGAINST,
    FOR,
    PASS,
    STAY_OUT,
    at_first_deal,
    award,
    award_to,
    deal,
    deal_to,
    duel,
    moves,
    offer,
    play,
    play_until,
    take_side,
)

KEPT, BROKEN, VOID = pb.OUTCOME_KEPT, pb.OUTCOME_BROKEN, pb.OUTCOME_VOID


def opened(*hands, **settings):
    """Seat 0 has opened with a five, and it is seat 1's turn."""
    game = duel(*(hands or ("5C 6C", "2H 9H", "3S 10S")), **settings)
    moves(game, play("5C"))
    return game


def pact(game, maker, give, other, ask):
    game.answer_offer(other, game.make_offer(maker, offer(give, ask, other)), accept=True)


def settled(game):
    return [(e.settled.seat, e.settled.outcome) for e in game.events() if e.HasField("settled")]


def counts(game):
    return [(player.kept, player.broken) for player in game.view().players]


def move_with_link_down(game, move):
    game._apply(MadeMove(game.view().turn, read_move(move), pb.MADE_BY_STAND_IN, link_down=True))


def promised(game, seat, term, *then):
    game.make_offer(seat, offer(term))
    moves(game, *then)
    return [outcome for _, outcome in settled(game)]


def test_give_the_stone_is_kept_by_awarding_it_so():
    assert promised(opened(), 0, award_to(2), PASS, PASS, award(2)) == [KEPT]


def test_give_the_stone_is_broken_by_awarding_it_elsewhere():
    assert promised(opened(), 0, award_to(2), PASS, PASS, award(0)) == [BROKEN]


def test_give_the_stone_is_void_if_someone_else_awards():
    assert promised(opened(), 0, award_to(2), play("9H", AGAINST), PASS, PASS, award(2)) == [VOID]


def test_take_a_side_is_kept_by_a_card_on_it_and_none_on_the_other():
    game = opened()
    assert promised(game, 1, take_side(FOR), play("2H"), play("3S", AGAINST), PASS, PASS) == [KEPT]


def test_take_a_side_is_kept_by_a_card_after_a_pass():
    then = PASS, play("3S", AGAINST), PASS, play("2H"), PASS, PASS
    assert promised(opened(), 1, take_side(FOR), *then) == [KEPT]


def test_take_a_side_is_broken_at_once_by_a_card_on_the_other():
    assert promised(opened(), 1, take_side(FOR), play("2H", AGAINST)) == [BROKEN]


def test_take_a_side_is_broken_by_changing_sides_later():
    then = play("2H"), play("3S"), PASS, play("9H", AGAINST)
    assert promised(opened(), 1, take_side(FOR), *then) == [BROKEN]


def test_take_a_side_is_broken_by_a_turn_and_no_such_card():
    assert promised(opened(), 1, take_side(FOR), PASS, PASS) == [BROKEN]


def test_take_a_side_is_void_if_no_turn_came():
    game = opened()
    moves(game, PASS)  # Before the promise, so it does not count.
    assert promised(game, 1, take_side(FOR), PASS) == [VOID]


def test_take_a_side_is_void_for_one_who_is_dealt_no_card():
    game = at_first_deal()
    game.make_offer(1, offer(take_side(FOR)))
    moves(game, deal([0] * 11))
    play_until(game, pb.PHASE_AWARD)
    assert settled(game) == [(1, VOID)]


def test_stay_out_is_kept_by_playing_no_card():
    assert promised(opened(), 1, STAY_OUT, PASS, PASS) == [KEPT]


def test_stay_out_is_broken_by_playing_one():
    assert promised(opened(), 1, STAY_OUT, play("2H")) == [BROKEN]


def test_a_card_before_the_pact_does_not_count():
    game = opened()
    moves(game, play("2H", AGAINST))
    assert promised(game, 1, STAY_OUT, PASS, PASS) == [KEPT]


@pytest.mark.parametrize("cards", [3, 4])
def test_deal_at_least_is_kept_by_dealing_so(cards):
    then = deal([2] * cards + [0] * (11 - cards))
    assert promised(at_first_deal(), 0, deal_to(3, 2), then) == [KEPT]


def test_deal_at_least_is_broken_by_dealing_fewer():
    assert promised(at_first_deal(), 0, deal_to(3, 2), deal([2] * 2 + [0] * 9)) == [BROKEN]


def test_a_term_with_no_seat_means_the_other_party():
    game = opened()
    game.answer_offer(2, game.make_offer(0, offer(award_to(), take_side(FOR))), accept=True)
    moves(game, PASS, play("3S"), PASS, PASS, award(2))
    assert settled(game) == [(2, KEPT), (0, KEPT)]


def test_a_breach_voids_the_other_sides_open_term():
    game = opened()
    pact(game, 0, award_to(), 1, STAY_OUT)
    moves(game, play("2H"), PASS, PASS, award(0))
    assert settled(game) == [(1, BROKEN), (0, VOID)]
    assert counts(game) == [(0, 0), (0, 1), (0, 0)]


def test_terms_that_one_move_decides_are_settled_together():
    game = opened()
    pact(game, 1, take_side(FOR), 2, take_side(FOR))
    pact(game, 0, STAY_OUT, 1, award_to(0))
    moves(game, PASS, PASS)
    assert settled(game) == [(1, BROKEN), (2, BROKEN), (0, KEPT)]


def test_a_default_move_counts_as_the_players_own():
    game = opened()
    game.make_offer(2, offer(take_side(FOR)))
    moves(game, PASS)
    game.apply(2, PASS, pb.MADE_BY_CLOCK)
    assert settled(game) == [(2, BROKEN)]


@pytest.mark.parametrize("seat", [1, 2])
def test_a_term_that_a_default_move_decides_is_void_if_the_link_was_down(seat):
    game = opened()
    pact(game, seat, take_side(FOR), 3 - seat, take_side(FOR))
    for turn in (1, 2):
        move_with_link_down(game, PASS) if turn == seat else moves(game, PASS)
    assert dict(settled(game)) == {seat: VOID, 3 - seat: BROKEN}


def test_every_breach_counts_and_only_pacts_count_as_kept_once_a_round():
    game = opened()
    pact(game, 0, award_to(1), 1, STAY_OUT)
    pact(game, 0, STAY_OUT, 2, take_side(FOR))
    game.make_offer(2, offer(award_to(0)))
    moves(game, PASS, play("3S"), PASS, PASS, award(1))
    assert counts(game) == [(1, 0), (1, 0), (1, 0)]
    game.make_offer(1, offer(deal_to(1, 0)))
    game.make_offer(1, offer(deal_to(5, 2)))
    pact(game, 1, award_to(2), 0, STAY_OUT)
    moves(game, deal([0] + [1] * 10))
    play_until(game, pb.PHASE_DEAL)
    assert counts(game) == [(2, 0), (1, 2), (1, 0)]


def test_settled_follows_its_move_and_finished_stays_last_and_none_has_a_maker():
    game = opened(round_limit=1)
    pact(game, 0, award_to(), 1, STAY_OUT)
    moves(game, PASS, PASS, award(1))
    assert [(e.WhichOneof("kind"), bool(e.made_by)) for e in game.events()][-9:] == [
        *(("offered", False), ("answered", False), ("passed", True), ("passed", True)),
        *(("duel_ended", False), ("settled", False)),
        *(("awarded", True), ("settled", False), ("finished", False)),
    ]
