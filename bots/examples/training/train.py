"""Trains the policy of policy.py in seat 0 of many games at once, by REINFORCE with Adam."""

import argparse

import numpy as np
from policy import WEIGHTS, chances

from elf_bots.rl import elf_steine_v1

GAMES = 128  # For each update.
LEARNING_RATE = 0.1
WHIM = 0.7  # So often an opponent acts by lot. Otherwise it takes the first action allowed.


def play(env, weights, random):
    """Plays each game once. Gives seat 0's errors, and the way for the weights to lower them."""
    step = env.reset(seed=int(random.integers(2**63)))
    errors, running, decisions = np.zeros(GAMES), np.full(GAMES, True), []
    while running.any():
        mask = step.action_mask
        by_lot = (random.random(mask.shape) * mask).argmax(1)
        actions = np.where(random.random(GAMES) < WHIM, by_lot, mask.argmax(1))
        ours = np.flatnonzero(running & (step.seat == 0))
        chance = chances(weights, step.observation[ours], mask[ours])
        taken = random.multinomial(1, chance)
        actions[ours] = taken.argmax(1)
        decisions.append((ours, step.observation[ours], taken - chance))
        step = env.step(actions)
        errors += running * step.errors[:, 0]
        running &= ~step.done  # A finished game starts again, and no longer counts.
    games, observations, slopes = map(np.concatenate, zip(*decisions, strict=True))
    # The error says more than the win does, so do more of what lowered it.
    return errors, observations.T @ (slopes * (errors.mean() - errors[games, None]))


def train(updates, seed):
    env, random = elf_steine_v1.batch_env(GAMES, seats=4), np.random.default_rng(seed)
    step = env.reset()
    weights = np.zeros((step.observation.shape[1], step.action_mask.shape[1]))
    mean, square = np.zeros_like(weights), np.zeros_like(weights)
    for update in range(1, updates + 1):
        errors, gradient = play(env, weights, random)
        mean = 0.9 * mean + 0.1 * gradient
        square = 0.99 * square + 0.01 * gradient**2
        spread = np.sqrt(square / (1 - 0.99**update)) + 1e-8
        weights += LEARNING_RATE * mean / (1 - 0.9**update) / spread
        if update == 1 or update % 10 == 0:
            print(f"{update * GAMES:5} games: mean error {errors.mean():4.1f}")
    return weights


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--updates", type=int, default=60, help=f"each after {GAMES} games")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    np.save(WEIGHTS, train(options.updates, options.seed))
    print(f"Saved {WEIGHTS}. Next: elf-arena policy:Trained random random random")
