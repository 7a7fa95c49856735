"""A win share, and how sure it is.

The games of one deal share their luck, so the unit of evidence is the deal, not the game. Two
made-up deals, one all won and one all lost, widen the interval where there is little evidence. This
is Agresti and Coull's remedy: without it, no win in five deals would prove a share of exactly 0.
"""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from statistics import NormalDist

CONFIDENCE = 0.95
_WON, _LOST = -1, -2  # The made-up deals.


class Share:
    """`wins` and `seats` go by deal: what was won in its games, and how many seats were had.

    Several seats in one game can win it only once, so `games` sets the highest possible share.
    """

    def __init__(
        self, wins: Mapping[int, float], seats: Mapping[int, int], games: int | None = None
    ) -> None:
        total = sum(seats.values())
        self._highest = games / total if games else 1.0
        self.value = math.fsum(wins.values()) / total if total else 0.0
        size = total / len(seats) if total else 1
        padded = {deal: (wins[deal], float(seats[deal])) for deal in seats}
        padded |= {_WON: (self._highest * size, size), _LOST: (0, size)}
        self._centre = (self.value * total + self._highest * size) / (total + 2 * size)
        # How far each deal pulls the share from its centre.
        pulls = [(won - self._centre * had) / (total + 2 * size) for won, had in padded.values()]
        margin = _quantile(1) * math.hypot(*pulls) * math.sqrt(len(pulls) / (len(pulls) - 1))
        self._interval = max(self._centre - margin, 0.0), min(self._centre + margin, self._highest)
        self._wins, self._seats, self._total = wins, seats, total

    def interval(self) -> tuple[float, float]:
        return self._interval

    def overlaps(self, other: "Share") -> bool:
        return self._interval[0] <= other._interval[1] and other._interval[0] <= self._interval[1]

    def differs_from(self, other: "Share", comparisons: int) -> bool:
        """Compares deal by deal. The risk of a false yes is shared by all the `comparisons`.

        The spread is measured as if the two were equal, so a few deals prove little by themselves,
        and no made-up ones are needed. At a large table those would drown the real ones.
        """
        if not self._total or not other._total:
            return False
        common = (self.value + other.value) / 2
        leads: defaultdict[int, float] = defaultdict(float)
        for sign, share in (1, self), (-1, other):
            for deal, had in share._seats.items():
                leads[deal] += sign * (share._wins[deal] - common * had) / share._total
        spread = math.hypot(*leads.values())
        return abs(self.value - other.value) > _quantile(comparisons) * spread + 1e-9


def alike_pairs(shares: Sequence[Share]) -> list[tuple[int, int]]:
    """Which of these, best first, cannot be told apart.

    If two cannot, neither can those between them. But two whose intervals lie apart always can.
    """
    pairs, reach = [], 0
    comparisons = math.comb(len(shares), 2)
    for place, share in enumerate(shares):
        reach = max(reach, place)
        for other in range(len(shares) - 1, reach, -1):
            if share.overlaps(shares[other]) and not share.differs_from(shares[other], comparisons):
                reach = other
                break
        pairs += [(place, n) for n in range(place + 1, reach + 1) if share.overlaps(shares[n])]
    return pairs


def _quantile(comparisons: int) -> float:
    return NormalDist().inv_cdf(1 - (1 - CONFIDENCE) / comparisons / 2)
