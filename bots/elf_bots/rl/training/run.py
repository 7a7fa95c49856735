"""A run of training: practise, learn, and again."""

import time
from collections.abc import Iterator

import numpy as np

from elf_bots.network.layers import Weights
from elf_bots.rl.training.league import Shares
from elf_bots.rl.training.learner import Learner, judge_loss, new_weights, policy_loss
from elf_bots.rl.training.plans import EXPLOITER_PACE, Pace, Plan
from elf_bots.rl.training.practice import BATCH, Lessons, Players, Practice

_STEPS = 128  # Of each game, between two turns of learning.
_REPORT_SECONDS = 30
_EARLIER_VERSIONS = 60  # Of the learner and of its exploiter. They are kept at each report.
_AVERAGED = 0.04  # About this share of a run goes into the weights that are saved.
_RIVAL_TURNS = 4  # A rival stays for so long, and so plays most of its games to their end.


def train(
    plan: Plan,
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
    groups = [[Practice(*table, plan, random) for table in each] for each in plan.tables]
    # Self-play goes round in circles, from hoarding to fighting and back. The average does not.
    average, averaged = learner.weights(), float(done)
    earlier = [average] if plan.meets_earlier_versions else []
    reported, turn = time.process_time(), 0
    while done < decisions:
        progress, turn = done / decisions, turn + 1
        pace = Pace(*(a + (b - a) * progress for a, b in zip(plan.first, plan.last, strict=True)))
        player = start if plan.only_judges else learner.weights()
        if turn % _RIVAL_TURNS == 1:
            pool = rivals + earlier or [player]
            rival = pool[random.integers(len(pool))]
        players = Players(player, average, rival, exploiter.weights())
        batches: list[Lessons] = []
        exploits: list[Lessons] = []
        for group in groups:
            own, other = group[turn % len(group)].play(_STEPS, players, pace.margin_worth)
            batches, exploits = batches + own, exploits + other
        for number in random.permutation(2 * len(exploits)):  # It has few, so it takes each twice.
            exploiter.learn(policy_loss, exploits[number // 2], EXPLOITER_PACE)
        for number in random.permutation(len(batches)):
            learner.learn(judge_loss if plan.only_judges else policy_loss, batches[number], pace)
        done += (learned := BATCH * len(batches))
        averaged = min(averaged + learned, _AVERAGED * decisions)
        share, latest = min(learned / max(averaged, 1), 1), learner.weights()
        average = {name: old + share * (latest[name] - old) for name, old in average.items()}
        if done >= decisions or time.process_time() > reported + _REPORT_SECONDS:
            reported = time.process_time()
            if earlier:
                earlier = [*earlier, average, players.exploiter][-_EARLIER_VERSIONS:]
            news = " ".join([f"{done:,} decisions.", *(_news(group[0]) for group in groups)])
            yield average | {"decisions": done}, news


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
