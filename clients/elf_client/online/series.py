"""Game after game at one table, and what becomes of the seat when the player goes."""

import asyncio
import os
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from elf import v1 as pb
from elf_client.errors import Back, Quit
from elf_client.network.bots import Bots, leave, level_named
from elf_client.network.server import Server
from elf_client.online.page import Exit, OnlineGame
from elf_client.storage.files import why
from elf_client.storage.preferences import recall
from elf_client.storage.seats import SavedSeat, claim_seat, save_seat
from elf_client.ui.terminal import Terminal
from elf_sdk import Connection, Refused, Seat
from elf_words.language import _
from elf_words.tables import SEAT_GONE


class GameSeries:
    """`way_back` is saved with each seat. Its `address` stands for the server's, if it has one."""

    def __init__(
        self,
        terminal: Terminal,
        connection: Connection,
        server: Server,
        name: str,
        **way_back: str | bool,
    ) -> None:
        self.terminal = terminal
        self.connection = connection
        self.name = name
        self.solo = bool(way_back.get("solo"))
        self.bots = Bots(server, recall("level"))
        self.others: list[str] = []  # The other people at the last table.
        self.link = ""  # For phones, if this client is the host.
        self._address = str(way_back.pop("address", connection.address))
        tls_ca = server.tls_ca and os.path.abspath(server.tls_ca)
        self._way_back = {"tls": server.tls, "tls_ca": tls_ca, **way_back}
        self._wins: Counter[str] = Counter()
        self._draft = ""

    def begin_evening(self) -> None:
        """At another table, the bots and the tally of the last one do not count."""
        self.bots.names, self._wins = [], Counter()

    async def resume(self, table: str) -> bool:
        """Returns to a saved seat. False if there is none whose game is still on."""
        while saved := claim_seat(self._address, self.name, table):
            self.bots.names = list(saved.bots)
            self.bots.level = level_named(str(saved.fields.get("level", self.bots.level)))
            self.bots.seats = {name: self.connection.seat(t) for name, t in saved.bots.items()}
            try:
                if await self.play(self.connection.seat(saved.token, saved.table), saved):
                    return True
            except Refused as refused:
                if refused.reason != pb.REASON_UNKNOWN_TOKEN:
                    raise
        return False

    async def watch(self, seat: Seat, join_next: bool) -> None:
        page = self._page(seat)
        page.next_table.reserve = join_next
        following = None
        try:
            with suppress(Back):
                await self.terminal.show(page)
                following = await self.terminal.wait(_("Joining the rematch ..."), seat.rematch)
        finally:
            self._draft = page.draft
            place = None if following else page.next_table.place
            await asyncio.gather(*map(leave, filter(None, [seat, place])))
        if following:
            await self.play(following, None)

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
        page.is_saved, self.bots.on_change = saved is not None, partial(self._save_bots, saved)
        done_with_seat, following = False, None
        try:
            exit = await self.terminal.show(page)
            done_with_seat = True
            if exit is Exit.GIVE_UP:
                raise Quit
            if exit is Exit.REMATCH:
                following = await self.terminal.wait(_("Joining the rematch ..."), seat.rematch)
            return following
        except Refused as refused:
            done_with_seat |= refused.reason in SEAT_GONE
            raise
        finally:
            view = page.pace.latest
            self.others = [p.name for p in view.players if not p.bot and p != page.me]
            self._draft, self._wins = page.draft, page.scene.wins
            if saved and view.phase == pb.PHASE_FINISHED:
                saved.forget()  # At once: the window may be closed while a server keeps us waiting.
            if page.next_table.place and not following:
                await leave(page.next_table.place)
            # A new seat that has had no view yet is at a waiting table.
            phase = view.phase or (0 if page.resumed else pb.PHASE_WAITING)
            stays = not done_with_seat and phase not in (pb.PHASE_WAITING, pb.PHASE_FINISHED)
            await self.bots.stop(keep_seats=stays and saved is not None)
            await self._let_go(seat, saved, phase, done_with_seat)

    async def _let_go(self, seat: Seat, saved: SavedSeat | None, phase: int, done: bool) -> None:
        """A seat in a running game is not left, or bots would finish the game without us."""
        if done or phase == pb.PHASE_FINISHED:
            await leave(seat)
            done = True
        elif phase == pb.PHASE_WAITING:
            done = await leave(seat)
        if saved and done:
            saved.forget()
        elif saved:
            saved.release()
            text = _("Your seat is kept. To return, start elf-client and choose Resume.")
            self.terminal.exit_messages.append(text)

    def _page(self, seat: Seat) -> OnlineGame:
        page = OnlineGame(self.connection, seat, self.name, self.bots, self.solo)
        page.scene.wins, page.scene.link, page.draft = self._wins, self.link, self._draft
        return page

    def _save(self, seat: Seat, page: OnlineGame) -> SavedSeat | None:
        if not self._address:  # A solo game that has no folder to last in.
            return None
        try:
            return save_seat(self._address, self.name, seat.table, seat.token, **self._way_back)
        except OSError as error:
            text = _("Cannot save your seat ({why}), so you cannot return after a quit.")
            page.scene.remarks.append(text.format(why=why(error)))
            return None

    def _save_bots(self, saved: SavedSeat | None) -> None:
        tokens = {name: seat.token for name, seat in self.bots.seats.items()}
        if saved and (tokens or saved.bots):
            with suppress(OSError):  # Then the stand-in plays for them after a quit.
                saved.note(bots=tokens, level=self.bots.level)
