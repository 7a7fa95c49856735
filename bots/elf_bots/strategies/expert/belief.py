"""What `expert` believes about an opponent: many guesses at their character, each with a weight.

Each guess starts as one of the tuning opponents. A move makes the guesses that expected it
heavier, and shifts the habits of all, so that they come to fit players of other kinds too.
"""

from bisect import bisect
from collections import Counter
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import accumulate
from random import Random
from typing import TypeAlias

from elf import v1 as pb
from elf_bots.strategies.expert import tuned
from elf_bots.strategies.expert.character import Character
from elf_bots.strategies.expert.evidence import Clue, weigh
from elf_bots.strategies.expert.habits import SITUATIONS, Habit
from elf_bots.strategies.pool.tuning import TUNING, Passive, Planner
from elf_bots.strategy import Strategy

Kinds: TypeAlias = tuple[type[Strategy], ...]
_Guess: TypeAlias = tuple[type[Strategy], tuple[int, ...]]  # A kind and a prediction.

_STRENGTH = 1.5  # A measured habit counts as much as this many moves seen in the game.
_DOUBT = 0.04  # The share of a habit that is spread over all options.
_BORROWED = 0.25  # The share of guesses that have another kind's prediction.
_NEGLIGIBLE = 5e-4  # A guess is dropped when it is this much lighter than the heaviest.
# Stand-ins make default moves, and planning is the best simple idea, so both are common.
MIXED_FIELD = (*TUNING, Passive, Planner, Planner)


def as_habit(chances: Sequence[float]) -> Habit:
    even = _DOUBT / len(chances)
    return tuple(accumulate(_STRENGTH * ((1 - _DOUBT) * chance + even) for chance in chances))


@cache
def _measured_habits() -> dict[str, list[Habit]]:
    """By kind of opponent, as scripts/tune_habits.py measured them."""
    measured = tuned.load("habits")
    return {
        kind.__name__: [as_habit(measured[situation][kind.__name__]) for situation in SITUATIONS]
        for kind in TUNING
    }


@lru_cache(256)
def _guesses(seats: int, stones: int, seat: int, kinds: Kinds) -> Counter[_Guess]:
    """Asks each kind for predictions in that seat, and counts how often each comes up."""
    random = Random(seat)
    view = pb.View(
        settings=pb.Settings(seats=seats, stones=stones),
        phase=pb.PHASE_PREDICT,
        seat=seat,
        players=[pb.Player()] * seats,
    )
    view.prompt.default_move.predict.stones.extend([stones // seats] * seats)
    guesses: Counter[_Guess] = Counter()
    for number in range(max(4 * len(kinds), 12_000 // seats**2)):
        kind = kinds[number % len(kinds)]
        predictor = (random.choice(kinds) if random.random() < _BORROWED else kind)()
        predictor.random = random
        guesses[kind, tuple(predictor.decide(view).predict.stones)] += 1
    return guesses


class Belief:
    def __init__(self, settings: pb.Settings, seat: int, kinds: Kinds) -> None:
        # mypy does not know that classes are hashable.
        guesses = _guesses(settings.seats, settings.stones, seat, kinds)  # type: ignore[arg-type]
        habits = _measured_habits()
        self._characters = [
            Character(prediction, habits[kind.__name__][:]) for kind, prediction in guesses
        ]
        self._set_weights(list(guesses.values()))
        self.absent = False  # The clock or the stand-in made their last move.

    def know_default_prediction(self, settings: pb.Settings) -> None:
        prediction = (settings.stones // settings.seats,) * settings.seats
        habits = _measured_habits()
        self._characters = [Character(prediction, habits[kind.__name__][:]) for kind in MIXED_FIELD]
        self._set_weights([1] * len(MIXED_FIELD))

    def learn(self, clue: Clue) -> None:
        weights = [
            weight * weigh(character.habits, clue(character.prediction))
            for weight, character in zip(self._weights, self._characters, strict=True)
        ]
        heaviest = max(weights)
        kept = [index for index, weight in enumerate(weights) if weight > _NEGLIGIBLE * heaviest]
        self._characters = [self._characters[index] for index in kept]
        self._set_weights([weights[index] / heaviest for index in kept])

    def draw(self, random: Random) -> Character:
        character = self._characters[bisect(self._sums, random.random() * self._sums[-1])]
        if self.absent:
            return Character(character.prediction, _measured_habits()[Passive.__name__])
        return character

    def _set_weights(self, weights: Sequence[float]) -> None:
        self._weights = weights
        self._sums = list(accumulate(weights))


def beliefs_about_others(
    settings: pb.Settings, seat: int, kinds: Kinds = MIXED_FIELD
) -> dict[int, Belief]:
    return {
        other: Belief(settings, other, kinds) for other in range(settings.seats) if other != seat
    }
