"""The time by which tables, limits and tokens run. A test hands in its own."""

import asyncio
import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_LOOK_SECONDS = 0.1
_STALL_SECONDS = 0.25
_LONG_STALL_SECONDS = 2.0  # Connections may have broken meanwhile.


class Clock:
    """Time in which the server stood still, stopped, asleep or blocked, is charged to nobody."""

    def __init__(self) -> None:
        self.restarted_at = -math.inf
        self._seen = time.monotonic(), time.time()
        self._lost = 0.0

    def now(self) -> float:
        """Seconds in which the server could take moves."""
        (steady, date), self._seen = self._seen, (time.monotonic(), time.time())
        gap = self._seen[0] - steady
        if gap > _STALL_SECONDS:
            self._lost += gap
        now = self._seen[0] - self._lost
        # Where the steady time stands still during sleep, the date shows it.
        if max(gap, self._seen[1] - date) > _LONG_STALL_SECONDS:
            self.restarted_at = now
        return now

    def restart_countdowns(self) -> None:
        """Nobody could move just now, so everyone gets their full time, as after a restart."""
        self.restarted_at = self.now()

    @contextmanager
    def running(self) -> Iterator[None]:
        """Looks at the time so often that a gap can only be a stall."""

        timer = self.call_later(_LOOK_SECONDS, lambda: look())

        def look() -> None:
            nonlocal timer
            self.now()
            timer = self.call_later(_LOOK_SECONDS, look)

        try:
            yield
        finally:
            timer.cancel()

    def date(self) -> float:
        """Seconds since 1970."""
        return time.time()

    def call_later(self, seconds: float, call: Callable[[], None]) -> asyncio.TimerHandle:
        return asyncio.get_running_loop().call_later(seconds, call)
