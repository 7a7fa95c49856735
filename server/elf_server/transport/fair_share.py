"""Keeps a connection that floods the server from starving the others.

gRPC hands over all calls in one queue, and a connection can have only so many open. So a call that
waits here is out of that queue, and keeps its sender from adding another. A move never waits here.
"""

import asyncio
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TypeVar

from elf import v1 as pb
from elf_rules import Refusal
from elf_server.lobby.long_jobs import NotYet

Answer = TypeVar("Answer")
SHARE = 0.25  # Of the server's time.
BURST_SECONDS = 0.1  # A connection that has been quiet may be so far ahead of its share.
CALL_SECONDS = 0.0004  # What gRPC itself spends on a call.
BYTE_SECONDS = 0.000002  # Makes up for memory: a chat line is kept.


@dataclass(slots=True)
class _Account:
    paid_until: float = 0
    turn: asyncio.Lock = field(default_factory=asyncio.Lock)


class FairShare:
    def __init__(self, max_streams: int) -> None:
        self._max_streams = max_streams
        self._streams: Counter[str] = Counter()
        self._accounts: dict[str, _Account] = {}
        self._swept_at = 0.0

    async def run(self, peer: str, work: Callable[[], Answer], size: int = 0) -> Answer:
        """Waits until the connection is within its share, and charges it for the work."""
        while True:
            account = self._account(peer)
            async with account.turn:
                if (ahead := account.paid_until - time.monotonic()) > BURST_SECONDS:
                    await asyncio.sleep(ahead - BURST_SECONDS * 0.9)  # Then a few go at once.
                began, cpu = time.monotonic(), time.thread_time()
                try:
                    return work()
                except NotYet as not_yet:
                    job = not_yet.job
                finally:
                    cost = time.thread_time() - cpu + CALL_SECONDS + size * BYTE_SECONDS
                    account.paid_until = max(account.paid_until, began) + cost / SHARE
            await asyncio.shield(job)  # Others may be waiting for it too.

    async def charge(self, peer: str) -> None:
        """For a call that was refused, or a move that had been made already."""
        await self.run(peer, lambda: None)

    @contextmanager
    def stream(self, peer: str) -> Iterator[None]:
        """Streams must not take all of a connection's calls, or its moves would wait for ever."""
        if self._streams[peer] >= (most := self._max_streams):
            message = f"This connection already has {most} streams open. Open another connection."
            raise Refusal(pb.REASON_TOO_MANY_STREAMS, message, limit=most)
        self._streams[peer] += 1
        try:
            yield
        finally:
            self._streams[peer] -= 1
            if not self._streams[peer]:
                del self._streams[peer]

    def _account(self, peer: str) -> _Account:
        if (now := time.monotonic()) > self._swept_at + 1:
            self._swept_at = now
            self._accounts = {
                each: account
                for each, account in self._accounts.items()
                if account.paid_until > now or account.turn.locked()
            }
        return self._accounts.get(peer) or self._accounts.setdefault(peer, _Account())
