"""Compares the review's chances with what became of them.

Run it with the number of games and table sizes: `python -m tests.review.calibration 200 4 8`.
"""

import sys
from random import Random

import numpy as np

from elf_bots.review.reviewer import review_game
from elf_bots.strategies.easy import Easy
from elf_bots.strategies.expert import Expert
from elf_bots.strategies.steady import Steady
from tests.strategies.tables import play

FIELDS = {"expert": [Expert], "steady": [Steady], "easy": [Easy], "mixed": [Expert, Steady, Easy]}


def cases(field, seats, games):
    """By game and move: the mover's chance, and the share that they won."""
    for number in range(games):
        record = play(Random(number).choices(field, k=seats), number).record()
        winners, moves = record.result.winners, review_game(record, seats=[]).moves
        yield np.array([(chance, (seat in winners) / len(winners)) for seat, chance in moves])


def saving(games, seats):
    """How much lower the squared error is than an even share's, and the 95% margin of that."""
    own = np.array([((game[:, 0] - game[:, 1]) ** 2).sum() for game in games])
    even = np.array([((1 / seats - game[:, 1]) ** 2).sum() for game in games])
    ratio = own.sum() / even.sum()
    return 1 - ratio, 1.96 * np.linalg.norm(own - ratio * even) / even.sum()


if __name__ == "__main__":
    count, *sizes = map(int, sys.argv[1:])
    for seats in sizes:
        for name, field in FIELDS.items():
            lower, margin = saving(list(cases(field, seats, count)), seats)
            print(f"{seats} seats, {name}: {lower:.0%} ± {margin:.0%} lower", flush=True)
