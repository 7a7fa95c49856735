"""The shared screen: a spectator that goes from game to game by itself."""

import asyncio
import itertools
from contextlib import suppress

from elf import v1 as pb
from elf_sdk import Connection, Refused, Seat, Unreachable
from elf_web.drawing import table_path
from elf_web.seating import best_table, is_lively
from elf_web.site import Site
from elf_web.table.scene import Scene
from elf_web.table.viewer import Viewer
from elf_words.language import _
from elf_words.tables import has_people

LOOKING_SECONDS = 1
RESULT_SECONDS = 30  # A result stays so long, unless the next game begins.


class Screen(Viewer):
    """With no `table` it picks one, and goes on to another when the people there are gone."""

    def __init__(self, site: Site, connection: Connection, link: str, table: str) -> None:
        super().__init__(site, connection, link)
        self._table = table

    def scene(self) -> Scene:
        scene = super().scene()
        if self._table and not scene.view.phase:
            scene.link = self._link + table_path(self._table)
        return scene

    async def run(self) -> str:
        try:
            while True:
                try:
                    if table := self._table or await self._pick():
                        await self._show(await self._join(table))
                    self.is_reached = True
                except (Refused, Unreachable) as error:  # The table may be yet to come.
                    self.is_reached = isinstance(error, Refused)
                await self._leave()
                self.changed.set()
                await asyncio.sleep(LOOKING_SECONDS)
        finally:
            await self._leave()

    async def _pick(self) -> str:
        tables = await self.connection.list_tables()
        table = best_table(tables) or max(tables, key=has_people, default=None)
        return table.name if table else ""

    async def _join(self, table: str) -> Seat:
        numbers = itertools.count(1)
        while True:
            name = _("Screen {number}").format(number=next(numbers))
            try:
                return await self.connection.join(name, table, spectator=True)
            except Refused as refused:
                if refused.reason != pb.REASON_NAME_TAKEN:
                    raise

    async def _show(self, seat: Seat) -> None:
        self.is_reached = True
        tasks = asyncio.create_task(self._follow(seat)), asyncio.create_task(self._until_deserted())
        try:
            done, _rest = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            done.pop().result()
        finally:
            for task in tasks:
                task.cancel()

    async def _follow(self, seat: Seat) -> None:
        while True:
            self.feed, self.following = self.new_feed(seat, ""), None
            await self.feed.run()
            seat = await seat.rematch(spectator=True)
            await self._show_result(seat)

    async def _show_result(self, following: Seat) -> None:
        self.following = feed = self.new_feed(self.connection.seat(following.token), "")
        feed.only_talk = True
        loop, listening = asyncio.get_running_loop(), asyncio.create_task(feed.run())
        try:
            until = loop.time() + RESULT_SECONDS
            while not listening.done() and feed.pace.latest.phase <= pb.PHASE_WAITING:
                if self.feed and self.feed.pace.is_behind:
                    until = loop.time() + RESULT_SECONDS
                if loop.time() > until and feed.pace.latest.players:
                    return
                await asyncio.wait([listening], timeout=0.2)
            if listening.done():
                listening.result()
        finally:
            listening.cancel()

    async def _until_deserted(self) -> None:
        while True:
            await asyncio.sleep(3 * LOOKING_SECONDS)
            if self._table or not self.feed or self.feed.pace.is_behind:
                continue
            view = (self.following or self.feed).pace.latest
            if not (is_lively(view) or view.awaited):
                other = best_table(await self.connection.list_tables())
                if other and other.name != view.table and is_lively(other):
                    return

    async def _leave(self) -> None:
        feed, self.feed, self.following = self.following or self.feed, None, None
        if feed:
            with suppress(Refused, Unreachable, TimeoutError):
                await asyncio.wait_for(feed.seat.leave(), 1)
