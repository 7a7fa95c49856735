"""Trains `expert`'s network from nothing, and finds its opening book on the way.

It plays against imagined opponents, and learns by advantage actor-critic. Needs numpy.
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # The workers have a core each.

import argparse
import gc
from concurrent.futures import ProcessPoolExecutor
from statistics import fmean

import numpy as np

from elf_bots.strategies.expert import tuned
from training import gym
from training.model import Climber, Scales, exported, new_weights
from training.openings import Openings
from training.tables import SIZES, Odds, Outcome

WORKERS = 2  # The result depends on this, so it is not the number of cores.
RATE = 0.005
CURIOSITY = 0.015  # The reward for keeping several moves in use.
BOOK_SIZES = range(3, 11)


def odds_of(openings: dict[int, Openings], left: float) -> Odds:
    return {seats: each.lots(0.01 + 0.03 * left) for seats, each in openings.items()}


def report(lesson: int, outcomes: list[Outcome], openings: Openings) -> None:
    four = [each for each in outcomes if len(each.opening) == 4]
    mixed, alike = (fmean([o.share for o in four if o.alike == alike] or [0]) for alike in (0, 1))
    best = ", ".join(f"{each} {share:.0%}" for each, share in [*openings.shares().items()][:5])
    print(f"lesson {lesson}, four seats: mixed {mixed:.1%}, alike {alike:.1%}; {best}", flush=True)


def train(lessons: int) -> None:
    openings = {seats: Openings(seats) for seats in SIZES}
    odds = odds_of(openings, 1)
    sample = gym.Gym(WORKERS, odds).sample(odds)
    scales, weights = Scales.of(sample), new_weights(sample, np.random.default_rng(0))
    climber, outcomes = Climber(weights), []
    pools = [ProcessPoolExecutor(1, None, gym.open_gym, (seed, odds)) for seed in range(WORKERS)]
    for lesson in range(1, lessons + 1):
        left = 1 - lesson / lessons
        task = (gym.train, weights, scales, odds, CURIOSITY * (0.2 + 0.8 * left))
        learned = [each.result() for each in [pool.submit(*task) for pool in pools]]
        gradients = {
            name: np.sum([each.gradients[name] for each in learned], 0) for name in weights
        }
        climber.climb(gradients, RATE * min(1, 0.02 + 1.3 * left))
        for outcome in (outcome for each in learned for outcome in each.outcomes):
            if not outcome.odd:
                openings[len(outcome.opening)].count(outcome.opening, outcome.share)
                outcomes.append(outcome)
        if lesson % 10 == 0:
            odds = odds_of(openings, left)
        if lesson % 500 == 0:
            report(lesson, outcomes, openings[4])
            outcomes.clear()
    for pool in pools:
        pool.shutdown()
    tuned.save("network", exported(weights, scales))
    tuned.save("openings", {str(seats): openings[seats].book() for seats in BOOK_SIZES})


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lessons", type=int, default=14_000, help="each has 4,096 decisions")
    gc.set_threshold(50_000)
    train(parser.parse_args().lessons)
