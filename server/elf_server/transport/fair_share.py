"""Keeps a connection that floods the server with costly reads from starving the others."""

import asyncio
import time
from collections.abc import Callable
from weakref import WeakValueDictionary

COSTLY_SECONDS = 0.001


class FairShare:
    """A connection's reads take turns, and a costly one is followed by a rest.

    gRPC hands over all calls in one queue. Waiting here takes a flood out of that queue, and
    leaves it at most a quarter of the server's time.
    """

    def __init__(self) -> None:
        self._turns: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def run(self, peer: str, read: Callable[[], bytes]) -> bytes:
        async with self._turns.setdefault(peer, asyncio.Lock()):
            began = time.perf_counter()
            response = read()
            if (took := time.perf_counter() - began) > COSTLY_SECONDS:
                await asyncio.sleep(3 * took)
        return response
