"""The three ways to play: on another's server, on one's own for friends, and alone."""

import asyncio
from argparse import Namespace
from contextlib import suppress
from functools import partial

from elf_client.errors import Back, Quit
from elf_client.online.connect import connected
from elf_client.online.finder import TableFinder
from elf_client.online.page import OnlineGame
from elf_client.online.visit import Visit
from elf_client.pages.menu import Item, Menu
from elf_client.pages.name import ask_name, usual_name
from elf_client.pages.tables import Wish
from elf_client.servers.browsers import HostedWeb
from elf_client.servers.hosted import hosted_port, hosted_server
from elf_client.servers.server import Server
from elf_client.servers.solo import SoloServer
from elf_client.storage.preferences import remember_host
from elf_client.storage.seats import SavedSeat
from elf_client.ui.terminal import Terminal
from elf_sdk import Refused
from elf_session.hosting import HostedServer, find_cloudflared
from elf_words.language import _


async def join_game(terminal: Terminal, options: Namespace, server: Server) -> None:
    if port := hosted_port(server.address):
        return await host_game(terminal, Namespace(**vars(options) | {"port": port}))
    async with connected(terminal, server) as (connection, server):
        remember_host(server.address)
        name = options.name or await ask_name(terminal)
        await _find_table(TableFinder(Visit(terminal, connection, server, name)), options)


async def offer_to_host(terminal: Terminal, options: Namespace) -> None:
    """A pipe is not asked, so that its lines keep their meaning."""
    items = [
        Item(_("On this network"), _("the same Wi-Fi or cable"), False),
        Item(_("Anywhere"), _("in their browsers, by a secret link through Cloudflare"), True),
    ]
    question = Menu(_("Where are your friends?"), items=items)
    if share := terminal.interactive and await terminal.show(question):
        find_cloudflared()
    await host_game(terminal, options, share)


async def host_game(terminal: Terminal, options: Namespace, share: bool = False) -> None:
    name = options.name or await ask_name(terminal)
    hosted, visit, ask = hosted_server(options.port, options.password, name), None, False
    web = HostedWeb(hosted)
    try:
        invitation = _("A server was already running on this computer. You are at that one.")
        if command := await terminal.wait(_("Starting the server ..."), hosted.start):
            invitation = _("Your friends choose Join a game, or type: {command}").format(
                command=command
            )
        server = Server(hosted.address, options.password)
        async with connected(terminal, server) as (connection, server):
            hosted.password = server.password
            visit = Visit(terminal, connection, server, name, hosted=True)
            text = _("Opening the tunnel ...") if share else _("Starting the server ...")
            remarks = [invitation, await terminal.wait(text, partial(web.start, share))]
            visit.link = web.link
            keeping = asyncio.create_task(web.keep_running(partial(_relink, visit, web, remarks)))
            try:
                await _find_table(TableFinder(visit, remarks), options)
            finally:
                keeping.cancel()
    except (Back, Quit):
        ask = True
        raise
    finally:
        own, others = ([visit.name, *visit.own_bots], visit.others) if visit else ([name], [])
        await _end_hosting(terminal, hosted, web, own, others, ask)


async def solo_game(terminal: Terminal, options: Namespace, resumed: str = "") -> None:
    """`resumed` is the address of a saved seat."""
    solo = SoloServer(resumed)
    try:
        address = await terminal.wait(_("Starting the server ..."), solo.start)
        async with connected(terminal, Server(address)) as (connection, server):
            name = options.name or usual_name()
            visit = Visit(terminal, connection, server, name, solo=True, address=solo.key)
            table = Wish(options.table or _("solo"))
            await TableFinder(visit).run(table, direct=True, may_rename=not options.name)
    finally:
        solo.stop()


async def resume_game(terminal: Terminal, options: Namespace, seat: SavedSeat) -> None:
    options = Namespace(**vars(options) | {"name": seat.name, "table": seat.table})
    port, tls_ca = seat.address.rpartition(":")[2], seat.fields.get("tls_ca")
    if seat.fields.get("solo"):
        await solo_game(terminal, options, seat.address)
    elif seat.fields.get("hosted") and port.isdecimal():  # The server starts again if need be.
        options.port = int(port) % 2**16
        await host_game(terminal, options)
    else:
        tls, tls_ca = bool(seat.fields.get("tls")), str(tls_ca) if tls_ca else options.tls_ca
        server = Server(seat.address, options.password, tls or options.tls, tls_ca)
        await join_game(terminal, options, server)


async def _find_table(finder: TableFinder, options: Namespace) -> None:
    direct = bool(options.table or options.watch or (options.host and options.name))
    wish = Wish(options.table or "", watch=options.watch)
    await finder.run(wish, direct, may_rename=not options.name)


def _relink(visit: Visit, web: HostedWeb, remarks: list[str], text: str) -> None:
    """Puts the new link wherever the old one is shown."""
    old, remarks[-1], visit.link = remarks[-1], text, web.link
    if isinstance(page := visit.terminal.page, OnlineGame):
        page.scene.link = web.link
        page.scene.remarks[:] = [text if each == old else each for each in page.scene.remarks]
    elif isinstance(page, Menu) and page.link:
        page.link, page.text = web.link, [*remarks]
    if page:
        page.notify(text)
    visit.terminal.ring()


async def _end_hosting(
    terminal: Terminal,
    hosted: HostedServer,
    web: HostedWeb,
    own: list[str],
    others: list[str],
    ask: bool,
) -> None:
    """Stops the server, unless others are there and the host does not insist."""
    if hosted.pid is None:
        return
    keep = True
    try:
        with suppress(Refused, Back, Quit):
            there = [name for name in await hosted.connected_players() if name not in own]
            others = list(dict.fromkeys([*others, *there]))
            keep = bool(others)
            if others and ask and terminal.interactive:
                keep = await terminal.show(_warning(others))
    finally:
        if keep:
            terminal.exit_messages.append(hosted.how_to_stop())
        else:
            await asyncio.to_thread(web.stop)
            await asyncio.to_thread(hosted.stop)
        hosted.let_go()


def _warning(others: list[str]) -> Menu[bool]:
    text = _("Others are still playing on your server: {names}.")
    items = [
        Item(_("Leave the server running"), _("they play on"), True),
        Item(_("Stop the server"), _("their games wait until you host again"), False),
    ]
    return Menu(_("You are the host"), [text.format(names=", ".join(others[:9]))], items)
