"""Writes each change before it is applied, and reads it all back after a restart."""

import logging
import math
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TypeAlias

from elf import v1 as pb
from elf_process.causes import cause_of
from elf_rules import Refusal
from elf_server.storage.changes import Change, Said, decode, encode
from elf_server.storage.flusher import Flusher

log = logging.getLogger(__name__)

Statement: TypeAlias = tuple[str, Sequence[object]]
Entry: TypeAlias = tuple[int, int, Change]  # The table's id, the change's number there, and itself.
# REPLACE, because a write that reported failure may have reached the file all the same.
_APPEND = "INSERT OR REPLACE INTO changes VALUES (?, ?, ?, ?)"
_AND_ANOTHER = ", (?, ?, ?, ?)"
TICKET, RATED = "ticket", "rated"  # The kinds of the ladder's tables.
_PART = 250  # Rows at a time, so that a long game holds up no other.
SCRUB_SECONDS = 60


class TableRow(NamedTuple):
    id: int
    game_id: str
    name: str
    settings: bytes
    quick_match: bool
    opener: str = ""
    kind: str = ""
    finished_at: float | None = None
    led_to: str = ""


class Journal:
    """A write is whole, or it raises a `Refusal` and has not happened.

    It is on the disk only once the `flusher` says so. Until then nobody may learn of it.
    """

    def __init__(
        self, database: sqlite3.Connection, flusher: Flusher, on_failure: Callable[[], None]
    ) -> None:
        self._flusher = flusher
        self._on_failure = on_failure
        self._database = database
        self._cursor = database.cursor()
        self._failing = False
        self._has_deleted, self._scrubbed_at = False, -math.inf
        # SQLite moves rows between pages, and can leave copies that deleting does not reach. It
        # never moves what lies past a quarter page in a row, so that is where a chat line goes.
        self._margin = b" " * (database.execute("PRAGMA page_size").fetchone()[0] // 4)
        self.key: bytes = database.execute("SELECT key FROM server").fetchone()[0]

    # Tables

    def add_table(self, row: TableRow) -> TableRow:
        """Gives the row its id."""
        insert = "INSERT INTO tables (game_id, name, settings, quick_match, opener, kind)"
        self.write([(f"{insert} VALUES (?, ?, ?, ?, ?, ?)", row[1:7])])
        return row._replace(id=self._cursor.lastrowid or 0)

    def append(self, entries: Sequence[Entry], *also: Statement) -> None:
        values: list[object] = []
        for table_id, number, change in entries:
            kind, data = encode(change)
            values += table_id, number, kind, self._margin + data if type(change) is Said else data
        self.write([(_APPEND + _AND_ANOTHER * (len(entries) - 1), values), *also], len(entries))

    @staticmethod
    def ticket_drawn(table_id: int, game_id: str, date: float) -> Statement:
        return "UPDATE tables SET finished_at = ?, led_to = ? WHERE id = ?", (
            date,
            game_id,
            table_id,
        )

    def drop_table(self, table_id: int) -> None:
        """It counts as finished long ago, and so is deleted soon."""
        self.write([("UPDATE tables SET finished_at = 0 WHERE id = ?", (table_id,))])

    def delete_part(self, table_id: int) -> None:
        """Deletes the last of a table's changes, and with the first of them the table."""
        query = "SELECT ifnull(max(number), 0) FROM changes WHERE table_id = ?"
        keep = self._database.execute(query, (table_id,)).fetchone()[0] - 4 * _PART
        statements: list[Statement] = [
            ("DELETE FROM changes WHERE table_id = ? AND number >= ?", (table_id, keep))
        ]
        if keep <= 0:
            statements.append(("DELETE FROM tables WHERE id = ?", (table_id,)))
        self.write(statements)
        self._has_deleted = True

    def scrub(self, now: float) -> None:
        """What was deleted stays in the files until the log is copied over it and emptied."""
        if self._has_deleted and now >= self._scrubbed_at + SCRUB_SECONDS:
            self._scrubbed_at = now
            is_busy = self._database.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
            self._has_deleted = bool(is_busy)  # A backup is reading.

    def open_tables(self) -> list[TableRow]:
        return self._tables("finished_at IS NULL ORDER BY id")

    def finished_table(self, game_id: str) -> TableRow | None:
        return next(iter(self._tables("game_id = ? AND finished_at IS NOT NULL", game_id)), None)

    def tables_finished_before(self, moment: float, limit: int) -> list[TableRow]:
        return self._tables("finished_at < ? LIMIT ?", moment, limit)

    def changes(self, table_id: int) -> Iterator[list[Change]]:
        """In parts."""
        query = "SELECT number, kind, data FROM changes WHERE table_id = ? AND number >= ?"
        query, read = f"{query} ORDER BY number LIMIT {_PART}", 0
        while rows := self._database.execute(query, (table_id, read)).fetchall():
            read += len(rows)
            if rows[-1][0] != read - 1:
                raise ValueError("a change is missing")
            yield [decode(kind, data) for _, kind, data in rows]

    # Finished games

    def add_game(
        self, table_id: int, summary: pb.GameSummary, record: bytes, *also: Statement
    ) -> None:
        game = (summary.game_id, summary.SerializeToString(), record)
        finished_at = summary.finished_at.ToMilliseconds() / 1000
        self.write(
            [
                ("INSERT OR REPLACE INTO games (game_id, summary, record) VALUES (?, ?, ?)", game),
                ("UPDATE tables SET finished_at = ? WHERE id = ?", (finished_at, table_id)),
                *also,
            ]
        )

    def summaries(self, before: int, limit: int) -> list[tuple[int, bytes]]:
        query = "SELECT id, summary FROM games WHERE id < ? ORDER BY id DESC LIMIT ?"
        return self._database.execute(query, (before, limit)).fetchall()

    def summaries_of(self, entrant: str, before: int, limit: int) -> list[tuple[int, bytes]]:
        query = """
            SELECT id, summary FROM games WHERE id IN (
                SELECT DISTINCT game FROM results
                WHERE entrant = (SELECT id FROM entrants WHERE folded = ?) AND game < ?
                ORDER BY game DESC LIMIT ?
            ) ORDER BY id DESC"""
        return self._database.execute(query, (entrant, before, limit)).fetchall()

    def record(self, game_id: str) -> bytes | None:
        query = "SELECT record FROM games WHERE game_id = ?"
        row = self._database.execute(query, (game_id,)).fetchone()
        return row[0] if row else None

    def _tables(self, condition: str, *values: object) -> list[TableRow]:
        query = f"SELECT {', '.join(TableRow._fields)} FROM tables WHERE {condition}"
        return [TableRow(*row) for row in self._database.execute(query, values)]

    def write(self, statements: list[Statement], changes: int = 1) -> None:
        try:
            if len(statements) == 1:
                self._cursor.execute(*statements[0])
            else:
                with self._database:  # Commits, or rolls back.
                    self._cursor.execute("BEGIN IMMEDIATE")
                    for statement in statements:
                        self._cursor.execute(*statement)
        except sqlite3.Error as error:
            cause = cause_of(error).what
            if not self._failing:
                log.error("cannot store: %s; all games wait until that works again", cause)
            self._failing = True
            self._on_failure()
            raise Refusal(
                pb.REASON_CANNOT_STORE, f"The server cannot store anything now: {cause}. Try again."
            ) from None
        self._flusher.wrote(changes)
        if self._failing:
            log.info("storing works again")
            self._failing = False
