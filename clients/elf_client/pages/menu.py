"""A list to choose from, a line to type into, or both."""

from collections.abc import Awaitable, Callable, Hashable, Sequence
from typing import Generic, NamedTuple

from elf_client.language import _, is_no, is_yes
from elf_client.ui.page import Actions, Back, Field, KeyHint, Mistake, Outcome, Page
from elf_client.ui.text import (
    Line,
    Span,
    Text,
    aimed,
    columns,
    line,
    option,
    paragraphs,
    rule,
    window,
)


class Item(NamedTuple, Generic[Outcome]):
    label: str
    note: str
    value: Outcome


class Menu(Page[Outcome]):
    """With `read`, typed text is an answer too. `update` may change the items at any time."""

    def __init__(
        self,
        heading: str,
        text: Sequence[Text] = (),
        items: Sequence[Item[Outcome]] = (),
        *,
        notice: str = "",
        first: bool = False,
        field: Field | None = None,
        read: Callable[[str], Outcome] | None = None,
        update: Callable[["Menu[Outcome]"], Awaitable[None]] | None = None,
    ) -> None:
        super().__init__()
        self.text = text
        self.notice = notice
        self.field = field
        self._heading = heading
        self._first = first  # There is no page to go back to.
        self._items = items
        self._read = read
        self._update = update
        self._cursor = 0
        self._moved = False

    async def run(self) -> None:
        if self.notice:
            self.terminal.tell(self.notice)
        if self._update:
            await self._update(self)

    def set_items(self, items: Sequence[Item[Outcome]]) -> None:
        """The cursor stays on what the player has selected, or else on the first item."""
        values = [item.value for item in items]
        stays = self._moved and self._items[self._cursor].value in values
        self._cursor = values.index(self._items[self._cursor].value) if stays else 0
        self._items = items
        self.terminal.refresh()

    def actions(self) -> Actions:
        actions = super().actions()
        if self._first:
            del actions["back"]
        return actions

    def asking(self) -> Hashable | None:
        if self._update and not self._items:
            return None
        return tuple(item.label for item in self._items)

    def draw(self, width: int, height: int) -> list[Line]:
        lines = [line(Span(self._heading, "strong")), rule(width)]
        lines += paragraphs(["", *self.text, ""] if self.text else [""], min(width, 100))
        shown = window(len(self._items), max(height - len(lines) - 1, 1), self._cursor)
        rows: list[list[Text]] = []
        for index in shown:
            label, note, _value = self._items[index]
            number = f"{index + 1} " if index < 9 and not self.field else "  "
            target = f"item:{index}"
            rows.append([line(number, option(label, index == self._cursor, target)), note])
        lines += [aimed(row, f"item:{i}") for i, row in zip(shown, columns(rows), strict=True)]
        if rows:
            below = len(self._items) - shown.stop
            lines.append(line("   ", _("↓ {count} more").format(count=below) if below else ""))
        return lines

    def key_hints(self) -> list[KeyHint]:
        select = [KeyHint("↑↓", _("select"))] if self._items else []
        return [*select, KeyHint("Enter", _("confirm"), "enter")]

    def press(self, key: str) -> None:
        if not self._items:
            return
        last = len(self._items) - 1
        steps = {"up": -1, "down": 1, "pageup": -10, "pagedown": 10, "home": -last, "end": last}
        if key in steps:
            self._cursor = min(max(self._cursor + steps[key], 0), last)
        elif key.isdecimal() and 0 < int(key) <= last + 1:
            self._cursor = int(key) - 1
        elif key.startswith("item:"):
            self.close(self._items[int(key[5:])].value)
        elif key == "enter":
            self.answer("")
        self._moved = True

    def question(self) -> list[Text]:
        lines: list[Text] = ["", self._heading, *self.text]
        for number, (label, note, _value) in enumerate(self._items, 1):
            lines.append(f"{number}. {label}: {note}" if note else f"{number}. {label}")
        if self._items:
            lines.append(_("Type a number. Default: 1."))
        return [*lines, self.field.label] if self.field else lines

    def answer(self, text: str) -> None:
        numbered = {str(number): item for number, item in enumerate(self._items, 1)}
        named = {item.label.casefold(): item for item in self._items}
        if item := (numbered | named).get(text.strip().rstrip(".").casefold()):
            self.close(item.value)
        elif self._items and not text.strip():
            self.close(self._items[self._cursor].value)
        elif self._read:
            self.close(self._read(text))
        else:
            raise Mistake(_("Type a number from 1 to {last}.").format(last=len(self._items)))


class Confirmation(Menu[Outcome]):
    """Y takes the selected item. Another letter backs out: the key before it was a slip."""

    def press(self, key: str) -> None:
        if is_yes(key):
            self.answer("")
        elif len(key) == 1 and key.isalpha():
            self.fail(Back())
        else:
            super().press(key)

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
