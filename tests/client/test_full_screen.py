"""The real application, with keys and the mouse, at a real server."""

import re

from drivers.screens import DOWN, ENTER, ESC, PAGE_UP, RIGHT, TAB, client
from elf import v1 as pb
from elf_client.storage.records import saved_records
from elf_sdk import Connection
from elf_session import pace, sitting
from tests.client.games import friends

RESULT = "── Result"


def joining(server, name="ann", *more, **size):
    return client("--host", server.address, "--name", name, "--table", "kitchen", *more, **size)


async def start_and_predict(ann):
    await ann.answer("Press Enter when you are ready")
    await ann.answer("Predict in secret")
    await ann.answer("A prediction is final")


async def test_enter_alone_plays_a_whole_game_and_then_a_rematch_keeps_the_tally(server):
    async with friends(server, "bob", "cy", deck=pb.DECK_JOKERS) as others, joining(server) as ann:
        await ann.see("Deck: jokers, 55 cards")
        await ann.see(RESULT, pressing=ENTER)
        await ann.see("R joins the rematch, and Q quits", pressing=ENTER)
        await ann.see("Saved as")
        [record] = saved_records()
        assert record.result == others[0].view.result
        assert {move.made_by for move in record.moves} == {pb.MADE_BY_PLAYER}
        for text in (RESULT, "round limit", "The shuffle checked out", "Saved as"):
            assert text in ann.text
        assert re.search(rf"ann \(you\) +{record.result.errors[2]} ", ann.text)
        ann.press("v")
        await ann.answer("Replay", ESC)
        await ann.answer(RESULT, "r")
        await ann.see("Waiting for bob and cy to come back")
        assert "Deck: jokers, 55 cards" in ann.text
        winner = record.players[record.result.winners[0]].name
        assert re.search(f"Wins this evening:.* {winner} 1", ann.text)
        ann.press("q")
        await ann.task


async def test_a_key_pressed_before_a_question_was_on_screen_never_answers_it(server):
    async with friends(server, "bob", "cy") as (bob, _cy), joining(server) as ann:
        await ann.answer("Press Enter when", ENTER * 20)
        await ann.answer("Predict in secret", ENTER * 20)
        await ann.answer("A prediction is final", ENTER * 20 + "k")
        await ann.answer(r"\[ 4\](.|\n)*Deal 11 cards", DOWN + "t!" + ENTER)
        await ann.until(lambda: bob.heard() == ["!"])
        assert bob.view.phase == pb.PHASE_DEAL


async def test_typing_is_neither_lost_nor_a_move_when_the_turn_comes(server, monkeypatch):
    monkeypatch.setattr(sitting, "ATTENTIVE_SECONDS", 0)
    async with (
        friends(server, "bob", "cy", first_challenger=1) as (bob, cy),
        joining(server) as ann,
    ):
        cy.playing.clear()
        await start_and_predict(ann)
        await ann.answer("Waiting for the prediction of cy", "tplease p")
        await ann.see("Say: please p")
        assert "Your turn" not in ann.emulator.title
        bells = ann.written.count("\a") - ann.written.count("\x1b]2;")
        cy.playing.set()
        await ann.answer("Play for or against cy", "ass, quick" + ESC)
        await ann.answer("P pass", "t?" + ENTER)
        await ann.until(lambda: bob.heard() == ["please pass, quick?"])
        assert (bob.view.turn, len(bob.view.duel.plays)) == (2, 1)
        assert "Your turn" in ann.emulator.title
        assert ann.written.count("\a") - ann.written.count("\x1b]2;") == bells + 1


async def test_chat_and_names_show_as_typed_and_whispers_stay_private(server):
    name, line = "<b>B & {0}", "%s <i>&amp; {x} \\e[2J 李"
    async with friends(server, name, "cy", seats=4) as (bob, cy), joining(server) as ann:
        await ann.answer("Press Enter when", "/w <" + TAB + line + ENTER)
        await ann.until(lambda: bob.heard() == [line] and cy.heard() == [""])
        await bob.seat.say(line)
        await ann.see(re.escape(f"{name}: {line}"))
        await bob.seat.say("secret", to=["cy"])
        await ann.answer(re.escape(f"{name} whispers to cy."), "/w nobody hi" + ENTER)
        await ann.answer("Say: /w nobody hi\n To whisper", "\x15" + "x" * 501 + ENTER)
        await ann.answer("x" * 60 + ".*\n.*1 to 500 characters", ESC)
        for number in range(12):
            await cy.seat.say(f"line {number}.")
        await ann.see("cy: line 11")
        await ann.see("cy: line 0", pressing=PAGE_UP)
        assert "secret" not in ann.written


async def test_the_mouse_works_on_players_cards_and_buttons(server):
    async with friends(server, "bob", "cy") as (bob, _cy), joining(server) as ann:
        await ann.see("Press Enter when")
        ann.click("Enter ready")
        await ann.see("Predict in secret")
        ann.click("+")
        await ann.answer(r"\[ 3\]")
        await ann.answer("Is this yours: 2 2 3")
        await ann.see("Deal 11 cards")
        ann.click("keep all")
        await ann.answer(r"\[11\]")
        await ann.answer("Which stone")
        await ann.see("Open the duel")
        card = re.search(r"Your hand:.* (\S+)\n", ann.text)[1]
        ann.click(f"  {card}")
        await ann.see(re.escape(f"[{card}]"))
        ann.click(f"[{card}]")
        await ann.see("Who gets the stone")
        assert f"You play {card} for" in ann.text
        ann.click("1 bob")
        await ann.answer(r"\[bob\]")
        await ann.until(lambda: bob.view.players[0].stones >= 1)


async def test_others_moves_come_one_by_one_and_a_key_skips_ahead(server, monkeypatch):
    monkeypatch.setitem(pace.PAUSES, "played", 1000)
    monkeypatch.setattr(pace, "LONGEST_WAIT", 10_000)
    async with (
        friends(server, "bob", "cy", first_challenger=1, bot=True) as (bob, _cy),
        joining(server) as ann,
    ):
        await start_and_predict(ann)
        await ann.see("cy fights for a stone")
        await ann.until(lambda: bob.view.turn == 2)
        assert "cy plays" not in ann.text
        ann.press(" ")
        await ann.answer("Your turn(.|\n)*cy plays", "?")
        await ann.answer("K keep all(.|\n)*The rules", ESC)
        await ann.see("Play for or against cy")


async def test_a_new_table_gets_its_house_rules_and_a_taken_name_is_asked_again(server):
    async with client("--host", f" http://{server.address}/ ") as ann:
        await ann.answer("What is your name", "ann" + ENTER)
        await ann.answer(r"\[Quick match\]", DOWN + ENTER)
        await ann.answer("Table:", "attic" + ENTER)
        await ann.answer("House rules for attic", "12" + DOWN + "9" + ENTER)
        await ann.answer("more stones than seats", "13" + DOWN + RIGHT + ENTER)
        await ann.see("Seats: 12 +Stones: 13 +Deck: Skat")
        async with client("--host", server.address) as twin:
            await twin.answer("Enter alone takes: ann")
            await twin.answer(r"\[Join attic\] +ann; Seats: 12")
            await twin.answer("The name ann is taken")
            await ann.see("ann 2 +not ready")
            await twin.see("Press Enter when")
        await ann.see("ann 2 leaves")


async def test_who_arrives_during_a_game_watches_it_and_joins_the_next(server):
    async with friends(server, "bob", "cy", "di", table="") as others:
        others[0].playing.clear()
        async with (
            client("--host", server.address, "--name", "ann") as ann,
            Connection(server.address) as connection,
        ):
            await ann.answer(r"\[Watch table-1, and join the next game\]")
            await ann.see("watching(.|\n)*Waiting for the prediction of bob")
            others[0].playing.set()
            await ann.see("A seat in the next game is kept", pressing=" ")
            for friend in others:
                await friend.seat.rematch(ready=True)
            ann.press("r")
            await ann.see(r"ann \(you\) +not ready")
            [table] = await connection.list_tables()
            assert [player.name for player in table.players] == ["ann", "bob", "cy", "di"]


async def test_a_spectator_joins_bots_in_mid_game_and_finds_it_among_the_past_games(server):
    async with friends(server, "b1", "b2", "b3", bot=True) as bots:
        bots[2].playing.clear()
        async with client("--host", server.address, "--name", "ann", "--watch") as ann:
            await ann.see("Waiting for the prediction of b3")
            bots[2].playing.set()
            await ann.see("checked out", pressing=" ")
            assert "Your hand" not in ann.written
    async with client() as ann:
        await ann.answer("Past games", "5" + ENTER)
        await ann.answer("kitchen, 3 players(.|\n)*the games on that server", DOWN + ENTER)
        await ann.until(lambda: "kitchen" in ann.text and "that server" not in ann.text)
        ann.press(ENTER)
        await ann.see("Replay")
