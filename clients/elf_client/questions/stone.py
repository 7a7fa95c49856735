"""Which stone to fight for, and who gets it."""

from abc import abstractmethod

from elf import v1 as pb
from elf_client.language import _, ngettext
from elf_client.questions.question import Question
from elf_client.questions.typed import read_seat
from elf_client.ui.page import KeyHint, Mistake
from elf_client.ui.text import Line, line, option
from elf_rules.outlook import own_error, stones_after


class _SeatChoice(Question):
    """One of the prompt's choices, each of which names a seat or the middle."""

    def __init__(self, view: pb.View) -> None:
        super().__init__(view)
        self._seats = [self._seat_of(move) for move in view.prompt.choices]
        self._cursor = 0

    @abstractmethod
    def _seat_of(self, move: pb.Move) -> int | None: ...

    def select(self, move: pb.Move) -> None:
        self._cursor = self._seats.index(self._seat_of(move))

    def move(self) -> pb.Move:
        return self.view.prompt.choices[self._cursor]

    def seat(self) -> int | None:
        return self._seats[self._cursor]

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
        self._cursor = targets.index(key) if key in targets else self._cursor + step
        self._cursor %= len(targets)
        return False

    def _name(self, seat: int | None) -> str:
        return _("the middle") if seat is None else self.names[seat]


class Challenge(_SeatChoice):
    def _seat_of(self, move: pb.Move) -> int | None:
        return move.challenge.from_seat if move.challenge.HasField("from_seat") else None

    def instruction(self) -> str:
        return _("Which stone do you want to fight for?")

    def outlook(self) -> str:
        if self.seat() is None:
            return _("If you win the duel, you give a stone from the middle to any player.")
        text = _("If you win the duel, you give a stone of {name} to any player.")
        return text.format(name=self.summary())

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
        self._cursor = self._seats.index(seat)
        return True


class Award(_SeatChoice):
    def _seat_of(self, move: pb.Move) -> int:
        return move.award.seat

    def instruction(self) -> str:
        return _("You won the duel. Who gets the stone?")

    def outlook(self) -> str:
        view, receiver = self.view, self.move().award.seat
        stones = stones_after(view, receiver)
        return ngettext(
            "{name} would hold {count} stone, and your error would be {error}.",
            "{name} would hold {count} stones, and your error would be {error}.",
            stones[receiver],
        ).format(
            name=self.summary(),
            count=stones[receiver],
            error=own_error(view, stones),
        )

    def key_hints(self) -> list[KeyHint]:
        return [KeyHint("←→", _("player")), KeyHint("Enter", _("give"), "enter")]

    def how_to_type(self) -> str:
        return _("Type a player's name or number.")

    def read(self, text: str) -> bool:
        self._cursor = self._seats.index(read_seat(text, self.names, self.view.seat))
        return True


def _target(seat: int | None) -> str:
    return "middle" if seat is None else f"seat:{seat}"
