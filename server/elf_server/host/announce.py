"""Tells the LAN about this server by mDNS. The server works on where that fails."""

import asyncio
import logging
import secrets
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from importlib.metadata import version

from elf_server.host.addresses import Address

log = logging.getLogger(__name__)

SERVICE_TYPE = "_elf-steine._tcp.local."


@asynccontextmanager
async def announcing(
    addresses: list[Address], port: int, password: bool, tls: bool
) -> AsyncIterator[None]:
    task = asyncio.create_task(_announce(addresses, port, password, tls))
    try:
        yield
    finally:
        task.cancel()
        await asyncio.wait([task], timeout=0.8)  # Time to say goodbye.


async def _announce(addresses: list[Address], port: int, password: bool, tls: bool) -> None:
    try:
        from zeroconf.asyncio import AsyncServiceInfo, AsyncZeroconf

        host = socket.gethostname().partition(".")[0]
        with suppress(UnicodeError):
            host = host.encode()[:40].decode(errors="ignore")  # A DNS label has 63 bytes.
        service = AsyncServiceInfo(
            SERVICE_TYPE,
            f"{host} ({port}).{SERVICE_TYPE}",
            port=port,
            addresses=[address.packed for address in addresses],
            # Not the machine's own .local name, which its operating system may be answering for.
            server=f"elf-steine-{secrets.token_hex(4)}.local.",
            properties={
                "host": host,
                "password": str(int(password)),
                "tls": str(int(tls)),
                "version": version("elf-steine"),
            },
        )
        async with AsyncZeroconf(interfaces=[str(address) for address in addresses]) as zeroconf:
            await zeroconf.async_register_service(service, allow_name_change=True)
            await asyncio.Event().wait()
    except Exception as error:
        log.warning("cannot announce the server (%r); friends must type its address", error)
