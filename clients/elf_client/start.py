"""The start page, and each way on from it.

The network's modules are imported where they are used, because the first page must not wait.
"""

import asyncio
import tempfile
from argparse import Namespace
from collections.abc import Awaitable, Callable
from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from elf_client.language import _
from elf_client.network.server import Server
from elf_client.pages.find import find_page
from elf_client.pages.menu import Item, Menu
from elf_client.pages.name import ask_name, usual_name
from elf_client.storage.preferences import recent_hosts, remember_host
from elf_client.ui.page import Back, Failure, Quit
from elf_client.ui.terminal import Terminal

if TYPE_CHECKING:
    from elf_client.network.visit import Visit

SOLO_AWAY_SECONDS = 10**6  # Nobody is kept waiting in a solo game.


class Start:
    def __init__(self, terminal: Terminal, options: Namespace) -> None:
        self._terminal = terminal
        self._options = options
        self._access = Server(options.host or "", options.password, options.tls, options.tls_ca)

    async def run(self) -> None:
        """Goes where the command line says. Raises `Failure` if that cannot be."""
        options = self._options
        if options.solo:
            await self._solo()
        elif options.tutorial:
            with suppress(Back):
                return await self._learn()
            await self._again(self._start_page)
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
            Item(_("Host a game"), _("for friends on this network"), self._host),
            Item(_("Learn to play"), _("a guided game of five minutes"), self._learn),
            Item(_("Past games"), _("replay them with all hands open"), self._past_games),
        ]
        text = _(
            "Predict in secret who will hold the eleven stones. Then duel to make it come true."
        )
        menu = Menu("Elf Steine", [text], items, notice=notice, first=True)
        return await self._terminal.show(menu)

    async def _find(self) -> None:
        async def page(notice: str) -> Callable[[], Awaitable[None]]:
            server = await self._terminal.show(find_page(self._access, self._options.port, notice))
            return partial(self._join, server) if server else self._host

        await self._again(page)

    async def _load_network(self, text: str) -> None:
        """Loads it behind a page, so that there is something to see meanwhile."""
        if not self._terminal.plain:
            load = partial(asyncio.to_thread, import_module, "elf_client.network.visit")
            await self._terminal.wait(text, load)

    async def _join(self, server: Server) -> None:
        await self._load_network(_("Connecting to {address} ...").format(address=server.address))
        from elf_client.network.connect import connected
        from elf_client.network.visit import Visit

        async with connected(self._terminal, server) as (connection, server):
            remember_host(server.address)
            await self._visit(Visit(self._terminal, connection, server, await self._name()))

    async def _host(self) -> None:
        from elf_client.network.connect import connected
        from elf_client.network.hosting import HostedServer
        from elf_client.network.visit import Visit

        name = await self._name()
        hosted, visit, ask = HostedServer(self._options.port, self._access.password), None, False
        try:
            await self._terminal.wait(_("Starting the server ..."), hosted.start)
            async with connected(self._terminal, hosted.server) as (connection, server):
                visit = Visit(self._terminal, connection, server, name, remarks=[hosted.invitation])
                await self._visit(visit)
        except (Back, Quit):
            ask = True
            raise
        finally:
            name, company = (visit.sitting.name, visit.sitting.company) if visit else (name, [])
            await hosted.close(self._terminal, name, company, ask)

    async def _solo(self) -> None:
        await self._load_network(_("Starting the server ..."))
        from elf_client.network.connect import connected
        from elf_client.network.hosting import start_failure
        from elf_client.network.visit import Visit
        from elf_client.pages.tables import Place
        from elf_process.server import ChildServer

        with ExitStack() as stack:
            try:
                folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="elf-steine-"))
                child = ChildServer(Path(folder), f"--away-seconds={SOLO_AWAY_SECONDS}")
                starting = asyncio.create_task(asyncio.to_thread(stack.enter_context, child))
                try:
                    wait = partial(asyncio.shield, starting)
                    await self._terminal.wait(_("Starting the server ..."), wait)
                finally:
                    await starting  # A thread cannot be cancelled, and its server must be stopped.
            except (OSError, RuntimeError) as error:
                raise start_failure(str(error)) from None
            async with connected(self._terminal, Server(child.address)) as (connection, server):
                name = self._options.name or usual_name()
                text = _("For other house rules, go back ({key}) and make a new table.")
                remarks = [text.format(key=self._terminal.back_key)]
                visit = Visit(self._terminal, connection, server, name, solo=True, remarks=remarks)
                table = Place(self._options.table or _("solo"))
                await visit.run(table, direct=True, may_rename=not self._options.name)

    async def _learn(self) -> None:
        from elf_client.pages.tutorial import Tutorial

        await self._terminal.show(Tutorial(self._options.name or usual_name()))

    async def _past_games(self) -> None:
        from elf_client.pages.past_games import browse_games, local_games

        async def on_server(address: str) -> None:
            from elf_client.network.connect import connected
            from elf_client.network.visit import games_on_server

            server = replace(self._access, address=address)
            async with connected(self._terminal, server) as (connection, _server):
                await games_on_server(self._terminal, connection)

        items, note = local_games(self._terminal), _("the games on that server")
        # After the latest few, where they can be seen without scrolling.
        items[5:5] = [Item(host, note, partial(on_server, host)) for host in recent_hosts()]
        await browse_games(self._terminal, items)

    async def _name(self) -> str:
        return self._options.name or await ask_name(self._terminal)

    async def _visit(self, visit: "Visit") -> None:
        from elf_client.pages.tables import Place

        options = self._options
        direct = bool(options.table or options.watch or (options.host and options.name))
        wish = Place(options.table or "", watch=options.watch)
        await visit.run(wish, direct, may_rename=not options.name)
