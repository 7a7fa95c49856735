"""Which stone to fight for, and who gets it."""

from elf import v1 as pb
from elf_client.questions.question import Question
from elf_client.questions.typed import read_seat
from elf_client.ui.page import KeyHint
from elf_client.ui.text import option
from elf_rules.actions import read_move
from elf_session.errors import Mistake
from elf_session.selection import Selection
from elf_words.language import _
from elf_words.status import player_name
from elf_words.text import Line, line


class _SeatChoice(Question):
    """One of the prompt's choices, each of which names a seat or the middle."""

    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self._seats = [_seat_of(move) for move in self.view.prompt.choices]

    def seat(self) -> int | None:
        return _seat_of(self.selection.move)

    def summary(self) -> str:
        return self._name(self.seat())

    def picker(self) -> Line:
        seats = self._seats
        return line(*(option(self._name(s), s == self.seat(), _target(s)) for s in seats))

    def press(self, key: str) -> bool:
        if key.isdecimal():
            key = _target(int(key) - 1 if int(key) else None)
        elif key == _target(self.seat()):
            return True
        targets = list(map(_target, self._seats))
        step = {"left": -1, "up": -1, "right": 1, "down": 1}.get(key, 0)
        at = targets.index(key if key in targets else _target(self.seat()))
        self._select(self._seats[(at + step) % len(targets)])
        return False

    def _select(self, seat: int | None) -> None:
        self.selection.select(self.view.prompt.choices[self._seats.index(seat)])

    def _name(self, seat: int | None) -> str:
        return _("the middle") if seat is None else player_name(self.view, seat)


class Challenge(_SeatChoice):
    def key_hints(self) -> list[KeyHint]:
        return [KeyHint("←→", _("stone")), KeyHint("Enter", _("challenge"), "enter")]

    def how_to_type(self) -> str:
        return _("Type middle, or the name or number of a player who holds a stone.")

    def read(self, text: str) -> bool:
        middle = ("0", "m", "middle", _("middle").casefold(), _("the middle").casefold())
        is_middle = text.casefold() in middle and text not in self.names
        seat = None if is_middle else read_seat(text, self.names, self.view.seat)
        if seat not in self._seats:
            raise Mistake(_("{name} holds no stone.").format(name=self._name(seat)))
        self._select(seat)
        return True


class Award(_SeatChoice):
    def key_hints(self) -> list[KeyHint]:
        return [KeyHint("←→", _("player")), KeyHint("Enter", _("give"), "enter")]

    def how_to_type(self) -> str:
        return _("Type a player's name or number.")

    def read(self, text: str) -> bool:
        self._select(read_seat(text, self.names, self.view.seat))
        return True


def _seat_of(move: pb.Move) -> int | None:
    return next(iter(read_move(move).numbers), None)


def _target(seat: int | None) -> str:
    return "middle" if seat is None else f"seat:{seat}"
