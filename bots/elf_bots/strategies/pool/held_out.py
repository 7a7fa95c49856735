"""The opponents that `expert` is only measured against. Nothing may be tuned on them."""

from collections.abc import Sequence

from elf import v1 as pb
from elf_bots.strategies import tactics
from elf_bots.strategies.by_phase import ByPhase
from elf_bots.strategy import Strategy
from elf_rules import prediction_error


class Accountant(ByPhase):
    """A planner that works out its error for each outcome, and fights when that pays."""

    def predict(self, view: pb.View) -> Sequence[int]:
        total = round(view.settings.stones * self.random.gauss(0.42, 0.05))
        return tactics.spread(total, tactics.shuffled_seats(view, self.random))

    def deal(self, view: pb.View) -> Sequence[int]:
        return tactics.keep(view, 1)

    def challenge(self, view: pb.View) -> int | None:
        holders = [seat for seat, player in enumerate(view.players) if player.stones]
        return min([None, *holders], key=lambda holder: min(_errors(view, holder)))

    def open(self, view: pb.View) -> pb.Card:
        return view.hand[len(view.hand) // 2]

    def answer(self, view: pb.View) -> pb.Play | None:
        errors = _errors(view, _holder(view))
        pays = min(errors) < sum(errors) / len(errors)
        return tactics.overtake(view, cards=2) if pays and tactics.could_award(view) else None

    def award(self, view: pb.View) -> int:
        errors = _errors(view, _holder(view))
        return min(tactics.shuffled_seats(view, self.random), key=errors.__getitem__)


class Miser(Accountant):
    """A hoarder that saves every card for the last round, and then spends them all."""

    def open(self, view: pb.View) -> pb.Card:
        return view.hand[0]

    def answer(self, view: pb.View) -> pb.Play | None:
        last_round = view.deck_size < view.settings.stones or view.middle == 1
        return tactics.oppose(view, view.hand[-1]) if last_round else None


class Pessimist(Accountant):
    """A low predictor that expects no stone for itself, and fights over held stones."""

    def predict(self, view: pb.View) -> Sequence[int]:
        others = tactics.clockwise(view)[1:]
        lucky = self.random.sample(others, min(len(others), self.random.randint(2, 3)))
        return [int(seat in lucky) for seat in range(len(view.players))]

    def challenge(self, view: pb.View) -> int | None:
        return view.seat if view.players[view.seat].stones else tactics.most_overfull(view)


class Optimist(Accountant):
    """A high predictor that expects the middle to empty, and spends cards to get there."""

    def predict(self, view: pb.View) -> Sequence[int]:
        return tactics.spread(view.settings.stones, tactics.clockwise(view)[::-1])

    def deal(self, view: pb.View) -> Sequence[int]:
        return tactics.keep(view, 0.4)

    def answer(self, view: pb.View) -> pb.Play | None:
        return tactics.overtake(view) or pb.Play(card=view.hand[0], side=pb.SIDE_FOR)


class Brawler(ByPhase):
    """A fighter that opposes every challenger, robs the richest, and keeps what it wins."""

    def predict(self, view: pb.View) -> Sequence[int]:
        stones = tactics.spread(view.settings.stones * 2 // 3, tactics.clockwise(view))
        stones[view.seat] += 1
        return stones

    def deal(self, view: pb.View) -> Sequence[int]:
        return tactics.keep(view, 0.75)

    def challenge(self, view: pb.View) -> int | None:
        richest = max(tactics.clockwise(view)[1:], key=lambda seat: view.players[seat].stones)
        return richest if view.players[richest].stones > view.players[view.seat].stones else None

    def open(self, view: pb.View) -> pb.Card:
        return view.hand[-1]

    def answer(self, view: pb.View) -> pb.Play | None:
        if view.seat != view.challenger and tactics.leader(view) != view.challenger:
            return None
        return tactics.oppose(view, self.random.choice(view.hand))


class Patron(Accountant):
    """Predicts that its left neighbour gets rich, deals to them and plays on their side."""

    def predict(self, view: pb.View) -> Sequence[int]:
        stones = tactics.spread(view.settings.stones // 3, tactics.clockwise(view)[::-1])
        stones[tactics.clockwise(view)[1]] += view.settings.stones // 4
        return stones

    def deal(self, view: pb.View) -> Sequence[int]:
        return tactics.keep(view, 0.6, tactics.clockwise(view)[1:2])

    def answer(self, view: pb.View) -> pb.Play | None:
        friend = tactics.clockwise(view)[1]
        if tactics.leader(view) == friend:
            return None
        return tactics.overtake(view) if friend == view.challenger else super().answer(view)


class Avenger(Accountant):
    """Leaves others in peace until they have played against it, and then never again."""

    def __init__(self) -> None:
        self._challenger = 0
        self._attacks: set[tuple[int, int]] = set()

    def observe(self, event: pb.Event) -> None:
        if event.HasField("challenged"):
            self._challenger = event.challenged.seat
        elif event.played.side == pb.SIDE_AGAINST:
            self._attacks.add((event.played.seat, self._challenger))

    def predict(self, view: pb.View) -> Sequence[int]:
        return tactics.spread(round(0.55 * view.settings.stones), tactics.clockwise(view))

    def answer(self, view: pb.View) -> pb.Play | None:
        grudge = (tactics.leader(view), view.seat) in self._attacks
        return tactics.overtake(view, cards=3) if grudge else None


class Sleeper(ByPhase):
    """A passive player that guesses one or two stones for each seat, and awards to the poorest."""

    def predict(self, view: pb.View) -> Sequence[int]:
        usual = view.settings.stones // (2 * len(view.players))
        return [usual + (self.random.random() < 0.35) for _ in view.players]

    def award(self, view: pb.View) -> int:
        return min(tactics.clockwise(view), key=lambda seat: view.players[seat].stones)


def _holder(view: pb.View) -> int | None:
    return view.duel.from_seat if view.duel.HasField("from_seat") else None


def _errors(view: pb.View, holder: int | None) -> list[int]:
    """By seat: the viewer's error if the stone went from `holder` to that seat."""
    stones = [player.stones - (seat == holder) for seat, player in enumerate(view.players)]
    return [
        prediction_error(
            view.prediction,
            [held + (seat == receiver) for seat, held in enumerate(stones)],
            view.settings.scoring,
        )
        for receiver in range(len(stones))
    ]


HELD_OUT: tuple[type[Strategy], ...] = (
    Accountant,
    Miser,
    Pessimist,
    Optimist,
    Brawler,
    Patron,
    Avenger,
    Sleeper,
)
