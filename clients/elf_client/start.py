"""The start page, and each way on from it.

The network's modules are imported where they are used, because the first page must not wait.
"""

import asyncio
from argparse import Namespace
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from importlib import import_module

from elf_client.errors import Back
from elf_client.pages.find import find_page
from elf_client.pages.menu import Item, Menu
from elf_client.pages.name import usual_name
from elf_client.servers.server import Server
from elf_client.storage.preferences import recent_hosts
from elf_client.storage.seats import SavedSeat, resumable_seats
from elf_client.ui.terminal import Terminal
from elf_session.errors import Failure
from elf_words.language import _, listing

MOST_RESUMABLE = 3


class Start:
    def __init__(self, terminal: Terminal, options: Namespace) -> None:
        self._terminal = terminal
        self._options = options
        self._access = Server(options.host or "", options.password, options.tls, options.tls_ca)

    async def run(self) -> None:
        """Goes where the command line says. Raises `Failure` if that cannot be."""
        options = self._options
        if options.solo or options.tutorial:
            with suppress(Back):
                return await (self._solo() if options.solo else self._learn())
            if options.solo and not self._terminal.interactive:
                return
            await self._again(self._start_page)
        elif options.ladder:
            await self._load_online(_("Connecting to {address} ...").format(address=options.host))
            from elf_client.online.ladder import visit_ladder

            await visit_ladder(self._terminal, self._access)
        elif options.host:
            await self._join(self._access)
        elif options.host is not None:
            await self._find()
        else:
            await self._again(self._start_page)

    async def _again(self, page: Callable[[str], Awaitable[Callable[[], Awaitable[None]]]]) -> None:
        """Shows a page, does what was chosen on it, and shows it again with whatever went wrong."""
        notice = ""
        while True:
            chosen, notice = await page(notice), ""
            try:
                with suppress(Back):
                    await chosen()
            except Failure as failure:
                if not self._terminal.interactive:
                    raise  # The next line of a pipe would only choose the same again.
                notice = str(failure)

    async def _start_page(self, notice: str) -> Callable[[], Awaitable[None]]:
        items: list[Item[Callable[[], Awaitable[None]]]] = [
            Item(_("Play against bots"), _("at once, on this computer"), self._solo),
            Item(_("Join a game"), _("on this network, or by address"), self._find),
            Item(_("Host a game"), _("for friends on this network, or anywhere"), self._host),
            Item(_("Learn to play"), _("a guided game of five minutes"), self._learn),
            Item(_("Past games"), _("your wins, replays and reviews"), self._past_games),
        ]
        resumable = [self._resume_item(seat) for seat in resumable_seats()[:MOST_RESUMABLE]]
        # A pipe's numbers must keep their meaning.
        items = [*resumable, *items] if self._terminal.interactive else [*items, *resumable]
        text = _(
            "Predict in secret who will hold the eleven stones. Then duel to make it come true."
        )
        menu = Menu("Elf Steine", [text], items, notice=notice, first=True)
        return await self._terminal.show(menu)

    def _resume_item(self, seat: SavedSeat) -> Item[Callable[[], Awaitable[None]]]:
        async def resume() -> None:
            await self._load_online(_("Loading ..."))
            from elf_client.online.play import resume_game

            await resume_game(self._terminal, self._options, seat)

        if seat.fields.get("solo"):
            note = _("against {names}").format(names=listing(list(seat.bots), most=4))
            return Item(_("Resume your solo game"), note, resume)
        hosted = seat.fields.get("hosted")
        note = _("as {name}, on your server") if hosted else _("as {name}, at {address}")
        label = _("Resume your game at {table}").format(table=seat.table)
        return Item(label, note.format(name=seat.name, address=seat.address), resume)

    async def _find(self) -> None:
        async def page(notice: str) -> Callable[[], Awaitable[None]]:
            server = await self._terminal.show(find_page(self._access, self._options.port, notice))
            return partial(self._join, server) if server else self._host

        await self._again(page)

    async def _load_online(self, text: str) -> None:
        """Loads it behind a page, so that there is something to see meanwhile."""
        if not self._terminal.plain:
            load = partial(asyncio.to_thread, import_module, "elf_client.online.play")
            await self._terminal.wait(text, load)

    async def _join(self, server: Server) -> None:
        await self._load_online(_("Connecting to {address} ...").format(address=server.address))
        from elf_client.online.play import join_game

        await join_game(self._terminal, self._options, server)

    async def _host(self) -> None:
        from elf_client.online.play import offer_to_host

        await offer_to_host(self._terminal, self._options)

    async def _solo(self) -> None:
        await self._load_online(_("Starting the server ..."))
        from elf_client.online.play import solo_game

        await solo_game(self._terminal, self._options)

    async def _learn(self) -> None:
        from elf_client.pages.tutorial import Tutorial

        if await self._terminal.show(Tutorial(self._options.name or usual_name())):
            await self._solo()

    async def _past_games(self) -> None:
        from elf_client.pages.past_games import browse_games, local_games

        async def on_server(address: str) -> None:
            from elf_client.online.connect import connected
            from elf_client.online.finder import games_on_server

            server = replace(self._access, address=address)
            async with connected(self._terminal, server) as (connection, _server):
                await games_on_server(self._terminal, connection)

        (items, wins), note = local_games(self._terminal), _("the games on that server")
        # After the latest few, where they can be seen without scrolling.
        items[5:5] = [Item(host, note, partial(on_server, host)) for host in recent_hosts()]
        await browse_games(self._terminal, items, wins)
