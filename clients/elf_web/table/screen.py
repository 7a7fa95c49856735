"""The shared screen: a spectator that goes from game to game by itself."""

import asyncio
import itertools
from contextlib import suppress

from elf import v1 as pb
from elf_sdk import Connection, Refused, Unreachable
from elf_session.evening import Evening, Manner
from elf_session.place import Keeper, Place
from elf_session.tables import has_people
from elf_web.drawing import table_path
from elf_web.seating import best_table, is_lively
from elf_web.site import Site
from elf_web.table.scene import Scene
from elf_web.table.viewer import Viewer
from elf_words.language import _

LOOKING_SECONDS = 1
RESULT_SECONDS = 30  # A result stays so long, unless the next game begins.


class Screen(Viewer):
    """With no `table` it picks one, and goes on to another when the people there are gone."""

    def __init__(self, site: Site, connection: Connection, link: str, table: str) -> None:
        super().__init__(link)
        self._site, self._connection, self._table = site, connection, table
        self._is_reached = True

    def scene(self) -> Scene:
        scene = super().scene()
        scene.is_link_down |= not self._is_reached
        if self._table and not scene.view.phase:
            scene.link = self._link + table_path(self._table)
        return scene

    async def run(self) -> str:
        while True:
            try:
                if table := self._table or await self._pick():
                    await self._show(await self._join(table))
                self._is_reached = True
            except (Refused, Unreachable) as error:  # The table may be yet to come.
                self._is_reached = isinstance(error, Refused)
            self.changed.set()
            await asyncio.sleep(LOOKING_SECONDS)

    async def _pick(self) -> str:
        tables = await self._connection.list_tables()
        table = best_table(tables) or max(tables, key=has_people, default=None)
        return table.name if table else ""

    async def _join(self, table: str) -> Place:
        numbers = itertools.count(1)
        while True:
            name = _("Screen {number}").format(number=next(numbers))
            try:
                seat = await self._connection.join(name, table, spectator=True)
                return Place(seat.table, name, seat.token, watch=True)
            except Refused as refused:
                if refused.reason != pb.REASON_NAME_TAKEN:
                    raise

    async def _show(self, place: Place) -> None:
        self._is_reached, manner = True, Manner(sits_again=False)
        self.evening = evening = Evening(self._site.connect, place, Keeper(), self.hear, manner)
        tasks = asyncio.create_task(evening.follow()), asyncio.create_task(self._go_on(evening))
        try:
            done, _rest = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            done.pop().result()
        finally:
            self.evening = None
            for task in tasks:
                task.cancel()
            with suppress(Unreachable, TimeoutError):
                await asyncio.wait_for(evening.leave(), 1)
            await evening.close()

    async def _go_on(self, evening: Evening) -> None:
        """From a result to the next table. It ends when the people are at another."""
        shown = 0
        while True:
            await asyncio.sleep(LOOKING_SECONDS)
            sitting, next_table = evening.sitting, evening.next_table
            shown = shown + LOOKING_SECONDS if sitting.view.HasField("result") else 0
            if shown > RESULT_SECONDS and next_table and next_table.players:
                evening.go_along()
            view = next_table or sitting.latest
            if not (self._table or sitting.pace.is_behind or is_lively(view) or view.awaited):
                other = best_table(await self._connection.list_tables())
                if other and other.name != view.table and is_lively(other):
                    return
