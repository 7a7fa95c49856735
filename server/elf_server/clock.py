"""The time by which tables, limits and tokens run. A test hands in its own."""

import asyncio
import time
from collections.abc import Callable


class Clock:
    def now(self) -> float:
        """Seconds that never go back."""
        return time.monotonic()

    def date(self) -> float:
        """Seconds since 1970."""
        return time.time()

    def call_later(self, seconds: float, call: Callable[[], None]) -> asyncio.TimerHandle:
        return asyncio.get_running_loop().call_later(seconds, call)
