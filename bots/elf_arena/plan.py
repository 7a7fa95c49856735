"""From what the user asks for, and what a folder holds already, to the tournament to play."""

import math
import secrets
import sys
from contextlib import closing
from dataclasses import dataclass, field, replace

from elf import v1 as pb
from elf_arena.command import START_TIMEOUTS
from elf_arena.entry import Entry
from elf_arena.fingerprint import Fingerprint, fingerprint
from elf_arena.outcome import Tried
from elf_arena.report import LARGE_FIELD
from elf_arena.standings import Document
from elf_arena.supervisor import Supervisor
from elf_arena.tournament import COMMAND_PREFIX, ArenaError, Stage, Tournament, labelled
from elf_bots.catalog import BUILT_IN
from elf_bots.command_line import printable
from elf_rules import Refusal
from elf_rules.settings import check_settings

DEALS = 50  # If all fit at one table.
DEALS_IN_A_FIELD = 100  # For each player, if they do not. More pairs need more evidence.
GAMES_TO_COMPARE = 2000
LOAD_SECONDS = 10  # At least.


class WrongUsage(ArenaError):
    pass


@dataclass
class Wish:
    """What is None is taken from the folder, or else is the default."""

    entries: list[Entry]  # In a comparison, NEW and OLD come first.
    settings: pb.Settings
    is_comparison: bool = False
    games: int | None = None
    seed: int | None = None
    timeout: float | None = None
    keeps_output: bool = False


@dataclass
class Plan:
    tournament: Tournament
    games: int
    left_out: dict[str, str] = field(default_factory=dict)  # Each name, with its problem.
    _found: dict[str, tuple[Entry, list[str]]] = field(default_factory=dict)

    def fingerprints(self) -> dict[str, Fingerprint]:
        """As the files are now, by label."""
        return {label: fingerprint(*found) for label, found in self._found.items()}


def make_plan(wish: Wish, stored: Document) -> Plan:
    entries = dict(zip(labelled(entry.name for entry in wish.entries), wish.entries, strict=True))
    seed = stored.get("seed", secrets.randbelow(10**9)) if wish.seed is None else wish.seed
    timeout = wish.timeout or stored.get("timeout", Tournament.timeout)
    is_class = any(entry.handed_in for entry in wish.entries)
    echo = not is_class or not (wish.keeps_output or len(entries) > LARGE_FIELD)
    empty = Tournament((), _settings(wish, len(entries), stored), seed, timeout, echo=echo)
    tried = _try_out(_seating(empty, list(entries.values())), entries, is_class)
    left_out = {label: each.problem for label, each in tried.items() if each.problem}
    fit = [label for label in entries if label not in left_out]
    if left_out and (len(fit) < 2 or (wish.is_comparison and fit[:2] != list(entries)[:2])):
        raise ArenaError("Without those, there is nothing to find out.")
    if wish.is_comparison and len(fit) < 3:
        raise ArenaError("Nobody is left for the two to play against.")

    early = labelled(stored.get("players", ()))
    if wish.is_comparison or not entries.keys() >= set(early):
        early = []  # Then the folder takes only the very same players.
    late = [label for label in fit if label not in early]
    tournament = replace(
        _seating(empty, [entries[label] for label in early + late]),
        settings=_settings(wish, len(fit), stored),
        is_comparison=wish.is_comparison,
        stages=tuple(Stage(*stage) for stage in stored.get("stages", ()) if early),
        absent=frozenset(early.index(label) for label in left_out if label in early),
    )
    if early and late:
        tournament = _add_latecomers(tournament, len(early), stored["games"])
    if wish.games:
        games = wish.games * (2 if wish.is_comparison else 1)
    else:
        games = stored.get("games") or _default_games(tournament)
    found = {label: (entries[label], tried[label].files) for label in fit}
    return Plan(tournament, max(games, tournament.fewest_games()), left_out, found)


def _settings(wish: Wish, players: int, stored: Document) -> pb.Settings:
    settings = pb.Settings()
    settings.CopyFrom(wish.settings)
    players -= wish.is_comparison
    settings.seats = settings.seats or stored.get("seats") or (players if 3 <= players <= 6 else 4)
    settings.no_offers |= stored.get("begun_without_offers", False)
    try:
        check_settings(settings)
    except Refusal as refusal:
        raise WrongUsage(refusal.message) from None
    return settings


def _seating(tournament: Tournament, entries: list[Entry]) -> Tournament:
    return replace(
        tournament,
        players=tuple(entry.player for entry in entries),
        names=tuple(entry.name for entry in entries),
        folders=tuple(entry.folder for entry in entries),
    )


def _try_out(everyone: Tournament, entries: dict[str, Entry], is_class: bool) -> dict[str, Tried]:
    """Outside a class, a strategy that does not load is a slip, and a command is simply run."""
    seconds = max(START_TIMEOUTS * everyone.timeout, LOAD_SECONDS) if is_class else math.inf
    tried = {}
    with closing(Supervisor(replace(everyone, is_trial=is_class), False)) as supervisor:
        for player, (label, entry) in enumerate(entries.items()):
            is_command = entry.player.startswith(COMMAND_PREFIX)
            if entry.problem or entry.player in BUILT_IN or (is_command and not is_class):
                tried[label] = Tried(entry.problem, [])
            else:
                if is_command:
                    print(
                        printable(f"Starting {label} once, so that it can build."), file=sys.stderr
                    )
                tried[label] = supervisor.try_out(player, seconds)
            if (problem := tried[label].problem) and not is_class:
                raise WrongUsage(problem)
            if problem:
                print(printable(f"{label} is left out. {problem}"), file=sys.stderr)
    return tried


def _add_latecomers(tournament: Tournament, early: int, games: int) -> Tournament:
    names = ", ".join(tournament.labels()[early:])
    if early < tournament.seats:
        raise ArenaError(
            f"The folder holds another tournament, in which players had several seats at a table. "
            f"{names} cannot join it fairly. Choose another folder for --out."
        )
    print(printable(f"New to the tournament: {names}."), file=sys.stderr)
    return tournament.with_latecomers(early, games)


def _default_games(tournament: Tournament) -> int:
    players, seats = len(tournament.players), tournament.seats
    if tournament.is_comparison:
        return 2 * seats * math.ceil(GAMES_TO_COMPARE / seats)
    if players <= seats:
        return DEALS * seats
    even = math.lcm(players, seats)  # After so many games, all have had equally many seats.
    return even * math.ceil(DEALS_IN_A_FIELD * players / even)
