"""The line for talking, whispering and typed commands."""

import asyncio
from collections.abc import Sequence
from typing import Any

from elf_client.questions.typed import find_name
from elf_client.table.page import GamePage
from elf_client.ui.commands import read_command
from elf_client.ui.page import Field, Handlers
from elf_rules.names import fold
from elf_session import intents
from elf_session.errors import Mistake
from elf_session.evening import Evening
from elf_session.outbox import Sending
from elf_words import status
from elf_words.language import _


class Chat:
    """The text is the page's draft. If the server refuses it, its line opens again."""

    def __init__(self, page: GamePage[Any], evening: Evening) -> None:
        self._page = page
        self._evening = evening

    def handlers(self, may_whisper: bool) -> Handlers:
        handlers: Handlers = {"say": self._say}
        if may_whisper:
            handlers["whisper"] = self._whisper
        if may_whisper and self._page.whisperer:
            handlers["reply"] = self._reply
        return handlers

    def open(self, start: str) -> None:
        """A whisper must never open as a line that all would hear, whatever was left in it."""
        page = self._page
        page.field = Field(_("Say:"), chat=True)
        if not page.draft.startswith("/"):
            page.draft = start + page.draft

    def close(self) -> None:
        """Keeps the text for later, unless it is no more than the start of a command."""
        self._page.field = None
        if self._page.draft.strip() in ("/", "/w", f"/w {self._page.whisperer}"):
            self._page.draft = ""

    def send(self, text: str) -> None:
        page = self._page
        page.field, page.draft = None, ""
        try:
            if text.startswith("/"):
                page.run_command(text)
            elif text:
                self._say(text)
        except Mistake:
            self.open(text)
            raise

    def completions(self, typed: str) -> list[str]:
        if not typed.startswith("/"):
            return []
        word, space, _rest = typed.partition(" ")
        lines = [] if space else [command.typed + " " for command in self._page.commands()]
        if space and (command := read_command(word)[0]) and command.name == "whisper":
            own = self._page.scene.seat
            lines = [f"{word} {name} " for seat, name in enumerate(self._names()) if seat != own]
        start = typed.casefold()
        return [text for text in lines if text.casefold().startswith(start) and text != typed]

    def _names(self) -> list[str]:
        return [player.name for player in self._page.sitting.latest.players]

    def _say(self, text: str) -> None:
        if text:
            self._speak(text, [], typed=text)
        elif self._page.terminal.plain:
            raise Mistake(_("To talk, type /say and your text."))
        else:
            self.open("")

    def _whisper(self, argument: str) -> None:
        if argument or self._page.terminal.plain:
            name, text = _split_whisper(argument, self._names())
            self._speak(text, [name], typed=f"/w {argument}")
            if any(p.bot and p.name == name for p in self._page.sitting.latest.players):
                self._tell_of_offers()
        else:
            self.open("/w ")

    def _reply(self, text: str) -> None:
        page = self._page
        if text or page.terminal.plain:
            self._whisper(f"{page.whisperer} {text}")
        else:
            page.draft = "" if page.draft.startswith("/") else page.draft  # It was for another.
            self.open(f"/w {page.whisperer} ")

    def _tell_of_offers(self) -> None:
        key = "/" + _("offer").lower() if self._page.terminal.plain else "O"
        text = _("Bots understand offers, not words. During a round, {key} makes one.")
        self._page.notify(text.format(key=key))

    def _speak(self, text: str, to: list[str], typed: str) -> None:
        self._page.start(self._arrive(intents.say(self._evening, text, to), typed))

    async def _arrive(self, sending: Sending, typed: str) -> None:
        try:
            await asyncio.shield(sending)
        except Mistake:
            if self._page.terminal.plain or self._page.draft:
                self._evening.announce(_(status.NOT_SENT).format(what=typed))
            else:
                self.open(typed)
            raise


def _split_whisper(argument: str, names: Sequence[str]) -> tuple[str, str]:
    """The receiver and the text. A name may have spaces in it, so the longest that fits wins."""
    words = argument.split(" ")
    folded = [fold(name) for name in names]
    for length in range(len(words), 0, -1):
        name, text = " ".join(words[:length]), " ".join(words[length:]).strip()
        seat = find_name(name, names) if length == 1 or fold(name) in folded else None
        if seat is not None and text:
            return names[seat], text
        if seat is not None:
            break
    raise Mistake(_("To whisper, type /w, the name of a player, and your text."))
