"""A clock that stands still until the test moves it."""

import asyncio
import time

from elf_server.clock import Clock


class Timer:
    def __init__(self, timers, due, call):
        self.timers, self.due, self.call = timers, due, call
        timers.append(self)

    def cancel(self):
        if self in self.timers:
            self.timers.remove(self)


class HandClock(Clock):
    def __init__(self):
        super().__init__()
        self.seconds = 1000.0
        self.timers = []
        self._zero = time.time() - self.seconds

    def now(self):
        return self.seconds

    def date(self):
        return self._zero + self.seconds

    def call_later(self, seconds, call):
        if seconds <= 0:
            return asyncio.get_running_loop().call_later(0, call)
        return Timer(self.timers, self.seconds + seconds, call)

    def advance(self, seconds):
        """Jumps, and calls what has come due by then."""
        self.seconds += seconds
        for timer in sorted(self.timers, key=lambda timer: timer.due):
            if timer.due <= self.seconds and timer in self.timers:
                timer.cancel()
                timer.call()
