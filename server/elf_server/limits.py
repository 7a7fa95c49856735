"""Every limit and waiting time of the server."""

from dataclasses import dataclass

NAME_LENGTH = 24
TABLE_NAME_LENGTH = 32
TEXT_LENGTH = 500
COMBINING_MARKS = 4
REQUEST_ID_LENGTH = 16
REQUEST_BYTES = 64 * 1024
DEFAULT_PAGE, LARGEST_PAGE = 100, 500
STREAMS_PER_TOKEN = 8
SPECTATORS_PER_TABLE = 200
LINES_PER_TABLE = 5_000
JOINS_PER_TABLE = 10_000
FIRST_MESSAGE_SECONDS = 10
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


class Allowance:
    """A token bucket."""

    __slots__ = ("_burst", "_full_at", "_interval")

    def __init__(self, burst: int, per_second: float) -> None:
        self._interval = 1 / per_second
        self._burst = burst
        self._full_at = 0.0

    def is_spent(self, now: float) -> bool:
        used = (self._full_at - now) / self._interval
        return round(used, 3) > self._burst - 1

    def is_full(self, now: float) -> bool:
        return self._full_at <= now

    def spend(self, now: float) -> None:
        self._full_at = max(self._full_at, now) + self._interval
