"""Brakes, so that one guest's haste costs nobody else."""

import time
from collections.abc import Callable

MOST_KEYS = 10_000


class Brake:
    """Allows `burst` times at once, and `per_second` after that."""

    def __init__(
        self, burst: int, per_second: float, now: Callable[[], float] = time.monotonic
    ) -> None:
        self._step = 1 / per_second
        self._credit = (burst - 1) * self._step
        self._now = now
        self._paid_until: dict[str, float] = {}

    def wait(self, key: str = "") -> float:
        """The seconds until the next time is allowed."""
        return max(self._paid_until.get(key, 0) - self._now() - self._credit, 0)

    def spend(self, key: str = "") -> None:
        self._paid_until[key] = max(self._paid_until.pop(key, 0), self._now()) + self._step
        if len(self._paid_until) > MOST_KEYS:
            del self._paid_until[next(iter(self._paid_until))]


class Allowance:
    """A brake for each guest, and a wider one for their address, because keys cost nothing.

    What a guest's own brake stops is not counted against the others at their address.
    """

    def __init__(self, burst: int, per_second: float, guests: int) -> None:
        self._by_guest = Brake(burst, per_second)
        self._by_address = Brake(burst * guests, per_second * guests)

    def is_spent(self, guest: str, address: str) -> bool:
        return bool(self._by_guest.wait(guest) or self._by_address.wait(address))

    def spend(self, guest: str, address: str) -> None:
        self._by_guest.spend(guest)
        self._by_address.spend(address)

    def allows(self, guest: str, address: str) -> bool:
        if allowed := not self.is_spent(guest, address):
            self.spend(guest, address)
        return allowed
