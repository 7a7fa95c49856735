"""Dealing: by numbers of cards or, with `sighted_deal`, card by card."""

from elf_client.questions.grid import Grid
from elf_client.questions.question import Question
from elf_client.questions.typed import read_numbers
from elf_client.ui.page import KeyHint
from elf_client.ui.text import option, unstyled
from elf_session.selection import Selection
from elf_words.cards import card_line, card_span
from elf_words.language import N_, _
from elf_words.text import Line, Text, line


class BlindDeal(Grid):
    column, unit, verb = N_("you deal"), N_("cards"), N_("deal")

    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self._cursor = self.view.seat

    def how_to_type(self) -> str:
        return super().how_to_type() + " " + _("Or type keep to keep them all.")


class SightedDeal(Question):
    column = N_("you deal")

    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self._cards = self.view.prompt.drawn
        self._cursor = 0

    @property
    def _receivers(self) -> list[int]:
        return self.selection.numbers

    def summary(self) -> str:
        return " ".join(str(seat + 1) for seat in self._receivers)

    def preview(self) -> Text:
        return line(card_span(self._cards[self._cursor]), " → ", self.names[self.seat()])

    def picker(self) -> Line:
        cards = enumerate(self._cards)
        return line(*(option(card_span(c), i == self._cursor, f"card:{i}") for i, c in cards))

    def seat(self) -> int:
        return self._receivers[self._cursor]

    def cell(self, seat: int) -> Text:
        cards = [card for card, to in zip(self._cards, self._receivers, strict=True) if to == seat]
        return line(f"{len(cards):2}  ", card_line(cards))

    def key_hints(self) -> list[KeyHint]:
        return [
            KeyHint("←→", _("card")),
            KeyHint("↑↓", _("player")),
            KeyHint("Enter", _("deal"), "enter"),
        ]

    def press(self, key: str) -> bool:
        key, _colon, clicked = key.partition(":")
        if key == "card":
            self._cursor = int(clicked)
        elif key == "seat":
            self.selection.set_number(self._cursor, int(clicked))
        elif key in ("up", "down"):
            step = 1 if key == "down" else -1
            self.selection.set_number(self._cursor, (self.seat() + step) % len(self.names))
        elif key.isdecimal() and 0 < int(key) <= len(self.names):
            self.selection.set_number(self._cursor, int(key) - 1)
        step = 1 if key.isdecimal() else {"left": -1, "right": 1}.get(key, 0)
        self._cursor = (self._cursor + step) % len(self._cards)
        return False

    def how_to_type(self) -> str:
        text = _("The cards are {cards}. Type the number of each one's receiver.")
        cards = unstyled(card_line(self._cards))
        return text.format(cards=cards) + " " + _("Or type keep to keep them all.")

    def read(self, text: str) -> bool:
        numbers = read_numbers(text, len(self._cards), 1, len(self.names))
        self.selection.set_numbers([number - 1 for number in numbers])
        return True
