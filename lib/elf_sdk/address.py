"""A server's address, as people type or paste it."""

import ipaddress
import re

DEFAULT_PORT = 50051
_HOST_AND_PORT = re.compile(
    r"(?:\[(?P<v6>[^\]]+)\]|(?P<name>[\w.-]+))(?:\s*:\s*(?P<port>\d{1,9}))?"
)


def parse_address(host: str, port: int = DEFAULT_PORT) -> str:
    """Gives `HOST:PORT`, or raises ValueError. A port in `host` wins over `port`."""
    text = re.sub(r"^(https?|grpc)://", "", host.strip(), flags=re.IGNORECASE).rstrip("/").strip()
    found = _HOST_AND_PORT.fullmatch(f"[{text}]" if _is_ipv6(text) else text)
    if not found or (found["v6"] and not _is_ipv6(found["v6"])):
        raise ValueError(f"{host!r} is not a host. Write NAME, NAME:PORT or an IP address.")
    port = int(found["port"] or port)
    if not 1 <= port <= 65535:
        raise ValueError(f"There is no port {port}. A port is from 1 to 65535.")
    return f"[{found['v6']}]:{port}" if found["v6"] else f"{found['name']}:{port}"


def _is_ipv6(text: str) -> bool:
    try:
        ipaddress.IPv6Address(text)
    except ValueError:
        return False
    return True
