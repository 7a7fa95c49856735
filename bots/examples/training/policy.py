"""A linear policy for four seats, and the class that seats it: --strategy policy:Trained"""

from functools import cache
from pathlib import Path

import numpy as np

from elf_bots.rl.elf_steine_v1 import Policy

WEIGHTS = Path("weights.npy")


def chances(weights, observation, action_mask):
    """A softmax over the actions that the mask allows, for one game or for a row of each."""
    scores = np.where(action_mask, observation @ weights, -np.inf)
    odds = np.exp(scores - scores.max(-1, keepdims=True))
    return odds / odds.sum(-1, keepdims=True)


@cache
def trained_weights():
    return np.load(WEIGHTS)


class Trained(Policy):
    quick = True

    def act(self, observation):
        if len(observation["observation"]) != len(trained_weights()):
            raise ValueError("these weights are for a table of 4 seats")
        return chances(trained_weights(), **observation).argmax()
