"""The results of rated games, and the sums and ratings that follow from them."""

import math
import sqlite3
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from elf_server.storage.journal import Statement

_GAME = "(SELECT id FROM games WHERE game_id = ?3)"
_VERSION = "FROM versions WHERE entrant = ?1 AND label = ?2"
_COUNT = f"""
    INSERT INTO versions (entrant, label, number, games, wins, last_game)
    VALUES (?1, ?2, (SELECT count(*) + 1 FROM versions WHERE entrant = ?1), 1, ?4, {_GAME})
    ON CONFLICT (entrant, label) DO UPDATE
    SET games = games + 1, wins = wins + ?4, last_game = excluded.last_game"""
_RESULT = f"INSERT INTO results SELECT {_GAME}, ?5, entrant, id, ?4 {_VERSION}"
_RIVAL = f"""
    INSERT INTO rivals SELECT id, ?3, 1, ?4, ?5 {_VERSION}
    ON CONFLICT (version, entrant) DO UPDATE
    SET games = games + 1, won = won + ?4, lost = lost + ?5"""
_VERSIONS = """
    SELECT v.id, entrant, name, label, number, games, wins, strength, rating, low, high
    FROM entrants e JOIN versions v"""


class Result(NamedTuple):
    entrant: int
    label: str
    share: float  # Of the win.


class Version(NamedTuple):
    id: int
    entrant: int
    name: str
    label: str
    number: int
    games: int
    wins: float
    strength: float | None
    rating: float | None
    low: float | None
    high: float | None


def counting(game_id: str, seats: Sequence[Result]) -> Iterator[Statement]:
    """These go into the commit that stores the record and closes the table. So it counts once."""
    for seat, (entrant, label, share) in enumerate(seats):
        yield _COUNT, (entrant, label, game_id, share)
        yield _RESULT, (entrant, label, game_id, share, seat)
        for rival in (other for other in seats if other.entrant != entrant):
            yield _RIVAL, (entrant, label, rival.entrant, share > rival.share, share < rival.share)


def rating(version: Version, date: float) -> Iterator[Statement]:
    """The history keeps a point for each step, and the steps grow longer with the games."""
    update = "UPDATE versions SET strength = ?, rating = ?, low = ?, high = ? WHERE id = ?"
    yield update, (version.strength, version.rating, version.low, version.high, version.id)
    point = version.id, math.isqrt(4 * version.games), date, version.rating
    yield "INSERT OR IGNORE INTO history VALUES (?, ?, ?, ?)", point


class Results:
    """Each query reads an index, and none grows with the games."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._ask = database.execute

    def last_game(self) -> int:
        return int(self._ask("SELECT ifnull(max(game), 0) FROM results").fetchone()[0])

    def between(self, after: int, last: int) -> list[tuple[int, int, float]]:
        """Game, version and share."""
        query = "SELECT game, version, share FROM results WHERE game > ? AND game <= ?"
        return self._ask(query, (after, last)).fetchall()

    def latest_versions(self) -> list[Version]:
        latest = "SELECT id FROM versions WHERE entrant = e.id ORDER BY last_game DESC LIMIT 1"
        return self._versions(f"ON v.id = ({latest})")

    def versions_of(self, entrant: int, limit: int) -> list[Version]:
        order = "ORDER BY last_game DESC LIMIT ?"
        return self._versions(f"ON entrant = e.id WHERE entrant = ? {order}", entrant, limit)

    def versions_after(self, id: int, limit: int) -> list[Version]:
        return self._versions("ON entrant = e.id WHERE v.id > ? ORDER BY v.id LIMIT ?", id, limit)

    def version(self, entrant: int, label: str) -> Version | None:
        found = self._versions("ON entrant = e.id WHERE entrant = ? AND label = ?", entrant, label)
        return found[0] if found else None

    def history(self, version: int) -> list[tuple[float, float]]:
        query = "SELECT at, rating FROM history WHERE version = ? ORDER BY step"
        return self._ask(query, (version,)).fetchall()

    def rivals(self, version: int, limit: int) -> list[tuple[str, int, int, int]]:
        query = """
            SELECT name, games, won, lost FROM rivals JOIN entrants ON id = entrant
            WHERE version = ? ORDER BY games DESC, name LIMIT ?"""
        return self._ask(query, (version, limit)).fetchall()

    def _versions(self, condition: str, *values: object) -> list[Version]:
        return [Version(*row) for row in self._ask(f"{_VERSIONS} {condition}", values)]
