"""What the earlier games of an evening have shown of each player, as the network's second input.

It is apart from the observation, since that of `elf_steine_v1` never changes.
"""

from typing import Any

import numpy as np

from elf import v1 as pb
from elf_bots.simulator.arrays import Floats

FACTS = 8
_RECENT = 4  # Games. Older ones fade.


def strangers(*shape: int) -> Floats:
    """The impressions of players who have not been met."""
    return np.zeros((*shape, FACTS), np.float32)


def impressions_after(before: Floats, stones: Any, predictions: Any) -> Floats:
    """By seat: running averages, with one more game in them. A batch of games works too."""
    totals, errors = predictions.sum(-1), abs(predictions - stones[..., None, :]).sum(-1)
    facts = [
        before[..., 0] + 1 / _RECENT,  # How well it is known.
        stones.sum(-1, keepdims=True) / 6 - 1,
        totals.mean(-1, keepdims=True) / 6 - 1,
        stones / 3,
        totals / 6 - 1,
        predictions.diagonal(axis1=-2, axis2=-1) / 3,
        predictions.mean(-2) - predictions.mean((-2, -1))[..., None],  # The table's hopes for it.
        (errors - errors.mean(-1, keepdims=True)) / 4,
    ]
    latest = np.stack(np.broadcast_arrays(*facts), -1).clip(-2, 2)
    known = np.minimum(latest[..., :1], 1)
    after = before + (latest - before) / (known * _RECENT)
    after[..., :1] = known
    return np.asarray(after, np.float32)


class Impressions:
    """Of players at real tables, who are known by their names."""

    def __init__(self) -> None:
        self._known: dict[tuple[str, int, int, int], Floats] = {}

    def add(self, record: pb.GameRecord) -> None:
        keys, result = _keys(record), record.result
        predictions = np.array([each.stones for each in result.predictions])
        after = impressions_after(self._of(record), np.array(result.stones), predictions)
        self._known.update(zip(keys, after, strict=True))

    def at(self, view: pb.View) -> Floats:
        """By seat, clockwise from the viewer's."""
        return np.roll(self._of(view), -view.seat, 0)

    def _of(self, table: pb.GameRecord | pb.View) -> Floats:
        return np.array([self._known.get(key, strangers()) for key in _keys(table)])


def _keys(table: pb.GameRecord | pb.View) -> list[tuple[str, int, int, int]]:
    """A game tells nothing of those whose house rules give them another length."""
    rules = table.settings
    return [(each.name, rules.stones, rules.deck, rules.round_limit) for each in table.players]
