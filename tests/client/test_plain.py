"""The command in a pipe."""

import asyncio
import re
from subprocess import PIPE

import pytest

from elf import v1 as pb
from elf_client.storage.records import saved_records
from elf_client.table.scene import Scene
from elf_client.table.spoken import speak_table
from tests.client.games import friends


async def piped(lines, *arguments):
    """Gives the exit status, the output and the error output."""
    client = await asyncio.create_subprocess_exec(
        "elf-client", *arguments, stdin=PIPE, stdout=PIPE, stderr=PIPE
    )
    output, errors = await client.communicate(lines.encode())
    return client.returncode, output.decode(), errors.decode()


def at(server):
    return "--host", server.address, "--name", "ann", "--table", "kitchen"


async def test_each_line_answers_the_next_question_and_a_mistake_gets_a_hint(server):
    lines = ["\ufeff?", "/w bob psst", "", "3 4", "1,2,3", "no", "2 2 5", "y", "/nonsense"]
    lines += ["1 1 1", "keep", "bob", "middle", "pass", "", "cy", *[""] * 60]
    async with friends(server, "bob", "cy") as (bob, cy):
        status, text, errors = await piped("\r\n".join(lines), *at(server))
    assert (status, errors) == (0, "")
    assert (bob.heard(), cy.heard()) == (["psst"], [""])
    [record] = saved_records()
    assert record.result.predictions[2].stones == [2, 2, 5]
    assert record.moves[3].move.deal.seats == [2] * 11
    assert record.moves[6].move.award == pb.Award(seat=1)
    for hint in (
        "/whisper NAME TEXT",
        "must be 3 numbers",
        "no such command",
        "bob holds no stone",
    ):
        assert hint in text
    assert text.count("Default: 4 3 4.") == 3
    assert text.count("Round 1. Stones in the middle") == 2, "once to deal, and once to award"
    assert text.count("Open the duel with a card") == 2
    assert re.fullmatch(r"[ -~\n]*", text)


@pytest.mark.slow
async def test_input_that_ends_early_keeps_the_seat_and_at_the_result_it_quits(server):
    async with friends(server, "bob", "cy", round_limit=1):
        status, text, errors = await piped("\n\n\n", *at(server))
        assert (status, errors) == (1, "The input ended before the game did.\n")
        assert "Your seat is kept" in text
        status, text, errors = await piped("keep\n\n\n\n", *at(server), "--plain", "--lang=de")
    assert (status, errors) == (0, "")
    assert "Du bist Herausforderer" in text
    assert "Das Mischen ist geprüft" in text


async def test_the_start_page_leads_through_the_tutorial():
    status, text, errors = await piped("9\n4\n" + "\n" * 18 + "/quit\n", "--name", "ann")
    assert (status, errors) == (0, "")
    assert "Type a number from 1 to 5." in text
    assert "You win, with an error of 0." in text


def test_a_bot_that_is_starting_has_no_countdown():
    starting = pb.Player(name="Fox", ready=True, time_left={"seconds": 10**6})
    scene = Scene(pb.View(phase=pb.PHASE_WAITING, players=[starting]), bot_levels={"Fox": "easy"})
    assert "1. Fox: ready, easy, starting." in speak_table(scene)
