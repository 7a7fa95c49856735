"""Every limit and waiting time of the server. `elf_rules.names` has those of texts."""

from dataclasses import dataclass

REQUEST_ID_LENGTH = 16
REQUEST_BYTES = 64 * 1024
DEFAULT_PAGE, LARGEST_PAGE = 100, 500
STREAMS_PER_TOKEN = 8
SPECTATORS_PER_TABLE = 200
LINES_PER_MEMBER = 5_000
JOINS_PER_CONNECTION = 10_000  # At one table.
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
    max_streams: int = 1_000  # On one connection.
    is_thrown_away: bool = False  # With its games, so they need not reach the disk.


def address_of(peer: str) -> str:
    """A peer is the name of a connection, which ends with its port."""
    return peer.rpartition(":")[0]
