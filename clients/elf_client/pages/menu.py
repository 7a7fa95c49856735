"""A list to choose from, a line to type into, or both."""

from collections.abc import Awaitable, Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Generic, NamedTuple

from elf_client.errors import Back
from elf_client.ui.page import Field, Handlers, KeyHint, Page, Value
from elf_client.ui.qr_code import beside_code
from elf_client.ui.text import (
    aimed,
    beyond,
    columns,
    option,
    paragraphs,
    rule,
    width_of,
    window,
    wrap,
)
from elf_session.errors import Mistake
from elf_words.language import _, is_no, is_yes
from elf_words.text import Line, Span, Text, line


class Item(NamedTuple, Generic[Value]):
    label: str
    note: str
    value: Value


@dataclass(eq=False)
class Menu(Page[Value]):
    """With `read`, typed text is an answer too. `update` may change the items at any time."""

    heading: str
    text: Sequence[Text] = ()
    items: Sequence[Item[Value]] = ()
    notice: str = ""
    first: bool = False  # There is no page to go back to.
    field: Field | None = None
    read: Callable[[str], Value] | None = None
    update: Callable[["Menu[Value]"], Awaitable[None]] | None = None
    link: str = ""  # Its QR code is shown.

    def __post_init__(self) -> None:
        super().__init__()
        self._cursor = 0
        self._moved = False

    async def run(self) -> None:
        if self.notice:
            self.terminal.tell(self.notice)
        if self.update:
            await self.update(self)

    def set_items(self, items: Sequence[Item[Value]]) -> None:
        """The cursor stays on what the player has selected, or else on the first item."""
        values = [item.value for item in items]
        stays = self._moved and self.items[self._cursor].value in values
        self._cursor = values.index(self.items[self._cursor].value) if stays else 0
        self.items = items
        self.terminal.refresh()

    def handlers(self) -> Handlers:
        handlers = super().handlers()
        if self.first:
            del handlers["back"]
        return handlers

    def asking(self) -> Hashable | None:
        if self.update and not self.items:
            return None
        return tuple(item.label for item in self.items)

    def draw(self, width: int, height: int) -> list[Line]:
        return beside_code(self.link, self._draw, width, height)

    def _draw(self, width: int, height: int) -> list[Line]:
        lines = [line(Span(self.heading, "strong")), rule(width)]
        lines += paragraphs(["", *self.text, ""] if self.text else [""], min(width, 100))
        shown = window(len(self.items), max(height - len(lines) - 2, 1), self._cursor)
        rows: list[list[Text]] = []
        for index in shown:
            label, note, _value = self.items[index]
            number = f"{index + 1} " if index < 9 and not self.field else "  "
            target = f"item:{index}"
            rows.append([line(number, option(label, index == self._cursor, target)), note])
        indent = min(max((width_of(label) for label, _note in rows), default=0) + 2, width - 20)
        for index, row in zip(shown, columns(rows), strict=True):
            parts = wrap(row, width, indent) if index == self._cursor else [row]  # Never cut.
            lines += [aimed(part, f"item:{index}") for part in parts]
        if rows:
            lines.append(line("   ", beyond(shown, len(self.items))))
        return lines

    def key_hints(self) -> list[KeyHint]:
        select = [KeyHint("↑↓", _("select"))] if self.items else []
        return [*select, KeyHint("Enter", _("confirm"), "enter")]

    def press(self, key: str) -> None:
        if not self.items:
            return
        last = len(self.items) - 1
        steps = {"up": -1, "down": 1, "pageup": -10, "pagedown": 10, "home": -last, "end": last}
        if key in steps:
            self._cursor = min(max(self._cursor + steps[key], 0), last)
        elif key.isdecimal() and 0 < int(key) <= last + 1:
            self._cursor = int(key) - 1
        elif key.startswith("item:"):
            self.close(self.items[int(key[5:])].value)
        elif key == "enter":
            self.answer("")
        self._moved = True

    def question(self) -> list[Text]:
        lines: list[Text] = ["", self.heading, *self.text]
        for number, (label, note, _value) in enumerate(self.items, 1):
            lines.append(f"{number}. {label}: {note}" if note else f"{number}. {label}")
        if self.items:
            lines.append(_("Type a number. Default: 1."))
        return [*lines, self.field.label] if self.field else lines

    def answer(self, text: str) -> None:
        numbered = {str(number): item for number, item in enumerate(self.items, 1)}
        named = {item.label.casefold(): item for item in self.items}
        if item := (numbered | named).get(text.strip().rstrip(".").casefold()):
            self.close(item.value)
        elif self.items and not text.strip():
            self.close(self.items[self._cursor].value)
        elif self.read:
            self.close(self.read(text))
        else:
            raise Mistake(_("Type a number from 1 to {last}.").format(last=len(self.items)))


class Confirmation(Menu[Value]):
    """Y takes the selected item. Another letter backs out: the key before it was a slip."""

    def takes_letter(self, key: str) -> bool:
        return is_yes(key) or super().takes_letter(key)

    def stray_text(self) -> None:
        self.fail(Back())

    def press(self, key: str) -> None:
        super().press("enter" if is_yes(key) else key)

    def answer(self, text: str) -> None:
        if is_no(text):
            raise Back
        super().answer("" if is_yes(text) else text)


def ask(heading: str, text: str, label: str, default: str, notice: str = "") -> Menu[str]:
    """Asks for one line."""
    return Menu(
        heading,
        [text, _("Enter alone takes: {default}").format(default=default)],
        notice=notice,
        field=Field(label),
        read=lambda typed: typed.strip() or default,
    )
