"""A player's visit to one server: an evening at a table, and what becomes of the seat after it."""

import asyncio
import os
from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from elf import v1 as pb
from elf_client.errors import Back, Quit
from elf_client.online.connect import open_connection
from elf_client.online.keeper import FileKeeper
from elf_client.online.page import OnlineGame
from elf_client.servers.server import Server
from elf_client.storage.preferences import recall
from elf_client.storage.seats import SavedSeat, claim_seat
from elf_client.ui.terminal import Terminal
from elf_client.ui.text import unstyled
from elf_sdk import Connection, Refused, Unreachable
from elf_session.evening import Evening, Manner
from elf_session.place import Place
from elf_session.tables import SEAT_GONE, level_named
from elf_words import status
from elf_words.language import _

LEAVING_SECONDS = 2


class Visit:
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
        self.server = server
        self.name = name
        self.solo = bool(way_back.get("solo"))
        self.others: list[str] = []  # The other people at the last table.
        self.own_bots: list[str] = []
        self.link = ""  # For phones, if this client is the host.
        self._connect = partial(open_connection, server)
        self._address = str(way_back.pop("address", connection.address))
        tls_ca = server.tls_ca and os.path.abspath(server.tls_ca)
        self._way_back: dict[str, object] = {"tls": server.tls, "tls_ca": tls_ca, **way_back}

    def place(self, table: str, token: str, level: object = "") -> Place:
        return Place(table, self.name, token, level=level_named(str(level or recall("level"))))

    async def resume(self, table: str) -> bool:
        """Returns to a saved seat. False if there is none whose evening is still on."""
        while saved := claim_seat(self._address, self.name, table):
            place = self.place(saved.table, saved.token, saved.fields.get("level"))
            place.bots = saved.bots
            try:
                if await self.play(place, saved=saved):
                    return True
            except Refused as refused:
                if refused.reason != pb.REASON_UNKNOWN_TOKEN:
                    raise
        return False

    async def play(
        self, place: Place, remarks: Sequence[str] = (), saved: SavedSeat | None = None
    ) -> bool:
        """True when the player goes back, and False if a saved seat's game was long over."""
        terminal, keeper = self.terminal, FileKeeper(place, self._address, self._way_back, saved)
        keeper.remarks += remarks
        keeper.save()
        manner = Manner(not terminal.plain, terminal.interactive, sits_again=saved is None)
        page = OnlineGame(self._connect, keeper, manner, self.solo)
        page.scene.link, is_done = self.link, False
        try:
            if is_done := await terminal.show(page):
                raise Quit
            return False
        except Back:
            return True
        except Refused as refused:
            is_done = refused.reason in (*SEAT_GONE, pb.REASON_REMOVED)
            raise
        finally:
            await self._end(page.evening, keeper, is_done, is_resumed=saved is not None)

    async def _end(
        self, evening: Evening, keeper: FileKeeper, is_done: bool, is_resumed: bool
    ) -> None:
        """A seat in a running game is not left, or bots would finish the game without us."""
        sitting, messages = evening.sitting, self.terminal.exit_messages
        view = sitting.latest
        self.others = [p.name for p in view.players if not p.bot and p != sitting.me]
        self.own_bots = list(evening.place.bots)
        if is_done or view.phase == pb.PHASE_FINISHED:
            keeper.forget()  # At once: the window may be closed while a server keeps us waiting.
        stays = not is_done and (sitting.is_playing or (is_resumed and not view.phase))
        unsent = evening.outbox.on_its_way(0)
        messages += [_(status.NOT_SENT).format(what=unstyled(label)) for label in unsent]
        if evening.place.token and not stays:
            with suppress(TimeoutError, Unreachable):
                await asyncio.wait_for(evening.leave(), LEAVING_SECONDS)
        await evening.close()
        messages += [] if self.terminal.plain else keeper.records
        if keeper.is_saved:
            keeper.release()
            messages.append(_("Your seat is kept. To return, start elf-client and choose Resume."))
