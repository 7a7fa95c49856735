"""The WebSocket between a page and its table. Parts of the page go down, and forms come up."""

import asyncio
import time
from collections import Counter
from contextlib import suppress

from starlette.datastructures import QueryParams
from starlette.websockets import WebSocket, WebSocketDisconnect

from elf_process.buckets import Bucket
from elf_web.table.screen import Screen
from elf_web.table.tab import Tab
from elf_web.table.viewer import Viewer
from elf_web.web.visit import Visit

HEARTBEAT_SECONDS = 4  # The page answers each.
SILENT_SECONDS = 12  # Then the link is dead. The page's script waits as long.
SOCKETS_PER_GUEST, SOCKETS_PER_ADDRESS = 12, 500


async def link(socket: WebSocket) -> None:
    visit = Visit(socket)
    site, (guest, address) = visit.site, visit.asker
    has_room = (
        site.sockets[guest] < SOCKETS_PER_GUEST and site.sockets[address] < SOCKETS_PER_ADDRESS
    )
    if not (visit.is_from_own_page and has_room and site.requests.allows(guest, address)):
        return await socket.close()
    site.sockets.update(visit.asker)
    try:
        with suppress(WebSocketDisconnect):
            await socket.accept()
            path = await _serve(socket, visit)
            await socket.send_json({"again": True} if path == "" else {"go": path})
            await socket.close()
    finally:
        site.sockets -= Counter(visit.asker)


async def _serve(socket: WebSocket, visit: Visit) -> str | None:
    """Gives where the page goes next. None is to load it anew."""
    site, table = visit.site, socket.query_params.get("table", "")
    place = visit.guest.place_at(table)
    is_screen = "screen" in socket.query_params
    if not visit.is_admitted:
        return None
    async with site.connect() as connection:
        if is_screen:
            if not site.joins.allows(*visit.asker):
                raise WebSocketDisconnect
            return await _run(socket, Screen(site, connection, visit.link, table))
        if not place:
            return None
        tab = Tab(site, connection, visit.link, visit.guest, place, visit.address)
        tab.choices.sheet = socket.query_params.get("sheet", "")
        return await _run(socket, tab)


async def _run(socket: WebSocket, viewer: Viewer) -> str:
    asked: asyncio.Queue[QueryParams] = asyncio.Queue(maxsize=50)
    work = viewer.run(), _listen(socket, asked), _act(viewer, asked), _paint(socket, viewer)
    tasks = list(map(asyncio.create_task, (*work, _beat(socket))))
    try:
        done, _rest = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        return done.pop().result()
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)


async def _listen(socket: WebSocket, asked: asyncio.Queue[QueryParams]) -> str:
    """It never waits for the game's server, or a slow answer would look like a dead link."""
    bucket = Bucket(60, 20)
    with suppress(TimeoutError, asyncio.QueueFull):
        while True:
            async with asyncio.timeout(SILENT_SECONDS):
                message = await socket.receive()
            if message["type"] != "websocket.receive":
                break
            if text := message.get("text"):
                asked.put_nowait(QueryParams(text))
            bucket.spend(now := time.monotonic())
            await asyncio.sleep(bucket.wait(now))
    raise WebSocketDisconnect


async def _act(viewer: Viewer, asked: asyncio.Queue[QueryParams]) -> str:
    while True:
        await viewer.act(await asked.get())


async def _paint(socket: WebSocket, viewer: Viewer) -> str:
    while True:
        viewer.changed.clear()
        if update := viewer.update():
            await socket.send_json(update)
        with suppress(TimeoutError):
            async with asyncio.timeout(min(viewer.seconds_to_next_update(), 3600)):
                await viewer.changed.wait()


async def _beat(socket: WebSocket) -> str:
    while True:
        await socket.send_json({"heartbeat": True})
        await asyncio.sleep(HEARTBEAT_SECONDS)
