"""One worker's games. It plays a few decisions in each, and works out what to learn from them."""

from array import array
from random import Random
from typing import NamedTuple

import numpy as np

from training.model import Array, Batch, Pass, Scales, Weights
from training.tables import Field, Odds, Outcome, Table, draw_field

_GAMES = 128
_DECISIONS = 16  # In each game, for one lesson.
_TRUST = 0.85  # In what really happened later, against the critic's guess: the λ of GAE.


class Lesson(NamedTuple):
    gradients: Weights
    outcomes: list[Outcome]


class Gym:
    def __init__(self, seed: int, odds: Odds) -> None:
        self._random, self._numbers = Random(seed), np.random.default_rng(seed)
        self._tables = [self._new_table(odds) for _ in range(_GAMES)]

    def sample(self, odds: Odds, decisions: int = 64) -> Batch:
        """Unscaled decisions from games that are played by lot."""
        batches = []
        for _ in range(decisions):
            batches.append(batch := self._observe())
            self._advance(self._numbers.integers(batch.counts).tolist(), odds, [])
        return Batch(*map(np.concatenate, zip(*batches, strict=True)))

    def train(self, weights: Weights, scales: Scales, odds: Odds, curiosity: float) -> Lesson:
        outcomes: list[Outcome] = []
        history = []
        for _ in range(_DECISIONS):
            batch = scales.apply(self._observe())
            taken = (seen := Pass(weights, batch)).draw(self._numbers)
            rewards = self._advance((taken - batch.starts()).tolist(), odds, outcomes)
            history.append((seen, taken, rewards))
        later = Pass(weights, scales.apply(self._observe())).values
        gradients = {name: np.zeros_like(each) for name, each in weights.items()}
        for seen, taken, rewards in reversed(history):
            advantages = np.where(np.isnan(rewards), later, rewards) - seen.values
            later = seen.values + _TRUST * advantages
            for name, gradient in seen.gradients(taken, advantages, curiosity).items():
                gradients[name] += gradient
        return Lesson(gradients, outcomes)

    def _observe(self) -> Batch:
        positions: list[float] = []
        steps: list[float] = []
        for table in self._tables:
            table.describe(positions, steps)
        counts = np.array([len(table.game.steps) for table in self._tables])
        return Batch(_rows(positions, _GAMES), _rows(steps, counts.sum()), counts)

    def _advance(self, choices: list[int], odds: Odds, outcomes: list[Outcome]) -> Array:
        """Returns each game's reward, or NaN if it goes on."""
        rewards = np.full(_GAMES, np.nan, np.float32)
        for place, (table, choice) in enumerate(zip(self._tables, choices, strict=True)):
            table.game.take(table.game.steps[choice])
            if not table.game.steps:
                rewards[place], outcome = table.finish()
                outcomes.append(outcome)
                self._tables[place] = self._new_table(odds, table.rematch(self._random))
        return rewards

    def _new_table(self, odds: Odds, field: Field | None = None) -> Table:
        while not (
            table := Table(field or draw_field(self._random), odds, self._random)
        ).game.steps:
            field = None  # That game ended before the learner had a choice.
        return table


def _rows(numbers: list[float], rows: int) -> Array:
    return np.frombuffer(array("f", numbers), np.float32).reshape(rows, -1)


_gyms: list[Gym] = []  # A worker process has one, which lasts from lesson to lesson.


def open_gym(seed: int, odds: Odds) -> None:
    _gyms.append(Gym(seed, odds))


def train(weights: Weights, scales: Scales, odds: Odds, curiosity: float) -> Lesson:
    return _gyms[0].train(weights, scales, odds, curiosity)
