"""`--feedback`: a folder for each player, with all its games and nothing of another's."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from elf import v1 as pb
from elf_arena.outcome import Fault, Outcome
from elf_arena.pages import Pages, as_shown, refuse_the_users
from elf_arena.report import KINDS_OF_FAULT_SHOWN
from elf_arena.retry_command import retry_command
from elf_arena.tournament import labelled
from elf_arena.tryout import Candidate
from elf_process.files import write_whole
from elf_rules import dump_record

LOSSES_SHOWN = 2  # Move by move. Each takes as long to draw as ten games to play.
MOST_KINDS = 20


class Seating(NamedTuple):
    """One seat that the player had."""

    outcome: Outcome
    seat: int
    win: float
    fault: Fault | None

    @property
    def stem(self) -> str:
        return f"game-{self.outcome.game + 1:06}"

    @property
    def badness(self) -> tuple[float, bool, int]:
        errors = self.outcome.errors
        return -self.win, bool(self.fault), errors[self.seat] - min(errors)


def folder_names(labels: Iterable[str]) -> list[str]:
    """Each is one folder, and another than the rest, on any system."""
    names = [re.sub(r'[\x00-\x1f/\\:*?"<>|]|^\.|[. ]$', "_", label) for label in labels]
    names = [name if len(os.fsencode(name)) < 240 else name[:60] for name in names]
    apart = labelled(name.lower() for name in names)
    return [name + other[len(name.lower()) :] for name, other in zip(names, apart, strict=True)]


def write_feedback(pages: Pages, left_out: Mapping[str, Candidate], path: Path) -> None:
    seatings: defaultdict[int, list[Seating]] = defaultdict(list)
    for outcome in pages.outcomes:
        faults = {fault.seat: fault for fault in outcome.faults}
        for seat, (player, win) in enumerate(zip(outcome.players, outcome.wins(), strict=True)):
            seatings[player].append(Seating(outcome, seat, win, faults.get(seat)))
    labels = list(dict.fromkeys([*pages.labels[pages.tournament.field :], *left_out]))
    folders = {label: path / name for label, name in zip(labels, folder_names(labels), strict=True)}
    for folder in folders.values():
        refuse_the_users(folder / "index.html")
        pages.begin(folder)
        for earlier in folder.glob("games/game-*-seat-*.txt"):
            earlier.unlink()
    for place, player in enumerate(pages.order):
        games = sorted(seatings[player], key=lambda each: each.badness, reverse=True)
        _write_player(pages, folders[pages.labels[player]], player, place, games)
    for label, candidate in left_out.items():
        pages.write(folders[label] / "index.html", "left_out.html", name=label, entry=candidate)


def _write_player(
    pages: Pages, folder: Path, player: int, place: int, games: list[Seating]
) -> None:
    kinds: defaultdict[str, list[Seating]] = defaultdict(list)
    for each in games:
        if each.fault:
            kinds[each.fault.problem].append(each)
    firsts = [alike[0] for alike in kinds.values()][:MOST_KINDS]
    sound = [each for each in games if not each.fault]
    shown = {each.stem for each in (*firsts[:KINDS_OF_FAULT_SHOWN], *sound[:LOSSES_SHOWN])}
    files, commands = set[str | None](), {}
    for each in games:
        if printed := pages.folder.printed(each.outcome, each.seat):
            files.add(name := f"{each.stem}-seat-{each.seat}.txt")
            write_whole(folder / "games" / name, as_shown(printed) + "\n", flush=False)
        is_read = each.stem in shown or any(each is first for first in firsts)
        if is_read and (record := pages.record(each.outcome.game)):
            commands[each.stem] = command = _command(pages, player, each, record)
            own = {"seat": each.seat, "printed": printed, "command": command}
            if each.stem in shown:
                files.add(pages.write_game(folder, each.outcome, record, **own))
        if _hand_record_out(pages, each.outcome.game, folder / "games" / f"{each.stem}.json"):
            files.add(f"{each.stem}.json")
    values = {"games": games, "kinds": list(kinds.values()), "files": files, "commands": commands}
    pages.write(
        folder / "index.html",
        "feedback.html",
        player=player,
        place=place,
        most=MOST_KINDS,
        **values,
    )


def _command(pages: Pages, player: int, seating: Seating, record: pb.GameRecord) -> str:
    fault = seating.fault or Fault(seating.seat, 0, "")
    file = Path(f"{seating.stem}.json")
    return retry_command(pages.tournament.bots[player], fault, record, file, here=True)


def _hand_record_out(pages: Pages, game: int, file: Path) -> bool:
    """A class has gigabytes of them, so they are hard links where that can be."""
    if not file.exists():
        with suppress(OSError), (saved := pages.folder.record(game)).open("rb") as data:
            if pages.tournament.game_id(game).encode() in data.read(400):
                os.link(saved, file)
                return True
        if record := pages.record(game):
            write_whole(file, dump_record(record), flush=False)
    return file.exists()
