"""The servers and the players of a benchmark, each a process whose CPU time can be read."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import Any, Self

import psutil

from elf_process.server import ChildServer

ROOT = Path(__file__).resolve().parent.parent
BOARDGAME_IO = ROOT / "benchmarks" / "boardgame_io"
CORES = sorted(os.sched_getaffinity(0))
SERVER_CORE, OTHER_CORES = CORES[:1], CORES[1:] or CORES


class Measured:
    def __init__(self, pid: int) -> None:
        self.process = psutil.Process(pid)

    def cpu_seconds(self) -> float:
        """User and system time of all its threads, exactly. psutil counts in steps of 10 ms."""
        return time.clock_gettime(~self.process.pid << 3 | 2)  # As clock_getcpuclockid does.

    def run_on(self, cores: Sequence[int]) -> None:
        """Threads that it starts later inherit this."""
        for thread in self.process.threads():
            with suppress(ProcessLookupError):
                os.sched_setaffinity(thread.id, cores)

    def megabytes(self) -> float:
        return float(self.process.memory_info().rss / 2**20)


class Child(Measured):
    def __init__(self, *command: object, is_server: bool = False) -> None:
        self._popen = subprocess.Popen(
            [str(word) for word in command],
            cwd=ROOT,
            env=os.environ | {"NODE_ENV": "production", "GRPC_VERBOSITY": "NONE"},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL if is_server else None,
            text=True,
            start_new_session=is_server,  # As ours is. Linux may share the cores out by session.
        )
        super().__init__(self._popen.pid)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._popen:
            self._popen.kill()

    def read_line(self) -> str:
        assert self._popen.stdout
        line: str = self._popen.stdout.readline()
        if not line:
            raise RuntimeError(f"{self._popen.args!r} has ended.")
        return line

    def ask(self, **order: int) -> dict[str, Any]:
        print(json.dumps(order), file=self._popen.stdin, flush=True)
        answer: dict[str, Any] = json.loads(self.read_line())
        return answer


class Server(Measured):
    def __init__(self, pid: int, address: str) -> None:
        super().__init__(pid)
        self.address = address


@contextmanager
def elf_server() -> Iterator[Server]:
    with tempfile.TemporaryDirectory() as data, ChildServer(Path(data)) as child:
        assert child.process
        yield Server(child.process.pid, child.address)


@contextmanager
def _other_server(*command: object) -> Iterator[Server]:
    with Child(*command, is_server=True) as child:
        yield Server(child.process.pid, child.read_line().split()[-1])


@contextmanager
def elf_server_on_slow_disk(milliseconds: int) -> Iterator[Server]:
    """strace holds up each flush, and stops the server for no other system call."""
    calls = "fsync,fdatasync"
    slow = f"-etrace={calls}", f"-einject={calls}:delay_exit={milliseconds}ms"
    strace = "strace", "-D", "-f", "--seccomp-bpf", "-o/dev/null", *slow
    server = sys.executable, "-m", "elf_server", "--bind=127.0.0.1", "--port=0"
    with (
        tempfile.TemporaryDirectory() as data,
        _other_server(*strace, *server, f"--data={data}") as started,
    ):
        yield started


def floor_server(*flags: str) -> AbstractContextManager[Server]:
    return _other_server(sys.executable, "-m", "benchmarks.floor", *flags)


def players(server: Server, tables: int, *flags: object) -> Child:
    return Child(sys.executable, "-m", "benchmarks.players", server.address, tables, *flags)


def flooder(server: Server, kind: str) -> Child:
    return Child(sys.executable, "-m", "benchmarks.flooder", server.address, kind)


def crowd(server: Server) -> Child:
    return Child(sys.executable, "-m", "benchmarks.crowd", server.address)


def boardgame_io_server() -> AbstractContextManager[Server]:
    if not (BOARDGAME_IO / "node_modules").exists():
        install = ["npm", "ci", "--no-audit", "--no-fund", "--silent"]
        subprocess.run(install, cwd=BOARDGAME_IO, check=True)
    return _other_server("node", BOARDGAME_IO / "server.js")


def boardgame_io_players(server: Server, tables: int) -> Child:
    return Child("node", BOARDGAME_IO / "players.js", server.address, tables)
