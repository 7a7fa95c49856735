"""A brake, so that one guest's haste costs nobody else."""

import time

from elf_process.buckets import Buckets


class Brake:
    """A bucket for each guest, and a wider one for their address, because keys cost nothing.

    What a guest's own bucket stops is not counted against the others at their address.
    """

    def __init__(self, burst: int, per_second: float, guests: int) -> None:
        self._by_guest = Buckets(burst, per_second)
        self._by_address = Buckets(burst * guests, per_second * guests)

    def is_spent(self, guest: str, address: str) -> bool:
        now = time.monotonic()
        return self._by_guest.is_spent(guest, now) or self._by_address.is_spent(address, now)

    def spend(self, guest: str, address: str) -> None:
        now = time.monotonic()
        self._by_guest.spend(guest, now)
        self._by_address.spend(address, now)

    def allows(self, guest: str, address: str) -> bool:
        if allowed := not self.is_spent(guest, address):
            self.spend(guest, address)
        return allowed
