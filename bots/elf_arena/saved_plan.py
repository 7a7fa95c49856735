"""`tournament.json` and the lines of `games.jsonl`, of any format, however they were damaged."""

import json
import math
from dataclasses import asdict, fields
from pathlib import Path

from elf_arena.outcome import Fault, Outcome
from elf_arena.standings import FORMAT_VERSION, Document
from elf_arena.tournament import MOST_GAMES, ArenaError, Tournament
from elf_rules.settings import MAX_PLAYERS, MIN_PLAYERS

# In format 1 nobody came late, no file was hashed, and no bot made an offer. In format 2 there was
# no exam, and a player that had changed got the same deals again.
PLAN_FORMAT = 3
LARGEST_PLAN = 2**28
_DAMAGE = ValueError, LookupError, TypeError, AttributeError, RecursionError, OverflowError


def read_plan(path: Path) -> Document:
    """In today's format, but for what an earlier one could not know."""
    try:
        with path.open("rb") as file:
            plan: Document = json.loads(file.read(LARGEST_PLAN))
        if plan["format_version"] > PLAN_FORMAT:
            raise ArenaError(f"{path.parent} is from a newer Elf Steine. Upgrade to open it.")
        if plan["format_version"] == 1:
            plan["settings"]["no_offers"] = plan["begun_without_offers"] = True
            plan |= {"comparison": False, "stages": [], "files": {}}
        if plan["format_version"] < 3:
            plan |= {"field": 0, "changes": [0] * len(plan["players"])}
        if _is_sound(plan):
            return plan
    except _DAMAGE:
        pass
    raise ArenaError(f"{path} is damaged. Choose another folder for --out.")


def as_line(outcome: Outcome) -> str:
    line = {"format_version": FORMAT_VERSION} | asdict(outcome)
    line["game"] = outcome.game + 1
    line["faults"] = [fault.as_document() for fault in outcome.faults]
    return json.dumps(line)


def read_line(line: str, tournament: Tournament) -> Outcome | None:
    try:
        stored = json.loads(line)
        outcome = Outcome(**{f.name: stored[f.name] for f in fields(Outcome) if f.name in stored})
        outcome.game -= 1
        outcome.faults = [Fault(**fault) for fault in stored["faults"]]
        return outcome if _fits(outcome, tournament) else None
    except _DAMAGE:
        return None


def _is_sound(plan: Document) -> bool:
    players = len(plan["players"])
    return (
        _within(0, math.inf, plan["seed"], plan.get("later_seed", 0), *plan["changes"])
        and _within(MIN_PLAYERS, MAX_PLAYERS, plan["seats"])
        and _within(1, 2 * MOST_GAMES, plan["games"], plan.get("memory", 1))
        and _within(0, players - 1, plan["field"])
        and 0 < plan.get("timeout", 1) < 1e300
        and isinstance(plan["players"], list)
        and all(isinstance(name, str) for name in plan["players"])
        and len(plan["changes"]) == players
        and all(
            _within(0, MOST_GAMES, first) and _within(2, players, count) and isinstance(late, bool)
            for first, count, late in plan["stages"]
        )
        and all(isinstance(each, dict) for each in (plan["settings"], *plan["files"].values()))
        and isinstance(plan["comparison"], bool)
    )


def _fits(outcome: Outcome, tournament: Tournament) -> bool:
    seats, faults = tournament.seats, outcome.faults
    by_seat = outcome.errors, outcome.decisions, outcome.seconds, outcome.slowest
    return (
        _within(0, 2 * MOST_GAMES, outcome.game, outcome.rounds, *(fault.move for fault in faults))
        and _within(0, seats - 1, outcome.first_challenger, *(fault.seat for fault in faults))
        and _within(0, len(tournament.bots), *outcome.players)
        and all(len(values) == seats and all(0 <= n < 1e15 for n in values) for values in by_seat)
        and len(outcome.predicted_like) in (0, seats)
        and _within(0, seats - 1, *outcome.predicted_like)
        and all(isinstance(text, str) for fault in faults for text in fault[2:])
        and isinstance(outcome.end_reason, str)
        and outcome.players == tournament.lineup(outcome.game)
    )


def _within(low: int, high: float, *numbers: object) -> bool:
    return all(type(number) is int and low <= number <= high for number in numbers)
