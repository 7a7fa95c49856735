"""Shows pages line by line, for screen readers and pipes."""

import asyncio
import sys
from typing import Any

from elf_client.ui.charset import is_capable_terminal
from elf_client.ui.commands import read_command
from elf_client.ui.line_input import EditedLines, StreamLines, Typed
from elf_client.ui.page import Page
from elf_client.ui.terminal import Terminal
from elf_client.ui.text import unstyled
from elf_session.errors import Mistake
from elf_words.language import _
from elf_words.text import Text

_PLAIN_MARKS = str.maketrans("“”„×", '"""x')


class Plain(Terminal):
    plain = True

    def __init__(self) -> None:
        super().__init__()
        self.interactive = sys.stdin is not None and sys.stdin.isatty()
        self._changed = asyncio.Event()
        self._asked: object = None
        self._told: tuple[object, list[Text]] = None, []  # The last question, and its lines.
        self._lines = StreamLines(lambda: self._asked)
        if is_capable_terminal():
            self._lines = EditedLines(lambda: self._asked, self._is_secret)

    def refresh(self) -> None:
        self._changed.set()

    def tell(self, text: Text) -> None:
        self._lines.print(unstyled(text).rstrip().translate(_PLAIN_MARKS))

    def ring(self) -> None:
        if self.interactive and sys.stdout.isatty():
            print("\a", end="", flush=True)

    async def serve(self) -> None:
        keys = asyncio.create_task(self._lines.serve())
        keys.add_done_callback(lambda _keys: self.refresh())
        try:
            await self._converse(until=keys)
        finally:
            keys.cancel()
            await asyncio.wait([keys])

    async def _converse(self, until: asyncio.Task[None]) -> None:
        reading = self._read()
        while not until.done():
            await self._changed.wait()
            self._changed.clear()
            if (page := self.page) is None:
                continue
            # A person's line is for what they had been asked, a pipe's for the next question.
            if not self.interactive:
                self._ask(page)
            if reading.done() and self._is_due(page, reading.result().text):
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
            texts, (before, heard) = page.question(), self._told
            self._told = self._asked, texts
            for text in texts:  # Asked again, it repeats only its last line and what has changed.
                if before != self._asked or text not in heard[:-1]:
                    self.tell(text)

    def _is_held(self, page: Page[Any]) -> bool:
        """A pipe's next line waits until the last has had its effect."""
        return not self.interactive and bool(page.tasks)

    def _is_due(self, page: Page[Any], text: str | None) -> bool:
        if self.interactive:
            return True
        command = read_command(text or "", page.commands())[0] if text and text[0] == "/" else None
        social = command is not None and command.social and command in page.commands()
        return not self._is_held(page) and (social or page.asking() is not None)

    def _is_secret(self) -> bool:
        return bool(self.page and self.page.field and self.page.field.secret)

    def _take(self, page: Page[Any], typed: Typed) -> None:
        if typed.text is None:
            page.end_of_input()
            return
        question = typed.asked if self.interactive else self._asked
        asked = question == (page, page.asking())
        page.touch()
        text = typed.text if self._is_secret() else typed.text.strip()
        command, argument = read_command(text, page.commands())
        is_command = not self._is_secret() and (text.startswith("/") or text == "?")
        if is_command and (asked or not (command and command.answers)):
            page.run_command(text)
            return
        try:
            if asked:
                page.answer(text)
            elif text and page.asking() is not None:
                raise Mistake(_("That line came before the question, so it does not answer it."))
            elif text:
                raise Mistake(_("Nothing is asked of you now. /help lists the commands."))
        except Mistake:
            if argument or command is None or command not in page.commands():
                raise
            if command.answers and not asked:
                raise
            page.run_command(text)  # A command without its slash.

    def _read(self) -> asyncio.Task[Typed]:
        reading = asyncio.create_task(self._lines.read())
        reading.add_done_callback(lambda _reading: self.refresh())
        return reading
