"""A run of training: practise, learn, and again. Nothing in it depends on the clock."""

from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import chain, count
from math import ceil
from typing import Any, NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from elf_bots.network.layers import Weights
from elf_bots.rl.training.games import BATCH, Games
from elf_bots.rl.training.learner import Learner, judge_loss, new_weights, policy_loss
from elf_bots.rl.training.practice import Lessons, Players, practise
from elf_bots.rl.training.recipes import HEAD_START, JUDGE, Pace, Recipe
from elf_bots.rl.training.watching import Watcher

_REPORT_TURNS = 24
_EARLIER_VERSIONS = 60  # Of the learner and of its exploiter. They are kept at each report.
_GIVEN = 0.8  # So often the rival is one of those given, and not an earlier version.
_RIVAL_TURNS = 4  # A rival stays for so long, and so plays most of its games to their end.


class Run(NamedTuple):
    start: Weights | None
    saved: Weights | None
    """It resumes from these."""
    decisions: int
    seed: int


def train(recipe: Recipe, run: Run, rivals: list[Weights]) -> Iterator[tuple[Weights, str]]:
    """Now and then it yields what to save, and a line of news."""
    done, random, learner = _begin(run)
    groups = [[Games(one, random) for one in each] for each in recipe.tables]
    # Self-play goes round in circles, from hoarding to fighting and back. The average does not.
    latest = average = learner.weights()
    exploiter: Learner  # Each era has its own.
    era, averaged = -1, float(done)
    earlier = [average] if recipe.exploiters else []
    batches: list[Lessons] = []
    exploits: list[Lessons] = []

    def learn(batches: list[Lessons], exploits: list[Lessons], pace: Pace) -> list[Weights]:
        exploiter.learn(policy_loss, 2 * exploits, recipe.exploiter_pace)  # It has few.
        learner.learn(policy_loss, batches, pace)
        return [learner.weights(), exploiter.weights()]

    # It learns from the last turn's games while it plays the next.
    with ThreadPoolExecutor(2) as threads, threadpool_limits(1):
        for turn in count():
            if done >= run.decisions:
                return
            if era < (due := recipe.exploiters * done // run.decisions):
                # A new exploiter begins as a copy of the learner, which has outgrown the last.
                foe, era = average, due
                if recipe.head_start:
                    foe, results = _head_start(average, recipe.head_start, run, era)
                    rivals = [*rivals, foe]
                    yield average | {"decisions": done}, f"A new exploiter, after {results}"
                exploiter = Learner(foe)
            pace = _pace(recipe, done / run.decisions)
            learning = threads.submit(learn, batches, exploits, pace)
            done += (learned := BATCH * len(batches))
            if turn % _RIVAL_TURNS == 0:
                pool = rivals if rivals and (not earlier or random.random() < _GIVEN) else earlier
                rival = pool[random.integers(len(pool))] if pool else latest
            players = Players(latest, average, rival, foe)
            play = partial(practise, players=players, margin_worth=pace.margin_worth)
            played = threads.map(play, [group[turn % len(group)] for group in groups])
            batches, exploits = (_shuffled(each, random) for each in zip(*played, strict=True))
            latest, foe = learning.result()
            averaged = min(averaged + learned, recipe.averaged * run.decisions)
            share = min(learned / max(averaged, 1), 1)
            average = {name: old + share * (latest[name] - old) for name, old in average.items()}
            if done >= run.decisions or (turn + 1) % _REPORT_TURNS == 0:
                if earlier:
                    earlier = [*earlier, average, foe][-_EARLIER_VERSIONS:]
                news = [group[0].news() for group in groups]
                yield average | {"decisions": done}, "\n  ".join([f"{done:,} decisions.", *news])


def train_judge(player: Weights, run: Run) -> Iterator[tuple[Weights, str]]:
    """The player stays as it is, and a copy learns who will win. It yields as `train` does."""
    done, random, learner = _begin(run)
    groups = [[Watcher(one, random) for one in each] for each in JUDGE.tables]
    batches: list[Any] = []
    with ThreadPoolExecutor(2) as threads, threadpool_limits(1):
        for turn in count():
            if done >= run.decisions:
                return
            pace = _pace(JUDGE, done / run.decisions)
            learning = threads.submit(learner.learn, judge_loss, batches, pace)
            done += BATCH * len(batches)
            watchers = [group[turn % len(group)] for group in groups]
            batches = _shuffled(threads.map(lambda each: each.watch(player), watchers), random)
            learning.result()
            if done >= run.decisions or (turn + 1) % _REPORT_TURNS == 0:
                yield learner.weights() | {"decisions": done}, f"{done:,} decisions."


def _head_start(player: Weights, share: float, run: Run, era: int) -> tuple[Weights, str]:
    """An exploiter of the player, and its last news."""
    alone = Run(player, None, ceil(share * run.decisions), run.seed + era)
    *_, (foe, news) = train(HEAD_START, alone, [player])
    return _filled_up(foe, player), news


def _begin(run: Run) -> tuple[int, np.random.Generator, Learner]:
    done = int(run.saved.get("decisions", 0)) if run.saved else 0
    random = np.random.default_rng([run.seed, done])
    return done, random, Learner(_filled_up(run.saved or run.start or {}, new_weights(random)))


def _filled_up(weights: Weights, fresh: Weights) -> Weights:
    """A file need not hold a critic, or may hold one of another shape."""
    return {
        name: weights[name] if np.shape(weights.get(name, ())) == new.shape else new
        for name, new in fresh.items()
    }


def _pace(recipe: Recipe, progress: float) -> Pace:
    return Pace(*(a + (b - a) * progress for a, b in zip(recipe.first, recipe.last, strict=True)))


def _shuffled(groups: Iterable[list[Any]], random: np.random.Generator) -> list[Any]:
    batches = list(chain(*groups))
    return [batches[place] for place in random.permutation(len(batches))]
