"""What all pages share: the game's server, the guests, their evenings and the brakes."""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from elf_rules.ladder import is_ladder
from elf_sdk import Connection
from elf_web.brake import Brake
from elf_web.entrants import Entrants
from elf_web.evenings import Evenings
from elf_web.guests import Guests


class Door(NamedTuple):
    """How guests get in."""

    url: str  # With no slash at its end.
    is_public: bool  # Everyone comes by that address. Else it is only this machine's likeliest.
    password: str
    key: str  # A secret that admits whoever has the link.

    @property
    def link(self) -> str:
        """For friends. A page's path goes after it; `static/key.js` takes the two apart."""
        return f"{self.url}/in#{self.key}" if self.key else self.url


class Site:
    """`connect` gives a new connection. The server shares itself out by connection."""

    def __init__(
        self,
        connect: Callable[..., Connection],
        guests: Guests,
        door: Door,
        has_ladder: bool = False,
    ) -> None:
        self.has_ladder = has_ladder
        self.entrants = Entrants(connect)
        self.connect = connect
        self.guests = guests
        self.door = door
        self.evenings = Evenings(connect, guests)
        self.guesses = Brake(5, 0.2, guests=6)
        self.requests = Brake(100, 20, guests=20)
        self.joins = Brake(20, 0.2, guests=20)
        self.sockets: Counter[str] = Counter()  # By guest.

    def is_ladder(self, table: str) -> bool:
        return self.has_ladder and is_ladder(table)
