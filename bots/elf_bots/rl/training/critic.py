"""The layers that value a position from its secrets too. They serve only training."""

from typing import Any

import numpy as np

from elf_bots.network.layers import TABLE_UNITS, Array, Opinion, Weights
from elf_bots.simulator.arrays import index, width
from elf_bots.simulator.secrets import SeatSecrets

SECRETS = width(SeatSecrets)
GAP, AHEAD, LEVEL, MISSING = (
    index(SeatSecrets, name) for name in ("error_gap", "is_ahead", "is_level", "missing")
)
_SEAT_UNITS, _UNITS = 24, 80
SHAPES = {
    "critic_seat": (SECRETS + 1, _SEAT_UNITS),
    "critic_by_table": (TABLE_UNITS, _UNITS),
    "critic": (3 * _SEAT_UNITS + 7, _UNITS),
    "critic_deeper": (_UNITS, _UNITS),
    "critic_out": (_UNITS,),
}


def worth(weights: Weights, opinion: Opinion, secrets: Array, simple: Array, xp: Any = np) -> Array:
    """`secrets` goes by row and seat, and ends with whether the seat is an outsider.

    `simple` is the share of simple opponents at the table.
    """
    rows, seats, _ = secrets.shape
    each = xp.maximum(secrets.reshape(rows * seats, -1) @ weights["critic_seat"], 0)
    each, others = each.reshape(rows, seats, -1), secrets[:, 1:]
    share_now = (others[:, :, AHEAD].sum(1) == 0) / secrets[:, :, LEVEL].sum(1)
    least, outsider = others[:, :, GAP].min(1), others[:, :, SECRETS]
    its_gap, has_one = (outsider * others[:, :, GAP]).sum(1), outsider.sum(1)
    it_leads = has_one * (its_gap <= xp.minimum(least, 0))
    facts = xp.stack(
        [
            xp.ones_like(simple),
            simple,
            share_now,
            least,
            has_one,
            its_gap - has_one * least,
            it_leads,
        ],
        1,
    )
    known = xp.concatenate([each[:, 0], each[:, -1], each[:, 1:].sum(1) / (seats - 1), facts], 1)
    hidden = known @ weights["critic"] + opinion.summary @ weights["critic_by_table"]
    hidden = xp.maximum(hidden, 0)
    return (hidden + xp.maximum(hidden @ weights["critic_deeper"], 0)) @ weights["critic_out"]
