"""A real Dask scheduler and two workers, each a process, on loopback."""

import json
import os
import socket
import subprocess
from contextlib import ExitStack

import distributed
import psutil
import pytest

from tests.arena.results import arena, records
from tests.arena.students import program, strategy, student
from tests.bots.commands import finish, run, specimen, started, wait_until

pytestmark = pytest.mark.slow
LOOPBACK = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"


@pytest.fixture
def cluster(tmp_path):
    quiet = {"cwd": tmp_path, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    file = tmp_path / "scheduler.json"
    with ExitStack() as stack:
        scheduler = "dask", "scheduler", *LOOPBACK, "--port", 0, "--scheduler-file", file
        stack.enter_context(started(*scheduler, **quiet))
        wait_until(lambda: file.exists() and file.read_text().endswith("}"))
        address = json.loads(file.read_text())["address"]
        worker = "dask", "worker", address, *LOOPBACK, "--nthreads", 1, "--no-nanny"
        for _ in range(2):
            stack.enter_context(started(*worker, **quiet))
        client = stack.enter_context(distributed.Client(address))
        client.wait_for_workers(2, timeout=60)
        yield client


def test_a_cluster_gives_the_same_results_and_both_workers_play(cluster, tmp_path):
    flags = "random", "steady", specimen("Dies"), "cmd:exit 3", "--games", 8, "--seed", 1
    with distributed.get_task_stream(cluster) as tasks:
        there = arena(*flags, "--scheduler", cluster.scheduler.address, "--out", tmp_path / "out")
    assert there == arena(*flags)
    assert len(there["faults"]) == 16
    assert len(records(tmp_path / "out")) == 8
    assert len({task["worker"] for task in tasks.data}) == 2


def test_a_class_a_comparison_and_the_pages_are_the_same_on_a_cluster(cluster, tmp_path):
    home = tmp_path / "elsewhere"  # Than the workers' own folder.
    names = [student(home, f"Jörg {guess}", guess, "print('hm')").name for guess in (0, 1, 3)]
    flags = "--seed", 1, "--games", 12, "--settings", '{"round_limit": 1}'
    for number, players in enumerate([names, [names[1], "--compare", *names[::2]]]):
        saved = "--out", f"out-{number}", "--html", "pages"
        there = arena(*players, *flags, *saved, "--scheduler", cluster.scheduler.address, cwd=home)
        assert there == arena(*players, *flags, cwd=home)
        assert not there["faults"]
        assert "hm" in (home / f"out-{number}/output/game-000001-seat-0.txt").read_text()
    assert "The difference in win share is +" in (home / "pages/index.html").read_text("utf-8")


def test_the_entries_are_sent_to_the_workers_and_confined_there(cluster, tmp_path):
    line = f"open('large'); open({str(tmp_path / 'anna/large')!r})"
    (strategy(tmp_path, "anna", line) / "large").write_bytes(bytes(2**21))
    program(tmp_path, "ben", "exec elf-bot --strategy random")
    flags = (
        "--games",
        1,
        "--settings",
        '{"round_limit": 1}',
        "--scheduler",
        cluster.scheduler.address,
    )
    standings = arena("--each", "anna", "ben", *flags, "--out", "out", cwd=tmp_path)
    [fault] = standings["faults"]
    assert (fault["player"], fault["problem"][:22]) == ("anna", "raised PermissionError")
    assert not arena("--each", "anna", "ben", *flags, "--trust", cwd=tmp_path)["faults"]
    plugins = cluster.run(lambda dask_worker: list(dask_worker.plugins))
    assert not [name for names in plugins.values() for name in names if name.startswith("elf")]


def test_a_scheduler_that_is_not_there_gets_a_sentence():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{closed.getsockname()[1]}"
        errors = run("elf-arena", "random", "--scheduler", address, status=1)
    assert f"No Dask scheduler answers at {address}" in errors


@pytest.mark.parametrize("address", ["foo://127.0.0.1:0", "127.0.0.1:abc", "127.0.0.1"])
def test_a_bad_address_gets_a_sentence(address):
    assert "Write HOST:PORT" in run("elf-arena", "random", "--scheduler", address, status=1)


def test_the_games_played_before_a_cluster_goes_down_are_kept(cluster, tmp_path):
    flags = "--scheduler", cluster.scheduler.address, "--games", 10**5, "--out", tmp_path / "out"
    with started("elf-arena", "random", *flags) as process:
        wait_until(lambda: any(tmp_path.glob("out/records/game-*")))
        # Not `shutdown`, which can raise if Dask's own connections time out meanwhile.
        psutil.Process(cluster.run_on_scheduler(os.getpid)).kill()
        assert "The cluster failed" in finish(process, 1)
    assert records(tmp_path / "out")
