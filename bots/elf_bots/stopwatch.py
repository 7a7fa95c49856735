"""The time that a bot may be charged with. It leaves out what the arena or the checker has lost."""

import threading
import time
from collections.abc import Callable
from typing import Self

TICK_SECONDS = 0.05
LONGEST_TICK = 0.25  # In a longer one, this process was stopped or the machine slept.
NOTABLE_LOSS = 0.5
TRIES = 4  # A game with a fault and such a loss is played again, but not for ever.


class Stopwatch:
    """Runs inside `with`, while this process runs and `is_held_up` says no."""

    def __init__(self, is_held_up: Callable[[], bool]) -> None:
        self._is_held_up = is_held_up
        self._counted = self._lost = 0.0
        self._ticked = time.time()  # Unlike the monotonic clock, it goes on in a laptop's sleep.
        self._lock = threading.Lock()
        self._ended = threading.Event()

    def __enter__(self) -> Self:
        threading.Thread(target=self._run, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._ended.set()

    def seconds(self) -> float:
        with self._lock:
            before, self._ticked = self._ticked, time.time()
            passed = max(self._ticked - before, 0)
            counted = 0 if self._is_held_up() else min(passed, LONGEST_TICK)
            self._counted += counted
            self._lost += passed - counted
            return self._counted

    def has_lost_time(self) -> bool:
        """If so, a clock that we do not own may have run out: a table's, or the bot's patience."""
        self.seconds()
        return self._lost > NOTABLE_LOSS

    def _run(self) -> None:
        while not self._ended.wait(TICK_SECONDS):
            self.seconds()
