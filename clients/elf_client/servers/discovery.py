"""Servers on the LAN, found by mDNS."""

import asyncio
import ipaddress
from collections.abc import AsyncGenerator

import ifaddr
from zeroconf import IPVersion, ServiceStateChange
from zeroconf.asyncio import AsyncServiceBrowser, AsyncServiceInfo, AsyncZeroconf

from elf_client.servers.server import Found

SERVICE_TYPE = "_elf-steine._tcp.local."
RESOLVE_MILLISECONDS = 3000


async def servers_on_lan() -> AsyncGenerator[list[Found], None]:
    """Yields all the servers, whenever one comes or goes. Raises OSError without multicast."""
    changes: asyncio.Queue[tuple[str, ServiceStateChange]] = asyncio.Queue()
    found: dict[str, Found] = {}

    def changed(name: str, state_change: ServiceStateChange, **_rest: object) -> None:
        changes.put_nowait((name, state_change))

    async with (
        AsyncZeroconf() as zeroconf,
        AsyncServiceBrowser(zeroconf.zeroconf, SERVICE_TYPE, handlers=[changed]),
    ):
        while True:
            name, change = await changes.get()
            found.pop(name, None)
            if change is not ServiceStateChange.Removed:
                info = await zeroconf.async_get_service_info(
                    SERVICE_TYPE, name, RESOLVE_MILLISECONDS
                )
                if info and info.port and info.parsed_addresses():
                    found[name] = _read(info)
            yield sorted(found.values())


def _read(info: AsyncServiceInfo) -> Found:
    details = info.decoded_properties
    addresses = info.parsed_addresses(IPVersion.V4Only) or [f"[{info.parsed_addresses()[0]}]"]
    address = f"{min(addresses, key=_distance)}:{info.port}"
    host = details.get("host") or info.get_name()
    return Found(host, address, details.get("password") == "1", details.get("tls") == "1")


def _distance(address: str) -> int:
    """A neighbour's address is best. One that we have too may be a bridge on both computers."""
    own = [ip for adapter in ifaddr.get_adapters() for ip in adapter.ips if ip.is_IPv4]
    if address.startswith("[") or address in (ip.ip for ip in own):
        return 2
    networks = (ipaddress.ip_network(f"{ip.ip}/{ip.network_prefix}", strict=False) for ip in own)
    return 0 if any(ipaddress.ip_address(address) in network for network in networks) else 1
