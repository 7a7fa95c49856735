"""A small neural network in plain Python. `scripts/train_expert.py` finds its weights."""

import math
from collections.abc import Sequence
from functools import cache
from operator import add, mul

from elf_bots.strategies.expert import tuned

UNIT = 10_000  # The file holds whole numbers: each weight times this.


class Opinion:
    """What the network makes of one position."""

    def __init__(self, position: Sequence[float]) -> None:
        self._first = _positive(_through("first", position))

    def log_chances(self, steps: Sequence[Sequence[float]]) -> list[float]:
        """For each step, the logarithm of the chance that it would take that one."""
        second, likings = _through("second", self._first), []
        for step in steps:
            both = _positive(list(map(add, second, _through("step", step))))
            likings += _through("liking", _positive(_through("third", both)))
        best = max(likings)
        whole = best + math.log(sum(math.exp(liking - best) for liking in likings))
        return [liking - whole for liking in likings]

    def worth(self, secrets: Sequence[float]) -> float:
        """What the game will be worth to us in the end, if these are its secrets."""
        return _through("value", _positive(_through("critic", [*self._first, *secrets])))[0]


@cache
def _layer(name: str) -> list[list[float]]:
    """A row for each output: a weight for each input, and last the bias."""
    return [[weight / UNIT for weight in row] for row in tuned.load("network")[name]]


def _through(name: str, inputs: Sequence[float]) -> list[float]:
    numbers = [*map(float, inputs), 1.0]
    return [sum(map(mul, row, numbers)) for row in _layer(name)]


def _positive(numbers: list[float]) -> list[float]:
    return [max(number, 0.0) for number in numbers]
