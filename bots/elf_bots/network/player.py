"""The network's choices, as moves at a real table."""

from collections.abc import Iterator
from copy import copy

import numpy as np

from elf import v1 as pb
from elf_bots.network.evening import Impressions, strangers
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
        self._evening = Impressions()

    def recall(self, record: pb.GameRecord) -> None:
        self._evening.add(record)

    def observe(self, event: pb.Event) -> None:
        self._notebook.add(event)

    def impressions(self, view: pb.View) -> Floats:
        return self._evening.at(view)

    def decide(self, view: pb.View) -> pb.Move:
        draft, impressions = Draft(self._notebook, view), self.impressions(view)
        while True:
            chances = _chances(self._weights, draft, impressions).tolist()
            [action] = self.random.choices(range(len(chances)), chances)
            if (move := draft.take(action)) is not None:
                return move


def likely_moves(weights: Weights, draft: Draft) -> Iterator[tuple[pb.Move, float]]:
    """For each action that could begin a move: that move, and the chance. Likeliest first."""
    impressions = strangers(len(draft.view.players))
    chances = _chances(weights, draft, impressions)
    for action in np.argsort(-chances, kind="stable")[: np.count_nonzero(chances)]:
        branch = copy(draft)
        move = branch.take(action)
        while move is None:
            move = branch.take(int(_chances(weights, branch, impressions).argmax()))
        yield move, float(chances[action])


def _chances(weights: Weights, draft: Draft, impressions: Floats) -> Floats:
    """By action."""
    seen = draft.observation(with_pairs=False)[None]
    usual = habits(seen, draft.mask()[None], len(impressions))
    likings = usual + think(weights, seen, impressions[None]).likings
    chances: Floats = np.exp(log_chances(likings[0]))
    return chances
