"""`--html`: the standings, a page for each player, and some games, as files that need no server."""

import os
import re
from collections import Counter
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from elf import v1 as pb
from elf_arena import report
from elf_arena.folder import Folder
from elf_arena.outcome import Outcome
from elf_arena.retry_command import retry_command
from elf_arena.showcase import showcase
from elf_arena.standings import Document, head_to_head
from elf_arena.tournament import ArenaError, Tournament
from elf_bots.command_line import make_folder, printable
from elf_html.drawing import STYLESHEET, new_templates
from elf_process.files import write_whole
from elf_rules import RecordError, dump_record, parse_record
from elf_words.timeline import Timeline

MARK = b'<meta name="generator" content="elf-arena">'
MOST_MOVES = 3000  # A page holds every position of its game.


def check_place(path: Path) -> None:
    """It fails before the games if the pages could not go there, or would replace the user's."""
    make_folder(path)
    if (index := path / "index.html").exists() and MARK not in index.read_bytes():
        raise ArenaError(f"{index} is not the arena's. Choose another folder for --html.")


class Pages:
    def __init__(
        self, tournament: Tournament, outcomes: list[Outcome], standings: Document, folder: Folder
    ) -> None:
        self._tournament = tournament
        self._outcomes = outcomes
        self._standings = standings
        self._folder = folder
        self._labels = labels = tournament.labels()
        self._templates = templates = new_templates("elf_arena")
        templates.finalize = lambda value: _as_shown(value) if type(value) is str else value
        templates.globals |= {"report": report, "standings": standings, "labels": labels}
        templates.globals["ranges"] = report.rank_ranges(standings)
        templates.globals["order"] = [labels.index(each["name"]) for each in standings["players"]]
        templates.globals["meetings"] = head_to_head(outcomes)
        self._written: set[Path] = set()

    def write(self, path: Path) -> None:
        (path / "games").mkdir(exist_ok=True)
        (path / "players").mkdir(exist_ok=True)
        for file in (STYLESHEET, *Path(__file__).with_name("static").iterdir()):
            write_whole(path / file.name, file.read_text("utf-8"))
        games = {}
        for outcome in showcase(self._tournament, self._outcomes):
            with suppress(FileNotFoundError, RecordError):  # The user may have cleared it away.
                record = parse_record(self._folder.record(outcome.game).read_bytes())
                if len(record.moves) <= MOST_MOVES:
                    games[outcome.game + 1] = self._write_game(path / "games", outcome, record)
        for place, row in enumerate(self._standings["players"]):
            player = self._labels.index(row["name"])
            page = path / "players" / f"player-{player + 1}.html"
            self._write(page, "player.html", player=player, place=place, games=games)
        self._write(path / "index.html", "index.html", games=games)
        self._remove_earlier_pages(path)

    def _write_game(self, path: Path, outcome: Outcome, record: pb.GameRecord) -> Document:
        """Gives what the other pages say of it."""
        file = Path(self._folder.record(outcome.game).name)
        game = {
            "outcome": outcome,
            "page": f"{file.stem}.html",
            "record": file.name,
            "commands": {
                fault.seat: retry_command(self._tournament, outcome, fault, record, file)
                for fault in outcome.faults
            },
        }
        as_saved = dump_record(record)
        for player, name in zip(record.players, self._names(outcome), strict=True):
            player.name = name
        timeline = Timeline(record)
        draw: Any = self._templates.get_template("elf/replay.html").module
        positions = [str(draw.position(timeline, at)) for at in range(timeline.last + 1)]
        steps = _without_repeats(positions) | {"rounds": timeline.round_starts}
        output = [self._folder.printed(outcome, seat) for seat in range(len(record.players))]
        values = {"game": game, "timeline": timeline, "steps": steps, "output": output}
        self._write(path / f"{file.stem}.html", "game.html", **values)
        write_whole(path / file, as_saved, flush=False)
        return game

    def _names(self, outcome: Outcome) -> list[str]:
        seats = Counter(outcome.players)
        return [
            printable(self._labels[player]) + f" (seat {seat})" * (seats[player] > 1)
            for seat, player in enumerate(outcome.players)
        ]

    def _write(self, page: Path, template: str, **values: object) -> None:
        write_whole(page, self._templates.get_template(template).render(values), flush=False)
        self._written.add(page)

    def _remove_earlier_pages(self, path: Path) -> None:
        for page in {*path.glob("games/game-*.html"), *path.glob("players/player-*.html")}:
            if page not in self._written and MARK in page.read_bytes():
                page.with_suffix(".json").unlink(missing_ok=True)
                page.unlink()


def _without_repeats(positions: list[str]) -> Document:
    """A move changes little. So a position is a list of numbered pieces, each kept once."""
    pieces: dict[str, int] = {}
    cut = (
        re.split(r'(?=<div|<li|<span class="(?:slot|stones|counts))', re.sub(r"\n +", "\n", each))
        for each in positions
    )
    numbers = [[pieces.setdefault(piece, len(pieces)) for piece in each] for each in cut]
    return {"pieces": list(pieces), "positions": numbers}


@cache
def _as_shown(text: str) -> str:
    """It loses its control characters, and the folders that only say where the teacher works."""
    for folder, short in (Path.cwd(), ""), (Path.home(), f"~{os.sep}"):
        if folder.name:
            text = text.replace(f"{folder}{os.sep}", short)
    return "\n".join(map(printable, text.expandtabs().splitlines()))
