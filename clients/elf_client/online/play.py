"""The three ways to play: on another's server, on one's own for friends, and alone."""

import asyncio
import sys
import tempfile
from argparse import Namespace
from contextlib import suppress
from functools import partial
from pathlib import Path

from elf_client.errors import Back, Quit
from elf_client.network.hosting import HostedServer, start_failure, start_server
from elf_client.network.server import Server
from elf_client.online.connect import connected
from elf_client.online.finder import TableFinder
from elf_client.online.series import GameSeries
from elf_client.pages.menu import Item, Menu
from elf_client.pages.name import ask_name, usual_name
from elf_client.pages.tables import Place
from elf_client.storage.files import why
from elf_client.storage.preferences import remember_host
from elf_client.ui.terminal import Terminal
from elf_process.server import ChildServer
from elf_words.language import _

SOLO_AWAY_SECONDS = 10**6  # Nobody is kept waiting in a solo game.


async def join_game(terminal: Terminal, options: Namespace, server: Server) -> None:
    async with connected(terminal, server) as (connection, server):
        remember_host(server.address)
        name = options.name or await ask_name(terminal)
        series = GameSeries(terminal, connection, server, name, solo=False)
        await _find_table(TableFinder(series), options)


async def host_game(terminal: Terminal, options: Namespace) -> None:
    name = options.name or await ask_name(terminal)
    hosted, series, ask = HostedServer(options.port, options.password), None, False
    try:
        invitation = await terminal.wait(_("Starting the server ..."), hosted.start)
        server = Server(hosted.process.address, options.password)
        async with connected(terminal, server) as (connection, server):
            series = GameSeries(terminal, connection, server, name, solo=False)
            await _find_table(TableFinder(series, [invitation]), options)
    except (Back, Quit):
        ask = True
        raise
    finally:
        name, others = (series.name, series.others) if series else (name, [])
        await _end_hosting(terminal, hosted, name, others, ask)


async def solo_game(terminal: Terminal, options: Namespace) -> None:
    try:
        folder = tempfile.TemporaryDirectory(prefix="elf-steine-")
    except OSError as error:
        raise start_failure(why(error)) from None
    child = ChildServer(Path(folder.name), f"--away-seconds={SOLO_AWAY_SECONDS}")
    try:
        await terminal.wait(_("Starting the server ..."), partial(start_server, child))
        async with connected(terminal, Server(child.address)) as (connection, server):
            name = options.name or usual_name()
            text = _("For other house rules, go back ({key}) and make a new table.")
            series = GameSeries(terminal, connection, server, name, solo=True)
            finder = TableFinder(series, [text.format(key=terminal.back_key)])
            table = Place(options.table or _("solo"))
            await finder.run(table, direct=True, may_rename=not options.name)
    finally:
        child.stop()
        folder.cleanup()


async def _find_table(finder: TableFinder, options: Namespace) -> None:
    direct = bool(options.table or options.watch or (options.host and options.name))
    wish = Place(options.table or "", watch=options.watch)
    await finder.run(wish, direct, may_rename=not options.name)


async def _end_hosting(
    terminal: Terminal, hosted: HostedServer, name: str, others: list[str], ask: bool
) -> None:
    """Stops the server, unless others are there and the host does not insist."""
    if (process := hosted.process.process) is None:
        return
    keep = True
    try:
        others = list(dict.fromkeys([*others, *await hosted.connected_players(but=name)]))
        keep = bool(others)
        if others and ask and terminal.interactive:
            with suppress(Back, Quit):
                keep = await terminal.show(_warning(others))
    finally:
        if keep:
            stop = "taskkill /f /pid" if sys.platform == "win32" else "kill"
            text = _("The server keeps running for the others. To stop it: {command}")
            terminal.exit_messages.append(text.format(command=f"{stop} {process.pid}"))
        else:
            await asyncio.to_thread(hosted.process.stop)


def _warning(others: list[str]) -> Menu[bool]:
    text = _("Others are still playing on your server: {names}.")
    items = [
        Item(_("Leave the server running"), _("they play on"), True),
        Item(_("Stop the server"), _("their games wait until you host again"), False),
    ]
    return Menu(_("You are the host"), [text.format(names=", ".join(others[:9]))], items)
