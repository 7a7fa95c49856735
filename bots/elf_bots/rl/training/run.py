"""A run of training: practise, learn, and again."""

import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import chain

import numpy as np
from threadpoolctl import threadpool_limits

from elf_bots.network.layers import Weights
from elf_bots.rl.training.league import Shares
from elf_bots.rl.training.learner import Learner, judge_loss, new_weights, policy_loss
from elf_bots.rl.training.practice import BATCH, Lessons, Players, Practice
from elf_bots.rl.training.recipes import EXPLOITER_PACE, Pace, Recipe

_REPORT_SECONDS = 30
_EARLIER_VERSIONS = 200  # Of the learner and of its exploiter. They are kept at each report.
_AVERAGED = 0.04  # About this share of a run goes into the weights that are saved.
_GIVEN = 0.8  # So often the rival is one of those given, and not an earlier version.
_RIVAL_TURNS = 4  # A rival stays for so long, and so plays most of its games to their end.


def train(
    recipe: Recipe,
    start: Weights | None,
    saved: Weights | None,
    rivals: list[Weights],
    decisions: int,
    seed: int,
) -> Iterator[tuple[Weights, str]]:
    """Now and then it yields what to save, and a line of news. It resumes from what was `saved`."""
    done = int(saved.get("decisions", 0)) if saved else 0
    random = np.random.default_rng([seed, done])
    fresh = new_weights(random)
    start = start or fresh
    learner = Learner(_filled_up(saved or start, fresh))
    exploiter = Learner(_filled_up(rivals[0] if rivals else learner.weights(), fresh))
    groups = [[Practice(one, recipe.only_judges, random) for one in each] for each in recipe.tables]
    # Self-play goes round in circles, from hoarding to fighting and back. The average does not.
    latest = average = learner.weights()
    foe, averaged = exploiter.weights(), float(done)
    earlier = [average] if recipe.meets_earlier_versions else []
    batches: list[Lessons] = []
    exploits: list[Lessons] = []

    def learn(batches: list[Lessons], exploits: list[Lessons], pace: Pace) -> list[Weights]:
        exploiter.learn(policy_loss, 2 * exploits, EXPLOITER_PACE)  # It has few.
        learner.learn(judge_loss if recipe.only_judges else policy_loss, batches, pace)
        return [learner.weights(), exploiter.weights()]

    reported, turn = time.monotonic(), 0
    # One thread learns from the last turn's games, while this one plays the next.
    with ThreadPoolExecutor(1) as thread, threadpool_limits(1):
        while done < decisions:
            pace = _pace(recipe, done / decisions)
            learning = thread.submit(learn, batches, exploits, pace)
            done += (learned := BATCH * len(batches))
            if turn % _RIVAL_TURNS == 0:
                pool = rivals if rivals and (not earlier or random.random() < _GIVEN) else earlier
                rival = pool[random.integers(len(pool))] if pool else latest
            players = Players(start if recipe.only_judges else latest, average, rival, foe)
            practices, turn = [group[turn % len(group)] for group in groups], turn + 1
            batches, exploits = _play(practices, players, pace, random)
            latest, foe = learning.result()
            averaged = min(averaged + learned, _AVERAGED * decisions)
            share = min(learned / max(averaged, 1), 1)
            average = {name: old + share * (latest[name] - old) for name, old in average.items()}
            if done >= decisions or time.monotonic() > reported + _REPORT_SECONDS:
                reported = time.monotonic()
                if earlier:
                    earlier = [*earlier, average, foe][-_EARLIER_VERSIONS:]
                news = " ".join([f"{done:,} decisions.", *(_news(group[0]) for group in groups)])
                yield average | {"decisions": done}, news


def _pace(recipe: Recipe, progress: float) -> Pace:
    return Pace(*(a + (b - a) * progress for a, b in zip(recipe.first, recipe.last, strict=True)))


def _play(
    practices: list[Practice], players: Players, pace: Pace, random: np.random.Generator
) -> list[list[Lessons]]:
    """The learner's batches from all these tables, shuffled, and the exploiter's."""
    played = [practice.play(players, pace.margin_worth) for practice in practices]
    joined = [[*chain(*each)] for each in zip(*played, strict=True)]
    return [[each[place] for place in random.permutation(len(each))] for each in joined]


def _filled_up(weights: Weights, fresh: Weights) -> Weights:
    """A file need not hold a critic, or may hold one of another shape."""
    return {
        name: weights[name] if np.shape(weights.get(name, ())) == new.shape else new
        for name, new in fresh.items()
    }


def _news(practice: Practice) -> str:
    """The learner's win share at each kind of table, and the median of rounds there."""
    kinds, wins, rounds = np.array(practice.results).reshape(-1, 3).T
    practice.results.clear()
    shares = [
        f"{name} {wins[kinds == kind].mean():.1%} ({np.median(rounds[kinds == kind]):.0f})"
        for kind, name in enumerate(Shares._fields)
        if kind in kinds
    ]
    return f"{practice.seats} seats: {', '.join(shares) or 'no game has ended'}."
