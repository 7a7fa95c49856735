"""Which games are worth a page. Thousands would be too many to write, and to choose from."""

from collections import Counter
from collections.abc import Hashable, Iterator

from elf_arena.outcome import Outcome
from elf_arena.report import KINDS_OF_FAULT_SHOWN
from elf_arena.tournament import NEW, OLD, Tournament

FEWEST_GAMES = 12


def showcase(tournament: Tournament, outcomes: list[Outcome]) -> list[Outcome]:
    """A win and a loss of each player, its first faults, and then the earliest games."""
    firsts: dict[Hashable, int] = {}
    kinds: Counter[int] = Counter()
    for outcome in outcomes:
        wins = outcome.wins()
        for seat in outcome.sound_seats():
            if outcome.players[seat] >= tournament.field:
                firsts.setdefault((outcome.players[seat], wins[seat] > 0), outcome.game)
        for fault in outcome.faults:
            player = outcome.players[fault.seat]
            if (player, fault.in_public) not in firsts and kinds[player] < KINDS_OF_FAULT_SHOWN:
                firsts[player, fault.in_public] = outcome.game
                kinds[player] += 1
    chosen = {*firsts.values(), *(_decisive_pairs(outcomes) if tournament.is_comparison else ())}
    for outcome in outcomes:
        if len(chosen) < FEWEST_GAMES:
            chosen.add(outcome.game)
    return [outcome for outcome in outcomes if outcome.game in chosen]


def _decisive_pairs(outcomes: list[Outcome]) -> Iterator[int]:
    """The first seat and deal with which only the new version won, and only the old."""
    seen = set()
    for new, old in zip(outcomes[::2], outcomes[1::2], strict=False):
        if (lead := new.won_by(NEW) - old.won_by(OLD)) and (lead > 0) not in seen:
            seen.add(lead > 0)
            yield from (new.game, old.game)
