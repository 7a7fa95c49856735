"""Shows pages line by line, for screen readers and pipes."""

import asyncio
import sys
import threading
from contextlib import suppress
from typing import Any

from elf_client.errors import Mistake
from elf_client.ui.commands import read_command
from elf_client.ui.page import Page
from elf_client.ui.terminal import Terminal
from elf_client.ui.text import unstyled
from elf_words.language import _
from elf_words.text import Text

LONGEST_LINE = 64 * 1024


class Plain(Terminal):
    plain = True

    def __init__(self) -> None:
        super().__init__()
        self.interactive = sys.stdin is not None and sys.stdin.isatty()
        self._changed = asyncio.Event()
        self._asked: object = None

    def refresh(self) -> None:
        self._changed.set()

    def tell(self, text: Text) -> None:
        print(unstyled(text).rstrip(), flush=True)

    def ring(self) -> None:
        if self.interactive and sys.stdout.isatty():
            print("\a", end="", flush=True)

    async def serve(self) -> None:
        reading = self._read()
        while True:
            await self._changed.wait()
            self._changed.clear()
            if (page := self.page) is None:
                continue
            # A person's line is for what they had been asked, a pipe's for the next question.
            if not self.interactive:
                self._ask(page)
            if reading.done() and self._is_due(page, reading.result()):
                with page.catching_errors():
                    self._take(page, reading.result())
                self._asked = None  # If the question is still open, it is asked again.
                reading = self._read()
                self.refresh()
            else:
                self._ask(page)

    def _ask(self, page: Page[Any]) -> None:
        asking = page.asking()
        if asking is not None and self._asked != (page, asking) and not self._is_held(page):
            self._asked = (page, asking)
            for text in page.question():
                self.tell(text)

    def _is_held(self, page: Page[Any]) -> bool:
        """A pipe's next line waits until the last has had its effect."""
        return not self.interactive and bool(page.tasks)

    def _is_due(self, page: Page[Any], text: str | None) -> bool:
        if self.interactive:
            return True
        command = read_command(text)[0] if text and text.startswith("/") else None
        social = command is not None and command.social and command in page.commands()
        return not self._is_held(page) and (social or page.asking() is not None)

    def _take(self, page: Page[Any], text: str | None) -> None:
        if text is None:
            page.end_of_input()
            return
        asked = self._asked == (page, page.asking())
        page.touch()
        secret = page.field is not None and page.field.secret
        if not secret and (text.startswith("/") or text == "?"):
            page.run_command(text)
            return
        try:
            if asked:
                page.answer(text)
            elif text:
                raise Mistake(_("Nothing is asked of you now. /help lists the commands."))
        except Mistake:
            command, argument = read_command(text)
            if argument or command not in page.commands():
                raise
            page.run_command(text)  # A command without its slash.

    def _read(self) -> asyncio.Future[str | None]:
        """The next line, or None at the end. A thread is the one way that works everywhere."""
        loop = asyncio.get_running_loop()
        reading: asyncio.Future[str | None] = loop.create_future()
        reading.add_done_callback(lambda _reading: self.refresh())

        def read() -> None:
            text = _read_line()
            with suppress(RuntimeError):  # The program has ended meanwhile.
                loop.call_soon_threadsafe(reading.set_result, text)

        threading.Thread(target=read, daemon=True).start()
        return reading


def _read_line() -> str | None:
    try:
        # Unbuffered, because a thread that waits inside a buffer would block Python's exit.
        data: bytes = sys.stdin.buffer.raw.readline(LONGEST_LINE)  # type: ignore[union-attr]
    except (OSError, AttributeError):  # There is no standard input.
        return None
    return data.decode(sys.stdin.encoding, "replace").strip("\ufeff\r\n\t ") if data else None
