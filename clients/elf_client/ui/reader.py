"""A page that is only read."""

from elf_client.ui.commands import key_name
from elf_client.ui.page import Handlers, KeyHint, Page
from elf_client.ui.text import rule
from elf_words.language import _
from elf_words.text import Line, Text

READABLE_WIDTH = 100


class Reader(Page[None]):
    closing_keys: tuple[str, ...] = ()  # Besides Enter and Esc.

    def __init__(self) -> None:
        super().__init__()
        self._top = 0
        self._room = self._last_top = 0  # As last drawn.

    def lines(self, width: int) -> list[Line]:
        raise NotImplementedError

    def spoken(self) -> list[Text]:
        """Plain mode prints this, and closes the page."""
        raise NotImplementedError

    async def run(self) -> None:
        if self.terminal.plain:
            for text in self.spoken():
                self.terminal.tell(text)
            self.close(None)

    def asking(self) -> str | None:
        return None if self.terminal.plain else "reading"

    def handlers(self) -> Handlers:
        return {"back": lambda _argument: self.close(None)}

    @property
    def is_aside(self) -> bool:
        return True

    def draw(self, width: int, height: int) -> list[Line]:
        lines = self.lines(min(width, READABLE_WIDTH))
        self._room = height - 1
        self._last_top = max(len(lines) - self._room, 0)
        self._top = min(self._top, self._last_top)
        more = _("↓ more") if self._top < self._last_top else ""
        return [*lines[self._top :][: self._room], rule(min(width, READABLE_WIDTH), right=more)]

    def key_hints(self) -> list[KeyHint]:
        return [KeyHint("↑↓", _("scroll")), KeyHint(key_name("space"), _("next page"), "space")]

    def takes_letter(self, key: str) -> bool:
        return key.lower() in self.closing_keys

    def press(self, key: str) -> None:
        pages = {"pageup": -1, "pagedown": 1, "space": 1}.get(key, 0)
        step = {"up": -1, "down": 1}.get(key, pages * self._room)
        self._top = min(max(self._top + step, 0), self._last_top)
        if key.lower() in ("enter", *self.closing_keys):
            self.close(None)
