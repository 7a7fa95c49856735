"""A linear policy for four seats, and the class that seats it: --strategy policy:Trained"""

from functools import cache
from pathlib import Path

import numpy as np

from elf_bots.rl.elf_steine_v0 import Policy

WEIGHTS = Path("weights.npy")


def chances(weights, observation):
    """The probability of each action: a softmax over those that the mask allows."""
    scores = np.where(observation["action_mask"], weights @ observation["observation"], -np.inf)
    odds = np.exp(scores - scores.max())
    return odds / odds.sum()


@cache
def trained_weights():
    return np.load(WEIGHTS)


class Trained(Policy):
    quick = True

    def act(self, observation):
        weights = trained_weights()
        if weights.shape != (len(observation["action_mask"]), len(observation["observation"])):
            raise ValueError("these weights are for a table of 4 seats and 11 stones")
        return chances(weights, observation).argmax()
