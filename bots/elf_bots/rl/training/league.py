"""Who sits at the tables of training."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from elf_bots.rl.training.traits import BY_THE_BOOK, draw_traits

# Who plays a seat. An explorer is the learner with a simple opponent's prediction, so that it knows
# how to play every prediction, and what each is worth. A rival is a frozen network. The exploiter
# is a second one, which learns all the while to beat the learner.
LEARNER, EXPLORER, SIMPLE, RIVAL, EXPLOITER = range(5)
_FIELDS = 20_000


class Shares(NamedTuple):
    """How common each kind of table is. The learner has one seat, and these are the others."""

    itself: float = 0
    explorers: float = 0  # All with one way to predict.
    rivals: float = 0
    one_rival: float = 0  # And itself on the other seats.
    exploiter: float = 0  # Likewise.
    simple: float = 0
    simple_alike: float = 0
    anyone: float = 0


class Fields(NamedTuple):
    """By field and seat."""

    kinds: NDArray[np.int64]  # By field alone: the place in `Shares`.
    roles: NDArray[np.int64]
    traits: NDArray[np.void]
    outsiders: NDArray[np.bool_]  # The one seat at a table that is otherwise the learner's.


def draw_fields(shares: Shares, seats: int, random: np.random.Generator) -> Fields:
    kinds = random.choice(len(shares), _FIELDS, p=np.array(shares) / sum(shares))
    roles, traits = np.full((_FIELDS, seats), LEARNER), draw_traits(random, (_FIELDS, seats))
    _, explorers, rivals, one_rival, exploiter, simple, alike, anyone = (
        kinds == kind for kind in range(len(shares))
    )
    roles[explorers], roles[rivals], roles[simple | alike] = EXPLORER, RIVAL, SIMPLE
    roles[anyone] = random.choice([LEARNER, EXPLORER, SIMPLE], (anyone.sum(), seats))
    traits[explorers | alike] = traits[explorers | alike, :1]
    traits["errs"][explorers] = 0
    by_the_book = explorers & (random.random(_FIELDS) < 0.5)
    for name, value in BY_THE_BOOK.items():
        traits[name][by_the_book] = value
    one_seat = np.arange(seats) == random.integers(seats, size=(_FIELDS, 1))
    roles[one_seat] = LEARNER
    roles[one_seat & one_rival[:, None]] = RIVAL
    roles[one_seat & exploiter[:, None]] = EXPLOITER
    return Fields(kinds, roles, traits, one_seat & (one_rival | exploiter)[:, None])
