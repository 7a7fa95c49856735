"""What a person has sent. It arrives once and in its order, or they are told why not."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from typing import NamedTuple, TypeAlias

from elf_session.errors import refusal_is_mistake
from elf_words.text import Text

LATE_SECONDS = 0.5  # What arrives sooner need not flash up as being on its way.

Sending: TypeAlias = asyncio.Task[None]  # It ends when the server has it, or raises `Mistake`.


class _Item(NamedTuple):
    label: Text
    since: float


class Outbox:
    """The order matters: a card keeps a pact only if the pact's acceptance has come first."""

    def __init__(self) -> None:
        self._items: dict[Sending, _Item] = {}
        self._turn = asyncio.Lock()

    def send(self, label: Text, call: Callable[[], Awaitable[object]]) -> Sending:
        """`label` names it to the person. It is empty for what they did not ask for."""

        async def deliver() -> None:
            async with self._turn:
                with refusal_is_mistake():
                    await call()

        sending = asyncio.create_task(deliver())
        self._items[sending] = _Item(label, time.monotonic())
        sending.add_done_callback(self._items.pop)
        return sending

    def on_its_way(self, seconds: float = LATE_SECONDS) -> list[Text]:
        """The labels of all that has been so for that long."""
        since = time.monotonic() - seconds
        return [item.label for item in self._items.values() if item.label and item.since <= since]

    async def flush(self, seconds: float) -> None:
        if self._items:
            await asyncio.wait(self._items, timeout=seconds)

    async def close(self) -> None:
        for sending in (unsent := list(self._items)):
            sending.cancel()
        await asyncio.gather(*unsent, return_exceptions=True)
