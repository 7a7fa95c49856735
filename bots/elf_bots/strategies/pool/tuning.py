"""The opponents that `expert` is tuned on. Many draw their traits anew for each game."""

from collections.abc import Sequence
from functools import cached_property

from elf import v1 as pb
from elf_bots.strategies import tactics
from elf_bots.strategies.by_phase import ByPhase
from elf_bots.strategies.random_play import RandomPlay
from elf_bots.strategies.steady import Steady
from elf_bots.strategy import Strategy
from elf_rules import outlook, prediction_error


class Passive(ByPhase):
    """Makes the default move every time, as a stand-in does."""


class Planner(ByPhase):
    """Keeps its cards, predicts about 40% of the stones spread evenly, and steers toward that."""

    shares = (0.3, 0.55)  # The range of its predicted total, as a share of all stones.

    @cached_property
    def _trait(self) -> dict[str, bool]:
        chances = {
            "opens high": 0.4,
            "steals": 0.7,
            "steals late": 0.3,
            "stalls": 0.3,
            "persists": 0.4,
            "plays high": 0.2,
            "meddles": 0.3,
            "trusts": 0.3,
            "never content": 0.4,
            "self first": 0.4,
            "fills seats in turn": 0.3,
            "breaks ties by lot": 0.3,
        }
        return {trait: self.random.random() < chance for trait, chance in chances.items()}

    def predict(self, view: pb.View) -> Sequence[int]:
        expected = view.settings.stones * self.random.uniform(*self.shares)
        seats = len(view.players)
        same_for_all = self.random.random() < 0.3
        total = round(expected / seats) * seats if same_for_all else round(expected)
        anyhow = tactics.shuffled_seats(view, self.random)
        order = self.random.choice([anyhow, sorted(anyhow), tactics.clockwise(view)])
        return tactics.spread(total, order)

    def deal(self, view: pb.View) -> Sequence[int]:
        return tactics.keep(view, 1)

    def challenge(self, view: pb.View) -> int | None:
        short = tactics.shortfalls(view)
        enough = sum(short) <= 0
        if not self._trait["steals"] or (self._trait["steals late"] and not enough):
            return None
        if enough and self._trait["stalls"]:
            return min(tactics.holders(view), key=short.__getitem__, default=None)
        return tactics.most_overfull(view)

    def open(self, view: pb.View) -> pb.Card:
        return view.hand[-1 if self._trait["opens high"] else 0]

    def answer(self, view: pb.View) -> pb.Play | None:
        short = tactics.shortfalls(view)
        content = max(short) <= 0 and not self._trait["never content"]
        trusting = short[outlook.leader(view)] > 0 and self._trait["trusts"]
        meddling = outlook.leader(view) == view.challenger and self._trait["meddles"]
        if content or trusting or not (meddling or outlook.could_award(view)):
            return None
        play = tactics.overtake(view, cards=4 if self._trait["persists"] else 1)
        return tactics.oppose(view, view.hand[-1]) if play and self._trait["plays high"] else play

    def award(self, view: pb.View) -> int:
        order = tactics.clockwise(view)
        if not self._trait["self first"]:
            order.sort()
        if self._trait["breaks ties by lot"]:
            self.random.shuffle(order)
        if self._trait["fills seats in turn"]:
            short = tactics.shortfalls(view)
            return max(order, key=lambda seat: short[seat] > 0)
        return tactics.neediest(view, order)


class Hoarder(Planner):
    """Keeps its cards and never plays one unless it must, so the deck runs out early."""

    def answer(self, view: pb.View) -> pb.Play | None:
        return None


class LowPredictor(Planner):
    """Expects hardly any stone to leave the middle."""

    shares = (0, 0.3)


class HighPredictor(Planner):
    """Expects most stones to leave the middle, and shares its cards so that they get played."""

    shares = (0.6, 1)

    @cached_property
    def _kept(self) -> float:
        return self.random.choice([1 / 3, 0.5, 0.7, 1])

    def deal(self, view: pb.View) -> Sequence[int]:
        return tactics.keep(view, self._kept)


class Fighter(HighPredictor):
    """Contests every duel for as long as it has a card."""

    shares = (0.4, 1)

    def answer(self, view: pb.View) -> pb.Play | None:
        return tactics.oppose(view, view.hand[-1])


class Egoist(Planner):
    """Predicts many stones for itself, and takes every one that it can."""

    def predict(self, view: pb.View) -> Sequence[int]:
        stones = [self.random.choice([0, 1, 1])] * len(view.players)
        stones[view.seat] = round(view.settings.stones * self.random.uniform(0.18, 0.55))
        return stones

    def award(self, view: pb.View) -> int:
        return view.seat if tactics.shortfalls(view)[view.seat] > 0 else super().award(view)


class Dabbler(Planner):
    """Predicts an uneven outcome, and makes every fifth move at random."""

    def decide(self, view: pb.View) -> pb.Move:
        if view.prompt.choices and self.random.random() < 0.2:
            return self.random.choice(view.prompt.choices)
        return super().decide(view)

    def predict(self, view: pb.View) -> Sequence[int]:
        total = round(view.settings.stones * self.random.uniform(0.3, 0.9))
        owners = self.random.choices(range(len(view.players)), k=total)
        return [owners.count(seat) for seat in range(len(view.players))]


class Idler(ByPhase):
    """Predicts a short game in which each challenger takes a stone, then makes default moves."""

    def predict(self, view: pb.View) -> Sequence[int]:
        total = min(self.random.randint(4, 6), view.settings.stones)
        return tactics.spread(total, tactics.shuffled_seats(view, self.random))


class Accountant(ByPhase):
    """A planner that works out its error for each outcome, and fights when that pays."""

    def predict(self, view: pb.View) -> Sequence[int]:
        total = round(view.settings.stones * self.random.gauss(0.42, 0.05))
        return tactics.spread(total, tactics.shuffled_seats(view, self.random))

    def deal(self, view: pb.View) -> Sequence[int]:
        return tactics.keep(view, 1)

    def challenge(self, view: pb.View) -> int | None:
        return min([None, *tactics.holders(view)], key=lambda holder: min(_errors(view, holder)))

    def open(self, view: pb.View) -> pb.Card:
        return view.hand[len(view.hand) // 2]

    def answer(self, view: pb.View) -> pb.Play | None:
        errors = _errors(view, _holder(view))
        pays = min(errors) < sum(errors) / len(errors)
        return tactics.overtake(view, cards=2) if pays and outlook.could_award(view) else None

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
        if view.seat != view.challenger and outlook.leader(view) != view.challenger:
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
        if outlook.leader(view) == friend:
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
        grudge = (outlook.leader(view), view.seat) in self._attacks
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


TUNING: tuple[type[Strategy], ...] = (
    RandomPlay,
    Passive,
    Steady,
    Planner,
    Hoarder,
    LowPredictor,
    HighPredictor,
    Fighter,
    Egoist,
    Dabbler,
    Idler,
    Accountant,
    Miser,
    Pessimist,
    Optimist,
    Brawler,
    Patron,
    Avenger,
    Sleeper,
)
