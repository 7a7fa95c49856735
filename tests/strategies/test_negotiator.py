from statistics import mean

import pytest

from elf import v1 as pb
from elf_bots.strategies.steady import Steady
from elf_bots.strategy import new_strategy
from tests.rules.positions import (
    AGAINST,
    FOR,
    PASS,
    STAY_OUT,
    at_first_deal,
    award_to,
    deal_to,
    duel,
    moves,
    offer,
    take_side,
)
from tests.rules.positions import play as card
from tests.strategies.dealers import Chatterbox, Liar, Silent, wins
from tests.strategies.tables import ODD_TABLES, play


def answer(game, proposal, prediction):
    """Seat 1's answer to seat 0."""
    game.make_offer(0, proposal)
    view = game.view(1)
    view.prediction[:] = prediction
    return new_strategy(Steady).answer_offer(view, view.offers[-1])


def opened():
    game = duel("5C 6C", "2H 9H", "3S 10S")
    moves(game, card("5C"))
    return game


@pytest.mark.parametrize(
    ("give", "ask", "prediction", "accepts"),
    [
        (award_to(), take_side(FOR), [0, 2, 0], True),
        (award_to(), take_side(FOR), [2, 0, 2], False),
        (award_to(2), take_side(FOR), [0, 0, 1], True),
        (award_to(2), STAY_OUT, [0, 0, 1], True),
        (award_to(0), STAY_OUT, [0, 0, 1], False),
        (STAY_OUT, award_to(2), [0, 0, 1], True),
        (STAY_OUT, award_to(), [0, 0, 1], False),
        (take_side(FOR), take_side(AGAINST), [0, 1, 0], False),
    ],
)
def test_it_accepts_what_serves_its_prediction(give, ask, prediction, accepts):
    assert answer(opened(), offer(give, ask), prediction) is accepts


def test_it_trusts_nobody_who_has_broken_their_word():
    game = at_first_deal()
    game.make_offer(0, offer(deal_to(11, 0)))
    moves(game, game.view(0).prompt.default_move)
    assert not answer(game, offer(award_to(), take_side(FOR)), [0, 2, 0])


def test_it_backs_with_one_card_and_then_does_not_change_sides():
    game, steady = opened(), new_strategy(Steady, 0)
    game.answer_offer(1, game.make_offer(0, offer(award_to(), take_side(FOR))), accept=True)
    assert steady.decide(game.view(1)).play.card.value == 2
    moves(game, card("2H"), card("3S"), PASS)
    assert steady.decide(game.view(1)).play.side != AGAINST


def test_four_of_them_make_a_few_offers_and_in_most_games_a_pact():
    records = [play([Steady] * 4, number).record() for number in range(20)]
    assert sum(any(each.HasField("accepted_by") for each in r.offers) for r in records) > 10
    assert (
        max(sum(each.seat == seat for each in r.offers) for r in records for seat in range(4)) <= 3
    )


@pytest.mark.parametrize("settings", [pb.Settings(seats=4), *ODD_TABLES[:5]], ids=range(6))
def test_it_keeps_its_word_whatever_it_has_agreed_to(settings):
    kept = 0
    for number in range(3):
        kinds = [Chatterbox, Steady] * settings.seats
        players = play(kinds[: settings.seats], number, settings).view().players
        assert not any(player.broken for player in players)
        kept += sum(player.kept for player in players)
    assert kept or settings.round_limit == 1


@pytest.mark.slow
def test_promising_everything_and_keeping_nothing_does_not_pay():
    assert mean(wins(Liar, 600)) <= mean(wins(Silent, 600)) + 0.05
