"""Is the new version better? A test that may look after every deal, and stop when it is sure.

It bets on the difference of each deal. If the true difference is the one bet against, the bets are
fair, and by Ville's inequality the capital ever grows 40-fold with a chance of at most 1 in 40,
however long one waits. Betting both ways gives 5%. The interval is all differences that no bet has
refuted. This holds for any spread of results, and from the first deal on.
"""

import math
from collections import Counter
from collections.abc import Mapping
from typing import Any

from elf_arena.estimate import CONFIDENCE
from elf_arena.outcome import Outcome
from elf_arena.tournament import NEW, OLD, Tournament

# The capital is split among these stakes. A large one finds a large difference soon, and so on.
_STAKES = 0.95, 0.7, 0.45, 0.25, 0.12, 0.05
_ENOUGH = 2 / (1 - CONFIDENCE)


class SequentialTest:
    def __init__(self) -> None:
        self._differences: Counter[float] = Counter()

    def add(self, difference: float) -> None:
        """One deal's difference in win share, from -1 to 1."""
        self._differences[round(difference, 9)] += 1

    def verdict(self) -> str:
        if self._refutes(0, 1):
            return "better"
        return "worse" if self._refutes(0, -1) else "unclear"

    def interval(self) -> tuple[float, float]:
        return self._bound(1), -self._bound(-1)

    def _bound(self, sign: int) -> float:
        low, high = -1.0, 1.0
        for _ in range(24):
            middle = (low + high) / 2
            low, high = (middle, high) if self._refutes(middle, sign) else (low, middle)
        return low

    def _refutes(self, most: float, sign: int) -> bool:
        """Whether the true difference, times `sign`, is surely more than `most`."""
        gains = [((sign * each - most) / (1 + most), n) for each, n in self._differences.items()]
        logs = (sum(n * math.log1p(stake * gain) for gain, n in gains) for stake in _STAKES)
        return sum(math.exp(min(log, 100)) for log in logs) / len(_STAKES) >= _ENOUGH


class Comparison:
    """Takes the deals in order, so that it stops at the same one at any number of workers."""

    def __init__(self, tournament: Tournament, games: int) -> None:
        self.games = 0  # Those that count so far, of both players.
        self.verdict = "unclear"
        self._tournament = tournament
        self._most = games
        self._test = SequentialTest()
        self._lead = 0.0

    def catch_up(self, outcomes: Mapping[int, Outcome]) -> None:
        while self.verdict == "unclear" and self.games < self._most:
            deal = range(self.games, min(self.games + self._tournament.games_in_a_deal, self._most))
            if not all(game in outcomes for game in deal):
                return
            lead = sum(outcomes[game].won_by(NEW) - outcomes[game].won_by(OLD) for game in deal)
            self._test.add(2 * lead / len(deal))
            self._lead += lead
            self.games, self.verdict = deal.stop, self._test.verdict()

    def as_document(self) -> dict[str, Any]:
        labels, difference = self._tournament.labels(), 2 * self._lead / max(self.games, 1)
        low, high = self._test.interval()
        return {
            "new": labels[NEW],
            "old": labels[OLD],
            "difference": round(difference, 6),
            "interval": [round(min(low, difference), 6), round(max(high, difference), 6)],
            "games": self.games // 2,
            "verdict": self.verdict,
        }
