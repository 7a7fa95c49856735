"""From game to game at one table."""

import pytest

from drivers.screens import CTRL_C, DOWN, ENTER, ESC, RIGHT, UP, client, in_terminal
from elf import v1 as pb
from elf_process.server import ChildServer
from elf_sdk import Connection
from tests.client.games import friends
from tests.client.test_full_screen import RESULT, joining, start_and_predict


async def test_at_the_result_the_chat_goes_on_and_the_rematch_is_seen_to_fill(server):
    async with friends(server, "bob", "cy", round_limit=1) as (bob, _cy), joining(server) as ann:
        await ann.see(RESULT, pressing=ENTER)
        again = await bob.seat.rematch()
        await again.say("once more?")
        await ann.see(r"At the rematch: bob. Still to come: cy \(away, \d+ s(.|\n)*bob: once more")
        await ann.answer("T talk", "tyes" + ENTER)
        await ann.answer("You: yes", "r")
        await ann.see(r"ann \(you\) +not ready(.|\n)*Wins this evening: ann 1(.|\n)*You: yes")
    async with joining(server) as ann:  # A client that has not seen the game knows the tally too.
        await ann.see("Wins this evening: ann 1")


@pytest.mark.slow
async def test_a_latecomer_keeps_the_seat_however_long_the_result_is_read(tmp_path):
    with ChildServer(tmp_path, "--away-seconds=2") as server:
        async with (
            friends(server, "bob", "cy", "di", table="", round_limit=1) as others,
            Connection(server.address) as connection,
        ):
            others[0].playing.clear()
            async with client("--host", server.address, "--name", "ann") as ann:
                await ann.answer("and join the next game")
                await ann.see("watching")
                others[0].playing.set()
                await ann.see("A seat in the next game is kept for you", pressing=" ")
                await others[0].seat.rematch()  # It opens no stream, so it is freed in time.
                await ann.see("At the rematch: bob")
                await ann.until(lambda: "At the rematch" not in ann.text)
                [table] = await connection.list_tables()
                assert [player.name for player in table.players] == ["ann"]


async def test_house_rules_change_at_the_table_and_all_must_get_ready_again(server):
    async with friends(server, "bob", seats=0) as (bob,), joining(server) as ann:
        await ann.answer("Press Enter when", "c")
        await ann.answer("House rules for kitchen", UP + UP + RIGHT + ENTER)
        await ann.see("You change the house rules")
        await ann.until(lambda: bob.view.settings.move_seconds == 30)
        assert bob.view.settings.round_limit == 3 and not bob.view.players[0].ready


async def test_a_table_name_that_is_taken_costs_no_house_rules(server):
    async with friends(server, "bob"), client("--host", server.address) as ann:
        await ann.answer("What is your name", "ann" + ENTER)
        await ann.answer("New table", "3" + ENTER)
        await ann.answer("Table:", "kitchen" + ENTER)
        await ann.answer("House rules", DOWN + "17" + ENTER)
        await ann.answer("Table: kitchen\n.*already a table", "ette" + ENTER)
        await ann.answer(r"House rules for kitchenette(.|\n)*Stones +17")
        await ann.see("Stones: 17")


@pytest.mark.slow
async def test_the_start_page_resumes_a_game_and_the_players_bots_come_back(server):
    async with friends(server, "bob", seats=0, first_challenger=1) as (bob,):
        async with joining(server) as ann:
            await ann.answer("Press Enter when", "b")
            await ann.see("Fox +ready")
            await start_and_predict(ann)
            await ann.answer("Deal 11 cards", CTRL_C)
            await ann.task
        await ann.until(lambda: not bob.view.players[2].connected)
        async with client() as ann:
            await ann.answer(rf"\[Resume your game at kitchen\] +as ann, at {server.address}")
            await ann.see(RESULT, pressing=ENTER)
    assert {event.made_by for event in bob.events} == {0, pb.MADE_BY_PLAYER}


@pytest.mark.slow
async def test_leaving_a_solo_table_leads_to_the_start_page():
    async with client("--solo") as ann:
        await ann.answer("Press Enter when", ESC)
        await ann.see("Play against bots")


async def test_a_claim_from_plain_mode_is_let_in_with_v_and_enter(server):
    async with Connection(server.address) as connection, friends(server, "bob", bot=True):
        await connection.join("cy", "kitchen", ready=True)  # Her phone dies at once.
        table = "--host", server.address, "--table=kitchen", "--lang=en"
        async with joining(server) as ann:
            await ann.answer("Press Enter when")
            await ann.see("Predict in secret")
            async with in_terminal("elf-client", *table, "--name=cy", "--plain") as cy:
                await cy.answer("Is that you", "1" + ENTER)
                await cy.see("You watch until the others let you back in")
                await ann.answer("Someone says they are cy", "v")
                await ann.answer("The table decides(.|\n)*Let cy back in")
                await cy.see("Predict in secret")


async def test_plain_mode_goes_on_without_someone_who_is_away(server):
    async with Connection(server.address) as connection, friends(server, "bob") as (bob,):
        await connection.join("cy", "kitchen")
        table = "--host", server.address, "--table=kitchen", "--lang=de"
        async with in_terminal("elf-client", *table, "--name=ann", "--plain") as ann:
            await ann.answer("Ohne cy weiter", "/abstimmen" + ENTER)
            await ann.answer("Der Tisch entscheidet", "1" + ENTER)
            await ann.until(lambda: [each.name for each in bob.view.players] == ["bob", "ann"])
