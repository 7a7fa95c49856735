"""Which predictions the learner opens with: those that have won more are played more."""

import math
from itertools import accumulate, product
from typing import NamedTuple

from elf_bots.strategies.tactics import spread

Opening = tuple[int, ...]  # A prediction that starts at our own seat.

_MEMORY = 0.9997  # Old games fade, for the network that played them was weaker.
_FAVOURITES = 5  # They stay in practice however far the best is ahead, so one may catch up.
_AS_GOOD = 0.02  # An opening whose share of wins is this close to the best goes into the book.


class Lots(NamedTuple):
    openings: list[Opening]
    sums: list[float]  # Of their weights, as `Random.choices` takes them.


class Openings:
    """For one table size."""

    def __init__(self, seats: int) -> None:
        self._wins = dict.fromkeys(_plausible(seats), 0.0)
        self._games = dict(self._wins)

    def count(self, opening: Opening, share: float) -> None:
        self._wins[opening] = _MEMORY * self._wins[opening] + share
        self._games[opening] = _MEMORY * self._games[opening] + 1

    def lots(self, temperature: float) -> Lots:
        hopes = [self._share(each, 1) for each in self._wins]
        favourite, best = sorted(hopes)[-_FAVOURITES], max(hopes)
        weights = [
            math.exp((hope - best) / temperature) + (0.15 if hope >= favourite else 0.002)
            for hope in hopes
        ]
        return Lots(list(self._wins), list(accumulate(weights)))

    def shares(self) -> dict[Opening, float]:
        """Best first."""
        shares = {each: self._share(each, -1) for each in self._wins}
        return dict(sorted(shares.items(), key=lambda entry: -entry[1]))

    def book(self) -> list[Opening]:
        shares = self.shares()
        return [each for each in shares if shares[each] >= max(shares.values()) - _AS_GOOD]

    def _share(self, opening: Opening, hope: int) -> float:
        """With two standard errors added or taken off."""
        games = self._games[opening] + 2
        return float((self._wins[opening] + 1) / games + hope * games**-0.5)


def _plausible(seats: int) -> list[Opening]:
    """Some stones spread evenly, and perhaps some more for us or for a neighbour."""
    found = set()
    orders = (range(seats), range(seats)[::-1], [*range(1, seats), 0])
    for total, order, favourite, extra in product(range(10), orders, (0, 1, -1), range(4)):
        stones = spread(total, order)
        stones[favourite] += extra
        if 1 <= sum(stones) <= 9:
            found.add(tuple(stones))
    return sorted(found)
