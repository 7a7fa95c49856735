"""The network's choices, as moves at a real table."""

from collections.abc import Iterator
from copy import copy
from random import Random

import numpy as np

from elf import v1 as pb
from elf_bots.network.layers import Weights, habits, log_chances, think
from elf_bots.simulator.arrays import Floats
from elf_bots.simulator.draft import Draft
from elf_bots.simulator.notebook import Notebook
from elf_bots.strategy import Strategy


class NetworkPlayer(Strategy):
    """Plays with any weights that the trainer has saved."""

    def __init__(self, weights: Weights) -> None:
        self._weights = weights
        self._notebook = Notebook()

    def observe(self, event: pb.Event) -> None:
        self._notebook.add(event)

    def decide(self, view: pb.View) -> pb.Move:
        return drawn_move(self._weights, Draft(self._notebook, view), self.random)


def drawn_move(weights: Weights, draft: Draft, random: Random) -> pb.Move:
    while True:
        chances = _chances(weights, draft).tolist()
        if (move := draft.take(random.choices(range(len(chances)), chances)[0])) is not None:
            return move


def likely_moves(weights: Weights, draft: Draft) -> Iterator[tuple[pb.Move, float]]:
    """For each action that could begin a move: that move, and the chance. Likeliest first."""
    chances = _chances(weights, draft)
    for action in np.argsort(-chances, kind="stable")[: np.count_nonzero(chances)]:
        branch = copy(draft)
        move = branch.take(action)
        while move is None:
            move = branch.take(int(_chances(weights, branch).argmax()))
        yield move, float(chances[action])


def _chances(weights: Weights, draft: Draft) -> Floats:
    """By action."""
    seen, seats = draft.observation(with_pairs=False)[None], len(draft.view.players)
    likings = habits(seen, draft.mask()[None], seats) + think(weights, seen, seats).likings
    chances: Floats = np.exp(log_chances(likings[0]))
    return chances
