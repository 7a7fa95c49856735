"""A finished game: its replay, its review, and its record to take home."""

import asyncio
from collections.abc import Awaitable, Callable, Hashable
from typing import Generic, TypeVar
from urllib.parse import quote

from starlette.datastructures import QueryParams
from starlette.responses import Response

from elf import v1 as pb
from elf_bots.review.findings import Review
from elf_rules import RecordError, dump_record
from elf_session.errors import Mistake
from elf_session.review import in_slices, review_of
from elf_web.table.forms import number
from elf_web.web.visit import Visit
from elf_words.refusals import explain_record
from elf_words.timeline import Timeline

KEPT = 8
WAITING_SECONDS = 3  # Then the page says that the work goes on, and asks again.

Value = TypeVar("Value")


class Latest(Generic[Value]):
    """Work that may take longer than a request, and the latest few of its results."""

    def __init__(self) -> None:
        self._tasks: dict[Hashable, asyncio.Future[Value]] = {}  # The latest last.

    async def get(self, key: Hashable, work: Callable[[], Awaitable[Value]]) -> Value | None:
        """None if it is not done yet."""
        self._tasks[key] = task = self._tasks.pop(key, None) or asyncio.ensure_future(work())
        if len(self._tasks) > KEPT:
            self._tasks.pop(next(iter(self._tasks))).cancel()
        await asyncio.wait([task], timeout=WAITING_SECONDS)
        if not task.done() or task.cancelled():
            return None
        if task.exception():
            self._tasks.pop(key, None)
        return task.result()


class Games:
    def __init__(self) -> None:
        self._timelines = Latest[Timeline]()
        self._reviews = Latest[Review]()

    async def replay(self, visit: Visit, fields: QueryParams) -> Response:
        """With `step`, only the part that changes from move to move."""
        game = fields["game"]
        timeline = await self._timelines.get((game, visit.language), lambda: _read(visit, game))
        if timeline is None:
            return visit.page("reading.html", 202)
        own = (past.placing.seat for past in visit.guest.games if past.game_id == game)
        seat, record = number(fields.get("seat")), timeline.record
        if seat is None or seat >= len(record.players):
            seat = next(own, record.result.winners[0])
        at = min(number(fields.get("move")) or 0, timeline.last)
        values = {"timeline": timeline, "at": at, "rounds": _rounds(timeline, at), "seat": seat}
        if "step" in fields:
            return visit.page("game/replay.html", 200, **values)
        judged = await self._reviews.get((game, seat), lambda: review_of(record, [seat]))
        return visit.page("game/page.html", 200, judged=judged, **values)

    async def record(self, visit: Visit, fields: QueryParams) -> Response:
        record = await _fetch(visit, fields["game"])
        headers = {"content-disposition": f'attachment; filename="{quote(record.game_id)}.json"'}
        text = await asyncio.to_thread(dump_record, record)
        return Response(text, headers=headers, media_type="application/json")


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


async def _read(visit: Visit, game: str) -> Timeline:
    record = await _fetch(visit, game)
    try:
        timeline = Timeline(record, lazy=True)
        await in_slices(timeline.read())
    except RecordError as error:
        raise Mistake(explain_record(error, record)) from None
    return timeline
