"""The shared screen: a spectator that goes from game to game by itself."""

import asyncio
import itertools
import time
from contextlib import suppress

from elf import v1 as pb
from elf_sdk import Connection, Refused, Unreachable
from elf_session.evening import RESULT_SECONDS, Evening, Manner
from elf_session.place import Keeper, Place
from elf_session.tables import company, has_people, is_solo, people_there
from elf_web.drawing import table_path
from elf_web.site import Site
from elf_web.table.scene import Scene
from elf_web.table.viewer import Viewer
from elf_words.language import _

LOOKING_SECONDS = 1
MOST_BEHIND = 2  # Seconds.
PATIENT_SECONDS = 5  # With a game that nobody is connected to.
LONGEST_RESULT = 30  # A result stays so long, unless the next game begins.


class Screen(Viewer):
    """With no `table` it picks one, and goes on to another when the people there are gone."""

    manner = Manner(most_behind=MOST_BEHIND, sits_again=False)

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

    async def _social_tables(self) -> list[pb.Table]:
        return [t for t in await self._connection.list_tables() if not is_solo(t.name)]

    async def _pick(self) -> str:
        """The one with the most people who are there, or else one where only bots play."""
        lively = [t for t in await self._social_tables() if people_there(t) or _is_of_bots(t)]
        return max(lively, key=people_there, default=pb.Table()).name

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
        self._is_reached = True
        self.evening = evening = Evening(
            self._site.connect, place, Keeper(), self.hear, self.manner
        )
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
        """From a result to the next table. It ends when the room is at another, or has gone."""
        idle = 0
        while True:
            await asyncio.sleep(LOOKING_SECONDS)
            sitting, view = evening.sitting, evening.next_table or evening.sitting.latest
            shown = time.monotonic() - sitting.result_since
            if shown > LONGEST_RESULT and evening.next_table and view.players:
                evening.go_along()
            is_dead = view.paused and view.phase != pb.PHASE_WAITING
            idle = idle + LOOKING_SECONDS if is_dead or not company(view) else 0
            is_news = sitting.latest.HasField("result") and shown < RESULT_SECONDS
            if self._table or is_news:
                continue
            if idle > (LONGEST_RESULT if sitting.latest.HasField("result") else PATIENT_SECONDS):
                return
            others = [t for t in await self._social_tables() if t.name != view.table]
            if max(map(people_there, others), default=0) > people_there(view):
                return


class LadderScreen(Screen):
    """Bots play a game in a second. It shows one at a human pace, and then the newest."""

    manner = Manner(lingers=False, sits_again=False)

    def scene(self) -> Scene:
        (scene := super().scene()).is_ladder = True
        return scene

    async def _go_on(self, evening: Evening) -> None:
        while time.monotonic() < evening.sitting.result_since + 2 * RESULT_SECONDS:
            await asyncio.sleep(LOOKING_SECONDS)


def _is_of_bots(table: pb.Table) -> bool:
    return not has_people(table) and any(player.connected for player in table.players)
