"""Opponents who keep their cards, and so end games early. `expert` was tuned with them in view."""

from collections.abc import Sequence

from elf import v1 as pb
from elf_bots.strategies import tactics
from elf_bots.strategies.by_phase import ByPhase
from elf_bots.strategy import Strategy
from elf_rules import outlook

PATIENCE = 15  # After this round nobody here draws the game out by challenging held stones.


class _Sensible(ByPhase):
    """Keeps every card, and gives a stone to the seat furthest below its prediction."""

    def deal(self, view: pb.View) -> Sequence[int]:
        return tactics.keep(view, 1)

    def award(self, view: pb.View) -> int:
        return tactics.neediest(view, tactics.shuffled_seats(view, self.random))

    def _scatter(self, view: pb.View, total: int) -> list[int]:
        return tactics.spread(total, tactics.shuffled_seats(view, self.random))


class Squirrel(_Sensible):
    """Hoarder: predicts a stone for each deal in the deck, and saves its cards for the last two."""

    def predict(self, view: pb.View) -> Sequence[int]:
        return tactics.spread(_short_game(view), tactics.clockwise(view))

    def answer(self, view: pb.View) -> pb.Play | None:
        late = view.deck_size < 2 * view.settings.stones
        return tactics.overtake(view, 3) if late and _worth_a_fight(view) else None


class Quartermaster(_Sensible):
    """Hoarder: plans a short game, repairs it on its own turns, and never spends its reserve."""

    def predict(self, view: pb.View) -> Sequence[int]:
        return self._scatter(view, _short_game(view))

    def challenge(self, view: pb.View) -> int | None:
        return _misplaced(view)

    def answer(self, view: pb.View) -> pb.Play | None:
        return tactics.overtake(view, 2) if len(view.hand) > 3 and _worth_a_fight(view) else None


class Stonewaller(_Sensible):
    """Low predictor: challenges held stones, so that the deck runs out before the middle does."""

    def predict(self, view: pb.View) -> Sequence[int]:
        return self._scatter(view, _short_game(view) - 1)

    def challenge(self, view: pb.View) -> int | None:
        short = tactics.shortfalls(view)
        rounds_left = view.deck_size // view.settings.stones + 1
        if view.round > PATIENCE or sum(short) >= rounds_left:
            return None
        return min(tactics.holders(view), key=short.__getitem__, default=None)

    def answer(self, view: pb.View) -> pb.Play | None:
        return tactics.overtake(view) if _worth_a_fight(view) else None


class Ascetic(_Sensible):
    """Low predictor: wants no stone itself, and expects the others to take one or two each."""

    def predict(self, view: pb.View) -> Sequence[int]:
        others = [seat for seat in tactics.shuffled_seats(view, self.random) if seat != view.seat]
        total = min(_short_game(view) - 1, 2 * len(others) - 1)
        stones = [0] * len(view.players)
        for stone in range(total):
            stones[others[stone % len(others)]] += 1
        return stones

    def challenge(self, view: pb.View) -> int | None:
        burdened = view.players[view.seat].stones > 0 and view.round <= PATIENCE
        return view.seat if burdened else _misplaced(view)

    def answer(self, view: pb.View) -> pb.Play | None:
        return tactics.overtake(view, 2) if _worth_a_fight(view) else None


def _short_game(view: pb.View) -> int:
    """Before the first deal: the rounds to expect if few cards return to the deck."""
    settings = view.settings
    return min(view.deck_size // settings.stones + 1, settings.stones, settings.round_limit)


def _misplaced(view: pb.View) -> int | None:
    """A seat with a stone too many, until it is time to let the game end."""
    return tactics.most_overfull(view) if view.round <= PATIENCE else None


def _worth_a_fight(view: pb.View) -> bool:
    """Whether the leader has stones enough, while the viewer could give this one a better home."""
    short = tactics.shortfalls(view)
    return outlook.could_award(view) and short[outlook.leader(view)] <= 0 < max(short)


EARLY: tuple[type[Strategy], ...] = Squirrel, Quartermaster, Stonewaller, Ascetic
