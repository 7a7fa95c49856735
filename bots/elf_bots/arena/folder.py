"""The folder of `--out`. Every game is saved as it ends, so that a tournament can go on later."""

import json
from dataclasses import asdict, fields
from pathlib import Path
from typing import Self

from filelock import FileLock, Timeout

from elf_bots.arena.outcome import Fault, Outcome, Played
from elf_bots.arena.standings import FORMAT_VERSION, Document, describe
from elf_bots.arena.tournament import ArenaError, Tournament
from elf_bots.command_line import make_folder, write_whole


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
            if all(type(plan[key]) is int for key in ("seed", "games")) and plan["games"] > 0:
                return plan
        except (ValueError, LookupError, TypeError):
            pass
        raise ArenaError(f"{self._plan} is damaged. Choose another folder for --out.")

    def begin(self, tournament: Tournament, games: int) -> dict[int, Outcome]:
        """Gives the games that are done already. It refuses to mix two tournaments."""
        plan = describe(tournament) | {"players": list(tournament.players)}
        stored = self.stored_plan()
        for key, value in plan.items():
            if stored and stored.get(key) != value:
                raise ArenaError(
                    f"{self.path} holds another tournament, with {key} "
                    f"{json.dumps(stored.get(key))}. Give the same to go on with it, or choose "
                    "another folder."
                )
        write_whole(self._plan, json.dumps(plan | {"games": games}, indent=2) + "\n")
        self._records.mkdir(exist_ok=True)
        return {game: done for game, done in self._read_games(tournament).items() if game < games}

    def add(self, played: Played) -> None:
        """The record goes first, so a game that is listed has one."""
        if played.record is not None:
            write_whole(self._record(played.outcome.game), played.record)
        line = {"format_version": FORMAT_VERSION} | asdict(played.outcome)
        line["game"] = played.outcome.game + 1
        line["faults"] = [fault._asdict() for fault in played.outcome.faults]
        with self._games.open("a", encoding="utf-8", newline="\n") as file:
            file.write(json.dumps(line) + "\n")

    def finish(self, standings: Document) -> None:
        write_whole(self._standings, json.dumps(standings, indent=2) + "\n")

    def _record(self, game: int) -> Path:
        return self._records / f"game-{game + 1:06}.json"

    def _read_games(self, tournament: Tournament) -> dict[int, Outcome]:
        """A line that was cut off or damaged is dropped, so its game is played again."""
        lines = self._games.read_bytes().splitlines() if self._games.exists() else []
        kept: dict[int, tuple[Outcome, str]] = {}
        for line in lines:
            outcome = _read_line(line, tournament)
            if outcome and self._record(outcome.game).exists():
                kept[outcome.game] = outcome, json.dumps(json.loads(line))
        write_whole(self._games, "".join(f"{line}\n" for _, line in kept.values()))
        return {game: outcome for game, (outcome, _) in kept.items()}


def _read_line(line: bytes, tournament: Tournament) -> Outcome | None:
    try:
        stored = json.loads(line)
        outcome = Outcome(**{field.name: stored[field.name] for field in fields(Outcome)})
        outcome.game -= 1
        outcome.faults = [Fault(**fault) for fault in stored["faults"]]
        by_seat = outcome.errors, outcome.decisions, outcome.seconds, outcome.slowest
        fits = all(len(values) == tournament.seats and sum(values) >= 0 for values in by_seat)
        return outcome if fits and outcome.players == tournament.lineup(outcome.game) else None
    except (ValueError, LookupError, TypeError):
        return None
