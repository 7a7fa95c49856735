"""From observations to a liking for each action, and a chance of winning.

All seats go through the same layers, so one network plays at every table size. The functions take
NumPy's arrays to play, and JAX's to learn.
"""

import math
from functools import cache
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from elf_bots.network.evening import FACTS
from elf_bots.simulator import actions
from elf_bots.simulator.arrays import Floats, index, unscaled, width
from elf_bots.simulator.observation import SeatSeen, TableSeen
from elf_bots.simulator.position import LOWEST, VALUES

Array: TypeAlias = Any
Weights: TypeAlias = dict[str, Array]

NUMBERS = 8  # It predicts fewer stones than this for each seat.
GUESSED = 3  # Secrets of each seat, which it learns to guess on the side.
FORBIDDEN = -1e4  # As a liking.
_TABLE, _SEAT = width(TableSeen), width(SeatSeen)
_HAND, _LATE = index(TableSeen, "hand"), index(TableSeen, "late")
_LAST_ROUND = 18  # At six seats or more, where most are behind and would fight on.
_HAS_TURN = index(SeatSeen, "has_turn")
_CARD = 5  # What it knows of each card that it could play.
_CARD_VALUES = np.arange(LOWEST, LOWEST + VALUES, dtype=np.float32)
_BELOW = np.triu(np.ones((VALUES, VALUES), np.float32), 1)  # Sums up the lower values.

_SEAT_UNITS, TABLE_UNITS, _WIDE_UNITS, _CHOICE_UNITS = 48, 128, 192, 32
SHAPES = {
    "seat": (_SEAT, _SEAT_UNITS),
    "seat_by_evening": (FACTS, _SEAT_UNITS),
    "seat_by_table": (_TABLE, _SEAT_UNITS),
    "seat_by_place": (4, _SEAT_UNITS),
    "table": (_TABLE + 4 * _SEAT_UNITS, TABLE_UNITS),
    "table_bias": (TABLE_UNITS,),
    "deeper": (TABLE_UNITS, TABLE_UNITS),
    "deeper_bias": (TABLE_UNITS,),
    "wide": (TABLE_UNITS, _WIDE_UNITS),
    "wide_bias": (_WIDE_UNITS,),
    "wide_out": (_WIDE_UNITS, TABLE_UNITS),
    "choice": (_SEAT_UNITS, _CHOICE_UNITS),
    "choice_by_table": (TABLE_UNITS, _CHOICE_UNITS),
    "seat_out": (_CHOICE_UNITS, actions.PER_SEAT + NUMBERS + GUESSED),
    "table_out": (TABLE_UNITS, 3 + 2 * _CARD),
}


class Opinion(NamedTuple):
    """Each array has a row for each observation."""

    likings: Array  # To be added to the `habits`.
    win_odds: Array  # Their logarithm.
    guesses: Array
    summary: Array  # The last layer, for a critic to build on.


def input_width(seats: int) -> int:
    """It reads no more of an observation. The guesses in it sum up the pairs that follow."""
    return _TABLE + seats * _SEAT


def think(weights: Weights, observations: Array, impressions: Array, xp: Any = np) -> Opinion:
    """`impressions` goes by row and seat. See `evening.py`."""
    (rows, seats, _), table = impressions.shape, observations[:, :_TABLE]
    seen = observations[:, _TABLE : input_width(seats)].reshape(rows, seats, _SEAT)

    def by_seat(numbers: Array, name: str) -> Array:
        return (numbers.reshape(rows * seats, -1) @ weights[name]).reshape(rows, seats, -1)

    context = (table @ weights["seat_by_table"])[:, None] + _places(seats) @ weights[
        "seat_by_place"
    ]
    each = xp.maximum(by_seat(seen, "seat") + context + by_seat(impressions, "seat_by_evening"), 0)
    around = [table, each[:, 0], each[:, 1], each[:, -1], each[:, 1:].sum(1) / (seats - 1)]
    summary = xp.maximum(xp.concatenate(around, 1) @ weights["table"] + weights["table_bias"], 0)
    summary += xp.maximum(summary @ weights["deeper"] + weights["deeper_bias"], 0)
    summary += xp.maximum(summary @ weights["wide"] + weights["wide_bias"], 0) @ weights["wide_out"]
    choice = by_seat(each, "choice") + (summary @ weights["choice_by_table"])[:, None]
    of_seat, of_table = by_seat(xp.maximum(choice, 0), "seat_out"), summary @ weights["table_out"]

    cards = _cards(table)
    likings = [
        of_table[:, :1],
        sum(of_table[:, 3 + fact, None] * cards[fact] for fact in range(_CARD)),
        sum(of_table[:, 3 + _CARD + fact, None] * cards[fact] for fact in range(_CARD)),
        of_table[:, 1:2],
        of_seat[:, :, : actions.PER_SEAT].reshape(rows, -1),
        (of_seat[:, :, actions.PER_SEAT : -GUESSED] * seen[:, :, _HAS_TURN, None]).sum(1),
    ]
    return Opinion(xp.concatenate(likings, 1), of_table[:, 2], of_seat[:, :, -GUESSED:], summary)


def habits(observations: Floats, masks: Array, seats: int) -> Floats:
    """The likings of a player who has learned nothing. Training draws the network toward them.

    Were all actions alike, eighteen ways to play a card would drown the one way to pass.
    """
    usual = _usual(seats)
    likings = np.where(masks[:, : len(usual)], usual, np.float32(FORBIDDEN))
    values = masks[:, actions.FOR : actions.AGAINST].sum(1, dtype=np.float32, keepdims=True)
    likings[:, actions.FOR : actions.MIDDLE] -= np.log(np.maximum(values, 1))
    # Once a game has gone on for long, only taking from the middle is sure to end it.
    robs = slice(actions.at_seat(0, actions.ROB), actions.predicting(seats, 0), actions.PER_SEAT)
    late = observations[:, _LATE] > 0
    if seats >= 6:
        soonest_end = unscaled(observations, "round") + unscaled(observations, "middle")
        late |= soonest_end > _LAST_ROUND + 0.5
    likings[late, robs] = FORBIDDEN
    return likings


def log_chances(likings: Array, xp: Any = np) -> Array:
    likings = likings - likings.max(-1, keepdims=True)
    return likings - xp.log(xp.exp(likings).sum(-1, keepdims=True))


def _cards(table: Array) -> list[Array]:
    """By value: one, the value, is the lowest held, turns the duel, is the lowest that does."""
    held = (table[:, _HAND : _HAND + VALUES] > 0).astype(np.float32)
    turns = held * (unscaled(table, "needed")[:, None] < _CARD_VALUES + 0.5)
    return [held, (_CARD_VALUES - 6) / 4, held @ _BELOW == 0, turns, turns * (turns @ _BELOW == 0)]


@cache
def _places(seats: int) -> Floats:
    """By seat: one, is next, is last, and how far round the table it is."""
    steps = np.arange(seats)
    return np.array([steps >= 0, steps == 1, steps == seats - 1, steps / seats], np.float32).T


@cache
def _usual(seats: int) -> Floats:
    # To deal one card, half or the rest, to rob, to give.
    own, other = [0.3, 1, 2, 1 / seats, 1], [0.3 / seats, 1 / seats, 1 / seats, 1 / seats, 1]
    poisson = [(5 / seats) ** stones / math.factorial(stones) for stones in range(NUMBERS)]
    shares = [seats / 2, *[1] * (2 * VALUES), 1, *own, *other * (seats - 1), *poisson]
    return np.log(np.array(shares, np.float32))
