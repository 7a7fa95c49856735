"""Any number of countdowns that can be paused, on one timer."""

import asyncio
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from typing import Generic, TypeVar

from elf_server.clock import Clock

Key = TypeVar("Key", bound=Hashable)


@dataclass(slots=True)
class _Countdown:
    full: float
    left: float  # Seconds, as of the last update.
    running: bool


class Countdowns(Generic[Key]):
    """Its owner says which countdowns there should be now; it remembers how far each has got."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._countdowns: dict[Key, _Countdown] = {}
        self._updated = 0.0
        self._timer: asyncio.TimerHandle | None = None

    def __bool__(self) -> bool:
        return bool(self._countdowns)

    def update(
        self, wanted: Iterable[tuple[Key, float, bool]], call: Callable[[], None], not_before: float
    ) -> None:
        """Takes (key, full seconds, running). A known key goes on, and a missing one ends.

        `call` comes when the first runs out, but not within `not_before` seconds.
        """
        left = self.left()
        self.clear()
        self._updated = self._clock.now()
        self._countdowns = {
            key: _Countdown(seconds, left.get(key, seconds), running)
            for key, seconds, running in wanted
        }
        if due := [each.left for each in self._countdowns.values() if each.running]:
            delay = max(min(due), not_before)
            self._timer = self._clock.call_later(delay, call)

    def clear(self) -> None:
        self._countdowns = {}
        if self._timer is not None:
            self._timer.cancel()
            self._timer = None

    def left(self) -> dict[Key, float]:
        now, restarted_at = self._clock.now(), self._clock.restarted_at
        if restarted_at >= self._updated:
            self._updated = restarted_at
            for each in self._countdowns.values():
                each.left = each.full
        return {
            key: max(each.left - (now - self._updated), 0) if each.running else each.left
            for key, each in self._countdowns.items()
        }

    def pop_expired(self) -> Key | None:
        """One that has run out. If it is wanted again, it starts from the top."""
        for key, left in self.left().items():
            if left == 0 and self._countdowns[key].running:
                del self._countdowns[key]
                return key
        return None
