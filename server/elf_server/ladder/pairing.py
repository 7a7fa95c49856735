"""Who plays whom. It knows no tables and no clock."""

import random
from collections import defaultdict, deque
from collections.abc import Sequence
from typing import NamedTuple

from elf_rules.ladder import REST_SECONDS

PATIENCE_SECONDS = 1.0  # So long one waits for more opponents to choose from.
_REMEMBERED_GAMES = 3
_POINTS = 100  # Such a gap in strength weighs as much as having met lately.


class Waiting(NamedTuple):
    entrant: int
    strength: float
    waited: float  # Seconds since its game was due. Below zero it rests, but may be drawn.
    is_new: bool = False  # It plays without a rest.
    is_person: bool = False


class Pairing:
    def __init__(self, seats: int, chance: random.Random) -> None:
        self._seats, self._chance = seats, chance
        self._met = defaultdict[int, deque[int]](lambda: deque(maxlen=_REMEMBERED_GAMES * seats))

    def draw(self, waiting: Sequence[Waiting], coming: int, house: int) -> list[Waiting]:
        """The entrants of the next game, or none yet. House bots take the other seats.

        So many entrants are `coming` from a game soon, and so many seats the `house` can fill.
        Whoever has waited longest is served first, so nobody starves.
        """
        for first in sorted((w for w in waiting if w.waited >= 0), key=lambda w: -w.waited):
            others = [each for each in waiting if each is not first and _suits(first, each)]
            if 1 + len(others) + house < self._seats and first.waited >= 3 * PATIENCE_SECONDS:
                others = [each for each in waiting if each is not first]
            # Or those who finish together would sit down together, again and again.
            wants_choice = coming and len(others) < 2 * self._seats - 1
            if wants_choice and first.waited < PATIENCE_SECONDS:
                continue
            if 1 + len(others) + house >= self._seats:
                # Every other game has a house bot, to tie all ratings to theirs.
                seats = self._seats - (house > 0 and self._chance.random() < 0.5)
                return self._table(first, others, min(seats, 1 + len(others)))
        return []

    def _table(self, first: Waiting, others: list[Waiting], size: int) -> list[Waiting]:
        """Half of all tables are of like strength, so that the best meet."""
        table, is_even = [first], self._chance.random() < 0.5
        costs = {
            each: self._chance.random()
            + 2 * max(-each.waited / REST_SECONDS, 0)
            + is_even * abs(each.strength - first.strength) / _POINTS
            - 10 * each.is_person
            for each in others
        }
        while len(table) < size:
            for each in costs:
                costs[each] += self._met[table[-1].entrant].count(each.entrant) / 2
            table.append(min(costs, key=costs.__getitem__))
            del costs[table[-1]]
        for each in table:
            self._met[each.entrant].extend(other.entrant for other in table)
        return table


def _suits(first: Waiting, other: Waiting) -> bool:
    """A person's game takes minutes. Only bots that would rest anyway have the time."""
    return (other.is_person or not other.is_new) if first.is_person else not other.is_person
