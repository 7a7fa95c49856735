"""The network in numpy, for many games at once, with a critic and with gradients."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from elf_bots.strategies.expert.imagined_game import SECRETS
from elf_bots.strategies.expert.network import UNIT

Array = NDArray[np.float32]
Weights = dict[str, Array]

_WIDE, _NARROW = 128, 64
_CRITIC_WEIGHT = 2.0


class Batch(NamedTuple):
    """Decisions. Each has a row in `positions`, and its count of rows in `steps`."""

    positions: Array  # The last columns are the critic's secrets.
    steps: Array
    counts: NDArray[np.int64]

    def starts(self) -> NDArray[np.int64]:
        return np.cumsum(self.counts) - self.counts


class Scales(NamedTuple):
    """They bring each input to a mean of 0 and a spread of about 1."""

    means: tuple[Array, ...]  # Of positions, and of steps.
    spreads: tuple[Array, ...]

    @staticmethod
    def of(batch: Batch) -> "Scales":
        return Scales(
            tuple(rows.mean(0) for rows in batch[:2]),
            tuple(np.maximum(rows.std(0), 0.25) for rows in batch[:2]),
        )

    def apply(self, batch: Batch) -> Batch:
        positions, steps = (
            (batch[part] - self.means[part]) / self.spreads[part] for part in (0, 1)
        )
        return Batch(positions, steps, batch.counts)


def exported(weights: Weights, scales: Scales) -> dict[str, list[list[int]]]:
    """The layers as `network.py` reads them. The scales are worked into the weights."""
    (mean, step_mean), (spread, step_spread) = scales
    known_mean = np.concatenate([np.zeros(_WIDE), mean[-SECRETS:]])
    known_spread = np.concatenate([np.ones(_WIDE), spread[-SECRETS:]])

    def layer(name: str, mean: Array | float = 0, spread: Array | float = 1) -> list[list[int]]:
        units = np.atleast_2d(weights[name].T) / spread
        biases = weights.get(f"{name} bias", 0) - (units * mean).sum(1)
        rows: list[list[int]] = np.rint(np.c_[units, biases] * UNIT).astype(int).tolist()
        return rows

    return {
        "first": layer("first", mean[:-SECRETS], spread[:-SECRETS]),
        "second": layer("second"),
        "step": layer("step", step_mean, step_spread),
        "third": layer("third"),
        "liking": layer("liking"),
        "critic": layer("critic", known_mean, known_spread),
        "value": layer("value"),
    }


def new_weights(batch: Batch, random: np.random.Generator) -> Weights:
    shapes = {
        "first": (batch.positions.shape[1] - SECRETS, _WIDE),
        "second": (_WIDE, _NARROW),
        "step": (batch.steps.shape[1], _NARROW),
        "third": (_NARROW, _NARROW // 2),
        "critic": (_WIDE + SECRETS, _NARROW),
    }
    weights = {name: random.normal(0, shape[0] ** -0.5, shape) for name, shape in shapes.items()}
    weights |= {f"{name} bias": np.zeros(shapes[name][1]) for name in shapes if name != "step"}
    weights |= {"liking": random.normal(0, 0.02, _NARROW // 2), "value": np.zeros(_NARROW)}
    return {name: each.astype(np.float32) for name, each in weights.items()}


class Pass:
    """One batch through the network: each step's chance, and each position's value."""

    def __init__(self, weights: Weights, batch: Batch) -> None:
        self._weights, self._batch, self._starts = weights, batch, batch.starts()
        self._seen = batch.positions[:, :-SECRETS]
        self._first = np.maximum(self._layer("first", self._seen), 0)
        second = np.repeat(self._layer("second", self._first), batch.counts, axis=0)
        self._second = np.maximum(second + batch.steps @ weights["step"], 0)
        self._third = np.maximum(self._layer("third", self._second), 0)
        likings = self._third @ weights["liking"]
        likings -= self._for_each_step(np.maximum.reduceat(likings, self._starts))
        self.log_chances = likings - self._for_each_step(np.log(self._sums(np.exp(likings))))
        self._known = np.hstack([self._first, batch.positions[:, -SECRETS:]])
        self._critic = np.maximum(self._layer("critic", self._known), 0)
        self.values = self._critic @ weights["value"]

    def draw(self, random: np.random.Generator) -> NDArray[np.int64]:
        """For each decision, the row of a step that is drawn by its chance."""
        noisy = self.log_chances + random.gumbel(size=len(self.log_chances))
        best = np.flatnonzero(
            noisy == self._for_each_step(np.maximum.reduceat(noisy, self._starts))
        )
        return best[np.searchsorted(best, self._starts)]

    def gradients(self, taken: NDArray[np.int64], advantages: Array, curiosity: float) -> Weights:
        """Uphill: toward the steps that did better than the critic expected, and toward variety."""
        weights, chances = self._weights, np.exp(self.log_chances)
        mean_log = self._for_each_step(self._sums(chances * self.log_chances))
        liking = -chances * (
            self._for_each_step(advantages) + curiosity * (self.log_chances - mean_log)
        )
        liking[taken] += advantages
        third = np.outer(liking, weights["liking"]) * (self._third > 0)
        step = third @ weights["third"].T * (self._second > 0)
        second = self._sums(step)
        value = _CRITIC_WEIGHT * advantages
        critic = np.outer(value, weights["value"]) * (self._critic > 0)
        first = second @ weights["second"].T + critic @ weights["critic"][:_WIDE].T
        first *= self._first > 0
        found = {"liking": liking @ self._third, "value": value @ self._critic}
        found["step"] = self._batch.steps.T @ step
        for name, inputs, slope in (
            ("first", self._seen, first),
            ("second", self._first, second),
            ("third", self._second, third),
            ("critic", self._known, critic),
        ):
            found[name], found[f"{name} bias"] = inputs.T @ slope, slope.sum(0)
        return found

    def _layer(self, name: str, inputs: Array) -> Array:
        return inputs @ self._weights[name] + self._weights[f"{name} bias"]

    def _sums(self, by_step: Array) -> Array:
        return np.add.reduceat(by_step, self._starts)

    def _for_each_step(self, by_decision: Array) -> Array:
        return np.repeat(by_decision, self._batch.counts)


class Climber:
    """Moves the weights uphill: matrices by the Muon method, and the rest by Adam."""

    def __init__(self, weights: Weights) -> None:
        self._weights = weights
        self._means = {name: np.zeros_like(each) for name, each in weights.items()}
        self._squares = {name: np.zeros_like(each) for name, each in weights.items()}
        self._climbs = 0

    def climb(self, gradients: Weights, rate: float) -> None:
        self._climbs += 1
        for name, gradient in gradients.items():
            mean, square = self._means[name], self._squares[name]
            mean += 0.1 * (gradient - mean)
            if gradient.ndim == 2:
                self._weights[name] *= 1 - 0.02 * rate
                way = 0.2 * max(gradient.shape) ** 0.5 * _orthogonal(0.9 * mean + 0.1 * gradient)
            else:
                square += max(0.01, 1 / self._climbs) * (gradient**2 - square)
                way = mean / (np.sqrt(square) + 1e-8)
            self._weights[name] += rate * way


def _orthogonal(matrix: Array) -> Array:
    """About the same matrix with all singular values at 1, by Newton–Schulz iteration."""
    matrix = matrix / (np.linalg.norm(matrix) + 1e-12)
    for _ in range(5):
        square = matrix.T @ matrix
        matrix = 3.4445 * matrix + matrix @ (2.0315 * square @ square - 4.775 * square)
    return np.asarray(matrix)
