"""Careless and greedy entries. Each stops by itself soon after its bound, even with --trust."""

import os
import subprocess
import sys
from contextlib import ExitStack

import pytest

from elf_arena.confinement import Bounds
from elf_arena.confinement.usage import Usage
from tests.arena.results import arena, records
from tests.arena.students import strategy
from tests.bots.commands import run

pytestmark = [pytest.mark.slow, pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")]
SHORT = "--workers", 1, "--settings", '{"round_limit": 1}'
TOOLS = """\
import mmap, multiprocessing, os, sqlite3, subprocess, sys, tempfile, threading, time
KEPT = []
GONE, ALIVE = os.pipe()

def fork(deed=lambda: None):
    # The child lives as long as the entry's first process. Reading waits for its deed.
    done, tell = os.pipe()
    if not os.fork():
        os.setsid()
        os.close(ALIVE)
        deed()
        os.close(tell)
        os.read(GONE, 1)
        os._exit(0)
    os.close(tell)
    return open(done, "rb")

def orphan():
    subprocess.run("cat <&1 &", shell=True, stdout=GONE, stderr=subprocess.DEVNULL)

def deleted_file():
    KEPT.append(file := tempfile.TemporaryFile())
    file.truncate(50 * 2**20)

def spin(seconds):
    until = time.thread_time() + seconds
    while time.thread_time() < until:
        pass
"""
MEMORY, DISK = "used more than 150 MiB of memory.", "wrote more than 128 MiB of files and output."
PROCESSES = "had more than 64 processes."
GREEDY = {
    "memory": ("KEPT.append(b'x' * 200 * 2**20)", MEMORY),
    "memory for a moment": ("len(b'x' * 2**20 * 160)", MEMORY),
    "memory in children": (
        "[fork(lambda: KEPT.append(b'x' * 2**20 * 60)).read() for _ in range(3)]",
        MEMORY,
    ),
    "shared memory": ("KEPT.append(mmap.mmap(-1, 200 * 2**20))", MEMORY),
    "processes": ("KEPT.extend(subprocess.Popen('cat', stdin=GONE) for _ in range(64))", PROCESSES),
    "orphans": ("[orphan() for _ in range(64)]", PROCESSES),
    "threads": (
        "[threading.Thread(target=os.read, args=[GONE, 1]).start() for _ in range(300)]",
        "had more than 256 threads.",
    ),
    "files": ("[open(f'{n}', 'w').close() for n in range(1100)]", "wrote more than 1000 files."),
    "open files": (
        "KEPT.extend(open('bot.py') for _ in range(1100))",
        "had more than 1024 open files.",
    ),
    "one large file": ("open('large', 'w').truncate(140 * 2**20)", DISK),
    "deleted files": ("[deleted_file() for _ in range(3)]", DISK),
}
# What an honest entry may well do.
HONEST = (
    "open('log.txt', 'a').write('.'); os.chmod('log.txt', 0o644); tempfile.mkdtemp(); "
    "sqlite3.connect('notes.db').execute('create table t(x)'); import numpy; "
    "(child := subprocess.Popen('cat', stdin=GONE)).kill(); assert child.wait() == -9; "
    "subprocess.run('echo hello >/dev/stderr | cat', shell=True, check=True)"
)


def faults_of(tmp_path, lines, *flags):
    for name, line in lines.items():
        strategy(tmp_path, name, f"if not view.round: {line}", TOOLS)
    flags = *SHORT, "--games", 1, "--memory", 150, "--timeout", 60, "--out", "out", *flags
    standings = arena("steady", "random", "--each", *lines, *flags, cwd=tmp_path)
    assert len(records(tmp_path / "out")) == len(lines)
    return {fault["player"]: fault["problem"] for fault in standings["faults"]}


def test_past_a_bound_an_entry_has_a_fault_that_names_it(tmp_path):
    lines = {name: line for name, (line, _) in GREEDY.items()} | {"honest": HONEST}
    assert faults_of(tmp_path, lines) == {name: problem for name, (_, problem) in GREEDY.items()}


def test_a_measure_sees_the_process_that_began_just_after_the_one_before(monkeypatch):
    monkeypatch.setattr("time.monotonic", lambda: 0)
    with ExitStack() as stack:

        def start(group):
            cat = subprocess.Popen("cat", stdin=subprocess.PIPE, process_group=group)
            return stack.enter_context(cat).pid

        usage = Usage(group := start(0), Bounds(150, processes=2), [], (0, 0))
        problems = [usage.broken_bound(0, is_last=False)]
        for _ in range(2):
            start(group)
            problems.append(usage.broken_bound(0, is_last=False))
    assert problems == ["", "", "had more than 2 processes."]


def test_a_process_that_is_reaped_while_it_is_measured_breaks_nothing(monkeypatch):
    """Its folder in /proc opens, and then has no threads."""
    with subprocess.Popen("true", process_group=0) as ended:
        os.waitid(os.P_PID, ended.pid, os.WEXITED | os.WNOWAIT)
        monkeypatch.setattr("os.listdir", lambda path: [] if "task" in path else [str(ended.pid)])
        assert Usage(ended.pid, Bounds(150), [], (0, 0)).broken_bound(0, is_last=False) == ""


def test_a_trusted_entry_has_no_such_bounds(tmp_path):
    lines = {name: line for name, (line, _) in GREEDY.items() if name != "open files"}
    assert not faults_of(tmp_path, lines, "--trust")


def test_an_entry_that_abuses_its_link_or_its_process_has_a_fault_and_the_games_go_on(tmp_path):
    say = "os.write(3, bytes([{}, 0, 0, 0, {}]) + {!r}); time.sleep(99)".format
    lines = {
        "noise": "os.write(3, b'\\xff' * 99); time.sleep(99)",
        "no move": say(3, 2, b"\xff\xff"),
        "no deed": say(77, 0, b""),
        "half a deed": say(3, 9, b"x"),
        "endless offers": "[os.write(3, bytes([8, 0, 0, 0, 0])) for _ in range(10**7)]",
        "closes": "os.close(3); time.sleep(99)",
        "stops itself": "os.kill(0, 19)",
        "kills itself": "os.kill(0, 9)",
        "deep folders": "[(os.mkdir('d' * 99), os.chdir('d' * 99)) for _ in range(99)]",
    }
    faults = faults_of(tmp_path, lines, "--timeout", 1)
    assert {name: problem[:18] for name, problem in faults.items()} == {
        "noise": "sent a move or an ",
        "no move": "sent what is no mo",
        "no deed": "sent what is no mo",
        "half a deed": "did not decide wit",
        "endless offers": "did not decide wit",
        "closes": "ended its process ",
        "stops itself": "did not decide wit",
        "kills itself": "ended its process ",
        "deep folders": "made a folder that",
    }


def test_an_entry_that_thinks_out_of_its_turn_is_stopped_and_its_rival_is_not_late(tmp_path):
    """The rival needs half its time. Beside twelve busy processes it would need many times that."""
    strategy(tmp_path, "hog", "view.round or [fork(lambda: spin(1)) for _ in range(12)]", TOOLS)
    strategy(tmp_path, "rival", "view.round and spin(0.5)", TOOLS)
    flags = "hog", "rival", "steady", *SHORT, "--games", 1, "--timeout", 1, "--seed", 1
    assert "rival" not in {fault["player"] for fault in arena(*flags, cwd=tmp_path)["faults"]}
    trusted = arena(*flags, "--trust", cwd=tmp_path)
    assert "rival" in {fault["player"] for fault in trusted["faults"]}


def test_the_time_of_all_its_processes_counts_and_a_hang_says_where(tmp_path):
    lines = {"many": "[fork(lambda: spin(0.6)) for _ in range(4)]; spin(0.6)", "one": "spin(9)"}
    assert faults_of(tmp_path, lines, "--timeout", 1) == dict.fromkeys(
        lines, "did not decide within 1 s."
    )
    told = (tmp_path / "out/output/game-000002-seat-0.txt").read_text().partition("The bot ")[2]
    assert "Traceback" in told and "spin(9)" in told and "elf_arena" not in told


def test_a_system_that_cannot_confine_says_so_and_refuses_a_class(tmp_path):
    """It is this one, with a filter that hides Landlock."""
    hide = (
        "import os, sys, seccompy; calls = seccompy.Filter(); "
        "calls.errno('landlock_create_ruleset', 38); calls.load(); os.execvp('elf-arena', sys.argv)"
    )
    command = sys.executable, "-c", hide, *SHORT, "--games", 1, strategy(tmp_path, "anna")
    assert "Entries were not confined" in run(*command, "steady")
    assert "add --trust" in run(*command, strategy(tmp_path, "ben"), status=1)
    assert "Entries were not confined" in run(*command, tmp_path / "ben", "--trust")
