"""Saved seats, so that a player can come back after a crash or a quit.

A client holds a lock on its seat for as long as it runs. Another client of the same account
therefore never takes it, and the operating system frees it however the first one ends.
"""

import secrets
import unicodedata
from contextlib import suppress
from pathlib import Path

from filelock import FileLock

from elf_client.storage.files import data_folder, read_fields, write_fields


class SavedSeat:
    def __init__(self, path: Path, token: str, table: str) -> None:
        """Raises OSError if another client holds it."""
        self.token = token
        self.table = table
        self._path = path
        self._lock = FileLock(path.with_suffix(".lock"), blocking=False, thread_local=False)
        self._lock.acquire()

    def release(self) -> None:
        self._lock.release()

    def forget(self) -> None:
        with suppress(OSError):
            self._path.unlink()
        self.release()
        with suppress(OSError):
            self._path.with_suffix(".lock").unlink()


def save_seat(address: str, name: str, table: str, token: str) -> SavedSeat:
    """Raises OSError."""
    folder = data_folder() / "seats"
    folder.mkdir(parents=True, exist_ok=True, mode=0o700)
    path = folder / f"{secrets.token_hex(8)}.json"
    seat = SavedSeat(path, token, table)
    try:
        write_fields(path, {"address": address, "name": name, "table": table, "token": token})
    except OSError:
        seat.forget()
        raise
    return seat


def claim_seat(address: str, name: str, table: str = "") -> SavedSeat | None:
    """A saved seat that no running client holds. With no table given, any table will do."""
    wanted = {"address": address, "name": name} | ({"table": table} if table else {})
    with suppress(OSError):
        for path in sorted((data_folder() / "seats").glob("*.json"), key=_age):
            fields = {key: str(value) for key, value in (read_fields(path) or {}).items()}
            if all(_fold(fields.get(key, "")) == _fold(value) for key, value in wanted.items()):
                with suppress(OSError, KeyError):
                    return SavedSeat(path, fields["token"], fields["table"])
    return None


def _age(path: Path) -> float:
    with suppress(OSError):  # Another client has just finished with it.
        return -path.stat().st_mtime
    return 0


def _fold(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold().strip()
