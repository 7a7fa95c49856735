"""Trains the policy of policy.py against three `random` bots, by REINFORCE with Adam."""

import argparse

import numpy as np
from policy import WEIGHTS, chances

from elf_bots.rl import elf_steine_v0

BATCH = 20
LEARNING_RATE = 0.1


def play(env, weights, random):
    """One game. Gives the win, the error, and the gradient of the log-chance of all it did."""
    env.reset(seed=int(random.integers(2**63)))
    gradient = np.zeros_like(weights)
    while True:
        observation, win, over, _, info = env.last()
        if over:
            return win, info["error"], gradient
        chance = chances(weights, observation)
        action = random.choice(len(chance), p=chance)
        chance[action] -= 1
        gradient -= np.outer(chance, observation["observation"])
        env.step(action)


def train(games, seed):
    env = elf_steine_v0.env(seats=4, opponents=["random"] * 3)
    random = np.random.default_rng(seed)
    inputs = env.observation_space("player_0")["observation"].shape[0]
    weights = np.zeros((env.action_space("player_0").n, inputs))
    mean, square = np.zeros_like(weights), np.zeros_like(weights)
    for step in range(1, games // BATCH + 1):
        wins, errors, gradients = zip(
            *(play(env, weights, random) for _ in range(BATCH)), strict=True
        )
        # The error says more than the win does, so do more of what lowered it.
        gradient = np.tensordot(np.mean(errors) - np.array(errors), gradients, 1)
        mean = 0.9 * mean + 0.1 * gradient
        square = 0.99 * square + 0.01 * gradient**2
        spread = np.sqrt(square / (1 - 0.99**step)) + 1e-8
        weights += LEARNING_RATE * mean / (1 - 0.9**step) / spread
        if step % 10 == 1:
            print(f"{step * BATCH:5} games: error {np.mean(errors):4.1f}, won {np.mean(wins):4.0%}")
    return weights


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    np.save(WEIGHTS, train(options.games, options.seed))
    print(f"Saved {WEIGHTS}. Next: elf-arena policy:Trained random random random")
