"""The ways in which the simple opponents of training differ."""

from enum import IntEnum, auto

import numpy as np
from numpy.typing import NDArray

from elf_bots.strategies.easy import EXPECTED


class Predicts(IntEnum):
    THE_DEFAULT = auto()
    THE_SAME_FOR_ALL = auto()
    MORE_FOR_THE_NEXT = auto()
    MORE_FOR_THE_FIRST = auto()
    MORE_FOR_THE_LAST = auto()
    MORE_FOR_ANY = auto()
    MUCH_FOR_ITSELF = auto()
    MUCH_FOR_ANY = auto()
    NONE_FOR_ITSELF = auto()
    ANYHOW = auto()


class Deals(IntEnum):
    TO_ALL = auto()
    TO_THE_NEXT = auto()
    WHILE_SHORT = auto()


class Robs(IntEnum):
    NOBODY = auto()
    THE_OVERFULL = auto()
    THE_OVERFULL_AT_TIMES = auto()
    THE_OVERFULL_AT_LAST = auto()
    ANYONE_AT_LAST = auto()
    THE_RICHEST = auto()
    ITSELF = auto()


class Fights(IntEnum):
    NEVER = auto()
    TO_AWARD = auto()
    THE_CHALLENGER = auto()
    THE_LEADER = auto()
    AT_THE_END = auto()
    AT_TIMES = auto()
    FOR_THE_CHALLENGER = auto()
    ITS_ATTACKERS = auto()


class Cares(IntEnum):
    ALWAYS = auto()
    AT_TIMES = auto()
    WHILE_SHORT = auto()
    UNLESS_THE_LEADER_LACKS_MOST = auto()
    UNLESS_THE_LEADER_IS_SHORT = auto()


class Card(IntEnum):
    LOW = auto()
    HIGH = auto()
    ANY = auto()
    ENOUGH = auto()


class Awards(IntEnum):
    ITSELF = auto()
    THE_NEEDIEST = auto()
    ITSELF_IF_SHORT = auto()
    ANY_SHORT = auto()
    THE_POOREST = auto()


class Prefers(IntEnum):
    ITSELF = auto()
    THE_FIRST = auto()
    ANY = auto()


def _weighted(values: type[IntEnum], *weights: int) -> dict[int, int]:
    return dict(zip(values, weights, strict=True))


# Each trait's values, and how common each is. `simple.py` acts them out.
_TRAITS: dict[str, dict[int, int]] = {
    "expects": dict(enumerate([4, 2, 4, 7, 18, 17, 12, 10, 10, 5, 4, 7])),  # Stones of eleven.
    "of_at_most": {14: 80, 31: 20},  # Stones, however many the table has.
    "wavers": {1: 50, 3: 45, 4: 5},  # Between so many totals.
    "predicts": _weighted(Predicts, 7, 16, 17, 8, 6, 20, 11, 7, 3, 5),
    "favours_by": {1: 45, 2: 28, 3: 15, 4: 12},
    "keeps": {100: 50, 80: 6, 65: 7, 50: 11, 35: 5, -2: 4, -1: 17},  # Percent, or -N even parts.
    "deals": _weighted(Deals, 65, 10, 25),
    "robs": _weighted(Robs, 30, 36, 8, 8, 7, 9, 2),
    "opens": _weighted(Card, 50, 35, 15, 0),
    "fights": _weighted(Fights, 20, 33, 14, 18, 6, 7, 2, 3),
    "cares": _weighted(Cares, 28, 5, 22, 15, 30),
    "prolongs": {False: 88, True: 12},
    "stops_when_ahead": {True: 94, False: 6},
    "spends": {1: 43, 2: 13, 4: 14, 100: 30},  # Cards, to turn a duel.
    "plays": _weighted(Card, 4, 30, 6, 60),
    "awards": _weighted(Awards, 14, 50, 13, 17, 6),
    "prefers": _weighted(Prefers, 40, 35, 25),
    "errs": {0: 83, 5: 8, 20: 6, 100: 3},  # So many moves in a hundred are by lot.
}
_LAYOUT = np.dtype([(name, np.int32) for name in _TRAITS], align=True)
_STAND_IN = {
    "predicts": Predicts.THE_DEFAULT,
    "keeps": -1,
    "deals": Deals.TO_ALL,
    "robs": Robs.NOBODY,
    "opens": Card.LOW,
    "fights": Fights.NEVER,
    "prolongs": False,
    "stops_when_ahead": True,
    "awards": Awards.ITSELF,
    "errs": 0,
}
_STEADY = _STAND_IN | {
    "expects": 8,
    "of_at_most": 14,
    "wavers": 4,
    "predicts": Predicts.MUCH_FOR_ANY,
    "favours_by": 1,
    "keeps": -2,
    "deals": Deals.WHILE_SHORT,
    "robs": Robs.THE_OVERFULL_AT_TIMES,
    "fights": Fights.TO_AWARD,
    "cares": Cares.UNLESS_THE_LEADER_LACKS_MOST,
    "prolongs": True,
    "spends": 1,
    "plays": Card.ENOUGH,
    "awards": Awards.THE_NEEDIEST,
    "prefers": Prefers.ITSELF,
}
_EASY = _STEADY | {
    "expects": 10,
    "of_at_most": 31,
    "wavers": 3,
    "favours_by": 2,
    "keeps": -1,
    "deals": Deals.TO_ALL,
    "robs": Robs.NOBODY,
    "cares": Cares.AT_TIMES,
    "prolongs": False,
    "awards": Awards.ANY_SHORT,
    "prefers": Prefers.ANY,
}
_FIGHTER = {"fights": Fights.THE_LEADER, "cares": Cares.ALWAYS, "spends": 100, "plays": Card.HIGH}
_HOARDER = {"keeps": 100, "prolongs": False, "stops_when_ahead": True, "errs": 0}
_PLANNER = _HOARDER | {
    "expects": 5,  # A stone for each deal that the deck holds.
    "predicts": Predicts.MORE_FOR_ANY,
    "robs": Robs.THE_OVERFULL,
    "opens": Card.LOW,
    "fights": Fights.TO_AWARD,
    "cares": Cares.UNLESS_THE_LEADER_IS_SHORT,
    "spends": 2,
    "plays": Card.ENOUGH,
    "awards": Awards.THE_NEEDIEST,
}
_KINDS = [
    (0.03, _STAND_IN),
    (0.15, _STEADY),
    (0.04, _EASY),
    (0.10, _FIGHTER),
    (0.10, _HOARDER),
    (0.08, _HOARDER | {"expects": 5, "fights": Fights.NEVER}),
    (0.13, _PLANNER),
    (0.08, _PLANNER | {"expects": 4, "robs": Robs.ANYONE_AT_LAST, "cares": Cares.WHILE_SHORT}),
    (0.10, _PLANNER | {"expects": 4, "predicts": Predicts.NONE_FOR_ITSELF, "robs": Robs.ITSELF}),
    (0.04, _HOARDER | {"expects": 0, "predicts": Predicts.THE_SAME_FOR_ALL}),
    (0.15, {}),
]
_STRAYING = (0, 0, 0.2, 0.4)  # The chance that a trait is drawn by lot after all.


def draw_traits(
    random: np.random.Generator, seats: int, kindred: NDArray[np.bool_]
) -> NDArray[np.void]:
    """By table and seat. Where `kindred`, all seats are of one kind.

    Many opponents stray from their kind, or the learner would tell all traits from one.
    """
    shape = len(kindred), seats
    traits = np.zeros(shape, _LAYOUT)
    for name, weights in _TRAITS.items():
        chances = np.array(list(weights.values())) / sum(weights.values())
        traits[name] = random.choice(list(weights), shape, p=chances)
    kinds = random.choice(len(_KINDS), shape, p=[share for share, _ in _KINDS])
    straying = random.choice(_STRAYING, shape)
    kinds[kindred], straying[kindred] = kinds[kindred, :1], straying[kindred, :1]
    for number, (_, kind) in enumerate(_KINDS):
        for name, value in kind.items():
            traits[name][(kinds == number) & (random.random(shape) >= straying)] = value
    return traits


def easy_traits(
    random: np.random.Generator, shape: tuple[int, ...], stones: int
) -> NDArray[np.void]:
    """With the very totals that `easy` predicts. Among its like, the lowest mostly wins."""
    traits = np.zeros(shape, _LAYOUT)
    for name, value in (_EASY | {"expects": 11, "wavers": 1}).items():
        traits[name] = value
    traits["of_at_most"] = (stones * random.uniform(*EXPECTED, shape)).round() + _EASY["favours_by"]
    return traits
