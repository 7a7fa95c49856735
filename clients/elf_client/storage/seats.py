"""Saved seats, so that a player can come back after a crash or a quit.

A client holds a lock on its seat for as long as it runs. Another client of the same account
therefore never takes it, and the operating system frees it however the first one ends.
"""

import secrets
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from filelock import FileLock

from elf_client.storage.folder import data_folder
from elf_process.files import make_private_folder
from elf_session.files import read_fields, write_fields

RESUMABLE_SECONDS = 24 * 3600  # A server drops a game that nobody comes back to for so long.


class SavedSeat:
    """Beside the token and the table, `fields` may have all that it takes to get back in."""

    def __init__(self, path: Path, fields: dict[str, Any]) -> None:
        """Raises OSError if another client holds it, and KeyError if it is damaged."""
        self.token, self.table = str(fields["token"]), str(fields["table"])
        self.address, self.name = str(fields["address"]), str(fields["name"])
        self.fields = fields
        self._path = path
        self._lock = FileLock(path.with_suffix(".lock"), blocking=False, thread_local=False)
        self._lock.acquire()

    @property
    def bots(self) -> dict[str, str]:
        """The tokens of the player's bots, by name."""
        bots = self.fields.get("bots")
        return {name: str(token) for name, token in bots.items()} if isinstance(bots, dict) else {}

    def note(self, **fields: object) -> None:
        """Raises OSError."""
        self.fields.update(fields)
        write_fields(self._path, self.fields)

    def release(self) -> None:
        self._lock.release()

    def forget(self) -> None:
        with suppress(OSError):
            self._path.unlink()
        self.release()
        with suppress(OSError):
            self._path.with_suffix(".lock").unlink()


def save_seat(address: str, name: str, table: str, token: str, **more: object) -> SavedSeat:
    """Raises OSError."""
    folder = data_folder() / "seats"
    make_private_folder(folder)
    fields = {"address": address, "name": name, "table": table, "token": token}
    seat = SavedSeat(folder / f"{secrets.token_hex(8)}.json", fields)
    try:
        seat.note(**more)
    except OSError:
        seat.forget()
        raise
    return seat


def claim_seat(address: str, name: str, table: str = "") -> SavedSeat | None:
    """A saved seat that no running client holds. With no table given, any table will do."""
    from elf_rules.names import fold  # The first screen must not wait for the rules.

    wanted = {"address": address, "name": name} | ({"table": table} if table else {})
    for path, fields in _stored():
        if all(fold(str(fields.get(key, ""))) == fold(value) for key, value in wanted.items()):
            with suppress(OSError, KeyError):
                return SavedSeat(path, fields)
    return None


def resumable_seats() -> list[SavedSeat]:
    """Those that no running client holds and whose game may still be on, the newest first."""
    seats = []
    for path, fields in _stored():
        with suppress(OSError, KeyError):
            if fields.get("solo") or time.time() - path.stat().st_mtime < RESUMABLE_SECONDS:
                seats.append(SavedSeat(path, fields))
                seats[-1].release()
    return seats


def has_seat_at(address: str) -> bool:
    return any(fields.get("address") == address for _path, fields in _stored())


def _stored() -> list[tuple[Path, dict[str, Any]]]:
    with suppress(OSError):
        paths = sorted((data_folder() / "seats").glob("*.json"), key=_age)
        return [(path, read_fields(path) or {}) for path in paths]
    return []


def _age(path: Path) -> float:
    with suppress(OSError):  # Another client has just finished with it.
        return -path.stat().st_mtime
    return 0
