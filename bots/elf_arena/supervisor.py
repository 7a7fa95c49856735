"""Runs games in worker processes, and outlives any bot that hangs or crashes in one."""

import threading
from collections import deque
from collections.abc import Generator, Iterable
from contextlib import closing, suppress
from queue import Empty, SimpleQueue

from elf_arena.outcome import Fault, Played, Tried
from elf_arena.tournament import ArenaError, Tournament
from elf_arena.worker_process import WorkerProcess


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
        self._worker: WorkerProcess | None = None

    def play(self, game: int) -> Played:
        """A lost game is played again from its seed, with the stand-in from the fatal move on."""
        faults = {
            seat: Fault(
                seat, 0, "was no longer asked, since it ran out of time in all its first games."
            )
            for seat, player in enumerate(self._tournament.lineup(game))
            if player in self._tournament.too_slow
        }
        last_words: dict[int, str] = {}
        doubted: set[int] = set()
        while not self._stop.is_set():
            worker = self._running_worker(self._tournament.timeout)
            answer = worker.call("play", game, list(faults.values()))
            if isinstance(answer, Played):
                return answer._replace(output=answer.output | last_words)
            # Anyone can have killed it, such as a system short of memory. Twice is no chance.
            if answer.seat in doubted or not worker.was_killed():
                faults[answer.seat], last_words[answer.seat] = answer, worker.output(answer.seat)
            doubted.add(answer.seat)
            self.close()
        raise ArenaError("The tournament was stopped.")

    def try_out(self, player: int, seconds: float) -> Tried:
        answer = self._running_worker(seconds).call("try_out", player)
        if isinstance(answer, Tried):
            return answer
        self.close()
        problem = f"did not load within {seconds:g} s." if answer.is_timeout else answer.problem
        return Tried(f"It {problem}", [])

    def _running_worker(self, timeout: float) -> WorkerProcess:
        if self._worker is None:
            self._worker = WorkerProcess(timeout, self._stop, self._cwd)
            self._worker.send((self._tournament, self._records))
        return self._worker

    def close(self) -> None:
        if self._worker is not None:
            self._worker.close()
            self._worker = None
