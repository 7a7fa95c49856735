"""Finds the best of a few candidates, when each try of one gives a noisy score."""

import time
from collections.abc import Callable, Sequence
from operator import mul, sub
from typing import TypeVar

Candidate = TypeVar("Candidate")

_BATCH = 6
_FEWEST_TRIES = 18  # Before these, a spread of scores says too little to drop anyone.
_TRIES_FOR_A_DRAW = 60  # Candidates that have scored the same so often are taken as equal.


class Budget:
    """Work is counted, so that a seed repeats a game. The clock is only a last guard."""

    def __init__(self, work: float, seconds: float) -> None:
        self._work = work
        self._deadline = time.monotonic() + seconds
        self.spent = 0

    def used(self) -> float:
        """From 0, up to 1 when nothing is left."""
        is_over = self.spent >= self._work or time.monotonic() >= self._deadline
        return 1 if is_over else self.spent / self._work


def best_of(
    candidates: Sequence[Candidate],
    try_all: Callable[[list[Candidate]], list[float]],
    budget: Budget,
    head_starts: Sequence[float] = (),
) -> Candidate:
    """`try_all` scores candidates in one new world, and adds its work to the budget.

    Those that fall behind drop out, and the less budget is left, the less it takes. Each
    candidate's total begins at its head start, so a favourite wins unless there is reason.
    """
    running = list(range(len(candidates)))
    totals = list(head_starts) or [0.0] * len(candidates)
    scores = [[total] for total in totals]
    tries = 0
    while len(running) > 1 and (used := budget.used()) < 1:
        if tries >= _FEWEST_TRIES and tries % max(_BATCH, tries // 8) == 0:
            best = max(running, key=totals.__getitem__)
            running = [
                index
                for index in running
                if index == best or _may_catch_up(scores[index], scores[best], 2.5 * (1 - used))
            ]
        for index, score in zip(running, try_all([candidates[i] for i in running]), strict=True):
            scores[index].append(score)
            totals[index] += score
        tries += 1
    return candidates[max(running, key=totals.__getitem__)]


def _may_catch_up(scores: list[float], best: list[float], standard_errors: float) -> bool:
    gaps = list(map(sub, best, scores))
    if len(gaps) >= _TRIES_FOR_A_DRAW and not any(gaps):
        return False
    behind = sum(gaps)
    # The 1 allows for a rare lost game that has not shown up yet.
    variance: float = sum(map(mul, gaps, gaps)) - behind**2 / len(gaps) + 1
    return behind <= 0 or behind**2 < standard_errors**2 * variance
