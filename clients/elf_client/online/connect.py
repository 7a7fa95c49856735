"""Gets into a server, and tells the player whatever it refuses."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import replace
from functools import partial

from elf import v1 as pb
from elf_client.pages.menu import Menu
from elf_client.servers.server import DEFAULT_PORT, Server, read_address
from elf_client.ui.page import Field
from elf_client.ui.terminal import Terminal
from elf_sdk import Connection, Refused, Unreachable
from elf_session.errors import Failure, Mistake
from elf_words.language import _
from elf_words.refusals import explain

_ABOUT_PASSWORD = (pb.REASON_WRONG_PASSWORD, pb.REASON_TOO_MANY_GUESSES)


@asynccontextmanager
async def connected(terminal: Terminal, server: Server) -> AsyncIterator[tuple[Connection, Server]]:
    """Gives the server too, with the password that it asked for if need be. Raises `Failure`."""
    may_ask, notice = terminal.interactive and not server.password, ""
    while True:
        async with open_connection(server) as connection:
            try:
                text = _("Connecting to {address} ...").format(address=server.address)
                await terminal.wait(text, partial(connection.list_games, 1))
            except (Refused, Unreachable) as error:
                if not (may_ask and isinstance(error, Refused) and error.reason in _ABOUT_PASSWORD):
                    raise Failure(explain(error)) from None
            else:
                try:
                    yield connection, server
                except Refused as refused:
                    raise Failure(explain(refused)) from None
                return
        heading = _("{address} needs a password").format(address=server.address)
        field = Field(_("Password:"), secret=True)
        password = await terminal.show(Menu(heading, notice=notice, field=field, read=str))
        server, notice = replace(server, password=password), _("That was not the password.")


def open_connection(server: Server) -> Connection:
    try:
        return Connection(
            read_address(server.address, DEFAULT_PORT),  # A stored one may have been edited.
            password=server.password,
            tls=server.tls,
            tls_ca=server.tls_ca,
            patience=None,  # The player sees that it is reconnecting, and decides how long to wait.
        )
    except Mistake as mistake:
        raise Failure(str(mistake)) from None
    except ValueError:
        text = _("Cannot read a TLS certificate in PEM format from {path}.")
        raise Failure(text.format(path=server.tls_ca)) from None
