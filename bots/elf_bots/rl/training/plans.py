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
    boldness: float = 0.0  # How much more a prediction counts among simple opponents.
    timing: float = 0.0  # What each round costs by which a game without them is too short or long.


class Plan(NamedTuple):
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
    itself=2, explorers=4, rivals=4, one_rival=9, exploiter=32, simple=22, simple_alike=25, anyone=2
)
_MANY = Shares(itself=22, explorers=3, exploiter=5, simple=42, simple_alike=20, anyone=8)
_TABLES = [
    [Tables(1280, pb.Settings(seats=4), _FOUR, boldness=2)],
    [Tables(640, pb.Settings(seats=3), _THREE)],
    [
        Tables(256, pb.Settings(seats=5), _MANY),
        Tables(256, pb.Settings(seats=8), _MANY, timing=0.03),
        Tables(256, pb.Settings(seats=4, scoring=pb.SCORING_SQUARED, tie=pb.TIE_CHALLENGER), _FOUR),
        Tables(256, pb.Settings(seats=6), _MANY, timing=0.03),
        Tables(256, pb.Settings(seats=4, deck=pb.DECK_SKAT, sighted_deal=True), _FOUR),
        Tables(256, pb.Settings(seats=10), _MANY, timing=0.03),
        Tables(256, pb.Settings(seats=5, deck=pb.DECK_JOKERS, scoring=pb.SCORING_EXACT), _MANY),
        Tables(256, pb.Settings(seats=8), _MANY, timing=0.03),
        Tables(128, pb.Settings(seats=3, stones=7, round_limit=6), _FOUR),
        Tables(128, pb.Settings(seats=13), _MANY, timing=0.03),
    ],
]

EXPERT = Plan(
    _TABLES,
    first=Pace(7e-4, 0.0016, prediction_entropy=0.02, margin_worth=0.003, inertia=0.1),
    last=Pace(5e-5, 0.0006, prediction_entropy=0.02, inertia=0.1),
    meets_earlier_versions=True,
)

# Of the exploiter at the expert's tables. It has no inertia, and keeps several predictions.
EXPLOITER_PACE = Pace(learning_rate=9e-4, entropy=0.001, prediction_entropy=0.035)


def _all_with(shares: Shares, groups: Sequence[Sequence[Tables]]) -> list[list[Tables]]:
    return [[Tables(each.games, each.settings, shares) for each in group] for group in groups]


# It soon bets on one prediction, and fights for it whoever sits there: a rival to learn from.
SPECIALIST = Plan(
    _all_with(Shares(simple=1, simple_alike=1), _TABLES[:2]),
    first=Pace(learning_rate=4e-3, entropy=0.003, prediction_entropy=0.01, margin_worth=0.03),
    last=Pace(learning_rate=4e-3, entropy=0.003, prediction_entropy=0.01, margin_worth=0.03),
)

JUDGE = Plan(
    _all_with(Shares(itself=65, explorers=8, simple=7, anyone=20), _TABLES),
    first=Pace(learning_rate=3e-3),
    last=Pace(learning_rate=1e-4),
    only_judges=True,
)


def exploiter(sizes: Sequence[int]) -> Plan:
    """One learner among frozen rivals. It need not be hard to read, so it soon gives up chance."""
    first, last = Pace(3e-3, 0.003, 0.01, 0.01), Pace(3e-4, 0.0005, 0.001)
    tables = [[Tables(256 * seats, pb.Settings(seats=seats), Shares(rivals=1))] for seats in sizes]
    return Plan(tables, first, last)
