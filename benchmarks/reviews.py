"""A class that opens its reviews together, while another table goes on."""

import asyncio
import statistics
import tempfile
import time
from contextlib import AsyncExitStack
from pathlib import Path
from typing import Any

import uvloop

from benchmarks.figures import Length, judge, show
from benchmarks.processes import Measured
from drivers.guest import Guest
from drivers.rig import running_site
from elf import v1 as pb
from elf_bots.catalog import load_strategy
from elf_bots.seated import play_seat
from elf_bots.strategy import new_strategy
from elf_sdk import Connection

PLAYERS, SEATS = 30, 5
ASKING_SECONDS = 0.9  # As the page's script does.


def reviews(length: Length) -> None:
    """Thirty players of six games open their reviews at once, against one of them alone."""
    one, thirty, seconds, taps = zip(
        *(uvloop.run(_turn()) for _ in range(length.turns)), strict=True
    )
    alone = show("elf-web's CPU for one review", one, "s")
    judge("thirty / one", show("for thirty at once", thirty, "s") / alone, at_most=PLAYERS)
    show("until the last is there", seconds, "s")
    show("a tap at another table, median", [statistics.median(each) for each in taps], "ms")
    judge("the slowest tap, ms", max(map(max, taps)), at_most=150)


async def _turn() -> tuple[float, float, float, list[float]]:
    async with AsyncExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        site = stack.enter_context(running_site(folder, "--seed=1"))
        web = Measured(site.web.process.pid)
        ann, *guests = [Guest(f"http://{site.web.address}") for _ in range(PLAYERS + 1)]
        for guest in (ann, *guests):
            stack.push_async_callback(guest.close)
        await ann.post("/table/other", name="Ann")
        tab = await ann.open("other")
        # The same game each time, so that every review is the same work.
        first, second, *games = [await _game(site.server.address) for _ in range(8)]
        await _review(ann, first, 0)  # It loads the expert.
        cpu = web.cpu_seconds()
        await _review(ann, second, 0)
        one, cpu, began = web.cpu_seconds() - cpu, web.cpu_seconds(), time.monotonic()
        work = (_review(each, games[n // SEATS], n % SEATS) for n, each in enumerate(guests))
        together, taps = asyncio.gather(*work), list[float]()
        while not together.done():
            sent = time.monotonic()
            await tab.do("settings", round_limit=10 + len(taps) % 2)
            taps.append(1000 * (time.monotonic() - sent))
            await asyncio.wait([together], timeout=0.2)
        together.result()
        return one, web.cpu_seconds() - cpu, time.monotonic() - began, taps


async def _game(address: str) -> str:
    async with Connection(address) as connection:
        table, kind = pb.Settings(seats=SEATS), load_strategy("steady")
        seats = [
            await connection.join(f"p{n}", "t", ready=True, create=table) for n in range(SEATS)
        ]
        await asyncio.gather(*(play_seat(seat, new_strategy(kind, 1)) for seat in seats))
        return (await connection.list_games(1))[0].game_id


async def _review(guest: Any, game: str, seat: int) -> None:
    while True:
        page = (await guest.get(f"/game/{game}?seat={seat}")).raise_for_status()
        if page.status_code == 200 and "data-unfinished" not in page.text:
            return
        await asyncio.sleep(ASKING_SECONDS)
