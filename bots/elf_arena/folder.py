"""The folder of `--out`. Every game is saved as it ends, so that a tournament can go on later."""

import itertools
import json
import sys
from dataclasses import asdict, fields
from pathlib import Path
from typing import Self

from filelock import FileLock, Timeout

from elf_arena.fingerprint import Fingerprint, after_playing, differences
from elf_arena.outcome import Fault, Outcome, Played
from elf_arena.report import count_of
from elf_arena.standings import FORMAT_VERSION, Document, describe
from elf_arena.tournament import ArenaError, Tournament
from elf_bots.command_line import make_folder, printable
from elf_process.files import naming, write_whole

PLAN_FORMAT = 2  # In format 1 nobody came late, no file was hashed, and no bot made an offer.


class Folder:
    """Locked while it is open."""

    def __init__(self, path: Path) -> None:
        self.path = path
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
        """The tournament that was begun here, in today's format. It is empty if there is none."""
        if not self._plan.exists():
            for path in filter(Path.exists, (self._games, self._standings, self._records)):
                raise ArenaError(f"{path} is in the way. Choose another folder for --out.")
            return {}
        try:
            plan: Document = json.loads(self._plan.read_bytes())
            if plan["format_version"] > PLAN_FORMAT:
                raise ArenaError(f"{self.path} is from a newer Elf Steine. Upgrade to open it.")
            if plan["format_version"] == 1:
                plan["settings"]["no_offers"] = plan["begun_without_offers"] = True
                plan |= {"comparison": False, "stages": [], "files": {}}
            if _is_sound(plan):
                return plan
        except (ValueError, LookupError, TypeError, AttributeError):
            pass
        raise ArenaError(f"{self._plan} is damaged. Choose another folder for --out.")

    def begin(
        self, tournament: Tournament, games: int, files: dict[str, Fingerprint]
    ) -> dict[int, Outcome]:
        """Gives all games that are done already, by players that have not changed since."""
        stored = self.stored_plan()
        plan = describe(tournament) | {
            "players": list(tournament.names or tournament.players),
            "timeout": tournament.timeout,
            "comparison": tournament.is_comparison,
        }
        del plan["format_version"]
        if stored:
            self._refuse_another(stored, plan, latecomers=bool(tournament.stages))
        lines = self._read_games(tournament)
        files = self._set_changed_players_aside(tournament, lines, stored.get("files", {}), files)
        if stored:
            write_whole(self._games, "".join(f"{line}\n" for _, line in lines.values()))
        plan |= {"games": max(games, len(lines)), "stages": tournament.stages, "files": files}
        self._write_plan(stored | plan)
        self._records.mkdir(exist_ok=True)
        return {game: outcome for game, (outcome, _) in lines.items()}

    def add(self, played: Played) -> None:
        """The line goes last, so a game that is listed has its files."""
        game = played.outcome.game
        if played.record is not None:
            write_whole(self.record(game), played.record, flush=False)
        for seat, text in played.output.items():
            if text:
                self.output(game, seat).parent.mkdir(exist_ok=True)
                write_whole(self.output(game, seat), text, flush=False)
        line = {"format_version": FORMAT_VERSION} | asdict(played.outcome)
        line["game"] = game + 1
        line["faults"] = [fault.as_document() for fault in played.outcome.faults]
        with naming(self._games), self._games.open("a", encoding="utf-8", newline="\n") as file:
            file.write(json.dumps(line) + "\n")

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
        write_whole(self._plan, json.dumps(plan | {"format_version": PLAN_FORMAT}, indent=2) + "\n")

    def _refuse_another(self, stored: Document, plan: Document, latecomers: bool) -> None:
        for key, value in plan.items():
            if key == "players" and latecomers:
                value = value[: len(stored[key])]
            if stored.get(key, value) != value:  # The release did not note the timeout.
                raise ArenaError(
                    f"{self.path} holds another tournament, with {key} "
                    f"{json.dumps(stored[key], ensure_ascii=False)}. Give the same to go on "
                    "with it, or choose another folder."
                )

    def _set_changed_players_aside(
        self,
        tournament: Tournament,
        lines: dict[int, tuple[Outcome, str]],
        before: dict[str, Fingerprint],
        now: dict[str, Fingerprint],
    ) -> dict[str, Fingerprint]:
        """Takes their games out of `lines` and the folder. Gives the fingerprints to keep."""
        if lines and now and not before:
            _say(f"{self.path} is from an earlier version, and cannot show if a bot has changed.")
        folders = (self.path / f"replaced-{number}" for number in itertools.count(1))
        aside = next(folder for folder in folders if not folder.exists())
        kept = now | before
        for player, label in enumerate(tournament.labels()):
            if (
                label in before
                and label in now
                and (edited := differences(before[label], now[label]))
            ):
                kept[label] = now[label]
                games = [game for game, (done, _) in lines.items() if player in done.players]
                _append(aside / "games.jsonl", [lines.pop(game)[1] for game in games])
                for game in games:
                    outputs = (self.output(game, seat) for seat in range(tournament.seats))
                    for path in filter(Path.exists, (self.record(game), *outputs)):
                        path.replace(aside / path.name)
                _say(
                    f"{label} has changed ({', '.join(edited[:3])}), so it plays its games again. "
                    f"{aside} keeps {count_of(len(games), 'earlier game')}."
                )
        return kept

    def _read_games(self, tournament: Tournament) -> dict[int, tuple[Outcome, str]]:
        """A line that was cut off or damaged is set aside, so its game is played again."""
        data = self._games.read_bytes() if self._games.exists() else b""
        kept: dict[int, tuple[Outcome, str]] = {}
        damaged = []
        for line in filter(
            str.strip, data.decode(json.detect_encoding(data), "replace").splitlines()
        ):
            if outcome := _read_line(line, tournament):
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


def _is_sound(plan: Document) -> bool:
    numbers = [plan["seed"], plan["seats"], plan["games"], *itertools.chain(*plan["stages"])]
    return (
        all(isinstance(number, int) for number in numbers)
        and min(plan["games"], plan.get("timeout", 1)) > 0
        and all(isinstance(name, str) for name in plan["players"])
        and all(
            len(stage) == 3 and 1 < stage[1] <= len(plan["players"]) for stage in plan["stages"]
        )
        and all(isinstance(each, dict) for each in (plan["settings"], *plan["files"].values()))
        and isinstance(plan["comparison"], bool)
    )


def _read_line(line: str, tournament: Tournament) -> Outcome | None:
    try:
        stored = json.loads(line)
        outcome = Outcome(**{f.name: stored[f.name] for f in fields(Outcome) if f.name in stored})
        outcome.game -= 1
        outcome.faults = [Fault(**fault) for fault in stored["faults"]]
        by_seat = outcome.errors, outcome.decisions, outcome.seconds, outcome.slowest
        fits = all(len(values) == tournament.seats and sum(values) >= 0 for values in by_seat)
        return outcome if fits and outcome.players == tournament.lineup(outcome.game) else None
    except (ValueError, LookupError, TypeError):
        return None
