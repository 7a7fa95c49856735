"""A finished game: its replay, its review, and its record to take home."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Hashable
from functools import partial
from typing import Generic, TypeVar
from urllib.parse import quote
from weakref import WeakValueDictionary

from starlette.datastructures import QueryParams
from starlette.responses import Response

from elf import v1 as pb
from elf_bots.review.findings import Review
from elf_rules import RecordError, dump_record
from elf_session.errors import Mistake
from elf_session.review import Turns, review_of
from elf_session.tables import is_solo
from elf_web.guests import Guest
from elf_web.table.forms import number
from elf_web.web.visit import Visit
from elf_words.language import _
from elf_words.refusals import explain_record
from elf_words.timeline import Timeline

KEPT = 8  # Results that nobody has asked for lately.
WANTED_SECONDS = 30  # After that, whoever asked has gone.
WAITING_SECONDS = 3  # Then the page says that the work goes on, and asks again.

Value = TypeVar("Value")


class Latest(Generic[Value]):
    """Work that may take longer than a request, and its results for as long as they are wanted.

    A guest's jobs run one after another, so that who asks for many delays only their own.
    """

    def __init__(self) -> None:
        self._tasks: dict[Hashable, tuple[asyncio.Task[Value], float]] = {}  # The latest last.
        self._queues: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def get(
        self, key: Hashable, guest: str, work: Callable[[], Awaitable[Value]]
    ) -> Value | None:
        """None if it is not done yet."""
        now, known = time.monotonic(), self._tasks.pop(key, None)
        task = known[0] if known else asyncio.create_task(self._in_turn(guest, work))
        self._tasks[key] = task, now
        for old, (job, asked) in list(self._tasks.items())[:-KEPT]:
            if asked < now - WANTED_SECONDS:
                del self._tasks[old]
                job.cancel()
        await asyncio.wait([task], timeout=WAITING_SECONDS)
        if not task.done() or task.cancelled():
            return None
        if task.exception():
            self._tasks.pop(key, None)
        return task.result()

    async def _in_turn(self, guest: str, work: Callable[[], Awaitable[Value]]) -> Value:
        async with self._queues.setdefault(guest, asyncio.Lock()):
            return await work()


class Games:
    def __init__(self) -> None:
        self._timelines = Latest[Timeline]()
        self._reviews = Latest[Review]()
        self._turns = Turns()

    async def replay(self, visit: Visit, fields: QueryParams) -> Response:
        """With `step`, only the part that changes from move to move."""
        game, guest = fields["game"], visit.guest
        read = partial(self._read, visit, game)
        timeline = await self._timelines.get((game, visit.language), guest.id, read)
        if timeline is None:
            return visit.page("reading.html", 202)
        own = next((past.placing.seat for past in guest.games if past.game_id == game), None)
        seat, record = number(fields.get("seat")), timeline.record
        _check_owner(guest, record)
        if seat is None or seat >= len(record.players):
            seat = record.result.winners[0] if own is None else own
        template, judged = "game/replay.html", None
        if "step" not in fields:
            judge = partial(review_of, record, [seat], self._turns)
            template = "game/page.html"
            judged = await self._reviews.get((game, seat), guest.id, judge)
        at = min(number(fields.get("move")) or 0, timeline.last)
        async with self._turns.take():  # Thirty such pages at once would hold up every table.
            values = {"timeline": timeline, "at": at, "rounds": _rounds(timeline, at), "seat": seat}
            return visit.page(template, 200, judged=judged, is_own=seat == own, **values)

    async def record(self, visit: Visit, fields: QueryParams) -> Response:
        record = await _fetch(visit, fields["game"])
        _check_owner(visit.guest, record)
        headers = {"content-disposition": f'attachment; filename="{quote(record.game_id)}.json"'}
        text = await asyncio.to_thread(dump_record, record)
        return Response(text, headers=headers, media_type="application/json")

    async def _read(self, visit: Visit, game: str) -> Timeline:
        record = await _fetch(visit, game)
        try:
            async with self._turns.take():
                timeline = Timeline(record, lazy=True)
            await self._turns.in_slices(timeline.read())
        except RecordError as error:
            raise Mistake(explain_record(error, record)) from None
        return timeline


def _check_owner(guest: Guest, record: pb.GameRecord) -> None:
    has_played = any(past.game_id == record.game_id for past in guest.games)
    if is_solo(record.table) and not (has_played or guest.place_at(record.table)):
        raise Mistake(_("That was a solo game. Only its player can open it."))


def _rounds(timeline: Timeline, at: int) -> list[int]:
    """The positions a round back and a round on."""
    positions = []
    for step in (-1, 1):
        timeline.go_to(at)
        timeline.go_rounds(step)
        positions.append(timeline.position)
    return positions


async def _fetch(visit: Visit, game: str) -> pb.GameRecord:
    async with visit.site.connect() as connection:
        return await connection.get_game(game)
