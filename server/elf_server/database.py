"""Opens the data folder's SQLite file, or refuses it untouched."""

import os
import secrets
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from elf_server.startup_error import StartupError

FILE_NAME = "elf-steine.sqlite3"
FORMAT = 1  # SQLite's user_version. To raise it, add a migration and keep the old test file.
_APPLICATION = int.from_bytes(b"ElfS")
# A larger file is not read whole at start-up, which would then grow with the finished games.
_CHECK_WHOLE_BYTES = 16 * 2**20

_SCHEMA = """
-- The key from which tokens are derived.
CREATE TABLE server (key BLOB NOT NULL);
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


@contextmanager
def open_database(folder: Path) -> Iterator[sqlite3.Connection]:
    """Holds the folder against other servers until the block ends."""
    lock = FileLock(folder / "lock", mode=0o600)
    try:
        folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        lock.acquire(timeout=0)
    except Timeout:
        message = (
            f"Another server is using {folder}. Stop it, or choose another folder with --data."
        )
        raise StartupError(message) from None
    except OSError as error:
        raise _unusable(folder, error) from None
    try:
        with closing(_connect(folder / FILE_NAME)) as database:
            yield database
    finally:
        lock.release()


def _connect(file: Path) -> sqlite3.Connection:
    try:
        is_new = not file.exists() or _inspect(file)
        os.close(os.open(file, os.O_CREAT | os.O_RDWR, 0o600))
        for part in file.parent.glob(f"{file.name}*"):  # A restored backup may be readable by all.
            part.chmod(0o600)
        # Each statement commits by itself. Never wait long for a lock: every table would wait too.
        database = sqlite3.connect(file, isolation_level=None, timeout=0.02)
        # A move rewrites a whole page, so a new file gets small ones. The log holds 4 MiB of them.
        database.execute("PRAGMA page_size = 1024")
        database.execute("PRAGMA wal_autocheckpoint = 4096")
        database.execute("PRAGMA journal_mode = WAL")
        # A commit reaches the operating system, which outlives this process, but is not flushed.
        database.execute("PRAGMA synchronous = NORMAL")
        if is_new:
            database.executescript(
                f"BEGIN; {_SCHEMA} INSERT INTO server VALUES (x'{secrets.token_hex(32)}');"
                f"PRAGMA application_id = {_APPLICATION}; PRAGMA user_version = {FORMAT}; COMMIT;"
            )
    except (OSError, sqlite3.Error) as error:
        raise _unusable(file, error) from None
    return database


def _inspect(file: Path) -> bool:
    """Looks without writing. Says whether the file is still blank, or refuses it."""
    has_log = file.with_name(f"{file.name}-wal").exists()
    uri = f"{file.resolve().as_uri()}?{'mode=ro' if has_log else 'immutable=1'}"
    file.open("rb").close()  # SQLite would not say why it cannot.
    try:
        with closing(sqlite3.connect(uri, uri=True)) as database:

            def ask(query: str) -> object:
                return (database.execute(query).fetchone() or [None])[0]

            version, application = ask("PRAGMA user_version"), ask("PRAGMA application_id")
            if version == 0 and ask("SELECT count(*) FROM sqlite_master") == 0:
                return True
            if application != _APPLICATION:
                raise _refused(file, "is not a database of Elf Steine")
            if isinstance(version, int) and version > FORMAT:
                raise StartupError(
                    f"{file} has format {version}, from a newer Elf Steine; this one reads up to "
                    f"{FORMAT}. It was left untouched. Upgrade, or choose another --data folder."
                )
            small = file.stat().st_size <= _CHECK_WHOLE_BYTES
            if version != FORMAT or (small and ask("PRAGMA quick_check(1)") != "ok"):
                raise _refused(file, "is damaged")
            if ask("SELECT length(key) FROM server") != 32:
                raise _refused(file, "is damaged (its key is missing)")
            ask("SELECT max(length(name)) FROM tables WHERE finished_at IS NULL")
            ask("SELECT 1 FROM changes, games LIMIT 1")
    except (sqlite3.Error, UnicodeError) as error:
        raise _refused(file, f"is damaged ({error})") from None
    return False


def _refused(file: Path, problem: str) -> StartupError:
    return StartupError(
        f"{file} {problem}. It was left untouched. Restore a backup, or choose another folder "
        "with --data."
    )


def _unusable(path: Path, error: Exception) -> StartupError:
    cause = error.strerror if isinstance(error, OSError) else error
    return StartupError(
        f"Cannot store games in {path}: {cause}. Choose another folder with --data."
    )
