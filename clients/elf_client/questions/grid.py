"""A number for each seat, set with arrows and digits."""

from elf_client.questions.question import Question
from elf_client.questions.typed import read_numbers
from elf_client.ui.page import KeyHint
from elf_client.ui.text import option
from elf_session.selection import Selection
from elf_words.language import _
from elf_words.text import Line, Span, line


class Grid(Question):
    unit: str  # What the numbers count.
    verb: str  # What Enter does.

    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self._cursor = 0
        self._typing = False  # The last key was a digit, so the next may make it a number of two.

    def summary(self) -> str:
        return " ".join(map(str, self.selection.numbers))

    def seat(self) -> int:
        return self._cursor

    def cell(self, seat: int) -> Line:
        number = option(f"{self.selection.numbers[seat]:2}", seat == self._cursor, f"seat:{seat}")
        return line(Span("- ", "", f"less:{seat}"), number, Span(" +", "", f"more:{seat}"))

    def key_hints(self) -> list[KeyHint]:
        enter = KeyHint("Enter", _(self.verb), "enter")
        return [KeyHint("↑↓", _("player")), KeyHint("←→ 0-9", _(self.unit)), enter]

    def press(self, key: str) -> bool:
        key, _colon, clicked = key.partition(":")
        if clicked:
            self._cursor = int(clicked)
        number = self.selection.numbers[self._cursor]
        if key.isdecimal():
            longer = number * 10 + int(key)
            number = longer if self._typing and longer <= self.selection.highest else int(key)
        elif key in ("left", "-", "less"):
            number -= 1
        elif key in ("right", "+", "more"):
            number += 1
        elif key in ("backspace", "delete"):
            number //= 10
        self.selection.set_number(self._cursor, number)
        step = {"up": -1, "s-tab": -1, "down": 1, "tab": 1, "space": 1, ",": 1}.get(key, 0)
        self._cursor = (self._cursor + step) % len(self.names)
        self._typing = key.isdecimal()
        return False

    def read(self, text: str) -> bool:
        if text.isdecimal() and len(text) == len(self.names):
            text = " ".join(text)  # "344"
        self.selection.set_numbers(read_numbers(text, len(self.names), 0, self.selection.highest))
        return True

    def how_to_type(self) -> str:
        return _("Type a number for each of {names}.").format(names=", ".join(self.names))
