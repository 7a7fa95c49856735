"""Where a server is, and how to get in."""

from dataclasses import dataclass, field
from typing import NamedTuple

from elf_session.errors import Mistake
from elf_words.language import _

DEFAULT_PORT = 50051  # As in elf_sdk, which the first page must not wait for.


@dataclass(frozen=True)
class Server:
    address: str  # HOST:PORT
    password: str = field(default="", repr=False)
    tls: bool = False
    tls_ca: str | None = None


class Found(NamedTuple):
    host: str
    address: str
    password: bool
    tls: bool


def read_address(host: str, port: int) -> str:
    from elf_sdk.address import parse_address

    try:
        return parse_address(host, port)
    except ValueError:
        text = _("{host} is not an address. Write NAME, NAME:PORT or an IP address, with a port "
                 "from 1 to 65535.")  # fmt: skip
        raise Mistake(text.format(host=repr(host))) from None
