"""The SQLite file of the guests. It is read once, so that no trouble with it can hold up a page."""

import asyncio
import logging
import sqlite3
import time
from contextlib import closing
from pathlib import Path

from elf_process.causes import cause_of, is_about_content
from elf_process.files import make_private_folder
from elf_session.errors import Failure

FORMAT_VERSION = 1
KEPT_SECONDS = 365 * 24 * 3600
LONGEST_ROW = 2**20
RETRY_SECONDS = 1
PATIENCE_SECONDS = 3
_WAIT_SECONDS = 0.1  # For another program's lock. Every page waits with it, the first time.

Row = tuple[str, float, str]  # The guest's id, when it was saved, and its fields as JSON.


class GuestFile:
    def __init__(self, path: Path) -> None:
        """Raises `Failure`."""
        self.trouble = ""  # While nothing can be stored: why, and what to do.
        self._path = path
        self._database: sqlite3.Connection | None = None
        self._unstored: dict[str, Row] = {}
        self._storing: asyncio.Task[None] | None = None  # The latest.
        self._is_due = False
        self._retry: asyncio.TimerHandle | None = None
        try:
            self._rows = self._read()
        except (OSError, sqlite3.Error) as error:
            loss = "and start again. No game is lost, but the guests must sit down anew"
            raise Failure(self._explain(error, loss)) from None

    def get(self, id: str) -> str | None:
        return self._rows[id][2] if id in self._rows else None

    def latest(self, seconds: float) -> list[str]:
        since = time.time() - seconds
        return [fields for _id, saved, fields in self._rows.values() if saved > since]

    def put(self, id: str, fields: str) -> None:
        self._rows[id] = self._unstored[id] = id, time.time(), fields
        self._store_soon()

    async def flushed(self) -> None:
        """Returns when all that was put is on the disk, or when `trouble` says why it is not."""
        if (storing := self._storing) and not storing.done():
            await asyncio.wait([storing], timeout=PATIENCE_SECONDS)
            if not storing.done():
                self._report(self._explain(TimeoutError()))

    async def close(self) -> None:
        if self._unstored:
            self._store_soon()
        if self._storing:
            await self._storing
        if self._retry:
            self._retry.cancel()
        self._close()

    def _read(self) -> dict[str, Row]:
        with closing(self._open(wait_seconds=2)) as database:
            if database.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
                raise sqlite3.DatabaseError("damaged")
            database.execute("DELETE FROM guests WHERE saved < ?", [time.time() - KEPT_SECONDS])
            query = "SELECT id, saved, fields FROM guests WHERE length(fields) <= ?"
            return {row[0]: row for row in database.execute(query, [LONGEST_ROW])}

    def _open(self, wait_seconds: float) -> sqlite3.Connection:
        make_private_folder(self._path.parent)
        if not self._path.exists():
            self._path.touch(mode=0o600)
        database = sqlite3.connect(self._path, wait_seconds, 0, None, check_same_thread=False)
        try:
            version = database.execute("PRAGMA user_version").fetchone()[0]
            if version > FORMAT_VERSION:
                raise sqlite3.NotSupportedError
            database.executescript("""
                PRAGMA fullfsync = ON; -- Or macOS stops at the disk's cache.
                PRAGMA journal_mode = WAL;
                PRAGMA synchronous = FULL;
                CREATE TABLE IF NOT EXISTS guests (id TEXT PRIMARY KEY, saved REAL, fields TEXT);
            """)
            if version < FORMAT_VERSION:
                database.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
        except sqlite3.Error:
            database.close()
            raise
        return database

    def _close(self) -> None:
        if self._database:
            self._database.close()
        self._database = None

    def _store_soon(self) -> None:
        """All that is put while one write is under way shares the next."""
        if self._retry:
            self._retry.cancel()
        if not self._is_due:
            self._is_due, self._storing = True, asyncio.create_task(self._store(self._storing))

    async def _store(self, earlier: asyncio.Task[None] | None) -> None:
        if earlier:
            await earlier
        rows, self._unstored, self._is_due = self._unstored, {}, False
        known = list(self._rows.values()) if self.trouble else []  # The file may be a new one.
        try:
            await asyncio.to_thread(self._write, list(rows.values()), known)
        except (OSError, sqlite3.Error) as error:
            self._unstored = rows | self._unstored
            self._report(self._explain(error, "while elf-web runs, and it is written anew"))
            self._retry = asyncio.get_running_loop().call_later(RETRY_SECONDS, self._store_soon)
        else:
            if self.trouble:
                logging.warning("The guests' seats are stored again.")
            self.trouble = ""

    def _write(self, rows: list[Row], known: list[Row]) -> None:
        try:
            self._database = database = self._database or self._open(_WAIT_SECONDS)
            with database:  # Commits, or rolls back.
                database.execute("BEGIN IMMEDIATE")
                database.executemany("INSERT OR IGNORE INTO guests VALUES (?, ?, ?)", known)
                database.executemany("REPLACE INTO guests VALUES (?, ?, ?)", rows)
        except sqlite3.Error:
            self._close()
            raise

    def _report(self, trouble: str) -> None:
        if trouble != self.trouble:
            logging.warning("%s Games go on, but nobody new can sit down.", trouble)
        self.trouble = trouble

    def _explain(self, error: OSError | sqlite3.Error, after_damage: str = "") -> str:
        what, way_out = cause_of(error)
        if isinstance(error, sqlite3.NotSupportedError):
            what, way_out = "it is from a newer Elf Steine", "Upgrade to use it."
        elif isinstance(error, TimeoutError):
            what, way_out = "the disk does not answer", "Check the disk and the system's log."
        elif isinstance(error, sqlite3.Error) and is_about_content(error):
            what, way_out = "it is damaged", f"Move it away {after_damage}."
        way_out = way_out or "Mend that, or choose another folder with --data."
        return f"Cannot keep the guests' seats in {self._path}: {what}. {way_out}"
