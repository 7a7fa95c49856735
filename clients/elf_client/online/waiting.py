"""What a player can do at a waiting table: get ready, add bots, and change the house rules."""

from contextlib import suppress
from copy import deepcopy
from typing import Any

from elf import v1 as pb
from elf_client.errors import Back, Mistake
from elf_client.network.bots import Bots
from elf_client.online.connect import refusal_is_mistake
from elf_client.pages.house_rules import HouseRules
from elf_client.storage.preferences import remember
from elf_client.table.page import GamePage
from elf_client.ui.page import Handlers
from elf_rules.settings import most_players
from elf_sdk import Connection, Seat
from elf_words.language import _


class Waiting:
    def __init__(self, page: GamePage[Any], connection: Connection, seat: Seat, bots: Bots) -> None:
        self.is_ready = False  # The player has said so. The server may not know yet.
        self._page = page
        self._connection = connection
        self._seat = seat
        self._bots = bots

    def handlers(self) -> Handlers:
        handlers: Handlers = {"bot": lambda _argument: self._add_bot()}
        handlers["rules"] = lambda _argument: self._page.start(self._change_rules())
        if self._bots.names:
            handlers["unbot"] = lambda _argument: self._remove_bot()
            handlers["level"] = self._set_level
        if self.is_ready:
            handlers["unready"] = lambda _argument: self.set_ready(False)
        return handlers

    def set_ready(self, ready: bool) -> None:
        async def tell_server() -> None:
            if ready:
                await self.seat_bots()  # Or the game might start without them.
            with refusal_is_mistake():
                await self._seat.set_ready(self.is_ready)

        self.is_ready = ready
        self._page.start(tell_server())

    async def seat_bots(self) -> None:
        self._page.scene.bot_levels = self._bots.labels()
        with refusal_is_mistake():
            await self._bots.seat(self._connection, self._seat.table)

    async def _change_rules(self) -> None:
        async def change(settings: pb.Settings) -> None:
            with refusal_is_mistake():
                await self._seat.change_settings(settings)

        view = self._page.pace.latest
        form = HouseRules(view.table, deepcopy(view.settings), _("change the rules"), change)
        with suppress(Back):
            await self._page.terminal.show(form)

    def _add_bot(self) -> None:
        view = self._page.pace.latest
        taken = {player.name for player in view.players} | set(self._bots.names)
        if len(taken) >= most_players(view.settings):
            raise Mistake(_("Every seat at this table is taken."))
        self._bots.add([*taken, *view.spectators])
        self._page.start(self.seat_bots())

    def _remove_bot(self) -> None:
        self._bots.names.pop()
        self._page.start(self.seat_bots())

    def _set_level(self, typed: str) -> None:
        self._bots.set_level(typed)
        remember("level", self._bots.level)
        self._page.start(self.seat_bots())
