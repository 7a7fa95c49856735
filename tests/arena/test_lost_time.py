"""An arena that was stopped, or could not write, blames nobody."""

import json
import sys
import time
from contextlib import suppress

import psutil
import pytest

from tests.bots.commands import finish, specimen, started, wait_until

pytestmark = [pytest.mark.slow, pytest.mark.skipif(sys.platform == "win32", reason="needs signals")]
FLAGS = "steady", "steady", "--games", 1, "--workers", 1, "--settings", '{"round_limit": 1}'
TIMEOUT = 3
LOST = 2 * TIMEOUT


def assert_nobody_is_blamed(output):
    standings = json.loads(output)
    assert standings["faults"] == []
    assert max(player["slowest_decision_ms"] for player in standings["players"]) < 1000 * TIMEOUT


def test_a_reader_that_is_late():
    with started("elf-arena", specimen("Floods"), *FLAGS, "--timeout", TIMEOUT, "--json") as arena:
        wait_until(lambda: arena.stderr.buffer.read(1) == b"x")
        time.sleep(LOST)
        assert_nobody_is_blamed(finish(arena))


def test_a_reader_that_has_gone(tmp_path):
    with started("elf-arena", specimen("Floods"), *FLAGS, "--out", tmp_path) as arena:
        wait_until(lambda: arena.stderr.buffer.read(1) == b"x")
        arena.stderr.close()
        arena.wait()
    assert json.loads((tmp_path / "games.jsonl").read_text())["faults"] == []


def part_of(arena, word):
    family = [arena, *arena.children(recursive=True)]
    return [each for each in family if any(word in part for part in each.cmdline()[:4])]


@pytest.mark.parametrize(
    ("prefix", "stopped"),
    [
        ("", "arena.worker"),
        ("", ""),
        ("cmd:elf-bot --strategy ", "arena.worker"),
        ("cmd:elf-bot --strategy ", ""),
    ],
    ids=["worker", "all", "worker with a command", "all with a command"],
)
def test_a_stop(prefix, stopped, tmp_path, monkeypatch):
    monkeypatch.setenv("SPECIMEN_FOLDER", str(tmp_path))
    player = prefix + specimen("WaitsForFile")
    with started("elf-arena", player, *FLAGS, "--timeout", TIMEOUT, "--json") as arena:
        wait_until((tmp_path / "thinking").exists)
        part = part_of(psutil.Process(arena.pid), stopped)
        assert part
        for process in part:
            process.suspend()
        (tmp_path / "go").touch()
        time.sleep(LOST)
        for process in part:
            with suppress(psutil.NoSuchProcess):
                process.resume()
        assert_nobody_is_blamed(finish(arena))


def test_a_worker_that_someone_else_kills(tmp_path, monkeypatch):
    monkeypatch.setenv("SPECIMEN_FOLDER", str(tmp_path))
    with started("elf-arena", specimen("WaitsForFile"), *FLAGS, "--json") as arena:
        wait_until((tmp_path / "thinking").exists)
        [worker] = part_of(psutil.Process(arena.pid), "arena.worker")
        worker.kill()
        (tmp_path / "go").touch()
        assert json.loads(finish(arena))["faults"] == []
