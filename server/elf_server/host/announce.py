"""Tells the LAN about this server by mDNS. The server works on where that fails."""

import asyncio
import logging
import secrets
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from importlib.metadata import version

from elf_process.addresses import Address, reachable_at

log = logging.getLogger(__name__)

SERVICE_TYPE = "_elf-steine._tcp.local."
LOOK_SECONDS = 2.0  # Between two looks at the machine's addresses.


@asynccontextmanager
async def announcing(
    bound: Address, port: int, password: bool, tls: bool, name: str
) -> AsyncIterator[None]:
    # It logs a traceback for each packet that it cannot send, as from an address that has gone.
    logging.getLogger("zeroconf").setLevel(logging.CRITICAL)
    task = asyncio.create_task(_follow_addresses(bound, port, password, tls, name))
    try:
        yield
    finally:
        task.cancel()
        await asyncio.wait([task], timeout=0.8)  # Time to say goodbye.


async def _follow_addresses(
    bound: Address, port: int, password: bool, tls: bool, name: str
) -> None:
    addresses = reachable_at(bound)
    while True:
        now = None
        if not addresses[0].is_loopback:
            try:
                async with _announced(addresses, port, password, tls, name):
                    now = await _other_than(addresses, bound)
            except Exception as error:
                log.warning("cannot announce the server (%r); friends must type its address", error)
        addresses = now or await _other_than(addresses, bound)
        log.info("the address of this machine is now %s", ", ".join(map(str, addresses)))


async def _other_than(addresses: list[Address], bound: Address) -> list[Address]:
    while True:
        with suppress(OSError):  # No file may be left to open.
            if (now := await asyncio.to_thread(reachable_at, bound)) != addresses:
                return now
        await asyncio.sleep(LOOK_SECONDS)


@asynccontextmanager
async def _announced(
    addresses: list[Address], port: int, password: bool, tls: bool, name: str
) -> AsyncIterator[None]:
    from zeroconf.asyncio import AsyncServiceInfo, AsyncZeroconf

    host = socket.gethostname().partition(".")[0]
    with suppress(UnicodeError):
        host = host.encode()[:40].decode(errors="ignore")  # A DNS label has 63 bytes.
    service = AsyncServiceInfo(
        SERVICE_TYPE,
        f"{host} ({port}).{SERVICE_TYPE}",
        port=port,
        addresses=[address.packed for address in addresses],
        # Not the machine's own .local name, which its operating system may be answering for. And
        # a new one each time, so that the addresses that friends remember no longer count.
        server=f"elf-steine-{secrets.token_hex(4)}.local.",
        properties={
            "host": name.encode(errors="replace")[:200].decode(errors="ignore") or host,
            "password": str(int(password)),
            "tls": str(int(tls)),
            "version": version("elf-steine"),
        },
    )
    async with AsyncZeroconf(interfaces=[str(address) for address in addresses]) as zeroconf:
        await zeroconf.async_register_service(service, allow_name_change=True)
        yield
