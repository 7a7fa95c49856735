"""The server that this account hosts from the terminal."""

from contextlib import suppress

import ifaddr

from elf_client.storage.folder import data_folder
from elf_session.files import why
from elf_session.hosting import HostedServer, left_running, start_failure

_NOTE = "hosted-server.json"


def hosted_server(port: int, password: str, host: str) -> HostedServer:
    try:
        return HostedServer(data_folder() / _NOTE, port, password, f"--announce-as={host}")
    except OSError as error:
        raise start_failure(why(error)) from None


def hosted_port(address: str) -> int | None:
    """The port, if that is the address of the server that this account left running."""
    host, _colon, port = address.rpartition(":")
    with suppress(OSError):
        if (left := left_running(data_folder() / _NOTE)) and str(left.port) == port:
            own = {ip.ip for adapter in ifaddr.get_adapters() for ip in adapter.ips}
            return left.port if host in {"localhost", *own} else None
    return None
