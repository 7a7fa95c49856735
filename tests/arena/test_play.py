"""Whole tournaments of strategies, through the real command."""

import signal
import sys
from pathlib import Path

import psutil
import pytest

from elf import v1 as pb
from tests.arena.results import arena, records
from tests.bots.commands import finish, run, specimen, started, wait_until


@pytest.mark.slow
def test_one_seed_gives_one_result_at_any_worker_count():
    flags = "random", "steady", specimen("Forgetful"), specimen("Chatty"), "--games", 12
    alone = arena(*flags, "--seed", 1, "--workers", 1)
    assert alone == arena(*flags, "--seed", 1, "--workers", 3)
    assert alone["players"] != arena(*flags, "--seed", 2, "--workers", 1)["players"]
    assert (alone["games"], alone["deals"], alone["faults"]) == (12, 3, [])


@pytest.mark.slow
def test_the_stand_in_plays_out_every_kind_of_failure(tmp_path):
    problems = {
        "Raises": "raised KeyError",
        "Quits": "raised SystemExit",
        "Cancels": "raised CancelledError",
        "Interrupts": "raised KeyboardInterrupt",
        "Cheats": "made the illegal move",
        "ReturnsNothing": "returned NoneType",
        "CannotBeMade": "raised OSError: no weights",
        "Dies": "ended its process with status 7",
        "Hangs": "did not decide within 2 s",
    }
    players = [*map(specimen, problems), specimen("Passive")]
    flags = "--seats", 10, "--games", 2, "--timeout", 2, "--workers", 1, "--out", tmp_path
    standings = arena(*players, *flags)
    assert [player["wins"] for player in standings["players"]] == [2] + [0] * 9
    assert standings["players"][0]["name"] == specimen("Passive")
    assert len(standings["faults"]) == 2 * 9
    played = records(tmp_path)
    for fault in standings["faults"]:
        assert fault["problem"].startswith(problems[fault["player"].partition(":")[2]])
        assert (fault["move"] == 0) == fault["player"].endswith("CannotBeMade")
        for number, made in enumerate(played[fault["game"] - 1].moves):
            if made.seat == fault["seat"]:
                assert (made.made_by == pb.MADE_BY_STAND_IN) == (number >= fault["move"])


@pytest.mark.slow
def test_a_system_that_cannot_fork_plays_the_same_games(tmp_path, monkeypatch):
    flags = specimen("CountsEvents"), specimen("Dies"), "steady", "--games", 2, "--seed", 1
    forked = arena(*flags)
    (tmp_path / "sitecustomize.py").write_text("import os\nvars(os).pop('fork', None)")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    assert arena(*flags) == forked


def test_house_rules_apply_and_people_get_a_table_and_a_picture(tmp_path):
    flags = "--games", 3, "--settings", '{"stones": 5}', "--out", tmp_path
    text = run("elf-arena", "steady", "steady", "random", *flags, "--plot", tmp_path / "a/b.png")
    assert "3 games on 1 deal, 3 seats" in text
    assert "steady #2 " in text
    assert {record.settings.stones for record in records(tmp_path)} == {5}
    assert (tmp_path / "a/b.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize("end", ["terminate", "kill"])
@pytest.mark.skipif(sys.platform != "linux", reason="needs signals and setsid")
@pytest.mark.slow
def test_nothing_outlives_the_arena(end, tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    command = "cmd:sleep 600 & setsid sleep 600 & sleep 600"
    with started("elf-arena", command, "steady", "steady", "--workers", 1) as process:
        family = psutil.Process(process.pid)
        wait_until(lambda: [child.name() for child in family.children(True)].count("sleep") == 3)
        children = family.children(True)
        getattr(process, end)()
        finish(process, 130 if end == "terminate" else -9)
    wait_until(lambda: not any(map(alive, children)))
    assert not list(tmp_path.glob("elf-arena-*"))


@pytest.mark.parametrize(("end", "status"), [("SIGHUP", 130), ("SIGKILL", -9)])
@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
@pytest.mark.slow
def test_a_worker_in_one_long_call_ends_with_the_arena(end, status, tmp_path, monkeypatch):
    monkeypatch.setenv("SPECIMEN_FOLDER", str(tmp_path))
    with started("elf-arena", specimen("StuckInC"), "--workers", 1, "--timeout", 600) as process:
        wait_until((tmp_path / "thinking").exists)
        children = psutil.Process(process.pid).children(True)
        process.send_signal(getattr(signal, end))
        finish(process, status)
    wait_until(lambda: not any(map(alive, children)))


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_output_that_cannot_be_written_gets_one_sentence():
    with open("/dev/full", "w") as full:
        errors = run("elf-arena", "steady", "--games", 1, stdout=full, status=1)
    assert errors == "elf-arena: Cannot use the disk: No space left on device.\n"


def alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
