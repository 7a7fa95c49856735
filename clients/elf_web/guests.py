"""The guests and their places. They are stored, so that a restart brings everyone back."""

import asyncio
import hashlib
import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

from elf_rules.names import fold
from elf_session.past_games import Placing
from elf_session.place import Place
from elf_web.guest_file import GuestFile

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
        self.file = GuestFile(file)
        self._server = server
        self._in_use: WeakValueDictionary[str, Guest] = WeakValueDictionary()

    def find(self, key: str) -> Guest:
        """A stranger gets a blank guest, which takes no room until it is saved."""
        id = hashlib.sha256(f"{self._server} {key}".encode()).hexdigest()
        if guest := self._in_use.get(id):
            return guest
        guest = Guest(id)
        if text := self.file.get(id):
            with suppress(ValueError, TypeError, KeyError, RecursionError):  # It starts afresh.
                guest = _read(json.loads(text))
        self._in_use[id] = guest
        return guest

    def with_bots(self) -> Iterator[Guest]:
        """Those of the last day, of any server."""
        for text in self.file.latest(24 * 3600):
            with suppress(ValueError, TypeError, KeyError, RecursionError):
                guest = _read(json.loads(text))
                if any(place.bots for place in guest.places):
                    yield self._in_use.setdefault(guest.id, guest)

    def save(self, guest: Guest) -> None:
        """It returns at once. `web/guard.py` sends nothing out until that is on the disk."""
        self.file.put(guest.id, json.dumps(asdict(guest)))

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
