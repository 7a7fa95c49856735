"""The folder of `--out`. Every game is saved as it ends, so that a tournament can go on later."""

import json
import sys
from dataclasses import asdict, fields
from pathlib import Path
from typing import Self

from filelock import FileLock, Timeout

from elf_bots.arena.outcome import Fault, Outcome, Played
from elf_bots.arena.standings import FORMAT_VERSION, Document, describe
from elf_bots.arena.tournament import ArenaError, Tournament
from elf_bots.command_line import make_folder, naming, write_whole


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
        """The tournament that was begun here. It is empty if there is none."""
        if not self._plan.exists():
            for path in filter(Path.exists, (self._games, self._standings, self._records)):
                raise ArenaError(f"{path} is in the way. Choose another folder for --out.")
            return {}
        try:
            plan: Document = json.loads(self._plan.read_bytes())
            if plan["format_version"] > FORMAT_VERSION:
                raise ArenaError(f"{self.path} is from a newer Elf Steine. Upgrade to open it.")
            whole = all(type(plan[key]) is int for key in ("seed", "games"))
            if whole and plan["games"] > 0 and plan.get("timeout", 1) > 0:  # The release had none.
                return plan
        except (ValueError, LookupError, TypeError):
            pass
        raise ArenaError(f"{self._plan} is damaged. Choose another folder for --out.")

    def begin(self, tournament: Tournament, games: int) -> dict[int, Outcome]:
        """Gives all games that are done already. It refuses to mix two tournaments."""
        plan = describe(tournament)
        plan |= {"players": list(tournament.players), "timeout": tournament.timeout}
        stored = self.stored_plan()
        for key, value in plan.items():
            if stored and stored.get(key, value if key == "timeout" else None) != value:
                raise ArenaError(
                    f"{self.path} holds another tournament, with {key} "
                    f"{json.dumps(stored.get(key), ensure_ascii=False)}. Give the same to go on "
                    "with it, or choose another folder."
                )
        outcomes = self._read_games(tournament)
        plan["games"] = max(games, len(outcomes))
        write_whole(self._plan, json.dumps(plan, indent=2) + "\n")
        self._records.mkdir(exist_ok=True)
        return outcomes

    def add(self, played: Played) -> None:
        """The record goes first, so a game that is listed has one."""
        if played.record is not None:
            write_whole(self._record(played.outcome.game), played.record)
        line = {"format_version": FORMAT_VERSION} | asdict(played.outcome)
        line["game"] = played.outcome.game + 1
        line["faults"] = [fault.as_document() for fault in played.outcome.faults]
        with naming(self._games), self._games.open("a", encoding="utf-8", newline="\n") as file:
            file.write(json.dumps(line) + "\n")

    def finish(self, standings: Document) -> None:
        write_whole(self._standings, json.dumps(standings, indent=2) + "\n")

    def _record(self, game: int) -> Path:
        return self._records / f"game-{game + 1:06}.json"

    def _read_games(self, tournament: Tournament) -> dict[int, Outcome]:
        """A line that was cut off or damaged is set aside, so its game is played again."""
        if not self._games.exists():
            return {}
        data = self._games.read_bytes()
        text = data.decode(json.detect_encoding(data), "replace")
        kept: dict[int, tuple[Outcome, str]] = {}
        damaged = []
        for line in filter(str.strip, text.splitlines()):
            if outcome := _read_line(line, tournament):
                kept[outcome.game] = outcome, line
            else:
                damaged.append(f"{line}\n")
        if damaged:
            aside = self.path / "damaged.txt"
            with naming(aside), aside.open("a", encoding="utf-8") as file:
                file.writelines(damaged)
            print(f"Lines of {self._games} could not be read. See {aside}.", file=sys.stderr)
        write_whole(self._games, "".join(f"{line}\n" for _, line in kept.values()))
        return {game: outcome for game, (outcome, _) in kept.items()}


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
