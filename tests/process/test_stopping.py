import signal
import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="It has none of these signals.")

# It clears up until it gets SIGUSR1, so the test decides how long that takes.
PROGRAM = """
import asyncio, signal, sys
from elf_process.stopping import until_stopped

async def work():
    cleared = asyncio.Event()
    asyncio.get_running_loop().add_signal_handler(signal.SIGUSR1, cleared.set)
    try:
        print("working", flush=True)
        await asyncio.Event().wait()
    finally:
        print("clearing up", flush=True)
        await cleared.wait()
        await asyncio.sleep(0)
        print("cleared up", flush=True)

signal.signal(signal.SIGHUP, getattr(signal, sys.argv[1]))
sys.exit(asyncio.run(until_stopped(work(), watch_stdin=True)))
"""


def start(hang_up="SIG_DFL"):
    command = [sys.executable, "-c", PROGRAM, hang_up]
    process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
    assert process.stdout.readline() == "working\n"
    return process


def status_after_clearing_up(process, *signals):
    assert process.stdout.readline() == "clearing up\n"
    for number in (*signals, signal.SIGUSR1):
        process.send_signal(number)
    assert process.stdout.readline() == "cleared up\n"
    return process.wait()


@pytest.mark.parametrize("name, status", [("SIGINT", 130), ("SIGTERM", 143), ("SIGHUP", 129)])
def test_a_signal_stops_the_work_and_a_second_does_not_break_off_the_clearing_up(name, status):
    with start() as process:
        process.send_signal(getattr(signal, name))
        assert status_after_clearing_up(process, signal.SIGINT) == status


def test_the_end_of_standard_input_is_no_failure():
    with start() as process:
        process.stdin.close()
        assert status_after_clearing_up(process) == 0


def test_under_nohup_a_closed_window_stops_nothing():
    with start("SIG_IGN") as process:
        process.send_signal(signal.SIGHUP)
        process.terminate()
        assert status_after_clearing_up(process) == 143
