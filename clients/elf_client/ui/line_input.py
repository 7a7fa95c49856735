"""Where plain mode gets its lines: from a person at a terminal, or from a pipe."""

import asyncio
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from itertools import takewhile
from operator import eq
from typing import NamedTuple

from prompt_toolkit.application import Application
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.key_binding import KeyPressEvent
from prompt_toolkit.layout import BufferControl, Layout, Window
from prompt_toolkit.output import DummyOutput

from elf_client.ui.charset import printable
from elf_client.ui.editor import as_typed, editing_keys
from elf_client.ui.text import width_of

LONGEST_LINE = 64 * 1024


class Typed(NamedTuple):
    text: str | None  # None at the end of the input.
    asked: object  # The question that was open when the line was begun.


class StreamLines:
    """`asked` gives the open question."""

    def __init__(self, asked: Callable[[], object]) -> None:
        self._asked = asked

    async def serve(self) -> None:
        """Ends when the player breaks off."""
        await asyncio.Future()

    def print(self, text: str) -> None:
        print(text, flush=True)

    async def read(self) -> Typed:
        """A thread is the one way that works everywhere."""
        loop, lines = asyncio.get_running_loop(), asyncio.Queue[str | None]()

        def read() -> None:
            text = _read_line()
            with suppress(RuntimeError):  # The program has ended meanwhile.
                loop.call_soon_threadsafe(lines.put_nowait, text)

        threading.Thread(target=read, daemon=True).start()
        return Typed(await lines.get(), self._asked())


class EditedLines(StreamLines):
    """Edited as a shell's line is, and echoed with no more than spaces and backspaces."""

    def __init__(self, asked: Callable[[], object], is_secret: Callable[[], bool]) -> None:
        super().__init__(asked)
        self._is_secret = is_secret
        self._lines = asyncio.Queue[Typed]()
        self._begun: list[object] = []  # The question that the line is for, once it has a key.
        self._echoed, self._cursor = "", 0
        self._buffer = Buffer(multiline=False)
        bindings = editing_keys(escape=lambda: None)
        bindings.add("enter")(self._enter)
        bindings.add("c-d")(self._delete_or_end)
        layout = Layout(Window(BufferControl(self._buffer)))
        self._app = Application[None](layout, key_bindings=bindings, output=DummyOutput())
        self._app.ttimeoutlen = 0.05
        self._app.key_processor.after_key_press += lambda _processor: self._after_key()

    async def serve(self) -> None:
        with suppress(EOFError):  # The terminal has gone.
            await self._app.run_async(set_exception_handler=False, handle_sigint=False)

    def print(self, text: str) -> None:
        self._echo("", "")
        super().print(text)
        self._echo_line()

    async def read(self) -> Typed:
        return await self._lines.get()

    def _enter(self, event: KeyPressEvent) -> None:
        self._echo_line()
        super().print("")
        self._lines.put_nowait(Typed(as_typed(self._buffer.text), [*self._begun, self._asked()][0]))
        self._buffer.reset(append_to_history=not self._is_secret())
        self._echoed, self._cursor = "", 0
        # The further lines of a paste were written before any question that they could answer.
        self._begun = [None] if event.key_processor.input_queue else []

    def _delete_or_end(self, _event: KeyPressEvent) -> None:
        if self._buffer.text:
            self._buffer.delete()
        else:
            self._lines.put_nowait(Typed(None, None))

    def _after_key(self) -> None:
        if self._buffer.text:
            self._begun = self._begun or [self._asked()]
        if not self._app.key_processor.input_queue:
            self._begun = self._begun if self._buffer.text else []
            self._echo_line()

    def _echo_line(self) -> None:
        line = self._buffer.document
        parts = line.text_before_cursor, line.text_after_cursor
        self._echo(*("*" * len(part) if self._is_secret() else printable(part) for part in parts))

    def _echo(self, before: str, after: str) -> None:
        """Writes only from the first difference on, so that a screen reader says only that."""
        old, new = self._echoed, before + after
        same = sum(takewhile(bool, map(eq, old[: self._cursor], before)))
        text = "\b" * width_of(old[same : self._cursor]) + before[same:]
        if new != old:
            rest = after + " " * (width_of(old) - width_of(new))
            text += rest + "\b" * width_of(rest)
        self._echoed, self._cursor = new, len(before)
        with suppress(OSError):  # The next line of the game will find that the terminal has gone.
            print(text, end="", flush=True)


def _read_line() -> str | None:
    try:
        # Unbuffered, because a thread that waits inside a buffer would block Python's exit.
        raw = sys.stdin.buffer.raw  # type: ignore[union-attr]
        data = rest = raw.readline(LONGEST_LINE)
        while len(rest) == LONGEST_LINE and not rest.endswith(b"\n"):  # It is not the next line.
            rest = raw.readline(LONGEST_LINE)
    except (OSError, AttributeError):  # There is no standard input.
        return None
    return str(data, sys.stdin.encoding, "replace").strip("\ufeff\r\n") if data else None
