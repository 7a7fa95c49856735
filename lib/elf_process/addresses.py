"""Where a server listens, and where friends find it. Nothing here sends a packet."""

import re
from ipaddress import IPv4Address, IPv6Address, ip_address
from typing import TypeAlias

import ifaddr

Address: TypeAlias = IPv4Address | IPv6Address
ALL_INTERFACES = IPv4Address("0.0.0.0")  # gRPC then listens on IPv6 too, where there is one.

# Adapters for containers, virtual machines and tunnels, which a friend is unlikely to reach.
_VIRTUAL = re.compile(r"docker|br-|virbr|veth|vmnet|vbox|u?tun|tap|wg|tailscale|.*virtual", re.I)


def parse_bind(text: str) -> Address:
    """An address, never a name: gRPC may bind `localhost` on IPv6 alone. Raises ValueError."""
    text = text.strip().strip("[]")
    return ip_address("127.0.0.1" if text.lower() == "localhost" else text)


def host_and_port(address: Address, port: int) -> str:
    return f"[{address}]:{port}" if address.version == 6 else f"{address}:{port}"


def from_here(bound: Address) -> Address:
    """The address by which this machine reaches what listens there."""
    return (
        ip_address("::1" if bound.version == 6 else "127.0.0.1") if bound.is_unspecified else bound
    )


def reachable_at(bound: Address) -> list[Address]:
    """The addresses that lead to this server, the likeliest for a LAN first."""
    if not bound.is_unspecified:
        return [bound]
    found = [
        (bool(_VIRTUAL.match(adapter.nice_name)), IPv4Address(each.ip))
        for adapter in ifaddr.get_adapters()
        for each in adapter.ips
        if isinstance(each.ip, str)
    ]
    found.sort(key=lambda pair: (pair[1].is_link_local, pair[0], not pair[1].is_private))
    others: list[Address] = [address for _, address in found if not address.is_loopback]
    return others or [IPv4Address("127.0.0.1")]
