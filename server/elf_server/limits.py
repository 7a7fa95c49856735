"""Every limit and waiting time of the server. `elf_rules.names` has those of texts."""

from collections import Counter
from dataclasses import dataclass

REQUEST_ID_LENGTH = 16
REQUEST_BYTES = 64 * 1024
DEFAULT_PAGE, LARGEST_PAGE = 100, 500
STREAMS_PER_TOKEN = 8
SPECTATORS_PER_TABLE = 200
LINES_PER_MEMBER = 5_000
JOINS_PER_CONNECTION = 10_000  # At one table.
CONNECTIONS_PER_ADDRESS = 3  # An address may spend as much at one table as so many connections.
RESENDS_PER_STREAM = 10  # Further moves in vain count against the connection's share.
CALLS_BESIDE_STREAMS = 96
FIRST_MESSAGE_SECONDS = 10
BALLOT_SECONDS = 60
EMPTY_TABLE_SECONDS = 10 * 60
PAUSE_SECONDS = TOKEN_SECONDS = 24 * 3600

# So many at once, then so many a second.
CHAT_RATE = 20, 2.0
GUESS_RATE = 10, 1.0
CHANGE_RATE = 200, 5.0  # Ready, not ready, leaving a game: each is an event, kept to the end.
LINK_RATE = 200, 2.0  # Events about connecting. Beyond this they come late; no stream is refused.


@dataclass(frozen=True)
class HostOptions:
    """What the host chooses."""

    away_seconds: float = 60
    max_tables: int = 10_000
    seed: int | None = None
    reservations: bool = False
    max_streams: int = 1_000  # On one connection.


def address_of(peer: str) -> str:
    """A peer is gRPC's name for a connection, which ends with its port."""
    return peer.rpartition(":")[0]


class Spending:
    """How much of something each connection has used. New connections gain only so much."""

    def __init__(self) -> None:
        self._spent: Counter[str] = Counter()

    def add(self, peer: str, amount: int) -> None:
        self._spent[peer] += amount
        self._spent[address_of(peer)] += amount

    def of(self, peer: str) -> int:
        return max(self._spent[peer], self._spent[address_of(peer)] // CONNECTIONS_PER_ADDRESS)
