"""Runs games in worker processes, and outlives any bot that hangs or crashes in one."""

import os
import pickle
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Generator, Iterable
from contextlib import closing, suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from tempfile import TemporaryDirectory
from typing import IO, cast

from elf_bots.arena.activity import Activity
from elf_bots.arena.outcome import Fault, Played
from elf_bots.arena.tournament import ArenaError, Tournament
from elf_process.family import Family, new_mark

TICK_SECONDS = 0.1
# There is a worker for each core already, so numerical libraries must not start a thread for each.
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


def play_here(
    tournament: Tournament, games: Iterable[int], workers: int, records: bool = False
) -> Generator[Played, None, None]:
    """Yields each game as it ends. Closing the generator ends the workers at once."""
    waiting = deque(games)
    count = len(waiting)
    ended: SimpleQueue[Played | Exception] = SimpleQueue()
    stop = threading.Event()

    def supervise() -> None:
        try:
            with closing(Supervisor(tournament, records, stop)) as supervisor, suppress(IndexError):
                while True:
                    ended.put(supervisor.play(waiting.popleft()))
        except Exception as error:
            ended.put(error)

    threads = [threading.Thread(target=supervise) for _ in range(min(workers, count))]
    try:
        for thread in threads:
            thread.start()
        while count:
            with suppress(Empty):  # On Windows, Ctrl-C does not interrupt a wait without an end.
                answer = ended.get(timeout=1)
                if isinstance(answer, Exception):
                    raise answer
                count -= 1
                yield answer
    finally:
        stop.set()
        for thread in filter(threading.Thread.is_alive, threads):
            thread.join()


class Supervisor:
    """Plays one game at a time in a worker process, which it replaces when a bot takes it down."""

    def __init__(
        self,
        tournament: Tournament,
        records: bool,
        stop: threading.Event | None = None,
        cwd: str | None = None,
    ) -> None:
        self._tournament = tournament
        self._records = records
        self._stop = stop or threading.Event()
        self._cwd = cwd
        self._worker: _WorkerProcess | None = None

    def play(self, game: int) -> Played:
        """A lost game is played again from its seed, with the stand-in from the fatal move on."""
        faults: dict[int, Fault] = {}
        while not self._stop.is_set():
            if self._worker is None:
                self._worker = _WorkerProcess(self._tournament.timeout, self._stop, self._cwd)
                self._worker.send((self._tournament, self._records))
            answer = self._worker.play(game, list(faults.values()))
            if isinstance(answer, Played):
                return answer
            faults[answer.seat] = answer
            self.close()
        raise ArenaError("The tournament was stopped.")

    def close(self) -> None:
        if self._worker is not None:
            self._worker.close()
            self._worker = None


class _WorkerProcess:
    def __init__(self, timeout: float, stop: threading.Event, cwd: str | None) -> None:
        self._timeout = timeout
        self._folder = TemporaryDirectory(prefix="elf-arena-", ignore_cleanup_errors=True)
        self._activity = Activity(Path(self._folder.name))
        self._activity.leave()
        mark = new_mark()
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "elf_bots.arena.worker", self._folder.name, mark],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=cwd,
            # With one hash seed, a set of strings has the same order in every worker.
            env={**_ONE_THREAD, "PYTHONHASHSEED": "0", **os.environ, mark: "1"},
            start_new_session=True,  # Ctrl-C is for the arena.
        )
        self._family = Family(self._process.pid, mark)
        self._requests = cast(IO[bytes], self._process.stdin)
        self._answers = cast(IO[bytes], self._process.stdout)
        self._hung: tuple[int, int, int] | None = None
        self._closed = threading.Event()
        self._watchdog = threading.Thread(target=self._watch, args=(stop,), daemon=True)
        self._watchdog.start()

    def send(self, request: object) -> None:
        with suppress(OSError):  # It has died, which the next read shows.
            pickle.dump(request, self._requests)
            self._requests.flush()

    def play(self, game: int, faults: list[Fault]) -> Played | Fault:
        """The game, or the fault that ended the process."""
        self._activity.new_game()
        self.send((game, faults))
        try:
            answer: Played | ArenaError = pickle.load(self._answers)
        except (EOFError, pickle.UnpicklingError):
            return self._cause_of_death()
        if isinstance(answer, ArenaError):
            raise answer
        return answer

    def close(self) -> None:
        self._closed.set()
        self._watchdog.join()
        with suppress(OSError), self._process:
            self._family.kill()
        self._activity.close()
        self._folder.cleanup()

    def _cause_of_death(self) -> Fault:
        status = self._process.wait()
        running = self._hung or self._activity.running()
        if running is None:
            raise ArenaError(f"A worker process ended with status {status}, through no bot's move.")
        _, move, seat = running
        if self._hung:
            return Fault(seat, move, f"did not decide within {self._timeout:g} s.")
        return Fault(seat, move, f"ended its process with status {status}.")

    def _watch(self, stop: threading.Event) -> None:
        """It counts ticks and not the clock, so that a laptop's sleep is nobody's fault."""
        last, ticks = None, 0
        while not self._closed.wait(TICK_SECONDS):
            running = self._activity.running()
            ticks = ticks + 1 if running and running == last else 0
            last = running
            if ticks * TICK_SECONDS >= self._timeout:
                self._hung = running
            if self._hung or stop.is_set():
                self._family.kill()
                return
