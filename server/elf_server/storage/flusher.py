"""Brings what the journal has written onto the disk, for many writes at once.

A flush takes as long for one write as for a hundred. It blocks the event loop, which costs little,
since nothing may be answered meanwhile, and so `Clock` charges a disk that hangs to nobody.
"""

import asyncio
from collections.abc import Callable
from typing import NoReturn

GATHER_SECONDS = 0.002


class Flusher:
    """After a failed flush the system may have dropped the writes, and a second one would not say
    so. They have been applied and cannot be taken back, so `give_up` must end the process.
    """

    def __init__(self, flush: Callable[[], None], give_up: Callable[[OSError], NoReturn]) -> None:
        self._flush = flush
        self._give_up = give_up
        self._done = asyncio.Event()
        self._done.set()
        self._changes = 0
        self._is_busy = False
        self._timer: asyncio.Handle | None = None

    def wrote(self, changes: int) -> None:
        """Waits for company only if the last flush had some, so a lone table loses no time."""
        self._changes += changes
        if self._done.is_set():
            self._done.clear()
            delay = GATHER_SECONDS if self._is_busy else 0
            self._timer = asyncio.get_running_loop().call_later(delay, self.flush)

    async def flushed(self) -> None:
        """Returns when all that was written before the call is on the disk."""
        await self._done.wait()

    def flush(self) -> None:
        if self._timer:
            self._timer.cancel()
        try:
            self._flush()
        except OSError as error:
            self._give_up(error)
        self._is_busy, self._changes = self._changes > 1, 0
        self._done.set()
