"""How soon the terminal client shows something."""

import os
import pty
import select
import subprocess
import sys
import sysconfig
import tempfile
import termios
import time
from pathlib import Path

from benchmarks.figures import Length, judge, show
from benchmarks.processes import elf_server

CLIENT = str(Path(sysconfig.get_path("scripts")) / "elf-client")
BARE = [sys.executable, "-c", "import grpc, prompt_toolkit; print('done')"]


def first_screen(length: Length) -> None:
    """From start to the first screen, against importing grpc and prompt_toolkit."""
    with elf_server() as server:
        commands = {  # Each with a word of its first screen.
            "import grpc, prompt_toolkit": (BARE, b"done"),
            "elf-client": ([CLIENT], b"Predict"),
            "elf-client --host": ([CLIENT, "--host", server.address], b"Connecting"),
        }
        times: dict[str, list[float]] = {name: [] for name in commands}
        for _ in range(5 * length.turns + 1):
            for name, (command, word) in commands.items():
                times[name].append(_milliseconds_until(word, command))
    bare, *clients = (show(name, times[name][1:], "ms") for name in commands)
    for name, client in zip(list(commands)[1:], clients, strict=True):
        judge(f"{name} / bare import", client / bare, at_most=1.5)


def _milliseconds_until(word: bytes, command: list[str]) -> float:
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, 80))
    with tempfile.TemporaryDirectory() as home:
        env = {"HOME": home, "TERM": "xterm", "LANG": "C.UTF-8"}
        began, shown = time.perf_counter(), b""
        with subprocess.Popen(command, stdin=theirs, stdout=theirs, env=env) as process:
            os.close(theirs)
            try:
                while word not in shown:
                    if not select.select([ours], [], [], 20)[0]:
                        raise RuntimeError(f"{command} did not show {word!r}.")
                    shown += os.read(ours, 65536)
                took = time.perf_counter() - began
            finally:
                process.kill()
    os.close(ours)
    return took * 1000
