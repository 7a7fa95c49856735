"""A full ladder, and one with a long past."""

import http.client
import random
import sys
import tempfile
import time
from pathlib import Path

from benchmarks import processes
from benchmarks.figures import Length, judge, measure_for, show
from elf import v1 as pb
from elf_process.server import ChildServer
from elf_process.web import WebProcess
from elf_server.storage import entrants, results
from elf_server.storage.database import FILE_NAME, editing

ENTRANTS, GAMES = 300, 100_000


def ladder(length: Length) -> None:
    """300 new versions play at once; then the same with 100,000 stored games, and the pages."""
    with tempfile.TemporaryDirectory() as folder:
        data, keys = Path(folder, "data"), Path(folder, "keys")
        with editing(data) as database:
            names = [f"e{number}" for number in range(ENTRANTS)]
            keys.write_text("\n".join(entrants.invite(database, names).values()))
        empty = show("start-up with no games", _start_ups(data, length), "ms")
        _play(data, keys, "at first")
        _add_games(data)
        show("the database, for each game", [(data / FILE_NAME).stat().st_size / GAMES], "bytes")
        full = show("start-up with 100,000 games", _start_ups(data, length), "ms")
        judge("start-up, full / empty", full / empty, at_most=1.2)
        _pages(data)
        _play(data, keys, "with 100,000 games")


def _start_ups(data: Path, length: Length) -> list[float]:
    times = []
    for _ in range(3 * length.turns + 1):
        began = time.perf_counter()
        with ChildServer(data, "--ladder"):
            times.append((time.perf_counter() - began) * 1000)
    return times[1:]


def _play(data: Path, keys: Path, when: str) -> None:
    command = sys.executable, "-m", "benchmarks.entrants"
    with (
        ChildServer(data, "--ladder") as child,
        processes.Child(*command, child.address, keys) as players,
    ):
        assert child.process
        stretch = measure_for(processes.Server(child.process.pid, child.address), players, 8, 30)
    show(f"moves a second, {when}", [stretch.moves / 30], "")
    show("median latency", [stretch.latency(50)], "ms")
    judge("moves by the clock or the stand-in", stretch.errors, at_most=0)
    judge("99th percentile, ms", stretch.latency(99), at_most=100)


def _add_games(data: Path) -> None:
    """Copies of those that were played, with other players, of whom each has ten versions."""
    chance = random.Random(0)
    with editing(data) as database, database:
        played = database.execute("SELECT summary, record FROM games").fetchall()
        ids = [id for (id,) in database.execute("SELECT id FROM entrants WHERE key_hash > ''")]
        database.execute("BEGIN")
        for open_games in ("tables", "changes"):  # Those are read at the start, as at any server.
            database.execute(f"DELETE FROM {open_games}")
        for number in range(len(played), GAMES):
            summary, record = chance.choice(played)
            game_id, won = f"{number:016x}", pb.GameSummary.FromString(summary).winners
            database.execute("INSERT INTO games VALUES (NULL, ?, ?, ?)", (game_id, summary, record))
            seats = [
                results.Result(id, f"v{10 * number // GAMES}", (seat in won) / max(len(won), 1))
                for seat, id in enumerate(chance.sample(ids, 4))
            ]
            for statement in results.counting(game_id, seats):
                database.execute(*statement)


def _pages(data: Path) -> None:
    """From the start on, while the server works out all ratings anew."""
    with ChildServer(data, "--ladder") as server:
        flags = f"--host={server.address}", f"--data={data}", "--bind=127.0.0.1"
        with WebProcess(data / "web.log", *flags, "--until-stdin-closes") as web:
            for path in ("/ladder", "/ladder/e0"):
                times = [_milliseconds(web.port, path) for _ in range(30)]
                show(path, times, "ms")
                judge("the slowest, ms", max(times), at_most=200)


def _milliseconds(port: int, path: str) -> float:
    began, browser = time.perf_counter(), http.client.HTTPConnection("127.0.0.1", port)
    browser.request("GET", path)
    if b"e0" not in browser.getresponse().read():
        raise RuntimeError(f"{path} has no entrant.")
    return (time.perf_counter() - began) * 1000
