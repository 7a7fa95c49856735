"""What all pages share: the game's server, the guests, their evenings and the brakes."""

from collections import Counter
from collections.abc import Callable

from elf_sdk import Connection
from elf_web.brake import Brake
from elf_web.evenings import Evenings
from elf_web.guests import Guests


class Site:
    """`connect` gives a new connection. The server shares itself out by connection."""

    def __init__(
        self, connect: Callable[[], Connection], guests: Guests, password: str, link: str
    ) -> None:
        self.connect = connect
        self.guests = guests
        self.password = password
        self.link = link  # For friends, with no slash at its end.
        self.evenings = Evenings(connect, guests)
        self.guesses = Brake(5, 0.2, guests=6)
        self.requests = Brake(100, 20, guests=20)
        self.joins = Brake(20, 0.2, guests=20)
        self.sockets: Counter[str] = Counter()  # By guest, and by address.
