"""Opens the data folder's SQLite file, or refuses it untouched."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from elf_server.startup_error import StartupError
from elf_server.storage.migrations import APPLICATION_ID, SCRIPTS, migrate

FILE_NAME = "elf-steine.sqlite3"
# A larger file is not read whole at start-up, which would then grow with the finished games.
_CHECK_WHOLE_BYTES = 16 * 2**20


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
        if file.exists():
            _inspect(file)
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
        migrate(database)
    except (OSError, sqlite3.Error) as error:
        raise _unusable(file, error) from None
    return database


def _inspect(file: Path) -> None:
    """Looks without writing, and refuses a file that is not ours, too new or damaged."""
    has_log = file.with_name(f"{file.name}-wal").exists()
    uri = f"{file.resolve().as_uri()}?{'mode=ro' if has_log else 'immutable=1'}"
    file.open("rb").close()  # SQLite would not say why it cannot.
    try:
        with closing(sqlite3.connect(uri, uri=True)) as database:

            def ask(query: str) -> Any:
                return (database.execute(query).fetchone() or [None])[0]

            version, application = ask("PRAGMA user_version"), ask("PRAGMA application_id")
            if version == 0 and ask("SELECT count(*) FROM sqlite_master") == 0:
                return
            if application != APPLICATION_ID:
                raise _refused(file, "is not a database of Elf Steine")
            if version > (latest := len(SCRIPTS)):
                raise StartupError(
                    f"{file} has format {version}, from a newer Elf Steine; this one reads up to "
                    f"{latest}. It was left untouched. Upgrade, or choose another --data folder."
                )
            small = file.stat().st_size <= _CHECK_WHOLE_BYTES
            if version < 1 or (small and ask("PRAGMA quick_check(1)") != "ok"):
                raise _refused(file, "is damaged")
            if ask("SELECT length(key) FROM server") != 32:
                raise _refused(file, "is damaged (its key is missing)")
            ask("SELECT max(length(name)) FROM tables WHERE finished_at IS NULL")
            ask("SELECT 1 FROM changes, games LIMIT 1")
    except (sqlite3.Error, UnicodeError) as error:
        raise _refused(file, f"is damaged ({error})") from None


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
