"""What a run of training does. Change these to train in another way."""

from collections.abc import Sequence
from itertools import chain
from typing import Any, NamedTuple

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
    rematches: float = 0.0  # The chance that an evening goes on after a game.
    boldness: float = 0.0  # How much more a prediction counts among simple opponents.
    haste: float = 0.0  # What each round costs by which a game without them is too short.


class Recipe(NamedTuple):
    tables: Sequence[Sequence[Tables]]
    """Each turn plays one entry from each list."""
    first: Pace
    last: Pace
    exploiters: int = 0
    """So many learn beside it, in turn. With any, it also meets earlier versions of both."""
    head_start: float = 0.0
    """Each first trains alone, for this share of the run's decisions, and then stays as a rival."""
    exploiter_pace: Pace = Pace(learning_rate=9e-4, entropy=0.001, prediction_entropy=0.035)
    """At the learner's tables. It has no inertia, and keeps several predictions."""
    averaged: float = 0.04
    """About this share of the run goes into the weights that are saved."""


_THREE = Shares(
    itself=8, rivals=2, one_rival=12, exploiter=50, simple=10, kindred=7, alike=9, anyone=2
)
_FOUR = Shares(
    itself=2, rivals=2, one_rival=3, exploiter=17, simple=26, kindred=22, alike=26, anyone=2
)


def _small(games: int, shares: Shares, **rules: Any) -> Tables:
    return Tables(games, pb.Settings(**rules), shares, rematches=0.25, boldness=1.5, haste=0.02)


def _large(games: int, seats: int, **rules: Any) -> Tables:
    """A game against itself makes a lesson of every seat's moves, so it needs few."""
    own = 24 / seats
    shares = Shares(itself=own, exploiter=own / 4, anyone=own, simple=20, kindred=50, alike=22)
    settings = pb.Settings(seats=seats, **rules)
    return Tables(games, settings, shares, rematches=0.6, boldness=2, haste=0.05)


_MEDIUM = [_large(512, seats) for seats in (8, 6, 10, 8, 5, 10, 6)]
_CROWDED = [_large(64, 20), _large(96, 14), _large(32, 28), _large(128, 12)]
_HOUSE_RULES = [
    _small(256, _FOUR, seats=4, scoring=pb.SCORING_SQUARED, tie=pb.TIE_CHALLENGER),
    _small(256, _FOUR, seats=4, deck=pb.DECK_SKAT, sighted_deal=True),
    _large(256, 5, deck=pb.DECK_JOKERS, scoring=pb.SCORING_EXACT),
    _small(128, _FOUR, seats=3, stones=7, round_limit=6),
]
_TABLES = [
    _MEDIUM,
    [_small(1024, _FOUR, seats=4)],
    [_small(640, _THREE, seats=3)],
    list(chain(*zip(_CROWDED, _HOUSE_RULES, strict=True))),
]

EXPERT = Recipe(
    _TABLES,
    first=Pace(1.5e-3, 0.003, prediction_entropy=0.02, margin_worth=0.015, inertia=0.1),
    last=Pace(3e-5, 0.0005, prediction_entropy=0.02, inertia=0.1),
    exploiters=6,
)


_WARY = Shares(
    itself=10, rivals=2, one_rival=24, exploiter=30, simple=12, kindred=10, alike=10, anyone=2
)
_LESS_WARY = _WARY._replace(simple=24, kindred=20, alike=20)
_SPARRING = Shares(
    itself=4, rivals=2, one_rival=8, exploiter=62, simple=9, kindred=7, alike=7, anyone=1
)


def _guarded(games_at_three: int, shares_at_three: Shares) -> list[list[Tables]]:
    return [
        [tables._replace(boldness=2.5) for tables in _MEDIUM],
        [_small(2048, _LESS_WARY, seats=4)._replace(boldness=0.3)],
        [_small(games_at_three, shares_at_three, seats=3)._replace(boldness=0)],
        # With few games at such tables, its predictions there drift while it learns the others.
        [_large(2400 // seats, seats) for seats in (20, 14, 28, 20, 16)],
        [*_HOUSE_RULES, _CROWDED[-1]],
    ]


# An exploiter that learns beside the learner has too few games to find its weak spots in time.
GUARD = Recipe(
    _guarded(1024, _WARY),
    first=Pace(8e-4, 0.001, prediction_entropy=0.03, inertia=0.1),
    last=Pace(3e-5, 0.0005, prediction_entropy=0.03, inertia=0.1),
    exploiters=10,
    head_start=0.045,
)

# An exploiter that trains alone bets on one length of game, and the answer to it invites another.
# This one keeps all lengths in play, and learns much faster than the learner.
POLISH = Recipe(
    _guarded(4096, _SPARRING),
    first=GUARD.first._replace(learning_rate=2e-4),
    last=GUARD.last,
    exploiters=1,
    exploiter_pace=GUARD.exploiter_pace._replace(prediction_entropy=0.06),
    averaged=0.3,
)


def _all_with(shares: Shares, groups: Sequence[Sequence[Tables]]) -> list[list[Tables]]:
    return [[one._replace(shares=shares) for one in group] for group in groups]


# It soon bets on one prediction, and fights for it whoever sits there: a rival to learn from.
SPECIALIST = Recipe(
    _all_with(Shares(simple=1, alike=1), _TABLES[1:3]),
    first=Pace(learning_rate=4e-3, entropy=0.003, prediction_entropy=0.01, margin_worth=0.03),
    last=Pace(learning_rate=4e-3, entropy=0.003, prediction_entropy=0.01, margin_worth=0.03),
)

# Games without a network cost little, and a crowd needs many to show who wins.
_CROWDS = [_large(800 // seats, seats) for seats in (8, 12, 8, 16, 8, 22, 8, 30)]
JUDGE = Recipe(
    [
        *_all_with(
            Shares(itself=45, simple=5, kindred=5, anyone=15, only_simple=20, only_easy=10), _TABLES
        ),
        *_all_with(Shares(only_simple=1, only_easy=1), [_CROWDS]),
    ],
    first=Pace(learning_rate=1.2e-3),
    last=Pace(learning_rate=3e-5),
)


def exploiter(sizes: Sequence[int]) -> Recipe:
    """One learner among frozen rivals. It need not be hard to read, so it soon gives up chance."""
    first, last = Pace(1.2e-3, 0.0015, 0.01, 0.005), Pace(1e-4, 0.0003, 0.001)
    tables = [[Tables(1024, pb.Settings(seats=seats), Shares(rivals=1))] for seats in sizes]
    return Recipe(tables, first, last)


HEAD_START = exploiter([3, 4, 4])
