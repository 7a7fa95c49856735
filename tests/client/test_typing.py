"""What people really type. None of it may become a move."""

from contextlib import asynccontextmanager

import pytest
from grpc import StatusCode

from drivers.screens import ENTER, LEFT, client
from elf import v1 as pb
from elf_client.pages.menu import ask
from elf_client.ui import stray_text
from elf_sdk import Refused
from tests.client.games import asked, game_where
from tests.client.tables import stub_page
from tests.session.stubs import StubSeat

ALT_BACKSPACE, ALT_B, CTRL_A, CTRL_W = "\x1b\x7f", "\x1bb", "\x01", "\x17"


def pasted(text):
    return f"\x1b[200~{text}\x1b[201~"


@asynccontextmanager
async def in_a_duel():
    """It is ann's turn, and Enter would pass."""
    game = game_where(lambda view: asked(pb.PHASE_DUEL)(view) and view.duel.plays)
    seat = StubSeat(pb.PlayResponse(view=game.view(0), events=game.events(0)))
    async with client(flow=lambda terminal: terminal.show(stub_page(seat))) as ann:
        await ann.see("Your turn")
        yield ann, seat


async def settled(ann):
    """Waits until all keys so far have had their effect."""
    await ann.answer("", "\x1bOP")
    await ann.see("The rules")


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        (f"one two{ALT_BACKSPACE}pass", "one pass"),
        (f"one two{CTRL_W}three{CTRL_A}> ", "> one three"),
        (f"one two{ALT_B}{LEFT},", "one, two"),
        ("a\x1bpb\x1b\rc\x1b[99;5ud\x1b#\x0f", "abcd"),
        ("gr\udcfcn", "gr�n"),
        (pasted("bis gleich\r\n"), "bis gleich"),
        (pasted("a\tb\n\nc\udcfc\n") + "!", "a b c�!"),
        ("not\rmarked\n\np", "not marked p"),
    ],
)
async def test_the_chat_line_is_edited_as_in_a_shell_and_shows_what_it_sends(keys, said):
    async with in_a_duel() as (ann, seat):
        await ann.answer("", "t" + keys)
        await ann.until(lambda: f" Say: {said}\n" in ann.text)
        ann.press(ENTER * 3)
        await ann.until(lambda: seat.said)
        await settled(ann)
        assert (seat.said, seat.moves) == ([said], [])


@pytest.mark.parametrize("keys", ["yep", "yep\r", "pass?\r\r", "nope\n\n\nyes\n", "\x1bp", "p"])
async def test_text_outside_the_chat_makes_no_move(keys):
    async with in_a_duel() as (ann, seat):
        ann.press(keys)
        await settled(ann)
        assert seat.moves == []


async def test_slow_typing_is_text_too_and_then_the_keys_work_again(monkeypatch):
    monkeypatch.setattr(stray_text, "RUN_SECONDS", 1000)
    monkeypatch.setattr(stray_text, "ENTER_SECONDS", 1000)
    async with in_a_duel() as (ann, seat):
        for key in "no quit\r":
            ann.terminal.page.notice = ""
            ann.press(key)
            await ann.until(lambda: "does nothing here" in ann.terminal.page.notice)
        assert seat.moves == []
        ann.press(LEFT + "p")
        await ann.until(lambda: seat.moves, pressing=ENTER)
        assert seat.moves == [pb.Move(pass_turn={})]


async def test_a_paste_opens_the_chat():
    async with in_a_duel() as (ann, seat):
        await ann.answer("", pasted("p\n"))
        await ann.answer("Say: p\n")
        await ann.until(lambda: seat.said)
        assert (seat.said, seat.moves) == (["p"], [])


async def test_a_refused_line_stays_open_and_the_character_is_named():
    async with in_a_duel() as (ann, seat):
        details = {"cause": "control", "character": "U+202E", "limit": "500"}
        seat.refusal = Refused(StatusCode.INVALID_ARGUMENT, pb.REASON_BAD_TEXT, "No.", details)
        await ann.answer("", "t" + pasted("a\u202eb") + ENTER)
        await ann.see(r"Say: a�b\n.*control character U\+202E")
        assert "\u202e" not in ann.written


async def test_typing_on_when_the_field_has_closed_makes_no_move(monkeypatch):
    monkeypatch.setattr(stray_text, "RUN_SECONDS", 1000)
    async with in_a_duel() as (ann, seat):
        await ann.answer("", "tsto")
        await ann.see("Say: sto")
        ann.terminal.page.field = None
        ann.press("p" + ENTER)
        await ann.see("does nothing here")
        assert seat.moves == []


async def test_every_field_is_edited_alike():
    names = []

    async def flow(terminal):
        names.append(await terminal.show(ask("Who?", "", "Name:", "nobody")))

    async with client(flow=flow) as ann:
        await ann.answer("Name:", f"ann lee{ALT_BACKSPACE}" + pasted("J\udcf6rg\n") + ENTER)
        await ann.task
    assert names == ["ann J�rg"]
