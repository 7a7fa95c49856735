"""The opponents that `expert` is tuned on. Most draw their traits anew for each game."""

from collections.abc import Sequence
from functools import cached_property

from elf import v1 as pb
from elf_bots.strategies import tactics
from elf_bots.strategies.by_phase import ByPhase
from elf_bots.strategies.random_play import RandomPlay
from elf_bots.strategies.steady import Steady
from elf_bots.strategy import Strategy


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
            holders = [seat for seat, player in enumerate(view.players) if player.stones]
            return min(holders, key=short.__getitem__, default=None)
        return tactics.most_overfull(view)

    def open(self, view: pb.View) -> pb.Card:
        return view.hand[-1 if self._trait["opens high"] else 0]

    def answer(self, view: pb.View) -> pb.Play | None:
        short = tactics.shortfalls(view)
        content = max(short) <= 0 and not self._trait["never content"]
        trusting = short[tactics.leader(view)] > 0 and self._trait["trusts"]
        meddling = tactics.leader(view) == view.challenger and self._trait["meddles"]
        if content or trusting or not (meddling or tactics.could_award(view)):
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
)
