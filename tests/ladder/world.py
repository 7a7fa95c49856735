"""Entrants of known strength who come and go, paired by the real pairing. No game is played."""

import math
import random
from dataclasses import dataclass

from elf_server.ladder.pairing import Pairing, Waiting
from elf_server.ladder.rating import Fit, Games

HOUSE = {1: 1000, 2: 1150, 3: 850}  # By id: the anchor, and two more. Entrants follow.
TICK = 0.1


@dataclass(eq=False)
class Entrant:
    id: int
    strength: float
    is_there: object = lambda now: True
    games: int = 0
    began: float = -math.inf
    free_at: float = 0
    ready_since: float | None = None
    longest_wait: float = 0


class World:
    def __init__(self, seed, strengths, house=True):
        self.chance, self.now, self.house = random.Random(seed), 0.0, house
        self.entrants = [Entrant(id, each) for id, each in enumerate(strengths, len(HOUSE) + 1)]
        self.truth = HOUSE | {each.id: each.strength for each in self.entrants}
        self.pairing = Pairing(4, random.Random(seed))
        self.tables, self.rows = [], []

    def winner(self, table):
        return self.chance.choices(table, [10 ** (self.truth[id] / 400) for id in table])[0]

    def run(self, until, tick=TICK):
        while not until():
            self.now += tick
            waiting, coming = {}, 0
            for each in self.entrants:
                if each.free_at > self.now or not each.is_there(self.now):
                    each.ready_since, coming = None, coming + (each.free_at > self.now)
                    continue
                each.ready_since = each.ready_since or self.now
                due = max(each.ready_since, each.began + 300 * (each.games >= 200))
                each.longest_wait = max(each.longest_wait, self.now - due)
                waiting[Waiting(each.id, each.strength, self.now - due, each.games < 200)] = each
            while drawn := self.pairing.draw(list(waiting), coming, 3 * self.house):
                self.play([waiting.pop(each) for each in drawn])
        return self

    def play(self, entrants):
        seconds = self.chance.uniform(0.3, 1.5)
        for each in entrants:
            each.games, each.began, each.free_at = each.games + 1, self.now, self.now + seconds
            each.ready_since = None
        self.count(
            [each.id for each in entrants] + self.chance.sample(list(HOUSE), 4 - len(entrants))
        )

    def count(self, table):
        winner = self.winner(table)
        self.rows += [(len(self.tables), id, id == winner) for id in table]
        self.tables.append(table)

    def fit(self):
        fit = Fit([1000] * (max(self.truth) + 1))
        list(fit.run([Games.of(self.rows, anchor=1)]))
        return fit

    def ratings(self):
        fit = self.fit()
        return [fit.rating(each.id, each.games, 1) for each in self.entrants]


def a_class(seed, kind=World):
    """Thirty, each of whom is away for a third of the time, until all have had 200 games."""
    chance = random.Random(seed)
    world = kind(seed, [chance.gauss(1050, 130) for _ in range(30)])
    for each in world.entrants:
        period, shift = chance.uniform(20, 120), chance.random()
        each.is_there = lambda now, me=each, period=period, shift=shift: (
            me.games < 200 and (now / period + shift) % 1 < 2 / 3
        )
    return world.run(lambda: min(each.games for each in world.entrants) >= 200)
