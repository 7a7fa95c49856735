"""Opponents that nothing was trained or tuned on. Whoever tunes on them must write new ones."""

from collections.abc import Sequence

from elf import v1 as pb
from elf_bots.strategies import tactics
from elf_bots.strategies.by_phase import ByPhase
from elf_bots.strategy import Strategy
from elf_rules import outlook

_PATIENCE = 14  # After this round they all challenge the middle.


class _Steering(ByPhase):
    """Takes from seats above its prediction, gives to those below, and fights for the right to."""

    def challenge(self, view: pb.View) -> int | None:
        return tactics.most_overfull(view) if view.round <= _PATIENCE else None

    def answer(self, view: pb.View) -> pb.Play | None:
        return tactics.overtake(view, 3) if outlook.could_award(view) else None

    def award(self, view: pb.View) -> int:
        return tactics.neediest(view, tactics.clockwise(view)[::-1])

    def _around(self, view: pb.View, total: int) -> list[int]:
        order = tactics.shuffled_seats(view, self.random)
        return tactics.spread(min(total, view.settings.stones), order)


class Historian(_Steering):
    """Predicts that each player will get what they got in the last game."""

    def __init__(self) -> None:
        self._last: dict[str, int] = {}

    def recall(self, record: pb.GameRecord) -> None:
        names = (player.name for player in record.players)
        self._last = dict(zip(names, record.result.stones, strict=True))

    def predict(self, view: pb.View) -> Sequence[int]:
        guesses = zip(view.players, self._around(view, 7), strict=True)
        return [min(self._last.get(one.name, new), view.settings.stones) for one, new in guesses]

    def deal(self, view: pb.View) -> Sequence[int]:
        return tactics.keep(view, 0.7)


class Hermit(_Steering):
    """Predicts no stone for itself and few for the others, and hoards until the deck is short."""

    def predict(self, view: pb.View) -> Sequence[int]:
        others = self.random.sample(tactics.clockwise(view)[1:], len(view.players) - 1)
        stones = tactics.spread(self.random.randint(3, 4), range(len(others)))
        by_seat = dict(zip(others, stones, strict=True))
        return [by_seat.get(seat, 0) for seat in range(len(view.players))]

    def deal(self, view: pb.View) -> Sequence[int]:
        return tactics.keep(view, 1)

    def answer(self, view: pb.View) -> pb.Play | None:
        return super().answer(view) if outlook.cards_missing(view, deals=2) else None


class Naysayer(Hermit):
    """A Hermit that predicts no stone for anyone."""

    def predict(self, view: pb.View) -> Sequence[int]:
        return [0] * len(view.players)


class Sprinter(_Steering):
    """Expects the middle to empty. It deals evenly, and plays its lowest card at every turn."""

    def predict(self, view: pb.View) -> Sequence[int]:
        return self._around(view, 11)

    def challenge(self, view: pb.View) -> int | None:
        return None

    def answer(self, view: pb.View) -> pb.Play | None:
        return tactics.oppose(view, view.hand[0])


class Kingmaker(_Steering):
    """Predicts that the seat before its own gets rich, arms it, and opposes everyone else."""

    def predict(self, view: pb.View) -> Sequence[int]:
        stones = self._around(view, 4)
        stones[view.seat - 1] = 3
        return stones

    def deal(self, view: pb.View) -> Sequence[int]:
        return tactics.keep(view, 0.6, tactics.clockwise(view)[-1:])

    def answer(self, view: pb.View) -> pb.Play | None:
        is_king = outlook.leader(view) == tactics.clockwise(view)[-1]
        return None if is_king else tactics.overtake(view, 2)


class Leveller(_Steering):
    """Arms those without cards, and plays against any leader who has more stones than another."""

    def predict(self, view: pb.View) -> Sequence[int]:
        return self._around(view, 8)

    def deal(self, view: pb.View) -> Sequence[int]:
        bare = [seat for seat in tactics.clockwise(view)[1:] if not view.players[seat].hand_size]
        return tactics.keep(view, 0.4 if bare else 1, bare)

    def answer(self, view: pb.View) -> pb.Play | None:
        stones = outlook.stones_after(view, None)
        return tactics.overtake(view, 3) if stones[outlook.leader(view)] > min(stones) else None


class Copycat(_Steering):
    """Keeps as many cards as the last dealer did, and expects a game of middling length."""

    def __init__(self) -> None:
        self._kept = 0.5

    def observe(self, event: pb.Event) -> None:
        if event.HasField("dealt"):
            self._kept = event.dealt.counts[event.dealt.seat] / sum(event.dealt.counts)

    def predict(self, view: pb.View) -> Sequence[int]:
        return self._around(view, self.random.randint(5, 7))

    def deal(self, view: pb.View) -> Sequence[int]:
        return tactics.keep(view, self._kept)


class Closer(_Steering):
    """Spends its cards until its error is small. Then it sits on them, so that the game ends."""

    def predict(self, view: pb.View) -> Sequence[int]:
        return tactics.spread(min(6, view.settings.stones), tactics.clockwise(view))

    def deal(self, view: pb.View) -> Sequence[int]:
        return tactics.keep(view, 1 if _is_close(view) else 0.8)

    def answer(self, view: pb.View) -> pb.Play | None:
        if _is_close(view):
            return super().answer(view) if outlook.cards_missing(view) > 3 else None
        return super().answer(view) or tactics.oppose(view, view.hand[0])


def _is_close(view: pb.View) -> bool:
    return view.round > _PATIENCE or sum(map(abs, tactics.shortfalls(view))) <= 2


HELD_OUT: tuple[type[Strategy], ...] = (
    Historian,
    Hermit,
    Naysayer,
    Sprinter,
    Kingmaker,
    Leveller,
    Copycat,
    Closer,
)
