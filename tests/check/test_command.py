"""`elf-check` as its users run it."""

import json
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from elf_bots.outside_bot import OutsideBot, why_not_runnable
from tests.bots.commands import finish, specimen, started, wait_until

BOT = [sys.executable, str(Path(__file__).with_name("flawed_bot.py")), "watch"]
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs sh and signals")
# A child, one that leaves the process group, and one that leaves its parent too. Each notes its id.
FAMILY = """
import subprocess, sys, time
def start(**how):
    print(subprocess.Popen(["/bin/sleep", "600"], **how).pid, file=open(sys.argv[1], "a"))
if sys.argv[2:] == ["daemon"]:
    start(start_new_session=True)
    sys.exit()
subprocess.run([sys.executable, sys.argv[0], sys.argv[1], "daemon"])
start(env={})
start(env={}, start_new_session=True)
time.sleep(600)
"""


def elf_check(*arguments):
    return subprocess.run(["elf-check", *arguments], capture_output=True, text=True, timeout=100)


def is_alive(pid):
    with suppress(psutil.NoSuchProcess):
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    return False


def test_a_bot_that_passes_gets_a_line_for_each_scenario_and_exit_0():
    done = elf_check("--scenario", "join", "--scenario", "exit", "--", *BOT)
    assert [line.split()[:2] for line in done.stdout.splitlines()[:-1]] == [
        ["pass", "join"],
        ["pass", "exit"],
    ]
    assert (done.returncode, done.stderr) == (0, "")


def test_a_failure_says_what_happened_what_was_expected_and_what_the_bot_printed():
    done = elf_check("--scenario", "first-seat", "--", *BOT, "first-seat")
    assert done.returncode == 1
    assert done.stdout == (
        "FAIL  first-seat      plays in seat 0\n"
        "      happened: It exited with status 1 at prompt 1 (predict, round 0).\n"
        "      expected: Answer it, and play on.\n"
        "      its last output:\n"
        "      | I have no seat.\n"
        "0 passed, 1 failed\n"
    )


def test_a_warning_is_shown_and_fails_nothing():
    done = elf_check("--scenario", "lost-join", "--", *BOT, "lost-join")
    assert done.stdout.startswith("warn  lost-join ")
    assert done.stdout.endswith("0 passed, 0 failed, 1 warned\n")
    assert done.returncode == 0


def test_json_has_the_end_of_the_output_and_nothing_that_steers_a_terminal():
    noise = r"print('x' * 10**6 + '\n' * 50 + '\x1b[31mred\x1b[0m \x1b]0;title\x07')"
    done = elf_check("--json", "--scenario", "join", "--", sys.executable, "-c", noise)
    assert done.returncode == 1
    assert json.loads(done.stdout) == {
        "passed": False,
        "scenarios": [
            {
                "name": "join",
                "passed": False,
                "did": "It exited with status 0 before it connected.",
                "expected": "Connect to ELF_ADDRESS, without TLS.",
                "output": ["x" * 300, "red ?]0;title?"],
            }
        ],
    }


def test_a_command_that_does_not_exist_gets_a_sentence():
    done = elf_check("--", "no-such-bot")
    assert "The command 'no-such-bot' cannot be run" in done.stdout
    assert (done.returncode, done.stderr) == (1, "")


@posix_only
@pytest.mark.parametrize(
    ("text", "mode", "cause"),
    [
        (b"#!/bin/sh\r\n", 0o755, "Windows line ends"),
        (b"\xef\xbb\xbf#!/bin/sh\n", 0o755, "without a BOM"),
        (b"#!/bin/sh\n", 0o644, "chmod +x"),
    ],
)
def test_a_script_that_cannot_be_run_gets_its_cause(tmp_path, text, mode, cause):
    (script := tmp_path / "run").write_bytes(text)
    script.chmod(mode)
    with pytest.raises(OSError):
        OutsideBot([str(script)])
    assert cause in why_not_runnable(str(script))


@posix_only
@pytest.mark.slow
@pytest.mark.parametrize("stopped", ["checker", "server", "all"])
def test_a_checker_that_was_stopped_blames_nobody(tmp_path, monkeypatch, stopped):
    """The table's clock of 3 s runs out meanwhile."""
    monkeypatch.setenv("SPECIMEN_FOLDER", str(tmp_path))
    bot = "elf-bot", "--strategy", specimen("WaitsForFile")
    with started("elf-check", "--scenario", "clock", "--timeout", 15, "--", *bot) as checker:
        wait_until((tmp_path / "thinking").exists)
        family = [own := psutil.Process(checker.pid), *own.children(recursive=True)]
        server = [each for each in family if "elf_server" in each.cmdline()]
        part = {"checker": [own], "server": server, "all": family}[stopped]
        for process in part:
            process.suspend()
        (tmp_path / "go").touch()
        time.sleep(17 if stopped == "server" else 5)
        for process in part:
            process.resume()
        assert finish(checker).endswith("1 passed, 0 failed\n")


@posix_only
@pytest.mark.slow
def test_a_server_that_dies_is_not_the_bots_fault(tmp_path, monkeypatch):
    monkeypatch.setenv("SPECIMEN_FOLDER", str(tmp_path))
    with started("elf-check", "--", "elf-bot", "--strategy", specimen("WaitsForFile")) as checker:
        wait_until((tmp_path / "thinking").exists)
        children = psutil.Process(checker.pid).children()
        next(each for each in children if "elf_server" in each.cmdline()).kill()
        assert "through no fault of the bot" in finish(checker, 1)


@pytest.mark.parametrize("arguments", [[], ["--scenario", "nope", "--", "bot"]])
def test_wrong_usage_exits_2(arguments):
    assert elf_check(*arguments).returncode == 2


@posix_only
@pytest.mark.parametrize(
    "stop", [None, "SIGTERM", "SIGKILL", pytest.param("SIGINT", marks=pytest.mark.slow)], ids=str
)
@pytest.mark.slow
def test_a_bot_that_never_connects_leaves_no_process_behind(tmp_path, stop):
    script, pids = tmp_path / "family.py", tmp_path / "pids"
    script.write_text(FAMILY)
    pids.touch()
    timeout = "100" if stop else "3"
    command = ["elf-check", "--timeout", timeout, "--", sys.executable, script, pids]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as checker:
        wait_until(lambda: len(pids.read_text().split()) == 3)
        family = {child.pid for child in psutil.Process(checker.pid).children(recursive=True)}
        if stop:
            checker.send_signal(getattr(signal, stop))
        report = checker.communicate()[0]
    if stop:
        assert checker.returncode == {"SIGTERM": 143, "SIGINT": 130, "SIGKILL": -9}[stop]
    else:
        assert checker.returncode == 1
        assert "It did not connect within" in report
    wait_until(lambda: not any(map(is_alive, family | set(map(int, pids.read_text().split())))))


@pytest.mark.slow
def test_a_bot_that_spins_and_never_connects_is_stopped():
    done = elf_check("--timeout", "1", "--", sys.executable, "-c", "while True: pass")
    assert "It did not connect within" in done.stdout


@posix_only
@pytest.mark.slow
def test_a_bot_may_build_for_longer_than_the_timeout():
    build = "import time\nprint('building')\nend = time.time() + 20\nwhile time.time() < end: pass"
    script = ["sh", "-c", '"$1" -c "$0" && exec "$@"', build, *BOT]
    assert elf_check("--timeout", "5", "--scenario", "join", "--", *script).returncode == 0
