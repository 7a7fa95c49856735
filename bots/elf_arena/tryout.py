"""Before the games: each entry is copied and built, and each player shows that it can start."""

import hashlib
import os
import sys
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from tqdm import tqdm

from elf_arena.confinement import copies
from elf_arena.entry import Named
from elf_arena.fingerprint import BUILD, Fingerprint, fingerprint, fingerprint_of_copy
from elf_arena.outcome import Tried
from elf_arena.supervisor import work_here
from elf_arena.tournament import Bot, Tournament
from elf_bots.command_line import printable


class Places(NamedTuple):
    copies: Path  # Temporary.
    builds: Path  # Programs are built here, and stay built for the next run.


class Candidate(NamedTuple):
    bot: Bot
    problem: str = ""
    details: str = ""  # Its last output, for its author alone.
    fingerprint: Fingerprint | None = None  # Of a confined entry.
    imported: tuple[str, ...] = ()

    def fingerprint_now(self, private: tuple[str, ...]) -> Fingerprint:
        return self.fingerprint or fingerprint(self.bot, self.imported, private)


def try_out(
    empty: Tournament, players: dict[str, Named], places: Places, confines: bool, workers: int
) -> dict[str, Candidate]:
    """Outside a class, a command is simply run, and a strategy need only load."""
    is_class = any(each.handed_in for each in players.values())
    found = [
        _copied(label, each.bot, empty.private, places)
        if confines and each.bot.is_entry and not each.problem
        else Candidate(each.bot, each.problem)
        for label, each in players.items()
    ]
    numbers = [
        n for n, each in enumerate(found) if not each.problem and _is_tried(each.bot, is_class)
    ]
    for label, each in zip(players, found, strict=True):
        if each.bot.is_program and is_class and not Path(each.bot.copy, "built").exists():
            print(printable(f"Starting {label} once, so that it can build."), file=sys.stderr)
    everyone = replace(empty, bots=tuple(each.bot for each in found))
    with closing(work_here(everyone, "try_out", numbers, workers)) as answers:
        for tried in tqdm(answers, total=len(numbers), unit="bot", disable=None, delay=2):
            if is_class or not tried.problem.startswith("It raised"):  # It has loaded, then.
                found[tried.player] = _with_result(found[tried.player], tried)
    return dict(zip(players, found, strict=True))


def copied_to_send(label: str, bot: Bot, private: tuple[str, ...], places: Places) -> Bot:
    """A trusted entry runs in place, but a cluster needs its files."""
    if not bot.is_entry or bot.copy:
        return bot
    temporary = Places(places.copies, places.copies)
    return _copied(label, bot, private, temporary).bot._replace(is_confined=False)


def _is_tried(bot: Bot, is_class: bool) -> bool:
    return is_class if bot.is_program else bot.is_entry or ":" in bot.player


def _copied(label: str, bot: Bot, private: tuple[str, ...], places: Places) -> Candidate:
    try:
        files = copies.files_of(bot, private)
        hashes = fingerprint_of_copy(bot, files)
        name = hashlib.sha256(ascii((label, hashes)).encode()).hexdigest()[:16]
        copy = Path(os.path.realpath(places.builds if bot.is_program else places.copies), name)
        if not (copy / "built").exists():
            copies.make_copy(files, copy, bot.is_program)
    except (ValueError, OSError) as error:
        return Candidate(bot, f"Its files cannot be copied. {error}")
    return Candidate(bot._replace(copy=str(copy), is_confined=True), fingerprint=hashes)


def _with_result(candidate: Candidate, tried: Tried) -> Candidate:
    bot, hashes = candidate.bot._replace(preloads=tried.preloads), candidate.fingerprint
    if hashes and bot.is_program and not tried.problem:  # What it downloads is a part of it.
        hashes = hashes | {BUILD: Path(bot.copy, "built").read_text()}
    return Candidate(bot, tried.problem, tried.details, hashes, tried.files)
