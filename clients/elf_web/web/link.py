"""The WebSocket between a page and its table. Parts of the page go down, and taps come up."""

import asyncio
import time
from collections import Counter
from contextlib import suppress

from starlette.datastructures import QueryParams
from starlette.websockets import WebSocket, WebSocketDisconnect

from elf_process.buckets import Bucket
from elf_rules.names import TABLE_NAME_LENGTH
from elf_sdk import Unreachable
from elf_web.drawing import table_path
from elf_web.table.screen import LadderScreen, Screen
from elf_web.table.tab import Tab
from elf_web.table.viewer import Viewer
from elf_web.web.visit import Visit
from elf_words.language import _

HEARTBEAT_SECONDS = 4  # The page answers each.
SILENT_SECONDS = 12  # Then the link is dead. The page's script waits as long.
SOCKETS_PER_GUEST = 12


async def link(socket: WebSocket) -> None:
    visit = Visit(socket)
    site, (guest, address) = visit.site, visit.asker
    if not (visit.is_from_own_page and await site.requests.lets_pass(guest, address)):
        return await socket.close()
    has_room = site.sockets[guest] < SOCKETS_PER_GUEST
    if "probe" in socket.query_params or not has_room:
        return await _only_say(socket, visit, has_room)
    site.sockets[guest] += 1
    try:
        with suppress(WebSocketDisconnect):
            await socket.accept()
            path = await _serve(socket, visit)
            await socket.send_json({"go": path})
            await socket.close()
    finally:
        site.sockets -= Counter([guest])


async def _only_say(socket: WebSocket, visit: Visit, has_room: bool) -> None:
    problem = "" if has_room else _("You have too many tabs of this game open. Close some.")
    with suppress(WebSocketDisconnect):
        await socket.accept()
        await socket.send_json({"cookie": visit.has_key, "problem": problem})
        await socket.close()


async def _serve(socket: WebSocket, visit: Visit) -> str:
    """Gives where the page goes next. With nothing, it is loaded anew."""
    site, query = visit.site, socket.query_params
    table = query.get("table", "")[: 4 * TABLE_NAME_LENGTH]  # It goes into a QR code.
    try:
        await visit.check_key()
    except Unreachable:
        raise WebSocketDisconnect from None  # The page tries again.
    if not visit.is_admitted:
        return ""
    if "screen" in query:
        if not await site.joins.lets_pass(*visit.asker):
            raise WebSocketDisconnect
        async with site.connect() as connection:
            kind = LadderScreen if site.is_ladder(table) else Screen
            return await _run(socket, kind(site, connection, visit.link, table))
    if not (place := visit.guest.place_at(table)):
        return table_path(table)
    own = site.evenings.at(visit.guest, place)
    return await _run(socket, Tab(own, visit.link, query.get("sheet", ""), "aside" in query))


async def _run(socket: WebSocket, viewer: Viewer) -> str:
    work = viewer.run(), _listen(socket, viewer), _paint(socket, viewer), _beat(socket)
    tasks = list(map(asyncio.create_task, work))
    try:
        done, _rest = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        return done.pop().result()
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)


async def _listen(socket: WebSocket, viewer: Viewer) -> str:
    """It never waits for the game's server, or a slow answer would look like a dead link."""
    bucket = Bucket(60, 20)
    with suppress(TimeoutError):
        while True:
            async with asyncio.timeout(SILENT_SECONDS):
                message = await socket.receive()
            if message["type"] != "websocket.receive":
                break
            if text := message.get("text"):
                viewer.act(QueryParams(text))
            bucket.spend(now := time.monotonic())
            await asyncio.sleep(bucket.wait(now))
    raise WebSocketDisconnect


async def _paint(socket: WebSocket, viewer: Viewer) -> str:
    while True:
        viewer.changed.clear()
        if update := viewer.update():
            await socket.send_json(update)
        with suppress(TimeoutError):
            async with asyncio.timeout(
                0.5 if viewer.evening and viewer.evening.has_clock else None
            ):
                await viewer.changed.wait()


async def _beat(socket: WebSocket) -> str:
    while True:
        await socket.send_json({"heartbeat": True})
        await asyncio.sleep(HEARTBEAT_SECONDS)
