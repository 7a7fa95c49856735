"""Opponents that nothing was trained or tuned on. Whoever tunes on them must write new ones."""

from collections.abc import Sequence

from elf import v1 as pb
from elf_bots.strategies import tactics
from elf_bots.strategies.by_phase import ByPhase
from elf_bots.strategy import Strategy
from elf_rules import outlook

_PATIENCE = 13  # After this round they all challenge the middle.


class _Purposeful(ByPhase):
    """Moves stones toward its prediction, and spends up to two cards on the right to."""

    def challenge(self, view: pb.View) -> int | None:
        return self._victim(view) if view.round <= _PATIENCE else None

    def answer(self, view: pb.View) -> pb.Play | None:
        wanted = outlook.could_award(view) and max(tactics.shortfalls(view)) > 0
        return tactics.overtake(view, 2) if wanted else None

    def award(self, view: pb.View) -> int:
        return tactics.neediest(view, range(len(view.players))[::-1])

    def _victim(self, view: pb.View) -> int | None:
        return tactics.most_overfull(view)

    def _by_lot(self, view: pb.View, total: int, seats: Sequence[int] = ()) -> list[int]:
        """Each stone goes to one of these seats, or to any."""
        stones = min(total, view.settings.stones)
        drawn = self.random.choices(seats or tactics.clockwise(view), k=stones)
        return [drawn.count(seat) for seat in range(len(view.players))]


class Monk(_Purposeful):
    """Hoards, wants no stone, and expects three or four elsewhere. It fights only its own duels."""

    def predict(self, view: pb.View) -> Sequence[int]:
        others = tactics.clockwise(view)[1:]
        lucky = self.random.choice(others)
        more = self.random.random() < 0.5
        return [
            (seat in others[:3]) + (more and seat == lucky) for seat in range(len(view.players))
        ]

    def deal(self, view: pb.View) -> Sequence[int]:
        return tactics.keep(view, 1)

    def answer(self, view: pb.View) -> pb.Play | None:
        return tactics.overtake(view, 3) if view.challenger == view.seat else None


class Almoner(Monk):
    """Hoards, wants no stone, and robs the richest once the stones that it expects are out."""

    def predict(self, view: pb.View) -> Sequence[int]:
        return self._by_lot(view, 3, tactics.clockwise(view)[1:])

    def _victim(self, view: pb.View) -> int | None:
        if sum(tactics.shortfalls(view)) > 0:
            return None
        return max(tactics.holders(view), key=lambda seat: view.players[seat].stones, default=None)

    def answer(self, view: pb.View) -> pb.Play | None:
        return tactics.overtake(view) if view.deck_size < view.settings.stones else None


class Nihilist(Monk):
    """Hoards, and predicts no stone for anyone. Two times in three it robs, if it can."""

    def predict(self, view: pb.View) -> Sequence[int]:
        return [0] * len(view.players)

    def _victim(self, view: pb.View) -> int | None:
        return super()._victim(view) if self.random.randrange(3) else None


class Contrarian(_Purposeful):
    """Plans a short game after a long one, and a long one otherwise."""

    def __init__(self) -> None:
        self._short = False

    def recall(self, record: pb.GameRecord) -> None:
        self._short = sum(record.result.stones) > 6

    def predict(self, view: pb.View) -> Sequence[int]:
        order = tactics.shuffled_seats(view, self.random)
        return tactics.spread(min(4 if self._short else 9, view.settings.stones), order)

    def deal(self, view: pb.View) -> Sequence[int]:
        return tactics.keep(view, 1 if self._short else 0.45)


class Landlord(_Purposeful):
    """Wants three stones, and defends those that it holds with its highest cards."""

    def predict(self, view: pb.View) -> Sequence[int]:
        stones = self._by_lot(view, 4, tactics.clockwise(view)[1:])
        stones[view.seat] = 3
        return stones

    def deal(self, view: pb.View) -> Sequence[int]:
        return tactics.keep(view, 0.8)

    def answer(self, view: pb.View) -> pb.Play | None:
        at_stake = outlook.stones_after(view, None)[view.seat] < view.players[view.seat].stones
        return tactics.oppose(view, view.hand[-1]) if at_stake else super().answer(view)


class Stoker(_Purposeful):
    """Expects a long game, and feeds the deck its lowest cards while it holds more than two."""

    def predict(self, view: pb.View) -> Sequence[int]:
        return tactics.spread(min(10, view.settings.stones), tactics.clockwise(view)[::-1])

    def deal(self, view: pb.View) -> Sequence[int]:
        return tactics.keep(view, 0.35)

    def answer(self, view: pb.View) -> pb.Play | None:
        spare = len(view.hand) > 2 and view.round <= _PATIENCE
        return super().answer(view) or (tactics.oppose(view, view.hand[0]) if spare else None)


class Neighbour(_Purposeful):
    """Expects stones only at itself and its two neighbours, and deals only to those."""

    def predict(self, view: pb.View) -> Sequence[int]:
        seats = tactics.clockwise(view)
        return [2 * (seat in (seats[-1], *seats[:2])) for seat in range(len(seats))]

    def deal(self, view: pb.View) -> Sequence[int]:
        seats = tactics.clockwise(view)
        return tactics.keep(view, 0.55, [seats[1], seats[-1]])


class Gambler(_Purposeful):
    """Predicts and deals by lot, and opens with its highest card."""

    def predict(self, view: pb.View) -> Sequence[int]:
        return self._by_lot(view, self.random.randint(4, 9))

    def deal(self, view: pb.View) -> Sequence[int]:
        return tactics.keep(view, self.random.uniform(0.3, 1))

    def open(self, view: pb.View) -> pb.Card:
        return view.hand[-1]


HELD_OUT: tuple[type[Strategy], ...] = (
    Monk,
    Almoner,
    Nihilist,
    Contrarian,
    Landlord,
    Stoker,
    Neighbour,
    Gambler,
)
