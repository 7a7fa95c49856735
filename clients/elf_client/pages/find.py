"""The page for finding a game on the LAN, or hosting one."""

import asyncio
from collections.abc import Sequence
from contextlib import aclosing
from dataclasses import replace

from elf_client.pages.menu import Item, Menu
from elf_client.servers.server import Found, Server, read_address
from elf_client.storage.preferences import recent_hosts
from elf_client.ui.page import Field
from elf_words.language import _

FIRST_LOOK_SECONDS = 1.5  # Plain mode listens so long before it reads out the list.


def find_page(access: Server, port: int, notice: str) -> Menu[Server | None]:
    """Gives a server with the password and TLS of `access`, or None to host one."""

    async def update(menu: Menu[Server | None]) -> None:
        if not menu.terminal.plain:
            menu.set_items(find_items(access, []))
        await asyncio.sleep(0.05)  # The page is drawn before the slow import.
        from elf_client.servers.discovery import servers_on_lan

        nothing = asyncio.get_running_loop().call_later(
            FIRST_LOOK_SECONDS, menu.set_items, find_items(access, [])
        )
        try:
            async with aclosing(servers_on_lan()) as changes:
                async for found in changes:
                    nothing.cancel()
                    menu.set_items(find_items(access, found))
        except (OSError, RuntimeError):
            menu.notify(_("This network cannot be searched. Type the host's address."))

    return Menu(
        _("Join a game"),
        [_("Games on this network appear here by themselves. You can also type an address.")],
        notice=notice,
        field=Field(_("Address:")),
        read=lambda typed: replace(access, address=read_address(typed, port)),
        update=update,
    )


def find_items(access: Server, found: Sequence[Found]) -> list[Item[Server | None]]:
    items: list[Item[Server | None]] = []
    for host, address, password, tls in found:
        note = ", ".join([address, *[_("needs a password")] * password, *["TLS"] * tls])
        server = replace(access, address=address, tls=tls, tls_ca=access.tls_ca if tls else None)
        items.append(Item(_("Game of {host}").format(host=host), note, server))
    for address in recent_hosts():
        if address not in (each.address for each in found):
            items.append(Item(address, _("played here before"), replace(access, address=address)))
    return [*items, Item(_("Host a game"), _("start a server on this computer"), None)]
