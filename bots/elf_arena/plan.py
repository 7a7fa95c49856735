"""From what the user asks for, and what a folder holds already, to the tournament to play."""

import math
import os
import secrets
import sys
from dataclasses import dataclass, field, replace

from elf import v1 as pb
from elf_arena.confinement import can_confine
from elf_arena.entry import Named
from elf_arena.fingerprint import Fingerprint
from elf_arena.standings import Document
from elf_arena.tournament import MOST_GAMES, ArenaError, Stage, Tournament, labelled
from elf_arena.tryout import Candidate, Places, copied_to_send, try_out
from elf_bots.command_line import printable
from elf_rules import Refusal
from elf_rules.settings import check_settings

DEALS = 50  # If all fit at one table.
DEALS_IN_A_FIELD = 100  # For each player, if they do not. More pairs need more evidence.
GAMES_TO_COMPARE = 2000
GAMES_IN_AN_EXAM = 400
SEED_BITS = 128


class WrongUsage(ArenaError):
    pass


@dataclass
class Wish:
    """What is None is taken from the folder, or else is the default."""

    players: list[Named]  # In a comparison, NEW and OLD come first. In an exam, the field does.
    settings: pb.Settings
    is_comparison: bool = False
    field: int = 0
    games: int | None = None
    seed: int | None = None
    timeout: float | None = None
    memory: int | None = None
    trust: bool = False
    workers: int = 1
    is_sent: bool = False  # To a cluster.
    outputs: tuple[str, ...] = ()

    @property
    def is_class(self) -> bool:
        """An author's own versions are no class."""
        entries = {
            each.bot[1:] for each in self.players[2 * self.is_comparison :] if each.bot.is_entry
        }
        return len(entries) > (0 if self.field else 1)


@dataclass
class Plan:
    tournament: Tournament
    games: int
    candidates: dict[str, Candidate] = field(default_factory=dict)  # By label.

    @property
    def left_out(self) -> dict[str, Candidate]:
        return {label: each for label, each in self.candidates.items() if each.problem}

    def fingerprints(self) -> dict[str, Fingerprint]:
        """As the files are now, or as they were copied."""
        fit = {label: each for label, each in self.candidates.items() if not each.problem}
        return {label: each.fingerprint_now(self.tournament.private) for label, each in fit.items()}


def make_plan(wish: Wish, stored: Document, places: Places) -> Plan:
    players = dict(zip(labelled(each.bot.name for each in wish.players), wish.players, strict=True))
    empty = _without_players(wish, stored)
    candidates = try_out(empty, players, places, _confines(wish), wish.workers)
    fit = _fit(wish, candidates)
    early = labelled(stored.get("players", ()))
    is_same_kind = not wish.is_comparison and early[: wish.field] == fit[: wish.field]
    if not is_same_kind or stored.get("field", 0) != wish.field or not players.keys() >= set(early):
        early = []  # Then the folder takes only the very same players.
    labels = early + [label for label in fit if label not in early]
    bots = {label: candidates[label].bot for label in labels}
    if wish.is_sent:
        bots |= {label: copied_to_send(label, bots[label], empty.private, places) for label in fit}
    tournament = replace(
        empty,
        bots=tuple(bots.values()),
        settings=_settings(wish, len(fit), stored),
        stages=tuple(Stage(*stage) for stage in stored.get("stages", ()) if early),
        absent=frozenset(early.index(label) for label in early if label not in fit),
    )
    if early and labels[len(early) :]:
        tournament = _add_latecomers(tournament, len(early), stored["games"])
    return Plan(tournament, _games(wish, stored, tournament), candidates)


def _without_players(wish: Wish, stored: Document) -> Tournament:
    """Both seeds are secret, but only the first is ever printed."""
    seed: int = stored.get("seed", secrets.randbits(SEED_BITS)) if wish.seed is None else wish.seed
    has_entries = any(each.bot.is_entry for each in wish.players)
    is_repeatable = wish.seed is not None and not (stored and has_entries)
    if wish.is_class and wish.seed is not None and wish.seed < 2**64:
        _say("An entry can guess a --seed this small, and then knows the cards. Leave it out.")
    entries = (each.bot.folder or each.bot.file for each in wish.players)
    return Tournament(
        (),
        _settings(wish, len(wish.players), stored),
        seed,
        wish.timeout or stored.get("timeout", Tournament.timeout),
        wish.memory or stored.get("memory", Tournament.memory),
        wish.is_comparison,
        wish.field,
        later_seed=stored.get("later_seed", seed if is_repeatable else secrets.randbits(SEED_BITS)),
        private=tuple(map(os.path.realpath, filter(None, (*entries, *wish.outputs)))),
    )


def _confines(wish: Wish) -> bool:
    if wish.trust or not any(each.bot.is_entry for each in wish.players):
        return False
    if not (is_possible := can_confine()) and wish.is_class:
        raise ArenaError(
            "This system cannot confine entries, so one could cheat or read your files. That takes "
            "Linux 6.2 or later, with Landlock and seccomp. If you trust them all, add --trust."
        )
    return is_possible


def _fit(wish: Wish, candidates: dict[str, Candidate]) -> list[str]:
    """Outside a class, a strategy that does not load is a slip."""
    for label, (bot, problem, *_) in candidates.items():
        if problem and bot.is_confined and ("PermissionError" in problem or "NotFound" in problem):
            problem += " An entry has only its own files, unless you add --trust."
        if problem and not any(each.handed_in for each in wish.players):
            raise WrongUsage(problem)
        if problem:
            _say(f"{label} is left out. {problem}")
    fit = [label for label, each in candidates.items() if not each.problem]
    needed = 2 if wish.is_comparison else wish.field
    if len(fit) < len(candidates) and (len(fit) < 2 or fit[:needed] != list(candidates)[:needed]):
        raise ArenaError("Without those, there is nothing to find out.")
    if needed and len(fit) == needed:
        raise ArenaError("Nobody is left to play against those.")
    return fit


def _settings(wish: Wish, players: int, stored: Document) -> pb.Settings:
    settings = pb.Settings()
    settings.CopyFrom(wish.settings)
    players = wish.field + 1 if wish.field else players - wish.is_comparison
    settings.seats = settings.seats or stored.get("seats") or (players if 3 <= players <= 6 else 4)
    settings.no_offers |= stored.get("begun_without_offers", False)
    try:
        check_settings(settings)
    except Refusal as refusal:
        raise WrongUsage(refusal.message) from None
    return settings


def _add_latecomers(tournament: Tournament, early: int, games: int) -> Tournament:
    names = ", ".join(tournament.labels()[early:])
    if early < tournament.seats and not tournament.field:
        raise ArenaError(
            f"The folder holds another tournament, in which players had several seats at a table. "
            f"{names} cannot join it fairly. Choose another folder for --out."
        )
    _say(f"New to the tournament: {names}.")
    return tournament if tournament.field else tournament.with_latecomers(early, games)


def _games(wish: Wish, stored: Document, tournament: Tournament) -> int:
    players, seats, rivals = len(tournament.bots), tournament.seats, len(tournament.rivals) or 1
    if wish.games:
        games = wish.games * rivals
    elif stored and tournament.field:
        games = stored["games"] // max(len(stored["players"]) - stored["field"], 1) * rivals
    elif stored:
        games = stored["games"]
    elif tournament.rivals:
        each = GAMES_IN_AN_EXAM if tournament.field else GAMES_TO_COMPARE
        games = rivals * seats * math.ceil(each / seats)
    elif players <= seats:
        games = DEALS * seats
    else:
        even = math.lcm(players, seats)  # After so many games, all have had equally many seats.
        games = even * math.ceil(DEALS_IN_A_FIELD * players / even)
    if (games := max(games, tournament.fewest_games())) > 2 * MOST_GAMES:
        raise WrongUsage(f"That makes {games:,} games, and {2 * MOST_GAMES:,} is the most.")
    return games


def _say(sentence: str) -> None:
    print(printable(sentence), file=sys.stderr)
