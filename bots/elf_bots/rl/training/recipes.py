"""What a run of training does. Change these to train in another way."""

from collections.abc import Sequence
from typing import NamedTuple

from elf import v1 as pb
from elf_bots.rl.training.league import Shares


class Pace(NamedTuple):
    """What changes, in a straight line, as a run goes on."""

    learning_rate: float
    entropy: float = 0.0  # What it costs to stray from the habits by one nat, as a share of a win.
    prediction_entropy: float = 0.0
    margin_worth: float = 0.0  # Of each point by which its error beats the best other one.
    inertia: float = 0.0  # What it costs a prediction to stray from those of the recent past.


class Tables(NamedTuple):
    games: int
    settings: pb.Settings
    shares: Shares
    steps: int = 96  # Of each game, in one turn.
    boldness: float = 0.0  # How much more a prediction counts among simple opponents.
    haste: float = 0.0  # What each round costs by which a game without them is too short.


class Recipe(NamedTuple):
    tables: Sequence[Sequence[Tables]]
    """Each turn plays one entry from each list."""
    first: Pace
    last: Pace
    meets_earlier_versions: bool = False
    only_judges: bool = False
    """The player stays as it is, and a copy of it learns who will win."""


_THREE = Shares(
    itself=4, explorers=4, rivals=2, one_rival=18, exploiter=50, simple=11, simple_alike=9, anyone=2
)
_FOUR = Shares(
    itself=1, explorers=1, rivals=3, one_rival=3, exploiter=15, simple=41, simple_alike=35, anyone=1
)
_MANY = Shares(itself=16, explorers=2, exploiter=2, simple=52, simple_alike=22, anyone=6)
_CROWD = Shares(itself=40, explorers=2, exploiter=2, simple=38, simple_alike=14, anyone=4)


def _large(seats: int) -> Tables:
    """Its games take many steps, and their results must not come too late."""
    return Tables(384, pb.Settings(seats=seats), _CROWD, steps=256, boldness=2, haste=0.35)


_TABLES = [
    [Tables(3072, pb.Settings(seats=4), _FOUR, boldness=1.5, haste=0.015)],
    [Tables(640, pb.Settings(seats=3), _THREE, haste=0.03)],
    [
        Tables(256, pb.Settings(seats=5), _MANY, boldness=2),
        _large(8),
        Tables(256, pb.Settings(seats=4, scoring=pb.SCORING_SQUARED, tie=pb.TIE_CHALLENGER), _FOUR),
        _large(6),
        Tables(256, pb.Settings(seats=4, deck=pb.DECK_SKAT, sighted_deal=True), _FOUR),
        _large(10),
        Tables(256, pb.Settings(seats=5, deck=pb.DECK_JOKERS, scoring=pb.SCORING_EXACT), _MANY),
        _large(8),
        Tables(128, pb.Settings(seats=3, stones=7, round_limit=6), _FOUR),
        _large(13),
    ],
]

EXPERT = Recipe(
    _TABLES,
    first=Pace(7e-4, 0.0016, prediction_entropy=0.02, margin_worth=0.003, inertia=0.1),
    last=Pace(5e-5, 0.0006, prediction_entropy=0.02, inertia=0.1),
    meets_earlier_versions=True,
)

# Of the exploiter at the expert's tables. It has no inertia, and keeps several predictions.
EXPLOITER_PACE = Pace(learning_rate=9e-4, entropy=0.001, prediction_entropy=0.035)


def _all_with(
    shares: Shares, groups: Sequence[Sequence[Tables]], longer: int = 1
) -> list[list[Tables]]:
    """With `longer`, so many times fewer games take more steps in a turn."""
    return [
        [Tables(one.games // longer, one.settings, shares, one.steps * longer) for one in group]
        for group in groups
    ]


# It soon bets on one prediction, and fights for it whoever sits there: a rival to learn from.
SPECIALIST = Recipe(
    _all_with(Shares(simple=1, simple_alike=1), _TABLES[:2]),
    first=Pace(learning_rate=4e-3, entropy=0.003, prediction_entropy=0.01, margin_worth=0.03),
    last=Pace(learning_rate=4e-3, entropy=0.003, prediction_entropy=0.01, margin_worth=0.03),
)

JUDGE = Recipe(
    _all_with(Shares(itself=70, explorers=5, simple=10, anyone=15), _TABLES, longer=4),
    first=Pace(learning_rate=1.2e-3),
    last=Pace(learning_rate=3e-5),
    only_judges=True,
)


def exploiter(sizes: Sequence[int]) -> Recipe:
    """One learner among frozen rivals. It need not be hard to read, so it soon gives up chance."""
    first, last = Pace(1.2e-3, 0.0015, 0.01, 0.005), Pace(1e-4, 0.0003, 0.001)
    tables = [[Tables(256 * seats, pb.Settings(seats=seats), Shares(rivals=1))] for seats in sizes]
    return Recipe(tables, first, last)
