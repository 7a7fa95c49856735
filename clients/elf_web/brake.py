"""A brake, so that one guest's haste costs nobody else."""

import asyncio
import time

from elf_process.buckets import Buckets


class Brake:
    """A bucket for each guest, and a wider one for their address, because keys cost nothing.

    A guest's own bucket refuses. That of the address only slows down: behind a proxy it is all's.
    """

    def __init__(self, burst: int, per_second: float, guests: int) -> None:
        self._by_guest = Buckets(burst, per_second)
        self._by_address = Buckets(burst * guests, per_second * guests)

    async def lets_pass(self, guest: str, address: str, counts: bool = True) -> bool:
        if self._by_guest.is_spent(guest, now := time.monotonic()):
            return False
        if counts:
            self._by_guest.spend(guest, now)
        if delay := self._by_address.delay(address, now, spend=counts):
            await asyncio.sleep(delay)
        return True
