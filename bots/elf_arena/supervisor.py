"""Hands games to worker processes, and sees that nothing outlives them."""

import os
import pickle
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Generator, Iterable
from contextlib import closing, suppress
from queue import Empty, SimpleQueue
from typing import IO, Any, Literal, TypeAlias, cast

from elf_arena.tournament import ArenaError, Tournament
from elf_process.family import APART, Family, Guard

Job: TypeAlias = Literal["play", "try_out"]  # A method of the worker's.

# There is a worker for each core already, so numerical libraries must not start a thread for each.
# With one hash seed, a set of strings has the same order in every worker.
_DEFAULTS = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
_DEFAULTS["PYTHONHASHSEED"] = "0"


def available_cores() -> list[int]:
    if hasattr(os, "sched_getaffinity"):
        return sorted(os.sched_getaffinity(0))
    return list(range(os.cpu_count() or 1))


def work_here(
    tournament: Tournament, job: Job, numbers: Iterable[int], workers: int, records: bool = False
) -> Generator[Any, None, None]:
    """Yields each answer as it comes. Closing the generator ends the workers at once."""
    waiting = deque(numbers)
    count = len(waiting)
    answers: SimpleQueue[object] = SimpleQueue()
    workers, cores = min(workers, count), available_cores()
    # A worker and its bots take turns, which is a fifth quicker on one core. And there no entry's
    # threads can slow another worker's game.
    is_pinned = (
        job == "play" and workers == len(cores) and any(b.is_confined for b in tournament.bots)
    )
    supervisors = [
        Supervisor(tournament, records, core=cores[n] if is_pinned else None)
        for n in range(workers)
    ]

    def supervise(supervisor: Supervisor) -> None:
        try:
            with closing(supervisor), suppress(IndexError):
                while True:
                    answers.put(supervisor.call(job, waiting.popleft()))
        except Exception as error:
            answers.put(error)

    threads = [threading.Thread(target=supervise, args=[each]) for each in supervisors]
    try:
        for thread in threads:
            thread.start()
        while count:
            with suppress(Empty):  # On Windows, Ctrl-C does not interrupt a wait without an end.
                answer = answers.get(timeout=1)
                if isinstance(answer, Exception):
                    raise answer
                count -= 1
                yield answer
    finally:
        for supervisor in supervisors:
            supervisor.stop()
        for thread in filter(threading.Thread.is_alive, threads):
            thread.join()


class Supervisor:
    """One worker process, which does one job at a time."""

    def __init__(
        self, tournament: Tournament, records: bool, cwd: str | None = None, core: int | None = None
    ) -> None:
        self._core = core
        self._greeting = tournament, records
        self._cwd = cwd
        self._is_stopped = False
        self._process: subprocess.Popen[bytes] | None = None

    def call(self, job: Job, number: int) -> Any:
        """Anyone can kill a worker, such as a system short of memory. Twice is no chance."""
        status = None
        for _ in range(2):
            requests = [(job, number)] if self._process else [self._greeting, (job, number)]
            process = self._process or self._start()
            with suppress(OSError, EOFError, pickle.UnpicklingError):
                if self._is_stopped:
                    raise ArenaError("The tournament was stopped.")
                cast(IO[bytes], process.stdin).write(b"".join(map(pickle.dumps, requests)))
                cast(IO[bytes], process.stdin).flush()
                if isinstance(answer := pickle.load(cast(IO[bytes], process.stdout)), ArenaError):
                    raise answer
                return answer
            self.close()
            if self._is_stopped:
                break
            status = process.returncode
        raise ArenaError(f"A worker process ended with status {status}.")

    def stop(self) -> None:
        """From another thread."""
        self._is_stopped = True
        if process := self._process:
            process.kill()

    def close(self) -> None:
        if process := self._process:
            self._family.kill()
            with suppress(OSError):
                process.communicate()
            self._guard.close()
            self._process = None

    def _start(self) -> "subprocess.Popen[bytes]":
        self._guard = guard = Guard("elf-arena-")
        self._process = process = subprocess.Popen(
            [sys.executable, "-P", "-m", "elf_arena.worker", guard.folder],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=self._cwd,
            env={**_DEFAULTS, **os.environ, guard.mark: "1"},
            **APART,
        )
        if self._core is not None:
            os.sched_setaffinity(process.pid, [self._core])
        self._family = Family(process.pid, guard.mark)
        return process
