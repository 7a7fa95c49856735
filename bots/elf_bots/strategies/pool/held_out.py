"""Opponents that `expert` never meets in training. It was tuned with their results in view."""

from collections.abc import Sequence

from elf import v1 as pb
from elf_bots.strategies import tactics
from elf_bots.strategies.by_phase import ByPhase
from elf_bots.strategy import Strategy
from elf_rules import outlook

_PATIENCE = 15  # After this round nobody here draws the game out by challenging held stones.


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


class Duellist(_Sensible):
    """Fighter: expects the largest pile, opens high, and contests every stone it could award."""

    def predict(self, view: pb.View) -> Sequence[int]:
        stones = self._scatter(view, _short_game(view) + 1)
        stones[view.seat] = min(max(stones) + 1, view.settings.stones)
        return stones

    def open(self, view: pb.View) -> pb.Card:
        return view.hand[-1]

    def answer(self, view: pb.View) -> pb.Play | None:
        return tactics.overtake(view, 4) if outlook.could_award(view) else None


class Mercenary(_Sensible):
    """Fighter: joins any duel, on the side of whoever lacks more stones by its prediction."""

    def predict(self, view: pb.View) -> Sequence[int]:
        return self._scatter(view, _short_game(view) + 2)

    def answer(self, view: pb.View) -> pb.Play | None:
        if outlook.could_award(view):
            return tactics.overtake(view, 2) if _worth_a_fight(view) else None
        short, leader = tactics.shortfalls(view), outlook.leader(view)
        trailer = view.duel.defender if leader == view.challenger else view.challenger
        return tactics.overtake(view, 2) if short[trailer] > short[leader] else None


class Stonewaller(_Sensible):
    """Low predictor: challenges held stones, so that the deck runs out before the middle does."""

    def predict(self, view: pb.View) -> Sequence[int]:
        return self._scatter(view, _short_game(view) - 1)

    def challenge(self, view: pb.View) -> int | None:
        short = tactics.shortfalls(view)
        rounds_left = view.deck_size // view.settings.stones + 1
        if view.round > _PATIENCE or sum(short) >= rounds_left:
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
        burdened = view.players[view.seat].stones > 0 and view.round <= _PATIENCE
        return view.seat if burdened else _misplaced(view)

    def answer(self, view: pb.View) -> pb.Play | None:
        return tactics.overtake(view, 2) if _worth_a_fight(view) else None


class Recycler(_Sensible):
    """High predictor: plays its cards back into the deck until enough stones are out."""

    def predict(self, view: pb.View) -> Sequence[int]:
        return self._scatter(view, min(_short_game(view) + 3, view.settings.stones))

    def answer(self, view: pb.View) -> pb.Play | None:
        rounds_left = (view.deck_size + len(view.duel.plays)) // view.settings.stones + 1
        if sum(tactics.shortfalls(view)) <= rounds_left:
            return tactics.overtake(view, 2) if _worth_a_fight(view) else None
        # The lowest card leaves the duel close, which invites an answer and so another turn.
        return tactics.oppose(view, view.hand[0])


class Banker(_Sensible):
    """High predictor: deals to the seats that lack stones, and trusts them to fight for them."""

    def predict(self, view: pb.View) -> Sequence[int]:
        total = min(round(0.75 * view.settings.stones), 2 * _short_game(view))
        return tactics.spread(total, tactics.clockwise(view))

    def deal(self, view: pb.View) -> Sequence[int]:
        short = tactics.shortfalls(view)
        needy = [seat for seat in tactics.clockwise(view)[1:] if short[seat] > 0]
        return tactics.keep(view, 0.55 if needy else 1, needy)

    def answer(self, view: pb.View) -> pb.Play | None:
        if sum(tactics.shortfalls(view)) > 1 or _worth_a_fight(view):
            return tactics.overtake(view, 3)
        return None


class Onlooker(_Sensible):
    """Passive: never answers a duel, and expects the same number of stones at every seat."""

    def predict(self, view: pb.View) -> Sequence[int]:
        seats = len(view.players)
        return [round(_short_game(view) / seats)] * seats


class Homebody(_Sensible):
    """Passive: deals evenly, and plays a card only to keep a stone that it holds and needs."""

    def predict(self, view: pb.View) -> Sequence[int]:
        return tactics.spread(_short_game(view) + 1, tactics.clockwise(view))

    def deal(self, view: pb.View) -> Sequence[int]:
        return view.prompt.default_move.deal.seats

    def answer(self, view: pb.View) -> pb.Play | None:
        robbed = view.duel.HasField("from_seat") and view.duel.from_seat == view.seat
        if robbed and tactics.shortfalls(view)[view.seat] > 0 and outlook.could_award(view):
            return tactics.overtake(view)
        return None


def _short_game(view: pb.View) -> int:
    """Before the first deal: the rounds to expect if few cards return to the deck."""
    settings = view.settings
    return min(view.deck_size // settings.stones + 1, settings.stones, settings.round_limit)


def _misplaced(view: pb.View) -> int | None:
    """A seat with a stone too many, until it is time to let the game end."""
    return tactics.most_overfull(view) if view.round <= _PATIENCE else None


def _worth_a_fight(view: pb.View) -> bool:
    """Whether the leader has stones enough, while the viewer could give this one a better home."""
    short = tactics.shortfalls(view)
    return outlook.could_award(view) and short[outlook.leader(view)] <= 0 < max(short)


HELD_OUT: tuple[type[Strategy], ...] = (
    Squirrel,
    Quartermaster,
    Duellist,
    Mercenary,
    Stonewaller,
    Ascetic,
    Recycler,
    Banker,
    Onlooker,
    Homebody,
)
