"""Offers, whispers and staying out, in the real application."""

from contextlib import asynccontextmanager

import pytest

from drivers.screens import ENTER, ESC, RIGHT, client, in_terminal
from elf import v1 as pb
from elf_bots.strategies.bargains import BACK, STAY_OUT
from tests.client.games import friends
from tests.client.tables import stub_page
from tests.client.test_full_screen import joining
from tests.client.test_plain import at
from tests.rules.positions import AGAINST, PASS
from tests.session.stubs import StubSeat
from tests.words.test_offers import ANN, FOX, OWL, foxs_duel, play, stone


@asynccontextmanager
async def at_foxs_duel():
    """It is ann's turn. `show` sends her what has happened in the game since."""
    game, seat = foxs_duel(), StubSeat()
    game.apply(OWL, PASS)
    game.hear_offers(ANN)

    def show():
        seat.show(game, ANN)

    show()
    async with client(flow=lambda terminal: terminal.show(stub_page(seat))) as ann:
        await ann.see("Your turn")
        yield ann, seat, game, show


def bells(ann):
    return ann.written.count("\a") - ann.written.count("\x1b]2;")


async def test_the_best_offer_is_a_key_and_enter_away_and_a_double_tap_makes_no_move():
    async with at_foxs_duel() as (ann, seat, _game, _show):
        ann.press("o")
        await ann.answer("Give Owl the stone, and I back you(.|\n)*from 1 to 0", ENTER * 2)
        await ann.see("Play for or against Fox")
        await ann.answer("", "o")
        await ann.answer("Make an offer", RIGHT)
        await ann.answer("→ 1 You to Fox: “Give me the stone")
        await ann.until(lambda: len(seat.offers) == 2)
        assert [(o.to_seat, o.ask, o.give) for o in seat.offers] == [
            (FOX, stone(OWL), BACK),
            (FOX, stone(ANN), BACK),
        ]
        assert seat.moves == []


async def test_an_offer_rings_and_takes_no_key_that_was_meant_for_the_duel():
    async with at_foxs_duel() as (ann, seat, game, show):
        before = bells(ann)
        ann.press("f0")
        await ann.see(r"\[for\]")
        game.make_offer(FOX, pb.Offer(to_seat=ANN, ask=BACK, give=stone(OWL)))
        show()
        await ann.answer(r"\[for\](.|\n)*“Back me, and Owl gets the stone.” Y or N", "p" + ENTER)
        await ann.until(lambda: seat.moves)
        assert (seat.moves, seat.answers, bells(ann)) == ([PASS], [], before + 1)
        game.apply(ANN, PASS)
        show()
        await ann.see("You pass")
        assert "Y or N" not in ann.text  # She can no longer accept it.


async def test_n_and_enter_decline():
    async with at_foxs_duel() as (ann, seat, game, show):
        game.make_offer(FOX, pb.Offer(to_seat=ANN, ask=BACK, give=stone(OWL)))
        show()
        await ann.answer("Y or N", "n")
        await ann.answer(r"\[decline\]")
        await ann.until(lambda: seat.answers == [(1, False)])


async def test_enter_accepts_no_other_offer_than_the_one_that_was_selected():
    async with at_foxs_duel() as (ann, seat, game, show):
        game.make_offer(FOX, pb.Offer(ask=BACK, give=stone(OWL)))
        show()
        await ann.answer("Y or N", "y")
        await ann.see(r"\[accept\]")
        game.answer_offer(FOX, 1, accept=False)
        game.make_offer(FOX, pb.Offer(ask=STAY_OUT, give=stone(FOX)))
        show()
        await ann.answer("1 Fox to anyone: “Stay out")
        await ann.see("The game has moved on")
        assert (seat.answers, seat.moves) == ([], [])


async def test_a_pact_is_shown_selects_a_card_and_warns_of_its_breach():
    async with at_foxs_duel() as (ann, _seat, game, show):
        game.answer_offer(ANN, game.make_offer(FOX, pb.Offer(ask=BACK, give=stone(OWL))), True)
        show()
        await ann.answer(r"Pact: Fox to you(.|\n)*\[for\]", "a")
        await ann.see("This breaks your pact with Fox")
        play(game, ANN, AGAINST)
        show()
        await ann.see(r"ann \(you\).*✗1(.|\n)*You break the pact")


async def test_one_choice_passes_for_the_rest_of_the_duel_and_esc_ends_that():
    async with at_foxs_duel() as (ann, seat, game, show):

        def come_round():
            play(game, ANN, AGAINST)  # What she sends goes nowhere, and the duel must go on.
            play(game, FOX, pb.SIDE_FOR)
            game.apply(OWL, PASS)
            show()

        await ann.answer("", "s" + ENTER)
        await ann.see("You pass for the rest")
        come_round()
        await ann.until(lambda: seat.moves == [PASS, PASS])
        await ann.answer("join in again", ESC)
        await ann.until(lambda: "for the rest" not in ann.text)
        come_round()
        await ann.see("Your turn")
        assert len(seat.moves) == 2


async def test_a_whisper_rings_and_a_key_answers_it(server):
    async with friends(server, "bob", "cy", bot=True, seats=4) as (bob, cy), joining(server) as ann:
        await ann.see("Press Enter when")
        before = bells(ann)
        await bob.seat.say("psst", to=["ann"])
        await ann.answer("bob whispers to you: psst", "ryes" + ENTER)
        await ann.see("You whisper to bob: yes(.|\n)*Bots understand offers")
        await ann.until(lambda: (bob.heard(), cy.heard()) == (["psst", "yes"], ["", ""]))
        assert bells(ann) == before + 1


@pytest.mark.slow
async def test_in_plain_mode_offers_are_made_and_answered_by_number(server):
    async with (
        friends(server, "bob", "cy", first_challenger=1) as (bob, cy),
        in_terminal("elf-client", *at(server), "--plain", columns=200, rows=80) as ann,
    ):
        await ann.answer("Are you ready")
        await ann.answer("Predict in secret")
        await ann.answer("A prediction is final")
        await ann.answer("Play for or against cy", "/offer" + ENTER)
        await ann.answer("1. You to cy: (.|\n)*Type /offer and", "/offer 1 me" + ENTER)
        await ann.until(lambda: bob.view.offers)
        assert (bob.view.offers[0].ask, bob.view.offers[0].give) == (stone(2), BACK)
        await cy.seat.make_offer(1, pb.Offer(ask=STAY_OUT, give=stone(0)))
        await ann.answer("Type /accept 2 or /decline 2", "/accept 2" + ENTER)
        await ann.answer("a pact with cy", "out" + ENTER)
        await ann.see("You keep the pact")
        ann.press("/history" + ENTER)
        await ann.see("cy: kept stones: 1; word: 1 broken")
