"""The folder of `--out`. Every game is saved as it ends, so that a tournament can go on later."""

import itertools
import json
import sys
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import Self, TypeAlias

from filelock import FileLock, Timeout

from elf_arena.confinement.copies import remove
from elf_arena.fingerprint import Fingerprint, after_playing, differences
from elf_arena.outcome import Outcome, Played
from elf_arena.report import count_of
from elf_arena.saved_plan import PLAN_FORMAT, as_line, read_line, read_plan
from elf_arena.standings import Document, describe
from elf_arena.tournament import ArenaError, Tournament
from elf_bots.command_line import make_folder, printable
from elf_process.files import flush_file, flush_folder, naming, write_whole

Lines: TypeAlias = dict[int, tuple[Outcome, str]]  # By game.


class Folder:
    """Locked while it is open."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.builds = path / "entry-builds"
        self.was_unconfined = False  # Some of its games had an entry that was not confined.
        self._plan = path / "tournament.json"
        self._games = path / "games.jsonl"
        self._standings = path / "standings.json"
        self._records = path / "records"
        self._lock = FileLock(path / ".lock", blocking=False)

    def __enter__(self) -> Self:
        make_folder(self.path)
        try:
            self._lock.acquire()
        except Timeout:
            raise ArenaError(f"Another elf-arena is using {self.path}.") from None
        return self

    def __exit__(self, *_: object) -> None:
        self._lock.release()

    def stored_plan(self) -> Document:
        """The tournament that was begun here. It is empty if there is none."""
        if self._plan.exists():
            return read_plan(self._plan)
        for path in filter(Path.exists, (self._games, self._standings, self._records)):
            raise ArenaError(f"{path} is in the way. Choose another folder for --out.")
        return {}

    def begin(
        self, tournament: Tournament, games: int, files: dict[str, Fingerprint]
    ) -> tuple[Tournament, dict[int, Outcome]]:
        """Gives the tournament with its `changes`, and the games that are done and still count."""
        stored = self.stored_plan()
        plan = describe(tournament) | {
            "field": tournament.field,
            "players": [bot.name for bot in tournament.bots],
            "timeout": tournament.timeout,
            "memory": tournament.memory,
            "comparison": tournament.is_comparison,
        }
        del plan["format_version"]
        lines: Lines = {}
        changes = [0] * len(tournament.bots)
        if stored:
            self._refuse_another(
                stored, plan, latecomers=bool(tournament.stages or tournament.field)
            )
            changes, lines = self._go_on(stored, tournament, files)
            write_whole(self._games, "".join(f"{line}\n" for _, line in lines.values()))
        self.was_unconfined = bool(lines and stored.get("unconfined")) or tournament.has_unconfined
        before = stored.get("files", {})
        for player, label in enumerate(tournament.labels()):
            is_same = label in before and changes[player] == stored["changes"][player]
            files = files | {label: files.get(label, {}) | before[label]} if is_same else files
        plan |= {"games": max(games, len(lines)), "stages": tournament.stages, "files": files}
        plan |= {"later_seed": tournament.later_seed, "changes": changes}
        self._write_plan(stored | plan | {"unconfined": self.was_unconfined})
        self._records.mkdir(exist_ok=True)
        outcomes = {game: outcome for game, (outcome, _) in lines.items()}
        return replace(tournament, changes=tuple(changes)), outcomes

    def add(self, games: list[Played]) -> None:
        """The lines go onto the disk last, so a game that is listed has its files."""
        for outcome, record, output in games:
            if record is not None:
                write_whole(self.record(outcome.game), record)
            for seat in range(len(outcome.players)):
                if seat in output:
                    self.output(outcome.game, seat).parent.mkdir(exist_ok=True)
                    write_whole(self.output(outcome.game, seat), output[seat])
                else:  # After a crash, this could be another's from a game that had this number.
                    self.output(outcome.game, seat).unlink(missing_ok=True)
        _append(self._games, [as_line(played.outcome) for played in games])

    def keep_only_builds(self, wanted: Collection[str]) -> None:
        for build in self.builds.glob("[0-9a-f]" * 16):
            if str(build.resolve()) not in wanted:
                remove(build)

    def note_what_bots_wrote(self, files: dict[str, Fingerprint]) -> None:
        plan = self.stored_plan()
        for label, now in files.items():
            plan["files"][label] = after_playing(plan["files"][label], now)
            if edited := differences(plan["files"][label], now):
                _say(f"{label} has changed meanwhile ({edited[0]}). Run the same command again.")
        self._write_plan(plan)

    def finish(self, standings: Document) -> None:
        write_whole(self._standings, json.dumps(standings, indent=2) + "\n")

    def record(self, game: int) -> Path:
        return self._records / f"game-{game + 1:06}.json"

    def output(self, game: int, seat: int) -> Path:
        return self.path / "output" / f"game-{game + 1:06}-seat-{seat}.txt"

    def printed(self, outcome: Outcome, seat: int) -> str:
        """That seat's output, without the report of its fault."""
        path = self.output(outcome.game, seat)
        text = path.read_text("utf-8", "replace") if path.exists() else ""
        for fault in outcome.faults:
            if fault.seat == seat:
                return text.partition(fault.heading)[0]
        return text

    def _write_plan(self, plan: Document) -> None:
        text = json.dumps(plan | {"format_version": PLAN_FORMAT}, indent=2) + "\n"
        write_whole(self._plan, text)

    def _refuse_another(self, stored: Document, plan: Document, latecomers: bool) -> None:
        if bool(stored["field"]) != bool(plan["field"]):
            kind = "with" if stored["field"] else "without"
            raise ArenaError(f"{self.path} holds another tournament, {kind} --each.")
        for key, value in plan.items():
            if key == "players" and latecomers:
                value = value[: len(stored[key])]
            if stored.get(key, value) != value:  # Earlier formats note less.
                raise ArenaError(
                    f"{self.path} holds another tournament, with {key} "
                    f"{json.dumps(stored[key], ensure_ascii=False)}. Give the same to go on "
                    "with it, or choose another folder."
                )

    def _go_on(
        self, stored: Document, tournament: Tournament, now: dict[str, Fingerprint]
    ) -> tuple[list[int], Lines]:
        """Counts who has changed or come late. The games that this outdates are set aside."""
        before, early = stored["files"], len(stored["players"])
        earlier = (
            replace(tournament, bots=tournament.bots[:early]) if tournament.field else tournament
        )
        lines = self._read_games(earlier)
        if lines and now and not before:
            _say(f"{self.path} is from an earlier version, and cannot show if a bot has changed.")
        if lines and stored["format_version"] < 3 and any(bot.is_entry for bot in earlier.bots):
            _say(f"The games in {self.path} were not confined. To grade, begin a new folder.")
        changed = set(range(early, len(tournament.bots)))
        for player, label in enumerate(tournament.labels()[:early]):
            if (
                label in before
                and label in now
                and (edits := differences(before[label], now[label]))
            ):
                _say(f"{label} has changed ({', '.join(edits[:3])}).")
                changed.add(player)
        outdated = [game for game in lines if not changed.isdisjoint(tournament.sharers(game))]
        if outdated:
            self._set_aside([lines.pop(game) for game in outdated])
        counts = itertools.chain(stored["changes"], itertools.repeat(0))
        return [next(counts) + (player in changed) for player in range(len(tournament.bots))], lines

    def _set_aside(self, games: list[tuple[Outcome, str]]) -> None:
        folders = (self.path / f"replaced-{number}" for number in itertools.count(1))
        aside = next(folder for folder in folders if not folder.exists())
        _append(aside / "games.jsonl", [line for _, line in games])
        for outcome, _ in games:
            outputs = (self.output(outcome.game, seat) for seat in range(len(outcome.players)))
            for path in filter(Path.exists, (self.record(outcome.game), *outputs)):
                path.replace(aside / path.name)
        _say(f"{aside} keeps {count_of(len(games), 'earlier game')}. New deals take their place.")

    def _read_games(self, tournament: Tournament) -> Lines:
        """A line that was cut off or damaged is set aside, so its game is played again."""
        data = self._games.read_bytes() if self._games.exists() else b""
        kept: Lines = {}
        damaged = []
        for line in filter(
            str.strip, data.decode(json.detect_encoding(data), "replace").splitlines()
        ):
            if outcome := read_line(line, tournament):
                kept[outcome.game] = outcome, line
            else:
                damaged.append(line)
        if damaged:
            _append(aside := self.path / "damaged.txt", damaged)
            _say(f"Lines of {self._games} could not be read. See {aside}.")
        return kept


def _say(sentence: str) -> None:
    print(printable(sentence), file=sys.stderr)


def _append(path: Path, lines: list[str]) -> None:
    path.parent.mkdir(exist_ok=True)
    with naming(path), path.open("a", encoding="utf-8", newline="\n") as file:
        file.writelines(f"{line}\n" for line in lines)
        file.flush()
        flush_file(file.fileno())
    flush_folder(path.parent)
