"""`elf-web` with many guests. Each is a WebSocket that sends what the page's script would."""

import asyncio
import random
import re
import statistics
import tempfile
import time
from contextlib import AsyncExitStack
from pathlib import Path
from typing import Any
from urllib.parse import urljoin

import uvloop

from benchmarks.figures import Length, judge, show
from benchmarks.processes import Measured
from drivers.guest import Guest
from drivers.rig import running_site

TABLES, SEATS, MOVES = 50, 4, 30  # The shortest game has 32 moves.
SELECTED = r'<input(?=[^>]*(?: checked|type="number"))[^>]* name="([^"]*)" value="([^"]*)"'


def browsers(length: Length) -> None:
    """200 guests at 50 tables, each table making a move a second."""
    turns = [uvloop.run(_turn()) for _each in range(length.turns)]
    first, table, median, slowest, cpu, memory, server = zip(*turns, strict=True)
    judge("first page with its files, uncompressed, kB", first[0], at_most=100)
    show("the table's page with its files, uncompressed", table[:1], "kB")
    show("from a move to another page, median", median, "ms")
    judge("99% of them, ms", show("the same, 99%", slowest, "ms"), at_most=150)
    show("elf-web's share of a core", cpu, "%")
    show("the game's server", server, "MiB")
    judge("elf-web's memory, MiB", show("elf-web", memory, "MiB"), at_most=300)


async def _turn() -> tuple[float, ...]:
    async with AsyncExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        site = stack.enter_context(running_site(folder))
        web, server = Measured(site.web.process.pid), Measured(site.server.process.pid)
        guests = [Guest(f"http://{site.web.address}") for _each in range(TABLES * SEATS)]
        for guest in guests:
            stack.push_async_callback(guest.close)
        first = await _kilobytes(guests[0], "/")
        tables = [await _begin(f"t{n}", guests[n::TABLES]) for n in range(TABLES)]
        table = await _kilobytes(guests[0], "/table/t0")
        began, cpu = time.monotonic(), web.cpu_seconds()
        played = await asyncio.gather(
            *(_play(tabs, random.Random(n)) for n, tabs in enumerate(tables))
        )
        share = 100 * (web.cpu_seconds() - cpu) / (time.monotonic() - began)
        cuts = statistics.quantiles([each for delays in played for each in delays], n=100)
        return first, table, cuts[49], cuts[98], share, web.megabytes(), server.megabytes()


async def _kilobytes(guest: Any, path: str) -> float:
    page = await guest.get(path)
    files = re.findall(r'"(/static/[^"]+)"', page.text)
    size = len(page.content)
    for file in files:  # It grows by what the scripts import.
        answer = (await guest.get(file)).raise_for_status()
        size += len(answer.content)
        imported = {urljoin(file, name) for name in re.findall(r'from "(\./.+?)"', answer.text)}
        files += imported - set(files)
    return size / 1000


async def _begin(table: str, guests: list[Any]) -> list[Any]:
    for number, guest in enumerate(guests):
        await guest.get(f"/table/{table}")
        await guest.post(f"/table/{table}", name=f"guest {number}")
    tabs = [await guest.open(table) for guest in guests]
    for tab in tabs:
        await tab.do("ready")
    return tabs


async def _play(tabs: list[Any], chance: random.Random) -> list[float]:
    """Each move is selected first, as a person does. Gives the milliseconds to each other page."""

    async def delay(tab: Any, count: int, sent: float) -> float:
        await tab.until(lambda: any("log" in message for message in tab.messages[count:]))
        return 1000 * (time.monotonic() - sent)

    delays: list[float] = []
    start = time.monotonic() + 1 + chance.random()
    for number in range(MOVES):
        await asyncio.sleep(start + number - 0.5 - time.monotonic())
        while not (mover := next((tab for tab in tabs if tab.prompt), None)):
            await asyncio.sleep(0.01)
        if control := re.search(SELECTED, mover.parts["dock"]):
            await mover.send("select", name=control[1], value=control[2])
        await asyncio.sleep(start + number - time.monotonic())
        others = [delay(t, len(t.messages), time.monotonic()) for t in tabs if t is not mover]
        _answer, *times = await asyncio.gather(mover.move(), *others)
        delays += times
    return delays
