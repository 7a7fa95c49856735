"""One viewer's stream: a cursor into the table's events, never a queue."""

import asyncio
import time
import zlib
from collections.abc import Awaitable, Callable
from typing import Protocol

from elf import v1 as pb
from elf_rules import Refusal, legal
from elf_rules.redact.encoder import events_check
from elf_server.tables.member import Member
from elf_server.tables.move_queue import Order
from elf_server.tables.table_state import TableState
from elf_server.tables.timekeeper import Timekeeper

_MORE = pb.WatchResponse(more=True).SerializeToString()


class WriteSpacing:
    """Spaces out the writes to one table's spectators, so that a crowd cannot slow other tables.

    Each of 200 spectators gets a view at least twice a second, and all the events.
    """

    GAP_SECONDS = 0.002

    def __init__(self) -> None:
        self._free_at = 0.0

    async def wait(self) -> None:
        now = time.monotonic()
        turn = max(now, self._free_at)
        self._free_at = turn + self.GAP_SECONDS
        if turn > now:
            await asyncio.sleep(turn - now)


class _Table(Protocol):
    state: TableState
    timekeeper: Timekeeper
    spacing: WriteSpacing

    def submit(self, order: Order) -> None: ...
    def close_stream(self, stream: "Stream") -> None: ...


class Stream:
    def __init__(self, table: _Table, member: Member, request: pb.WatchRequest) -> None:
        self.table, self.member = table, member  # They change when a ticket is drawn.
        self.only_prompts = request.only_prompts
        self.hears_offers = request.offers
        self.has_ended = False
        self._cursor = request.after_event
        self._check = _check_position(table.state, member, request)
        self._shown_prompt = 0
        self._due = True
        self._wake: asyncio.Future[None] | None = None
        self._end: Exception | None = None

    def notify(self) -> None:
        """The table has changed. This never waits, however slow the reader is."""
        if not self._due and (not self.only_prompts or self._has_news()):
            self.wake()

    def wake(self) -> None:
        self._due = True
        if self._wake is not None and not self._wake.done():
            self._wake.set_result(None)

    def end(self, why: Exception) -> None:
        """Makes `run` raise."""
        if not self.has_ended:
            self.has_ended, self._end = True, why
            self.wake()

    async def run(self, write: Callable[[bytes], Awaitable[None]]) -> None:
        """Writes encoded responses, up to the one with the result."""
        new_future = asyncio.get_running_loop().create_future
        try:
            while True:
                if self._end is not None:
                    raise self._end
                table, member = self.table.state, self.member
                events, self._cursor = table.events.page(self._cursor, member.id)
                self._check = zlib.crc32(events, self._check)
                events += events_check(self._check)
                if self._cursor < len(table.events):
                    await write(events + _MORE)
                    continue
                self._due = False
                self._shown_prompt = self._prompt()
                is_last = table.is_finished
                clocks = self.table.timekeeper.clocks()
                await write(events + table.views.encode(table, member.seat, clocks))
                if is_last:
                    return
                if not self._due:
                    self._wake = new_future()
                    await self._wake
                if member.seat is None and self._end is None:
                    await self.table.spacing.wait()
        finally:  # An error's traceback leads back here, and the cycle would keep the table alive.
            self.has_ended, self._end = True, None

    def _prompt(self) -> int:
        game, seat = self.table.state.game, self.member.seat
        return 0 if game is None or seat is None else legal.prompt_id(game, seat)

    def _has_news(self) -> bool:
        return self._prompt() not in (0, self._shown_prompt) or self.table.state.is_finished


def _check_position(table: TableState, member: Member, request: pb.WatchRequest) -> int:
    """The check of the events that the reader has. They must be the ones that the table has.

    It covers only what that reader may see, so it gives nothing away.
    """
    after, last, check, cursor = request.after_event, len(table.events), 0, 0
    if not 0 <= after <= last:
        message = f"after_event is {after}. It must be from 0 to {last}. Watch again from 0."
        raise Refusal(pb.REASON_BAD_AFTER_EVENT, message, last=last)
    while cursor < after:
        events, cursor = table.events.page(cursor, member.id, min(after - cursor, 1000))
        check = zlib.crc32(events, check)
    if after and request.events_check not in (0, check):
        message = "The server went back in time, and lost some of your events. Watch again from 0."
        raise Refusal(pb.REASON_BAD_AFTER_EVENT, message, last=last)
    return check


def seat_freed(timed_out: bool) -> Refusal:
    why = "you were away for too long" if timed_out else "you left, or held too many places"
    return Refusal(pb.REASON_SEAT_FREED, f"Your seat was freed because {why}. Join again.")
