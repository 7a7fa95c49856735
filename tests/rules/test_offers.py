"""Which offers and answers are allowed, and what a record keeps of them."""

import random

import pytest

from elf import v1 as pb
from elf_rules import RecordError, Refusal, dump_record, parse_record, replay, verify_record
from elf_rules.follow import advance
from tests.rules.positions import (
    AGAINST,
    FOR,
    PASS,
    STAY_OUT,
    all_views,
    at_first_deal,
    award_to,
    deal_to,
    duel,
    finished_game,
    moves,
    new_game,
    offer,
    play,
    play_until,
    random_game,
    take_side,
    talk_at_random,
)

BACK_ME = offer(award_to(), take_side(FOR))


def position(*then, hands=("5C 6C", "2H 9H", "3S 10S", "")):
    game = duel(*hands)
    moves(game, *then)
    return game


def opened():
    return position(play("5C"))


def is_refused(game, reason, act, *arguments):
    before = all_views(game)
    with pytest.raises(Refusal) as raised:
        act(*arguments)
    assert pb.Reason.Name(raised.value.reason) == f"REASON_{reason}"
    assert raised.value.message.endswith(".") and all_views(game) == before


def test_an_offer_becomes_a_pact_for_all_to_see():
    game = opened()
    assert game.make_offer(0, offer(award_to(), take_side(FOR), to=2)) == 1
    moves(game, PASS)
    game.answer_offer(2, 1, accept=True)
    expected = pb.Offer(id=1, seat=0, to_seat=2, give=award_to(), ask=take_side(FOR), accepted_by=2)
    expected.state, expected.made_after, expected.accepted_after = pb.OFFER_STATE_BINDING, 7, 8
    assert [list(game.view(seat).offers) for seat in (None, 0, 1)] == [[expected]] * 3


def test_an_offer_to_anyone_stays_open_when_declined_and_goes_to_the_first_who_accepts():
    game = position(play("5C"), hands=("5C", "2H", "3S", "4D"))
    game.make_offer(0, BACK_ME)
    game.answer_offer(1, 1, accept=False)
    assert game.view().offers[0].state == pb.OFFER_STATE_OPEN
    is_refused(game, "OFFER_CLOSED", game.answer_offer, 1, 1, True)
    game.answer_offer(3, 1, accept=True)
    for seat, accept in (2, True), (2, False), (3, False), (0, False):
        is_refused(game, "OFFER_CLOSED", game.answer_offer, seat, 1, accept)


@pytest.mark.parametrize(
    ("to", "answers", "state"),
    [
        (1, [(1, True)], "BINDING"),
        (1, [(1, False)], "DECLINED"),
        (1, [(0, False)], "WITHDRAWN"),
        (None, [(1, False), (2, False), (3, False)], "DECLINED"),
    ],
)
def test_the_same_answer_again_is_ok_and_changes_nothing_even_after_the_round(to, answers, state):
    game = opened()
    game.make_offer(0, offer(award_to(), STAY_OUT, to))
    for seat, accept in answers:
        game.answer_offer(seat, 1, accept)
    assert pb.OfferState.Name(game.view().offers[0].state) == f"OFFER_STATE_{state}"
    before = all_views(play_until(game, pb.PHASE_DEAL))
    game.answer_offer(answers[0][0], 1, answers[0][1])
    assert all_views(game) == before


def test_a_promise_holds_at_once_and_cannot_be_withdrawn_or_answered():
    game = opened()
    game.make_offer(1, offer(STAY_OUT))
    assert game.view().offers[0].state == pb.OFFER_STATE_BINDING
    is_refused(game, "OFFER_CLOSED", game.answer_offer, 1, 1, False)
    is_refused(game, "OFFER_CLOSED", game.answer_offer, 0, 1, True)


def test_only_its_addressee_answers_an_offer():
    game = opened()
    game.make_offer(0, offer(award_to(), STAY_OUT, to=1))
    is_refused(game, "NOT_YOUR_OFFER", game.answer_offer, 2, 1, True)
    is_refused(game, "BAD_OFFER", game.answer_offer, 0, 1, True)
    for number in (0, 2, -1):
        is_refused(game, "NO_SUCH_OFFER", game.answer_offer, 1, number, True)


def test_each_player_has_five_offers_a_round_and_they_lapse_with_it():
    game = opened()
    for _ in range(5):
        game.make_offer(0, BACK_ME)
    is_refused(game, "TOO_MANY_OFFERS", game.make_offer, 0, BACK_ME)
    game.make_offer(1, offer(STAY_OUT))
    assert not play_until(game, pb.PHASE_DEAL).view().offers
    is_refused(game, "OFFER_CLOSED", game.answer_offer, 2, 1, True)
    assert game.make_offer(0, offer(STAY_OUT)) == 7


def test_there_are_no_offers_outside_a_round_or_against_the_house_rules():
    for game in new_game(), play_until(new_game(round_limit=1), pb.PHASE_FINISHED):
        is_refused(game, "WRONG_ROUND", game.make_offer, 1, offer(STAY_OUT))
    game = at_first_deal(no_offers=True)
    is_refused(game, "NO_OFFERS", game.make_offer, 1, offer(STAY_OUT))


@pytest.mark.parametrize(
    "bad",
    [
        offer(award_to(1), STAY_OUT, to=0),
        offer(award_to(1), STAY_OUT, to=3),
        offer(award_to(1), STAY_OUT, to=-1),
        offer(None, STAY_OUT),
        offer(award_to(1), pb.Term()),
        offer(award_to(3)),
        offer(award_to()),
        offer(award_to(1), take_side(0)),
        offer(award_to(1), take_side(99)),
        offer(deal_to(0, 1)),
        offer(deal_to(12, 1)),
        offer(deal_to(1, -1)),
    ],
)
def test_a_senseless_offer_is_refused(bad):
    game = at_first_deal()
    is_refused(game, "BAD_OFFER", game.make_offer, 0, bad)


FIVE, NINE_AGAINST = play("5C"), play("9H", AGAINST)


@pytest.mark.parametrize(
    ("game", "seat", "term"),
    [
        (at_first_deal, 1, deal_to(1, 2)),
        (at_first_deal, 0, deal_to(1, 0)),
        (at_first_deal, 0, deal_to(11, 1)),
        (at_first_deal, 0, STAY_OUT),
        (position, 0, deal_to(1, 1)),
        (position, 0, take_side(FOR)),
        (opened, 0, take_side(AGAINST)),
        (opened, 3, take_side(FOR)),
        (opened, 3, STAY_OUT),
        (opened, 3, award_to(1)),
        (lambda: position(FIVE, NINE_AGAINST), 2, award_to(1)),
        (lambda: position(FIVE, PASS, PASS), 1, STAY_OUT),
        (lambda: position(FIVE, NINE_AGAINST, PASS, PASS), 0, award_to(1)),
        (lambda: position(play("AC"), play("AH"), hands=("AC 2C", "AH", "2S")), 2, award_to(1)),
    ],
)
def test_a_term_that_can_no_longer_be_kept_or_no_longer_be_broken_is_refused(game, seat, term):
    game = game()
    is_refused(game, "TERM_DECIDED", game.make_offer, seat, offer(term))


def test_that_is_judged_only_from_what_a_spectator_knows():
    for card in ("2H", "AH"):  # With the two, seat 1 cannot win. Nobody else knows that.
        assert position(FIVE, hands=("5C", card, "")).make_offer(1, offer(award_to(2))) == 1


def test_it_is_judged_again_at_the_acceptance():
    game = position(FIVE, hands=("5C", "2H", "3S"))
    game.make_offer(0, BACK_ME)
    moves(game, play("2H"))
    is_refused(game, "TERM_DECIDED", game.answer_offer, 1, 1, True)
    game.make_offer(2, offer(STAY_OUT))
    is_refused(game, "TERM_CONFLICT", game.answer_offer, 2, 1, True)


@pytest.mark.parametrize(
    ("seat", "first", "second"),
    [
        (0, award_to(1), award_to(1)),
        (0, award_to(1), award_to(2)),
        (1, STAY_OUT, STAY_OUT),
        (1, STAY_OUT, take_side(FOR)),
        (1, take_side(FOR), take_side(AGAINST)),
        (0, deal_to(3, 1), deal_to(3, 1)),
        (0, deal_to(5, 1), deal_to(6, 2)),  # The dealer needs a card too.
    ],
)
def test_a_term_that_repeats_or_contradicts_a_binding_one_is_refused(seat, first, second):
    game = at_first_deal()
    game.make_offer(seat, offer(first))
    is_refused(game, "TERM_CONFLICT", game.make_offer, seat, offer(second))


def game_with_talk(number):
    rng = random.Random(number)
    game, steps = random_game(number)
    for _ in steps:
        list(talk_at_random(game, rng))
    return game


@pytest.mark.parametrize("number", range(16))
def test_talk_changes_no_move_and_a_record_replays_it(number):
    game = game_with_talk(number)
    record, silent = (
        parse_record(dump_record(game.record()).encode()),
        finished_game(number).record(),
    )
    assert (record.moves, record.result) == (silent.moves, silent.result)
    assert record.format_version == 1 and record.offers
    *_, again = replay(record)
    assert again.view() == game.view() and again.record() == game.record()
    bound = [each for each in record.offers if each.state == pb.OFFER_STATE_BINDING]
    settled = sum(event.HasField("settled") for event in game.events())
    assert settled == sum(1 + each.HasField("ask") for each in bound)


@pytest.mark.parametrize(
    "change", [{"give_outcome": 9}, {"made_after": 1}, {"seat": 99}, {"id": 999}]
)
def test_a_record_with_a_false_offer_does_not_check_out(change):
    record = game_with_talk(1).record()
    record.offers[0].MergeFrom(pb.Offer(**change))
    with pytest.raises(RecordError) as raised:
        verify_record(record)
    assert raised.value.kind == "bad_offer"


@pytest.mark.parametrize("number", range(4))
def test_the_events_lead_to_the_offers_that_the_game_shows(number):
    def essence(view):
        offers = [
            (o.id, o.state, o.declined_by, o.give_outcome, o.ask_outcome) for o in view.offers
        ]
        return offers, [player.broken for player in view.players]

    rng, shown, seen = random.Random(number), pb.View(), 0
    game, steps = random_game(number)
    for _ in steps:
        list(talk_at_random(game, rng))
        for event in game.events(None, seen):
            advance(shown, event, game.view())
            seen = event.number
        assert essence(shown) == essence(game.view())
