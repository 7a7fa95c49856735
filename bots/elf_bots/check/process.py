"""The bot's process, and every process that it starts."""

import asyncio
import os
import re
import secrets
import signal
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress

import psutil

TAIL_BYTES = 8192
TAIL_LINES = 12
# Inherited, so it finds even a process that has left its parent and its process group.
_MARK = "ELF_CHECK_MARK"
_COLOUR = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")


class BotProcess(asyncio.SubprocessProtocol):
    """A protocol, because asyncio's `wait` also waits for children that hold the pipe open."""

    def __init__(self) -> None:
        self.exited = asyncio.Event()
        self._closed = asyncio.Event()
        self._transport: asyncio.SubprocessTransport | None = None
        self._tail = b""
        self._mark = secrets.token_hex()
        self._born = 0.0
        self._sample = (time.monotonic(), 0.0)

    async def start(self, command: Sequence[str], variables: dict[str, str]) -> None:
        """Raises OSError if the command cannot be run."""
        self._born = psutil.Process().create_time()
        self._transport, _ = await asyncio.get_running_loop().subprocess_exec(
            lambda: self,
            *command,
            # Unbuffered, or the last words of a Python bot that hangs would be lost.
            env={**os.environ, **variables, _MARK: self._mark, "PYTHONUNBUFFERED": "1"},
            stdin=subprocess.DEVNULL,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )

    def pipe_data_received(self, fd: int, data: bytes) -> None:
        self._tail = (self._tail + data)[-TAIL_BYTES:]

    def process_exited(self) -> None:
        self.exited.set()

    def connection_lost(self, exc: Exception | None) -> None:
        self._closed.set()

    @property
    def status(self) -> int | None:
        """The exit status; the negative of the signal that ended it; None while it runs."""
        return self._transport.get_returncode() if self._transport else None

    def last_output(self) -> list[str]:
        lines = _COLOUR.sub("", self._tail.decode("utf-8", "replace")).expandtabs().splitlines()
        shown = [line.rstrip()[:300] for line in lines if line.strip()][-TAIL_LINES:]
        return ["".join(c if c.isprintable() else "?" for c in line) for line in shown]

    def is_busy(self) -> bool:
        """Whether it wants a processor now, or has made real use of one since the last call."""
        used, running = 0.0, False
        for process in self._family():
            with suppress(psutil.Error):
                used += sum(process.cpu_times()[:4])  # Its own, and its finished children's.
                running |= os.name != "nt" and process.status() == psutil.STATUS_RUNNING
        (then, before), self._sample = self._sample, (time.monotonic(), used)
        return running or used - before > 0.05 * (time.monotonic() - then)

    async def kill(self) -> None:
        if self._transport is None:
            return
        doomed = self._family()
        if sys.platform != "win32":
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._transport.get_pid(), signal.SIGKILL)
        killed: set[psutil.Process] = set()
        # Again and again, because one of them may just have started another.
        while doomed := [p for p in doomed + self._marked() if p not in killed]:
            for process in doomed:
                with suppress(psutil.Error):
                    process.kill()
            killed.update(doomed)
        with suppress(TimeoutError):
            await asyncio.wait_for(self._closed.wait(), 5)  # For the rest of its output.
        self._transport.close()

    def _family(self) -> list[psutil.Process]:
        if self._transport is not None and self.status is None:
            with suppress(psutil.Error):
                root = psutil.Process(self._transport.get_pid())
                return [root, *root.children(recursive=True)]
        return []

    def _marked(self) -> list[psutil.Process]:
        found = []
        for pid in psutil.pids():
            with suppress(psutil.Error, OSError):
                process = psutil.Process(pid)
                if process.create_time() >= self._born and (
                    process.environ().get(_MARK) == self._mark
                ):
                    found.append(process)
        return found
