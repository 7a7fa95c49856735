"""Proximal policy optimisation, with a strong pull toward chance (arXiv 2502.08938)."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import optax

from elf_bots.network import layers
from elf_bots.network.layers import Array, Weights, log_chances, think
from elf_bots.rl.training import critic
from elf_bots.rl.training.practice import PREDICTING, Lessons
from elf_bots.rl.training.recipes import Pace
from elf_bots.rl.training.watching import Cases

_CLIP = 0.25
_POLICY_WEIGHT = 4.0  # Against the critic's squared error, with which it shares its layers.
_BATCHES = 4  # For one step. They may be from tables of different sizes.
# With Muon, an exploiter needs less than half of the games that it needs with Adam.
_OPTIMISER = optax.chain(
    optax.clip_by_global_norm(1.0),
    optax.contrib.muon(1.0, weight_decay=0.01, adam_b2=0.99, consistent_rms=0.2),
)


def new_weights(random: np.random.Generator) -> Weights:
    weights = {}
    for name, shape in (layers.SHAPES | critic.SHAPES).items():
        size = 0 if name.endswith("bias") else 0.05 if name.endswith("out") else 1
        weights[name] = (random.normal(size=shape) * size / np.sqrt(shape[0])).astype(np.float32)
    return weights


class Learner:
    def __init__(self, weights: Weights) -> None:
        self._weights = jax.tree.map(jnp.asarray, weights)
        self._moments = _OPTIMISER.init(self._weights)

    def weights(self) -> Weights:
        return {name: np.array(array) for name, array in self._weights.items()}

    def learn(self, loss: Any, batches: Sequence[Lessons | Cases], pace: Pace) -> None:
        """Goes down `loss(weights, batch, pace)`, one step for every few batches."""
        for first in range(0, len(batches), _BATCHES):
            slopes = [
                _slope(loss, self._weights, batch, pace)
                for batch in batches[first : first + _BATCHES]
            ]
            self._weights, self._moments = _descend(self._weights, self._moments, slopes, pace)


@partial(jax.jit, static_argnums=0)
def _slope(loss: Any, weights: Weights, batch: Lessons | Cases, pace: Pace) -> Any:
    return jax.grad(loss)(weights, batch, pace)


@partial(jax.jit, donate_argnums=(0, 1))
def _descend(weights: Weights, moments: Any, slopes: list[Weights], pace: Pace) -> Any:
    slope = jax.tree.map(lambda *each: sum(each) / _BATCHES, *slopes)
    steps, moments = _OPTIMISER.update(slope, moments, weights)
    return jax.tree.map(lambda old, step: old + pace.learning_rate * step, weights, steps), moments


def policy_loss(weights: Weights, batch: Lessons, pace: Pace) -> Array:
    opinion = think(weights, batch.observations, batch.impressions, jnp)
    logs = log_chances(batch.habits + opinion.likings, jnp)
    taken = (logs * jax.nn.one_hot(batch.actions, logs.shape[1])).sum(1)
    ratio, advantages = jnp.exp(taken - batch.log_chances), batch.advantages
    gain = jnp.minimum(ratio * advantages, jnp.clip(ratio, 1 - _CLIP, 1 + _CLIP) * advantages)
    predicting = batch.observations[:, PREDICTING, None]
    pull = jnp.where(predicting, pace.prediction_entropy, pace.entropy) * (logs - batch.habits)
    # Without inertia, all predict long games until short ones pay, and then all predict those.
    pull += predicting * pace.inertia * (logs - batch.habits - batch.usual_likings)

    outcome = batch.outcomes
    worth = critic.worth(weights, opinion, batch.secrets, batch.simple, jnp)
    # The win is a faint signal. Guessing at the secrets teaches it to read the others much sooner.
    guessed = batch.secrets[:, :, (critic.GAP, critic.AHEAD, critic.MISSING)]
    on_the_side = ((opinion.guesses - guessed) ** 2).mean((1, 2))
    on_the_side += optax.sigmoid_binary_cross_entropy(opinion.win_odds, outcome.clip(0, 1)) / 2
    policy = _POLICY_WEIGHT * ((jnp.exp(logs) * pull).sum(1) - gain)
    return (policy + (worth - outcome) ** 2 + 0.3 * on_the_side).mean()


def judge_loss(weights: Weights, batch: Cases, pace: Pace) -> Array:
    odds = think(weights, batch.observations, batch.impressions, jnp).win_odds
    return optax.sigmoid_binary_cross_entropy(odds, batch.outcomes).mean()
