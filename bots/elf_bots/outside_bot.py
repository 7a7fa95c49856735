"""Runs a bot that is a program of its own, for one game of the checker."""

import os
import re
import shutil
import subprocess
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from io import BufferedReader
from pathlib import Path

import psutil

import elf
from elf_process.family import APART, Family, new_mark

TAIL_BYTES = 32 * 1024
TAIL_LINES = 12
TIMEOUTS_IF_BUSY = 3
TIMEOUTS_IF_BUILDING = 20
PROTO_FOLDER = str(Path(*elf.__path__).parent)  # A copy of a starter builds from it.
NO_TLS = {"ELF_TLS": "", "ELF_TLS_CA": ""}  # The user's own are for another server.
_COLOUR = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")


def why_not_runnable(program: str) -> str:
    """What the system's own error leaves out, as a sentence with a space before it, or nothing."""
    path = Path(program)
    with suppress(OSError), path.open("rb") as file:
        first_line = file.readline(200)
        if first_line.startswith(b"#!") and first_line.endswith(b"\r\n"):
            return " It was saved with Windows line ends. Save it with LF."
        if b"#!" in first_line[1:5]:
            return " Its #! does not come first. Save it as UTF-8 without a BOM."
        if not os.access(path, os.X_OK):
            return " It is not executable. Use chmod +x, or put its interpreter first."
        if path.name == program and not shutil.which(program):
            return f" Write ./{program} for a file in this folder."
    return ""


def last_lines(output: str) -> list[str]:
    lines = _COLOUR.sub("", output).expandtabs().splitlines()
    shown = [line.rstrip()[:300] for line in lines if line.strip()][-TAIL_LINES:]
    return ["".join(c if c.isprintable() else "?" for c in line) for line in shown]


class OutsideBot:
    def __init__(self, command: Sequence[str], /, **variables: str) -> None:
        """Raises OSError if it cannot be run."""
        mark = new_mark()
        self._process = subprocess.Popen(
            command,
            # Unbuffered, or the last words of a Python bot that hangs would be lost.
            env={**os.environ, **NO_TLS, **variables, mark: "1", "PYTHONUNBUFFERED": "1"},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            **APART,
        )
        self._family = Family(self._process.pid, mark)
        self._killed = False
        self.tail = b""  # The end of its output: a byte more than TAIL_BYTES, if it was cut.
        self._sample = (time.monotonic(), 0.0)
        self._reader = threading.Thread(target=self._read, args=[self._process.stdout], daemon=True)
        self._reader.start()

    def status(self, wait: float = 0) -> int | None:
        """The exit status, or minus the signal that ended it. None if it runs on after `wait`."""
        with suppress(subprocess.TimeoutExpired):
            return self._process.wait(wait)
        return None

    def last_output(self) -> list[str]:
        return last_lines(self.tail.decode("utf-8", "replace"))

    def timeouts_to_start(self) -> int:
        """A bot that is busy gets several. If it prints too, it is likely building."""
        if not self.is_busy():
            return 1
        return TIMEOUTS_IF_BUILDING if self.tail.strip() else TIMEOUTS_IF_BUSY

    def is_busy(self) -> bool:
        """Whether it wants a processor now, or has made real use of one since the last call."""
        used, running = 0.0, False
        for process in self._family.descendants():
            with suppress(psutil.Error):
                used += sum(process.cpu_times()[:4])  # Its own, and its finished children's.
                running |= os.name != "nt" and process.status() == psutil.STATUS_RUNNING
        (then, before), self._sample = self._sample, (time.monotonic(), used)
        return running or used - before > 0.05 * (time.monotonic() - then)

    def kill(self) -> None:
        """Ends it, with all that it has started."""
        if not self._killed:  # By a second time, its process id may be another's.
            self._killed = True
            self._family.kill()
            self._process.wait()
            self._reader.join(5)  # For the rest of its output.

    def _read(self, output: BufferedReader) -> None:
        with output:
            while data := output.read1():
                self.tail = (self.tail + data)[-TAIL_BYTES - 1 :]
