"""Who sits at the tables of training."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from elf_bots.rl.training.traits import draw_traits, easy_traits

# Who plays a seat. An explorer is the learner with a simple opponent's prediction, so that it knows
# how to play every prediction, and what each is worth. A rival is a frozen network. The exploiter
# is a second one, which learns all the while to beat the learner.
LEARNER, EXPLORER, SIMPLE, RIVAL, EXPLOITER = range(5)
_EXPLORERS = 0.04  # Of the learner's seats.
_FIELDS = 20_000


class Shares(NamedTuple):
    """How common each kind of table is. The learner has one seat, and these are the others."""

    itself: float = 0
    rivals: float = 0
    one_rival: float = 0  # And itself on the other seats.
    exploiter: float = 0  # Likewise.
    simple: float = 0
    kindred: float = 0  # Simple opponents of one kind,
    alike: float = 0  # or with the very same traits.
    anyone: float = 0
    only_simple: float = 0  # Kindred, on the learner's seat too: a table for the judge.
    only_easy: float = 0  # Likewise.


class Fields(NamedTuple):
    """By field and seat."""

    kinds: NDArray[np.int64]  # By field alone: the place in `Shares`.
    roles: NDArray[np.int64]
    traits: NDArray[np.void]
    outsiders: NDArray[np.bool_]  # The one seat at a table that is otherwise the learner's.


def draw_fields(shares: Shares, seats: int, stones: int, random: np.random.Generator) -> Fields:
    kinds = random.choice(len(shares), _FIELDS, p=np.array(shares) / sum(shares))
    _, rivals, one_rival, exploiter, simple, kindred, alike, anyone, only_simple, only_easy = (
        kinds == kind for kind in range(len(shares))
    )
    traits = draw_traits(random, seats, kindred | only_simple)
    traits[alike] = traits[alike, :1]
    traits[only_easy] = easy_traits(random, traits[only_easy].shape, stones)
    roles = np.full((_FIELDS, seats), LEARNER)
    roles[rivals], roles[simple | kindred | alike] = RIVAL, SIMPLE
    roles[anyone[:, None] & (random.random(roles.shape) < random.random((_FIELDS, 1)))] = SIMPLE
    one_seat = np.arange(seats) == random.integers(seats, size=(_FIELDS, 1))
    roles[one_seat] = LEARNER
    roles[(roles == LEARNER) & (random.random(roles.shape) < _EXPLORERS)] = EXPLORER
    roles[only_simple | only_easy] = SIMPLE
    roles[one_seat & one_rival[:, None]] = RIVAL
    roles[one_seat & exploiter[:, None]] = EXPLOITER
    return Fields(kinds, roles, traits, one_seat & (one_rival | exploiter)[:, None])
