"""Every limit and waiting time of the server. `elf_rules.names` has those of texts."""

from dataclasses import dataclass

from elf import v1 as pb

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
TICKETS_PER_KEY = 4
BOTS_MOVE_SECONDS, PEOPLES_MOVE_SECONDS = 3, 60  # In rated games.
EMPTY_TABLE_SECONDS = 10 * 60
PAUSE_SECONDS = TOKEN_SECONDS = 24 * 3600

# So many at once, then so many a second.
CHAT_RATE = 20, 2.0
GUESS_RATE = 10, 1.0
CHANGE_RATE = 200, 5.0  # Ready, not ready, leaving a game: each is an event, kept to the end.
FAST_GAMES_RATE = 4_000, 1_000 / 86_400  # Or ever new versions would fill the disk.
LINK_RATE = 200, 2.0  # Events about connecting. Beyond this they come late; no stream is refused.


@dataclass(frozen=True)
class HostOptions:
    """What the host chooses."""

    away_seconds: float = 60
    max_tables: int = 10_000
    seed: int | None = None
    max_streams: int = 1_000  # On one connection.
    is_thrown_away: bool = False  # With its games, so they need not reach the disk.
    ladder: pb.Settings | None = None  # Its house rules, if there is one.


def address_of(peer: str) -> str:
    """A peer is the name of a connection, which ends with its port."""
    return peer.rpartition(":")[0]
