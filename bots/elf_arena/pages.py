"""`--html`: the standings, a page for each player, and some games, as files that need no server.

They are safe to publish: nothing that a bot has written or printed is in them, and no seed.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from os import sep
from pathlib import Path
from typing import Any

from elf import v1 as pb
from elf_arena import report
from elf_arena.folder import Folder
from elf_arena.outcome import Outcome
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
MOST_MET = 32  # In a larger field, a player is set beside only so many, the nearest in rank.
_STATIC = Path(__file__).with_name("static")


def check_place(path: Path) -> None:
    """It fails before the games if the pages could not go there, or would replace the user's."""
    make_folder(path)
    refuse_the_users(path / "index.html")


def refuse_the_users(file: Path) -> None:
    if file.exists() and not _is_ours(file):
        raise ArenaError(f"{file} is not the arena's. Move it, or choose another folder.")


class Pages:
    """What `--html` and `--feedback` both need."""

    def __init__(
        self, tournament: Tournament, outcomes: list[Outcome], standings: Document, folder: Folder
    ) -> None:
        self.tournament = tournament
        self.outcomes = outcomes
        self.folder = folder
        self.labels = labels = tournament.labels()
        numbers = {label: player for player, label in enumerate(labels)}
        self.order = [numbers[each["name"]] for each in standings["players"]]
        self._replay: Any = new_templates().get_template("elf/replay.html").module
        self._templates = templates = new_templates("elf_arena")
        templates.finalize = lambda value: as_shown(value) if type(value) is str else value
        templates.globals |= {
            "report": report,
            "standings": standings,
            "labels": labels,
            "order": self.order,
            "ranked": set(self.order),
            "ranks": report.ranks(standings),
            "ranges": report.rank_ranges(standings),
            "scale": max(each["interval"][1] for each in standings["players"]) or 1,
            "meetings": {} if tournament.field else head_to_head(outcomes),
        }

    def begin(self, path: Path) -> None:
        """Clears our earlier pages away, and nothing of the user's."""
        (path / "games").mkdir(parents=True, exist_ok=True)
        for file in (*path.glob("games/game-*"), *path.glob("players/player-*")):
            if _is_ours(file):
                file.unlink()
        sheets = (sheet.read_text("utf-8") for sheet in (STYLESHEET, _STATIC / "arena.css"))
        write_whole(path / "elf-arena.css", "\n".join(sheets), flush=False)
        script = (_STATIC / "replay.js").read_text("utf-8")
        write_whole(path / "elf-arena.js", script, flush=False)

    def write(self, page: Path, template: str, **values: object) -> None:
        refuse_the_users(page)
        write_whole(page, self._templates.get_template(template).render(values), flush=False)

    def record(self, game: int) -> pb.GameRecord | None:
        with suppress(FileNotFoundError, RecordError):  # The user may have cleared it away.
            record = parse_record(self.folder.record(game).read_bytes())
            record.game_id = self.tournament.game_id(game)  # In 0.1 it held the seed.
            return record
        return None

    def write_game(
        self, path: Path, outcome: Outcome, record: pb.GameRecord, **own: object
    ) -> str | None:
        """Gives the page's name. `own` is what only one player's author may see."""
        if len(record.moves) > MOST_MOVES:
            return None
        file, as_saved = path / "games" / self.folder.record(outcome.game).name, dump_record(record)
        seats = Counter(outcome.players)
        for seat, player in enumerate(outcome.players):
            name = as_shown(printable(self.labels[player]))
            record.players[seat].name = name + f" (seat {seat})" * (seats[player] > 1)
        timeline = Timeline(record)
        positions = (str(self._replay.position(timeline, at)) for at in range(timeline.last + 1))
        steps = _without_repeats(positions) | {"rounds": timeline.round_starts, "record": as_saved}
        values = {"outcome": outcome, "timeline": timeline, "steps": steps, "record": file.name}
        self.write(file.with_suffix(".html"), "game.html", **values, own=own)
        refuse_the_users(file)
        write_whole(file, as_saved, flush=False)
        return f"{file.stem}.html"


def write_standings(pages: Pages, path: Path) -> None:
    pages.begin(path)
    (path / "players").mkdir(exist_ok=True)
    games: dict[int, tuple[Outcome, str]] = {}
    of_player: defaultdict[int, list[tuple[Outcome, str]]] = defaultdict(list)
    for outcome in showcase(pages.tournament, pages.outcomes):
        if (record := pages.record(outcome.game)) and (
            page := pages.write_game(path, outcome, record)
        ):
            games[outcome.game] = outcome, page
            for player in set(outcome.players):
                of_player[player].append((outcome, page))
    faults: defaultdict[int, Counter[str]] = defaultdict(Counter)
    for outcome in pages.outcomes:
        for fault in outcome.faults:
            faults[outcome.players[fault.seat]][fault.in_public] += 1
    for place, player in enumerate(pages.order):
        first = max(min(place - MOST_MET // 2, len(pages.order) - MOST_MET), 0)
        values = {"games": of_player[player], "others": pages.order[first : first + MOST_MET]}
        file = path / "players" / f"player-{player + 1}.html"
        pages.write(
            file, "player.html", player=player, place=place, faults=faults.get(player), **values
        )
    has_matrix = len(pages.order) <= MOST_MET
    pages.write(
        path / "index.html",
        "index.html",
        games=games.values(),
        faults=faults,
        has_matrix=has_matrix,
    )


def _is_ours(file: Path) -> bool:
    with suppress(OSError), file.open("rb") as data:
        head = data.read(300)
        return MARK in head or (file.suffix == ".json" and b'"game_id": "arena-' in head)
    return False


def _without_repeats(positions: Iterable[str]) -> Document:
    """A move changes little. So a position is a list of numbered pieces, each kept once."""
    pieces: dict[str, int] = {}
    cut = (
        re.split(r'(?=<div|<li|<span class="(?:slot|stones|counts))', each) for each in positions
    )
    numbers = [[pieces.setdefault(piece, len(pieces)) for piece in each] for each in cut]
    return {"pieces": [re.sub(r"\n +", "\n", piece) for piece in pieces], "positions": numbers}


@lru_cache(1000)
def as_shown(text: str) -> str:
    """It loses its control characters, and the folders that only say where the teacher works."""
    for folder, short in (Path.cwd(), ""), (Path.home(), f"~{sep}"):
        if folder.name:
            text = text.replace(f"{folder}{sep}", short)
    lines = text.expandtabs().splitlines()
    return "\n".join(line if line.isprintable() else printable(line) for line in lines)
