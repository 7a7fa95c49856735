"""What a strategy wins in first games against three alike who want no stone, hoard and rob.

Run it with the strategy, the games for each kind of hoarder, and the stones that they expect the
others to get: `python -m tests.strategies.hoarders expert 100 0 2 3 4 5`.
"""

import argparse
from itertools import product

from elf_bots.catalog import load_strategy
from elf_bots.strategies import tactics
from elf_bots.strategies.pool.early import PATIENCE, Ascetic
from tests.strategies.evenings import evening, interval

_VICTIMS = (
    lambda view, random: view.seat if view.players[view.seat].stones else None,
    lambda view, random: tactics.most_overfull(view),
    lambda view, random: random.choice(tactics.holders(view) or [None]),
)
_ZEAL = 0, 0.25, 1  # The chance that it takes up a fight that is worth it.


def hoarder(total, victim, zeal):
    class Hoarder(Ascetic):
        def predict(self, view):
            stones = tactics.spread(total, self.random.sample(range(3), 3))
            stones.insert(view.seat, 0)
            return stones

        def challenge(self, view):
            return victim(view, self.random) if view.round <= PATIENCE else None

        def answer(self, view):
            return super().answer(view) if self.random.random() < zeal else None

    return Hoarder


def shares(kind, total, games):
    """By kind of hoarder and game, in even shares. No two games have the same deck."""
    return [
        [evening(kind, [hoarder(total, *habits)], 4, f"{at} {game}", 1)[0] for game in range(games)]
        for at, habits in enumerate(product(_VICTIMS, _ZEAL))
    ]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", type=load_strategy)
    parser.add_argument("games", type=int)
    parser.add_argument("totals", type=int, nargs="+")
    options = parser.parse_args()
    for total in options.totals:
        by_kind = shares(options.kind, total, options.games)
        every = [share for each in by_kind for share in each]
        print(f"{total} stones: {interval(every)}, at worst {interval(min(by_kind, key=sum))}")
