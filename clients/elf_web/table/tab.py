"""A guest's place, followed for one browser tab: from the seat to the result and the rematch."""

import asyncio
import time
from contextlib import suppress
from typing import Any

from starlette.datastructures import QueryParams

from elf import v1 as pb
from elf_rules import Refusal
from elf_sdk import Connection, Refused, Unreachable
from elf_web import seating
from elf_web.drawing import table_path
from elf_web.errors import Mistake
from elf_web.guests import Guest, PastGame, Place
from elf_web.site import Site
from elf_web.table.actions import ACTIONS, Choices
from elf_web.table.feed import Feed
from elf_web.table.forms import PASS
from elf_web.table.scene import Scene
from elf_web.table.viewer import Viewer
from elf_words.language import _
from elf_words.past_games import placing_of
from elf_words.refusals import explain
from elf_words.result import check_shuffle
from elf_words.tables import SEAT_GONE

STALE_SECONDS = 3600  # Whoever comes so long after the result wants a new game.


class Tab(Viewer):
    def __init__(
        self,
        site: Site,
        connection: Connection,
        link: str,
        guest: Guest,
        place: Place,
        address: str,
    ) -> None:
        super().__init__(site, connection, link)
        self.guest = guest
        self.place = place
        self.address = address
        self.choices = Choices()
        self._remark = ""
        self._saw_play = False

    async def run(self) -> str:
        place, table, work = self.place, self.place.table, asyncio.create_task(self._follow())

        def stop() -> None:
            work.cancel()

        place.tabs.add(stop)
        try:
            await asyncio.wait([work])
            if not work.cancelled():
                return work.result()
            if place.token and place.table != table:  # The rematch had to take another name.
                return table_path(place.table)
            return "" if place.token else "/"
        finally:
            work.cancel()
            place.tabs.discard(stop)
            self.site.bots.owner_went(self.guest, place)

    async def act(self, fields: QueryParams) -> None:
        action, notice = ACTIONS.get(fields.get("do", "")), ""
        if action and self.feed and self.feed.pace.latest.phase:
            try:
                await action(self, self.feed, fields)
            except Mistake as mistake:
                notice = str(mistake)
            except (Refused, Refusal, Unreachable) as error:
                notice = explain(error)
        if (form := fields.get("form", "")) or notice:
            self.answers.append({"form": form, "problem": notice})
        self.changed.set()

    def scene(self) -> Scene:
        scene, choices = super().scene(), self.choices
        view = scene.view
        scene.place, scene.remark = self.place, self._remark
        scene.sheet = choices.sheet
        scene.stays_out = view.phase == pb.PHASE_DUEL and choices.out_of_round == view.round
        is_open = view.prompt.id not in (0, choices.answered) and not scene.is_behind
        scene.is_asked = is_open and not scene.stays_out
        scene.is_first_time = view.phase not in self.guest.helped
        if choices.prompt == view.prompt.id:
            scene.selected, scene.hint = choices.selected, choices.hint
            scene.selects_out = choices.selects_out
        return scene

    def update(self) -> dict[str, Any]:
        if self.feed and not self.feed.linked:
            self.choices.answered = 0  # A power cut may take the move back.
        update = super().update()
        if self.choices.is_imposed:
            update["impose"], self.choices.is_imposed = True, False
        return update

    async def seat_bots(self, view: pb.View) -> None:
        await self.site.bots.seat(self.guest, self.place, self.address, view)

    async def _follow(self) -> str:
        place, token = self.place, self.place.token
        while True:
            self.feed = feed = self.new_feed(self.connection.seat(token, place.table), place.name)
            try:
                await feed.run(self._on_view)
                return await self._at_result(feed)
            except Unreachable:
                self.is_reached = False
                self.changed.set()
            except Refused as refused:
                # Who is hurried out of a seat while looking on must not just sit down again.
                if feed.events and feed.linked and refused.reason in SEAT_GONE:
                    return self._give_up(token)
                if refused.reason in SEAT_GONE:
                    return await self._sit_again(token)
                self._tell(explain(refused))
                await asyncio.sleep(1)
                return ""

    async def _on_view(self, view: pb.View) -> None:
        assert self.feed
        self._saw_play |= not view.HasField("result")
        self.is_reached, place = True, self.place
        if view.phase == pb.PHASE_WAITING:
            if (settings := view.settings.SerializeToString().hex()) != place.settings:
                place.settings = settings
                self.site.guests.save(self.guest)
        elif PASS in view.prompt.choices and self.choices.out_of_round == view.round:
            await self.feed.seat.act(view.prompt.id, PASS)
        if place.bots and view.HasField("seat") and not view.HasField("result"):
            try:
                await self.seat_bots(view)
            except (Mistake, Refused) as error:
                self._tell(explain(error) if isinstance(error, Refused) else str(error))

    def _tell(self, problem: str) -> None:
        self.answers.append({"form": "", "problem": problem})
        self.changed.set()

    async def _at_result(self, feed: Feed) -> str:
        view, place = feed.pace.latest, self.place
        try:
            record = await self.connection.get_game(view.game_id)
            if view.HasField("seat"):
                placing = placing_of(record, view.seat, dict.fromkeys(place.bots, place.level))
                past = PastGame(view.game_id, record.finished_at.seconds, placing)
                self.site.guests.note_game(self.guest, past)
            if time.time() - record.finished_at.seconds > STALE_SECONDS and not self._saw_play:
                return await self._sit_again(feed.seat.token)
            self._remark = await asyncio.to_thread(check_shuffle, record, view, feed.events)
        except Refused:
            self._remark = _("The server gave no record, so the shuffle is not checked.")
        self.changed.set()
        with suppress(Refused):
            # The rematch waits only for those who played, so a latecomer needs a seat at once.
            seat = await feed.seat.rematch(spectator=place.watch or view.HasField("seat"))
            self.following = following = self.new_feed(seat, place.name)
            following.only_talk = True

            async def go_along(view: pb.View) -> None:
                if view.phase != pb.PHASE_WAITING and (place.watch or view.HasField("seat")):
                    place.table = view.table
                    self.site.guests.move(self.guest, place, seat.token)

            await following.run(go_along)
        self.following = None
        self.changed.set()
        return await asyncio.Future[str]()  # The result stays for as long as the tab does.

    async def _sit_again(self, token: str) -> str:
        try:
            async with self.place.changing:
                if self.place.token == token:
                    await seating.sit(self.site, self.connection, self.guest, self.place)
        except (Mistake, Refused):
            return self._give_up(token)
        return ""

    def _give_up(self, token: str) -> str:
        """The invitation then says that the place was lost."""
        if self.place.token == token:
            self.place.tabs.clear()
            self.site.guests.move(self.guest, self.place, "")
        return table_path(self.place.table) + "?lost"
