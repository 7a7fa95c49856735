"""The formats of the database. Each script leads to one, the first from an empty file.

A released script never changes. For a new format, add one, and keep a sample file in the tests.
"""

import secrets
import sqlite3

APPLICATION_ID = int.from_bytes(b"ElfS")

_TO_FORMAT_1 = """
-- The key from which tokens are derived.
CREATE TABLE server (key BLOB NOT NULL);
INSERT INTO server VALUES (new_key());
-- Open tables, and finished ones for as long as their tokens answer.
CREATE TABLE tables (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    game_id TEXT NOT NULL UNIQUE,
    name TEXT NOT NULL,
    settings BLOB NOT NULL,
    quick_match INTEGER NOT NULL,
    finished_at REAL
);
CREATE INDEX tables_by_end ON tables (finished_at);
-- What happened at each, in order. See changes.py.
CREATE TABLE changes (
    table_id INTEGER NOT NULL,
    number INTEGER NOT NULL,
    kind TEXT NOT NULL,
    data BLOB NOT NULL,
    PRIMARY KEY (table_id, number)
) WITHOUT ROWID;
-- Finished games, for good: a GameSummary and a GameRecord.
CREATE TABLE games (
    id INTEGER PRIMARY KEY,
    game_id TEXT NOT NULL UNIQUE,
    summary BLOB NOT NULL,
    record BLOB NOT NULL
);
"""
_TO_FORMAT_2 = """
-- The connection that opened it. Format 2 also has more kinds of changes, and more fields in them.
ALTER TABLE tables ADD COLUMN opener TEXT NOT NULL DEFAULT '';
"""
_TO_FORMAT_3 = """
-- It has more kinds of changes: votes, claims, wishes for a seat, and abandoned games.
"""
_TO_FORMAT_4 = """
-- A chat line can have a remark, and the ladder has two more kinds of changes.
-- A table's kind is '', 'ticket' or 'rated'.
ALTER TABLE tables ADD COLUMN kind TEXT NOT NULL DEFAULT '';
-- The game_id of the rated game into which a ticket was drawn.
ALTER TABLE tables ADD COLUMN led_to TEXT NOT NULL DEFAULT '';
-- A house bot has no key_hash, and nor has one whose key was revoked.
CREATE TABLE entrants (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    folded TEXT NOT NULL UNIQUE,
    key_hash TEXT UNIQUE
);
-- A row for each seat of each rated game, by the id in games. The rest follows from these.
CREATE TABLE results (
    game INTEGER NOT NULL,
    seat INTEGER NOT NULL,
    entrant INTEGER NOT NULL,
    version INTEGER NOT NULL,
    share REAL NOT NULL,
    PRIMARY KEY (game, seat)
) WITHOUT ROWID;
CREATE INDEX results_by_entrant ON results (entrant, game);
-- It is its entrant's number-th. The last four columns are empty until it has been rated.
CREATE TABLE versions (
    id INTEGER PRIMARY KEY,
    entrant INTEGER NOT NULL,
    label TEXT NOT NULL,
    number INTEGER NOT NULL,
    games INTEGER NOT NULL,
    wins REAL NOT NULL,
    last_game INTEGER NOT NULL,
    strength REAL,
    rating REAL,
    low REAL,
    high REAL,
    UNIQUE (entrant, label)
);
CREATE INDEX versions_by_last_game ON versions (entrant, last_game);
CREATE TABLE rivals (
    version INTEGER NOT NULL,
    entrant INTEGER NOT NULL,
    games INTEGER NOT NULL,
    won INTEGER NOT NULL,
    lost INTEGER NOT NULL,
    PRIMARY KEY (version, entrant)
) WITHOUT ROWID;
CREATE TABLE history (
    version INTEGER NOT NULL,
    step INTEGER NOT NULL,
    at REAL NOT NULL,
    rating REAL NOT NULL,
    PRIMARY KEY (version, step)
) WITHOUT ROWID;
"""
SCRIPTS = [_TO_FORMAT_1, _TO_FORMAT_2, _TO_FORMAT_3, _TO_FORMAT_4]


def migrate(database: sqlite3.Connection) -> None:
    """Brings the file to the latest format, which is SQLite's user_version, or not at all."""
    (version,) = database.execute("PRAGMA user_version").fetchone()
    if version < len(SCRIPTS):
        database.create_function("new_key", 0, lambda: secrets.token_bytes(32))
        with database:  # Commits, or rolls back.
            database.executescript(
                f"BEGIN; {''.join(SCRIPTS[version:])} PRAGMA application_id = {APPLICATION_ID};"
                f"PRAGMA user_version = {len(SCRIPTS)};"
            )
