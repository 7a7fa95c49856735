"""From results to ratings. docs/ladder.md explains the method.

In Luce's choice model, a player's chance to win is their weight over that of the whole table. All
weights are fitted to all games at once, so it does not matter when or against whom one has played.
"""

import math
from collections.abc import Iterator, Sequence
from statistics import NormalDist
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from elf_rules.ladder import FAST_GAMES

Floats: TypeAlias = NDArray[np.float64]

ZERO = 1000  # The anchor's rating.
POINTS = 400 / math.log(10)  # For one unit in the logarithm of a weight.
_PRIOR = 1 / 2.5**2  # Before its first game, a version is average, give or take 430 points.
_MOST_STEPS, _CLOSE_ENOUGH = 200, 2e-4
_Z = NormalDist().inv_cdf(0.975)


class Rating(NamedTuple):
    strength: float  # The best estimate.
    rating: float
    low: float
    high: float


class Games(NamedTuple):
    """A row for each seat."""

    game: NDArray[np.intp]  # From 0.
    version: NDArray[np.intp]  # The anchor is 0.
    share: Floats

    @classmethod
    def of(cls, rows: Sequence[tuple[int, int, float]], anchor: int) -> "Games":
        """Leaves out games that all have forfeited."""
        game, version, share = np.array(rows, float).reshape(-1, 3).T
        game = np.unique(game, return_inverse=True)[1]
        won = np.bincount(game, share)[game] > 0
        version[version == anchor] = 0
        return cls(game[won], version[won].astype(np.intp), share[won])


class Fit:
    def __init__(self, strengths: Sequence[float]) -> None:
        """Begins at these, by version."""
        self._logs = (np.array(strengths, float) - ZERO) / POINTS
        self._knowledge = np.full_like(self._logs, _PRIOR)  # One over each one's variance.

    def run(self, parts: Sequence[Games]) -> Iterator[None]:
        """Newton's method, for each version by itself. It yields after each part of each step."""
        size = len(self._logs)
        for _ in range(_MOST_STEPS):
            surplus = _PRIOR * (self._logs.mean() - self._logs)  # Wins, less those expected.
            self._knowledge = np.full(size, _PRIOR)
            weights = np.exp(self._logs)
            for game, version, share in parts:
                chance = weights[version] / np.bincount(game, weights[version])[game]
                surplus += np.bincount(version, share - chance, size)
                self._knowledge += np.bincount(version, chance * (1 - chance), size)
                yield
            step = np.clip(0.8 * surplus / self._knowledge, -1, 1)  # A whole one can overshoot.
            self._logs += step - step[0]
            if np.abs(step).max() < _CLOSE_ENOUGH:
                return

    def rating(self, version: int, games: int, number: int) -> Rating:
        """For an entrant's `number`th version."""
        if version == 0:
            return Rating(ZERO, ZERO, ZERO, ZERO)
        strength = ZERO + POINTS * float(self._logs[version])
        own, shared = (POINTS / math.sqrt(self._knowledge[each]) for each in (version, 0))
        if self._knowledge[0] == _PRIOR:  # The anchor has not played, so the average has its place.
            shared = 0
        # What the luckiest of so many tries has on average (Blom), and a lucky start.
        luck = NormalDist().inv_cdf((number - 0.375) / (number + 0.25))
        luck += _Z * max(1 - math.sqrt(games / FAST_GAMES), 0)
        rating, margin = strength - luck * own, _Z * math.hypot(own, shared)
        return Rating(strength, rating, min(strength - margin, rating), strength + margin)


UNRATED = Fit([ZERO, ZERO]).rating(1, games=0, number=1)
