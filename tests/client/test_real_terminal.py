"""The command as a process, in a pseudo-terminal."""

import re
import sys

import psutil
import pytest

from drivers.screens import ENTER, LEFT, in_terminal
from elf import v1 as pb
from elf_client.storage.folder import data_folder
from elf_client.storage.records import saved_records
from elf_process.server import ChildServer
from tests.client.games import friends
from tests.client.test_full_screen import RESULT, start_and_predict
from tests.client.test_plain import at

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")


def alive(processes):
    return [each for each in processes if each.is_running() and each.status() != "zombie"]


async def test_a_solo_game_from_the_start_page_to_a_rematch():
    async with in_terminal("elf-client", "--name", "ann") as ann:
        await ann.answer(r"\[Play against bots\]")
        await ann.answer("Owl +ready +your bot, normal", "b")
        await ann.answer("Hare +ready", "x")
        await ann.answer("Hare leaves", "/level easy" + ENTER)
        await ann.answer("your bot, easy")
        await ann.answer("Predict in secret", "i")
        await ann.see(r"Hint: predict \d+, \d+, \d+\. ")
        client = psutil.Process(ann.process.pid)
        ann.resize(150, 40)
        await ann.see("│ The game begins")
        ann.resize(30, 10)
        await ann.see("Make the window")
        ann.resize(80, 24)
        await ann.see(RESULT, pressing=ENTER)
        ann.press("r")
        await ann.see("Owl +ready +your bot, easy(.|\n)*Wins this evening")
        children = client.children()
        ann.press("q")
        assert await ann.exit_status() == 0
    assert "Saved as" in ann.text
    assert "Traceback" not in ann.written
    assert alive(children) == []
    assert list((data_folder() / "solo").iterdir()) == []


@pytest.mark.slow
async def test_a_solo_game_that_is_killed_leaves_no_process_and_is_resumed_with_its_bots():
    async with in_terminal("elf-client", "--solo") as ann:
        await start_and_predict(ann)
        await ann.see("You predict 2 2 2(.|\n)*Round 1|Deal 11 cards")
        children = psutil.Process(ann.process.pid).children()
        ann.process.kill()
        await ann.until(lambda: not alive(children))
    async with in_terminal("elf-client") as ann:
        await ann.answer(r"\[Resume your solo game\] +against Fox and Owl")
        await ann.see("Saved as", pressing=ENTER)
    [record] = saved_records()
    assert {move.made_by for move in record.moves} == {pb.MADE_BY_PLAYER}


@pytest.mark.slow
async def test_after_a_crash_the_game_goes_on_without_colour_or_unicode(server):
    async with friends(server, "Zoë", "cy"):
        async with in_terminal("elf-client", *at(server)) as ann:
            await start_and_predict(ann)
            await ann.see("Deal 11 cards")
            ann.process.kill()
        bare = {"NO_COLOR": "1", "LANG": "C"}
        async with in_terminal("elf-client", *at(server), "--lang=de", **bare) as ann:
            await ann.see("Verteile 11 Karten")
            await ann.see("-- Ergebnis", pressing=ENTER)
            ann.press("Q")
            assert await ann.exit_status() == 0
    assert ann.written.isascii()
    assert not re.search(r"\x1b\[(\d+;)*(3\d|4\d|9\d)(;\d+)*m", ann.written)


async def test_a_signal_gives_the_terminal_back():
    async with in_terminal("elf-client") as ann:
        await ann.see("Play against bots")
        ann.process.terminate()
        assert await ann.exit_status() == 0
    for mode in (1049, 1000):  # The second screen, and the mouse.
        assert ann.written.rindex(f"\x1b[?{mode}l") > ann.written.rindex(f"\x1b[?{mode}h")


@pytest.mark.slow
async def test_in_plain_mode_a_line_typed_too_early_answers_nothing(server):
    async with friends(server, "bob", "cy") as (bob, _cy):
        bob.playing.clear()
        async with in_terminal("elf-client", *at(server), "--plain") as ann:
            await ann.answer("Are you ready")
            await ann.answer("Predict in secret")
            await ann.answer("A prediction is final")
            await ann.answer("You predict", "11 0 0\r/say hurry up\r")
            await ann.until(lambda: bob.heard() == ["hurry up"])
            bob.playing.set()
            await ann.see("Deal 11 cards")
            assert "Nothing is asked of you now" in ann.written
            assert "\x1b" not in ann.written


async def test_in_plain_mode_a_line_is_edited_as_in_a_shell_and_a_paste_makes_no_move(tmp_path):
    with ChildServer(tmp_path, "--password=sesame") as server:
        async with in_terminal("elf-client", *at(server), "--plain") as ann:
            await ann.answer("Password:", "same\x01se" + ENTER)
            await ann.answer("Are you ready", f"/say one two\x1b\x7fthee{LEFT * 2}r \udcfc\x7f\x7f")
            await ann.answer("\n/say one three\n")
            await ann.answer(": one three", "/say a\n\nyes\n\n")
            await ann.answer("came before the question", "/players" + ENTER)
            await ann.see(r"/players\n(.|\n)*ann \(you\): not ready")
            ann.press("\x04")
            assert await ann.exit_status() == 0
    assert " is ready" not in ann.written
    assert "same" not in ann.written
    assert "\x1b" not in ann.written
