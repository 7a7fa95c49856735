"""Game after game at one table, and what becomes of the seat when the player goes."""

import asyncio
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress

from elf import v1 as pb
from elf_client.errors import Back, Quit
from elf_client.network.bots import Bots
from elf_client.network.server import Server
from elf_client.online.page import Exit, OnlineGame
from elf_client.storage.files import why
from elf_client.storage.preferences import recall
from elf_client.storage.seats import SavedSeat, claim_seat, save_seat
from elf_client.ui.terminal import Terminal
from elf_sdk import Connection, Refused, Seat
from elf_words.language import _
from elf_words.tables import SEAT_GONE

LEAVING_SECONDS = 2


class GameSeries:
    def __init__(
        self, terminal: Terminal, connection: Connection, server: Server, name: str, solo: bool
    ) -> None:
        self.terminal = terminal
        self.connection = connection
        self.name = name
        self.solo = solo
        self.bots = Bots(server, recall("level"))
        self.others: list[str] = []  # The other people at the last table.
        self._wins: Counter[str] = Counter()
        self._draft = ""

    async def resume(self, table: str) -> bool:
        """Returns to a saved seat. False if there is none whose game is still on."""
        while saved := claim_seat(self.connection.address, self.name, table):
            try:
                if await self.play(self.connection.seat(saved.token, saved.table), saved):
                    return True
            except Refused as refused:
                if refused.reason != pb.REASON_UNKNOWN_TOKEN:
                    raise
        return False

    async def watch(self, seat: Seat, join_next: bool) -> None:
        reserved: list[Seat] = []

        async def reserve() -> None:
            # The rematch waits only for those who played, so a newcomer must be there first.
            with suppress(Refused):
                reserved.append(await seat.rematch())

        page = self._page(seat)
        page.at_result = reserve if join_next else None
        try:
            with suppress(Back):
                await self.terminal.show(page)
                following = await self.terminal.wait(_("Joining the rematch ..."), seat.rematch)
                reserved.clear()
                await self.play(following, None)
        finally:
            await asyncio.gather(*map(_leave, [seat, *reserved]))

    async def play(self, seat: Seat, saved: SavedSeat | None, remarks: Sequence[str] = ()) -> bool:
        """True when the player goes back, and False if a saved seat's game was over already."""
        with suppress(Back):
            while following := await self._game(seat, saved, remarks):
                seat, saved = following, None
            return False
        return True

    async def _game(
        self, seat: Seat, saved: SavedSeat | None, remarks: Sequence[str]
    ) -> Seat | None:
        """Gives the seat at the rematch, or None if a saved seat's game was over already."""
        page = self._page(seat)
        page.resumed, page.scene.remarks = saved is not None, list(remarks)
        saved = saved or self._save(seat, page)
        done_with_seat = False
        try:
            exit = await self.terminal.show(page)
            done_with_seat = True
            if exit is Exit.GIVE_UP:
                raise Quit
            if exit is Exit.REMATCH:
                return await self.terminal.wait(_("Joining the rematch ..."), seat.rematch)
            return None
        except Refused as refused:
            done_with_seat |= refused.reason in SEAT_GONE
            raise
        finally:
            view = page.pace.latest
            self.others = [p.name for p in view.players if not p.bot and p != page.me]
            self._draft = page.draft
            await self.bots.stop()
            # A new seat that has had no view yet is at a waiting table.
            phase = view.phase or (0 if page.resumed else pb.PHASE_WAITING)
            await self._let_go(seat, saved, phase, done_with_seat)

    async def _let_go(self, seat: Seat, saved: SavedSeat | None, phase: int, done: bool) -> None:
        """A seat in a running game is not left, or bots would finish the game without us."""
        if done or phase == pb.PHASE_FINISHED:
            await _leave(seat)
            done = True
        elif phase == pb.PHASE_WAITING:
            done = await _leave(seat)
        if saved and done:
            saved.forget()
        elif saved:
            saved.release()
            text = _("Your seat is kept. To return, join {address} again as {name}.")
            self.terminal.exit_messages.append(
                text.format(address=self.connection.address, name=self.name)
            )

    def _page(self, seat: Seat) -> OnlineGame:
        page = OnlineGame(self.connection, seat, self.bots, self.solo)
        page.scene.wins, page.draft = self._wins, self._draft
        return page

    def _save(self, seat: Seat, page: OnlineGame) -> SavedSeat | None:
        if self.solo:
            return None
        try:
            return save_seat(self.connection.address, self.name, seat.table, seat.token)
        except OSError as error:
            text = _("Cannot save your seat ({why}), so you cannot return after a quit.")
            page.scene.remarks.append(text.format(why=why(error)))
            return None


async def _leave(seat: Seat) -> bool:
    with suppress(Refused, TimeoutError):
        await asyncio.wait_for(seat.leave(), LEAVING_SECONDS)
        return True
    return False
