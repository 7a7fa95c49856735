"""Adds up the games. The result is the document that `--json` prints."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import combinations, permutations
from typing import Any, TypeAlias

from google.protobuf import json_format

from elf_arena.estimate import CONFIDENCE, Share, alike_pairs
from elf_arena.outcome import Outcome
from elf_arena.rating import rate
from elf_arena.tournament import NEW, OLD, Tournament

FORMAT_VERSION = 1

Document: TypeAlias = dict[str, Any]


@dataclass
class _Tally:
    """All the seats of one player, or of one place in the order of play."""

    wins: defaultdict[int, float] = field(default_factory=lambda: defaultdict(float))  # By deal.
    seats: Counter[int] = field(default_factory=Counter)
    errors: list[int] = field(default_factory=list)
    games: int = 0
    decisions: int = 0
    seconds: float = 0
    slowest: float = 0

    def add_win(self, deal: int, win: float) -> None:
        self.wins[deal] += win
        self.seats[deal] += 1

    def add_play(self, outcome: Outcome, seat: int) -> None:
        self.errors.append(outcome.errors[seat])
        self.decisions += outcome.decisions[seat]
        self.seconds += outcome.seconds[seat]
        self.slowest = max(self.slowest, outcome.slowest[seat])

    def share(self) -> Share:
        return Share(self.wins, self.seats, self.games)


def describe(tournament: Tournament) -> Document:
    """What makes two runs the same tournament, but for the players."""
    settings = json_format.MessageToDict(tournament.settings, preserving_proto_field_name=True)
    return {
        "format_version": FORMAT_VERSION,
        "seed": tournament.seed,
        "seats": settings.pop("seats"),
        "settings": settings,
    }


def add_up(
    tournament: Tournament, outcomes: Iterable[Outcome], comparison: Document | None = None
) -> Document:
    games = sorted(outcomes, key=lambda outcome: outcome.game)  # Ratings depend on the order.
    labels = tournament.labels()
    players, places = _count(tournament, games)
    shares = [tally.share() for tally in players]
    ratings = rate(len(players), games)
    present = [
        player
        for player in range(tournament.field, len(players))
        if player not in tournament.absent
    ]
    order = sorted(present, key=lambda p: (not players[p].seats, -round(shares[p].value, 6)))
    pairs = _cannot_tell_apart(order, shares, [bool(each.seats) for each in players], comparison)
    alike = [[labels[p] for p in group] for group in _predicting_alike(tournament, games)]
    standings = describe(tournament) | {
        "games": len(games),
        "deals": len({tournament.deal(outcome.game) for outcome in games}),
        "confidence": CONFIDENCE,
        "players": [
            {"name": labels[p]}
            | _win_share(shares[p])
            | _play(players[p])
            | {"rating": {"mu": round(ratings[p].mu, 3), "sigma": round(ratings[p].sigma, 3)}}
            for p in order
        ],
        "cannot_tell_apart": [[labels[a], labels[b]] for a, b in pairs],
        "places": [_win_share(tally.share()) for tally in places],
        "mean_rounds": _mean(sum(outcome.rounds for outcome in games), len(games)),
        "end_reasons": dict(sorted(Counter(outcome.end_reason for outcome in games).items())),
        "faults": [
            {"game": outcome.game + 1, "player": labels[outcome.players[fault.seat]]}
            | fault.as_document()
            for outcome in games
            for fault in outcome.faults
        ],
    }
    more = {"same_prediction": alike, "comparison": comparison, "field": labels[: tournament.field]}
    return standings | {key: value for key, value in more.items() if value}


def _cannot_tell_apart(
    order: list[int], shares: list[Share], has_played: list[bool], comparison: Document | None
) -> list[tuple[int, int]]:
    """Nothing is known of one that has not played, and a comparison has a test of its own."""
    played = [player for player in order if has_played[player]]
    pairs = {(played[a], played[b]) for a, b in alike_pairs([shares[player] for player in played])}
    compared = {NEW, OLD} if comparison else None
    is_unclear = bool(comparison and comparison["verdict"] == "unclear")
    return [
        (a, b)
        for a, b in combinations(order, 2)
        if (is_unclear if {a, b} == compared else (a, b) in pairs or not has_played[b])
    ]


def head_to_head(outcomes: Iterable[Outcome]) -> dict[tuple[int, int], tuple[float, int]]:
    """For two players: how often the first had the lower error, and how often they met.

    Equal errors count half, and a bot that failed comes last.
    """
    ahead: defaultdict[tuple[int, int], float] = defaultdict(float)
    met: Counter[tuple[int, int]] = Counter()
    for outcome in outcomes:
        seats = zip(outcome.players, outcome.ranked_errors(), strict=True)
        for (one, own), (other, theirs) in permutations(seats, 2):
            ahead[one, other] += (own < theirs) + (own == theirs) / 2
            met[one, other] += 1
    return {pair: (ahead[pair], times) for pair, times in met.items() if pair[0] != pair[1]}


def _predicting_alike(tournament: Tournament, games: list[Outcome]) -> list[list[int]]:
    """Different bots with the same prediction in most games in which they met.

    The error depends on nothing but the prediction and the table, so they shared it.
    """
    lead: Counter[tuple[int, int]] = Counter()  # Games alike, less games not.
    met: Counter[tuple[int, int]] = Counter()
    for outcome in () if tournament.rivals else games:
        if like := outcome.predicted_like:
            seats = sorted((outcome.players[seat], like[seat]) for seat in outcome.sound_seats())
            for (one, own), (other, theirs) in combinations(seats, 2):
                lead[one, other] += 1 if own == theirs else -1
                met[one, other] += 1
    bots = [(bot.player, bot.folder) for bot in tournament.bots]
    groups: list[set[int]] = []
    for (one, other), count in lead.items():
        if count > 0 and met[one, other] > 1 and bots[one] != bots[other]:
            joined = [group for group in groups if group & {one, other}]
            groups = [group for group in groups if group not in joined]
            groups.append({one, other}.union(*joined))
    return sorted(map(sorted, groups))


def _count(tournament: Tournament, games: list[Outcome]) -> tuple[list[_Tally], list[_Tally]]:
    players = [_Tally() for _ in tournament.bots]
    places = [_Tally() for _ in range(tournament.seats)]  # The first challenger's is 0.
    for outcome in games:
        deal = tournament.deal(outcome.game)
        for seat, win in enumerate(outcome.wins()):
            players[outcome.players[seat]].add_win(deal, win)
            places[seat - outcome.first_challenger].add_win(deal, win)
        for player in set(outcome.players):
            players[player].games += 1
        for seat in outcome.sound_seats():
            players[outcome.players[seat]].add_play(outcome, seat)
    return players, places


def _win_share(share: Share) -> Document:
    low, high = share.interval()
    return {"win_share": round(share.value, 6), "interval": [round(low, 6), round(high, 6)]}


def _play(tally: _Tally) -> Document:
    return {
        "seats_played": tally.seats.total(),
        "wins": round(math.fsum(tally.wins.values()), 6),
        "faults": tally.seats.total() - len(tally.errors),
        "mean_error": _mean(sum(tally.errors), len(tally.errors)),
        "mean_decision_ms": _mean(1000 * tally.seconds, tally.decisions),
        "slowest_decision_ms": round(1000 * tally.slowest, 3) if tally.decisions else None,
    }


def _mean(total: float, count: int) -> float | None:
    return round(total / count, 3) if count else None
