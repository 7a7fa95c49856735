"""One worker process, seen from outside: its pipes, its output, and how long a strategy takes."""

import codecs
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress
from io import BufferedReader
from typing import IO, Any, cast

from elf_arena.activity import STACK_FILE, Activity
from elf_arena.outcome import Fault
from elf_arena.seat_output import as_kept, take_output
from elf_arena.tournament import ArenaError
from elf_bots.fault import traceback_of_dump
from elf_bots.stopwatch import TICK_SECONDS, Stopwatch
from elf_process.family import APART, Family, Guard, is_stopped

# There is a worker for each core already, so numerical libraries must not start a thread for each.
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
_KILLED = -9, -15
NOTICE_SECONDS = 5


class WorkerProcess:
    def __init__(self, timeout: float, stop: threading.Event, cwd: str | None) -> None:
        self._timeout = timeout
        self._stop = stop
        self._guard = guard = Guard("elf-arena-")
        self._activity = Activity(guard.folder)
        self._activity.leave()
        # With one hash seed, a set of strings has the same order in every worker.
        defaults = {**_ONE_THREAD, "PYTHONHASHSEED": "0"}
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "elf_arena.worker", guard.folder],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            cwd=cwd,
            env={**defaults, **os.environ, "PYTHONIOENCODING": "utf-8", guard.mark: "1"},
            **APART,
        )
        self._family = Family(self._process.pid, guard.mark)
        self._requests = cast(IO[bytes], self._process.stdin)
        self._answers = cast(IO[bytes], self._process.stdout)
        self._hung: tuple[int, int, int] | None = None
        self._writing_since: float | None = None
        self._closed = threading.Event()
        self._relay = threading.Thread(target=self._pass_output_on, daemon=True)
        self._watchdog = threading.Thread(target=self._watch, daemon=True)
        self._relay.start()
        self._watchdog.start()

    def send(self, request: object) -> None:
        with suppress(OSError):  # It has died, which the next read shows.
            pickle.dump(request, self._requests)
            self._requests.flush()

    def call(self, method: str, *arguments: object) -> Any:
        """What that method of the `Worker` gives, or the `Fault` that ended the process."""
        self._activity.new_game()
        self.send((method, *arguments))
        try:
            answer = pickle.load(self._answers)
        except (EOFError, pickle.UnpicklingError):
            return self._cause_of_death()
        if isinstance(answer, ArenaError):
            raise answer
        return answer

    def output(self, seat: int) -> str:
        """What that seat had printed when the process ended."""
        return as_kept(take_output(self._guard.folder, seat))

    def was_killed(self) -> bool:
        """By someone else."""
        return not self._hung and self._process.returncode in _KILLED

    def close(self) -> None:
        self._closed.set()
        self._watchdog.join()
        self._family.kill()
        self._process.wait()
        self._activity.close()
        self._guard.close()
        for pipe in (self._requests, self._answers):
            with suppress(OSError):
                pipe.close()
        self._relay.join(1)
        while self._writing_since and not self._stop.is_set():
            self._relay.join(1)

    def _cause_of_death(self) -> Fault:
        status = self._process.wait()
        running = self._hung or self._activity.running()
        if running is None:
            raise ArenaError(f"A worker process ended with status {status}, through no bot's move.")
        _, move, seat = running
        where = traceback_of_dump((self._guard.folder / STACK_FILE).read_text("ascii", "replace"))
        if self._hung:
            return Fault(seat, move, f"did not decide within {self._timeout:g} s.", where)
        return Fault(seat, move, f"ended its process with status {status}.", where)

    def _ask_where_it_hangs(self) -> None:
        if sys.platform != "win32":
            self._process.send_signal(signal.SIGUSR1)
            with suppress(OSError):
                for _ in range(20):  # Its own module is the last line.
                    if b"_run_module_as_main" in (self._guard.folder / STACK_FILE).read_bytes():
                        return
                    time.sleep(TICK_SECONDS)

    def _pass_output_on(self) -> None:
        """By this way round, we know when a strategy waits for whoever reads our output."""
        decoder = codecs.getincrementaldecoder("utf-8")("replace")
        with cast(BufferedReader, self._process.stderr) as output:
            while data := output.read1():
                self._writing_since = time.monotonic()
                with suppress(OSError, ValueError):  # Nobody reads it, which is not its fault.
                    print(decoder.decode(data), end="", file=sys.stderr, flush=True)
                self._writing_since = None

    def _is_held_up(self) -> bool:
        since = self._writing_since
        blocked = since is not None and time.monotonic() - since > TICK_SECONDS
        return blocked or is_stopped(self._process.pid)

    def _watch(self) -> None:
        stopwatch = Stopwatch(self._is_held_up)  # This loop makes it tick.
        last, since, ticks_stopped = None, 0.0, 0
        while not self._closed.wait(TICK_SECONDS):
            running = self._activity.running()
            self._activity.seconds = now = stopwatch.seconds()
            if running != last:
                last, since = running, now
            if running and now - since >= self._timeout:
                self._hung = running
                self._ask_where_it_hangs()
            if self._hung or self._stop.is_set():
                self._family.kill()
                return
            ticks_stopped = ticks_stopped + 1 if is_stopped(self._process.pid) else 0
            if ticks_stopped == round(NOTICE_SECONDS / TICK_SECONDS):
                with suppress(OSError):
                    print(f"Waiting for the stopped worker {self._process.pid}.", file=sys.stderr)
