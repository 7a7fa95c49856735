"""A win share, and how sure it is.

The games of one deal share their luck, so the unit of evidence is the deal, not the game. Two
made-up deals, one all won and one all lost, widen the interval where there is little evidence. This
is Agresti and Coull's remedy: without it, no win in five deals would prove a share of exactly 0.
"""

import math
from collections.abc import Mapping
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
        self._pulls = {
            deal: (won - self._centre * had) / (total + 2 * size)
            for deal, (won, had) in padded.items()
        }

    def interval(self) -> tuple[float, float]:
        margin = _margin(self._pulls, 1 - CONFIDENCE)
        return max(self._centre - margin, 0.0), min(self._centre + margin, self._highest)

    def differs_from(self, other: "Share", comparisons: int) -> bool:
        """Compares deal by deal. The risk of a false yes is shared by all the `comparisons`."""
        # One's made-up win is the other's made-up loss.
        theirs = other._pulls | {_WON: other._pulls[_LOST], _LOST: other._pulls[_WON]}
        pulls = {
            deal: self._pulls.get(deal, 0) - theirs.get(deal, 0) for deal in self._pulls | theirs
        }
        return abs(self._centre - other._centre) > _margin(pulls, (1 - CONFIDENCE) / comparisons)


def _margin(pulls: Mapping[int, float], risk: float) -> float:
    variance = math.fsum(pull * pull for pull in pulls.values()) * len(pulls) / (len(pulls) - 1)
    return NormalDist().inv_cdf(1 - risk / 2) * math.sqrt(variance)
