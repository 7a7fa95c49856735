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
    boldness: float = 0.0  # How much more a prediction counts among simple opponents.


class Plan(NamedTuple):
    tables: Sequence[Sequence[tuple[int, pb.Settings]]]
    """How many games, at what table. Each turn plays one entry from each list."""
    shares: Shares
    first: Pace
    last: Pace
    meets_earlier_versions: bool = False
    only_judges: bool = False
    """The player stays as it is, and a copy of it learns who will win."""


_TABLES = [
    [(1024, pb.Settings(seats=4))],
    [(512, pb.Settings(seats=3))],
    [
        (256, pb.Settings(seats=5)),
        (256, pb.Settings(seats=4, scoring=pb.SCORING_SQUARED, tie=pb.TIE_CHALLENGER)),
        (128, pb.Settings(seats=8)),
        (256, pb.Settings(seats=4, deck=pb.DECK_SKAT, sighted_deal=True)),
        (256, pb.Settings(seats=5, deck=pb.DECK_JOKERS, scoring=pb.SCORING_EXACT)),
        (128, pb.Settings(seats=6)),
        (128, pb.Settings(seats=3, stones=7, round_limit=6)),
        (64, pb.Settings(seats=13)),
    ],
]

EXPERT = Plan(
    _TABLES,
    Shares(
        itself=4,
        explorers=5,
        rivals=2,
        one_rival=7,
        exploiter=32,
        simple=26,
        simple_alike=27,
        anyone=3,
    ),
    first=Pace(7e-4, 0.003, prediction_entropy=0.02, margin_worth=0.006, inertia=0.06, boldness=4),
    last=Pace(1e-4, 0.001, prediction_entropy=0.02, inertia=0.1, boldness=4),
    meets_earlier_versions=True,
)

# Of the exploiter at the expert's tables. It has no inertia, and keeps several predictions.
EXPLOITER_PACE = Pace(learning_rate=6e-4, entropy=0.002, prediction_entropy=0.02)

# It soon bets on one prediction, and fights for it whoever sits there: a rival to learn from.
SPECIALIST = Plan(
    _TABLES[:2],
    Shares(simple=1, simple_alike=1),
    first=Pace(learning_rate=1e-3, entropy=0.003, prediction_entropy=0.01, margin_worth=0.03),
    last=Pace(learning_rate=1e-3, entropy=0.003, prediction_entropy=0.01, margin_worth=0.03),
)

JUDGE = Plan(
    _TABLES,
    Shares(itself=65, explorers=8, simple=7, anyone=20),
    first=Pace(learning_rate=1e-3),
    last=Pace(learning_rate=3e-5),
    only_judges=True,
)


def exploiter(sizes: Sequence[int]) -> Plan:
    """One learner among frozen rivals. It need not be hard to read, so it soon gives up chance."""
    first, last = Pace(8e-4, 0.003, 0.01, 0.01), Pace(1e-4, 0.0005, 0.001)
    tables = [[(256 * seats, pb.Settings(seats=seats))] for seats in sizes]
    return Plan(tables, Shares(rivals=1), first, last)
