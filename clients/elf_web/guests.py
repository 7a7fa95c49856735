"""The guests and their places. They are stored, so that a restart brings everyone back."""

import asyncio
import hashlib
import json
import logging
import sqlite3
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

from elf_rules.names import fold
from elf_session.errors import Failure
from elf_session.past_games import Placing
from elf_session.place import Place

FORMAT_VERSION = 1
KEPT_SECONDS = 365 * 24 * 3600
KEPT_GAMES = 200


class PastGame(NamedTuple):
    game_id: str
    finished: int  # Seconds since 1970.
    placing: Placing


@dataclass
class Guest:
    id: str  # A hash of the key in their cookie.
    name: str = ""
    admission: str = ""  # Shows that they gave today's password.
    helped: list[int] = field(default_factory=list)  # The phases in which they have decided.
    places: list[Place] = field(default_factory=list)
    games: list[PastGame] = field(default_factory=list)  # The latest first.

    def __post_init__(self) -> None:
        self.sitting_down = asyncio.Lock()

    def place_at(self, table: str) -> Place | None:
        return next((each for each in self.places if fold(each.table) == fold(table)), None)


class Guests:
    """Those of one game server: a token must never be shown to another."""

    def __init__(self, file: Path, server: str) -> None:
        self._server = server
        self._in_use: WeakValueDictionary[str, Guest] = WeakValueDictionary()
        try:
            file.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
            file.touch(mode=0o600)
            self._database = database = sqlite3.connect(file, isolation_level=None)
            if database.execute("PRAGMA user_version").fetchone()[0] > FORMAT_VERSION:
                raise Failure(f"{file} is from a newer Elf Steine. Upgrade to use it.")
            database.executescript(f"""
                PRAGMA journal_mode = WAL;
                PRAGMA synchronous = NORMAL;
                PRAGMA user_version = {FORMAT_VERSION};
                CREATE TABLE IF NOT EXISTS guests (id TEXT PRIMARY KEY, saved REAL, fields TEXT);
            """)
            database.execute("DELETE FROM guests WHERE saved < ?", [time.time() - KEPT_SECONDS])
        except (OSError, sqlite3.Error) as error:
            cause = error.strerror if isinstance(error, OSError) else error
            raise Failure(f"Cannot keep the guests' seats in {file}: {cause}.") from None

    def close(self) -> None:
        self._database.close()

    def find(self, key: str) -> Guest:
        """A stranger gets a blank guest, which takes no room until it is saved."""
        id = hashlib.sha256(f"{self._server} {key}".encode()).hexdigest()
        if guest := self._in_use.get(id):
            return guest
        guest = Guest(id)
        for [text] in self._database.execute("SELECT fields FROM guests WHERE id = ?", [id]):
            with suppress(ValueError, TypeError, KeyError):  # A damaged one starts afresh.
                guest = _read(json.loads(text))
        self._in_use[id] = guest
        return guest

    def with_bots(self) -> Iterator[Guest]:
        """Those of the last day, of any server."""
        query = "SELECT fields FROM guests WHERE saved > ?"
        for [text] in self._database.execute(query, [time.time() - 24 * 3600]).fetchall():
            with suppress(ValueError, TypeError, KeyError):
                guest = _read(json.loads(text))
                if any(place.bots for place in guest.places):
                    yield self._in_use.setdefault(guest.id, guest)

    def save(self, guest: Guest) -> None:
        row = guest.id, time.time(), json.dumps(asdict(guest))
        try:
            self._database.execute("REPLACE INTO guests VALUES (?, ?, ?)", row)
        except sqlite3.Error as error:
            logging.warning("Cannot store a guest, so a reload may cost their seat: %s.", error)

    def note_game(self, guest: Guest, game: PastGame) -> None:
        if all(each.game_id != game.game_id for each in guest.games):
            guest.games = [game, *guest.games][:KEPT_GAMES]
            self.save(guest)

    def keep(self, guest: Guest, place: Place) -> None:
        """As the guest's latest, or not at all if it has been given up."""
        others = [each for each in guest.places if each is not place]
        guest.places = [*others, place] if place.token else others
        self.save(guest)


def _read(fields: dict[str, Any]) -> Guest:
    fields["places"] = [Place(**place) for place in fields["places"]]
    fields["games"] = [PastGame(id, at, Placing(*how)) for id, at, how in fields["games"]]
    return Guest(**fields)
