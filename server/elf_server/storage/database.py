"""Opens the data folder's SQLite file, or refuses it untouched."""

import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from elf_process.causes import DAMAGED, cause_of, is_about_content
from elf_process.files import flush_file, flush_folder, make_private_folder
from elf_server.startup_error import StartupError
from elf_server.storage.migrations import APPLICATION_ID, SCRIPTS, migrate

FILE_NAME = "elf-steine.sqlite3"
LOCK_NAME = "lock"
# A larger file is not read whole at start-up, which would then grow with the finished games.
_CHECK_WHOLE_BYTES = 16 * 2**20
_WAIT_SECONDS = 2.0  # For another program's lock, while no table is served yet.


class InUse(StartupError):
    """A server has the folder."""


@contextmanager
def open_database(folder: Path) -> Iterator[sqlite3.Connection]:
    """Holds the folder against other servers until the block ends."""
    file = folder / FILE_NAME
    with ExitStack() as stack:
        try:
            make_private_folder(folder)
            stack.enter_context(FileLock(folder / LOCK_NAME, timeout=0, mode=0o600))
            inspect(file)
            _make_private(file)
            # Each statement commits by itself.
            database = sqlite3.connect(file, isolation_level=None, timeout=_WAIT_SECONDS)
            stack.callback(database.close)
            _prepare(database)
        except Timeout:
            raise InUse(
                f"Another server is using {folder}. Stop it, or choose another folder with --data."
            ) from None
        except (OSError, sqlite3.Error) as error:
            raise _unusable(file, error) from None
        try:
            yield database
        except sqlite3.Error as error:  # While the open tables are read.
            raise _unusable(file, error) from None


@contextmanager
def editing(folder: Path) -> Iterator[sqlite3.Connection]:
    """For a short change from outside, whether a server runs or not. Raises `StartupError`."""
    file = folder / FILE_NAME
    with ExitStack() as stack:
        try:
            try:
                database = stack.enter_context(open_database(folder))
            except InUse:
                database = sqlite3.connect(file, isolation_level=None, timeout=_WAIT_SECONDS)
                stack.callback(database.close)
                if database.execute("PRAGMA user_version").fetchone() != (len(SCRIPTS),):
                    raise  # That server is of another version.
                database.execute("PRAGMA synchronous = NORMAL")  # Or its games wait for our flush.
            yield database
            with flushing(folder) as flush:
                flush()
        except (OSError, sqlite3.Error) as error:
            raise _unusable(file, error) from None


@contextmanager
def flushing(folder: Path) -> Iterator[Callable[[], None]]:
    """Gives the call that brings all commits to the open database onto the disk.

    They are in its log. SQLite could flush that itself, but only once for each commit.
    """
    with parts(folder / FILE_NAME)[1].open("r+b", buffering=0) as log:
        flush_folder(folder)
        yield lambda: flush_file(log.fileno())


def parts(file: Path) -> list[Path]:
    """A database, its write-ahead log, and the other files that SQLite keeps beside it."""
    return [file.with_name(file.name + end) for end in ("", "-wal", "-shm", "-journal")]


def has_log(file: Path) -> bool:
    """Then the latest changes may be there, and not yet in the file."""
    try:
        return parts(file)[1].stat().st_size > 0
    except FileNotFoundError:
        return False


def was_served(file: Path) -> bool:
    """A server puts its file into WAL mode, which the header shows. A backup is not in it."""
    try:
        with file.open("rb") as opened:
            return opened.read(20)[18:] == b"\2\2"
    except FileNotFoundError:
        return False


def reading(file: Path, with_log: bool) -> closing[sqlite3.Connection]:
    """Without the log it takes no lock and makes no file, so a full disk is no obstacle."""
    uri = f"{file.resolve().as_uri()}?{'mode=ro' if with_log else 'mode=ro&immutable=1'}"
    return closing(sqlite3.connect(uri, uri=True, timeout=_WAIT_SECONDS))


def inspect(file: Path) -> None:
    """Looks without writing, and refuses a file that is not ours, too new or damaged."""
    for part in parts(file):
        with suppress(FileNotFoundError):
            part.open("rb").close()  # SQLite would not say why it cannot.
    if has_log(file) and not was_served(file):  # SQLite would mix the two, or delete the log.
        raise StartupError(
            f"{parts(file)[1]} belongs to another database than the one in that folder now. Both "
            "were left untouched. Move it to where its own database is, or restore the backup "
            "into a new folder."
        )
    if not file.exists():
        return
    try:
        with reading(file, has_log(file)) as database:
            _check(file, database)
    except (sqlite3.Error, UnicodeError) as error:
        if isinstance(error, sqlite3.Error) and not is_about_content(error):
            raise
        raise refused(file, f"is damaged ({error})") from None


def _check(file: Path, database: sqlite3.Connection) -> None:
    def ask(query: str) -> Any:
        return (database.execute(query).fetchone() or [None])[0]

    version, application = ask("PRAGMA user_version"), ask("PRAGMA application_id")
    if version == 0 and ask("SELECT count(*) FROM sqlite_master") == 0:
        return
    if application != APPLICATION_ID:
        raise refused(file, "is not a database of Elf Steine")
    if version > (latest := len(SCRIPTS)):
        raise StartupError(
            f"{file} has format {version}, from a newer Elf Steine; this one reads up to "
            f"{latest}. It was left untouched. Upgrade, or choose another --data folder."
        )
    small = file.stat().st_size <= _CHECK_WHOLE_BYTES
    if version < 1 or (small and ask("PRAGMA quick_check(1)") != "ok"):
        raise refused(file, "is damaged")
    if ask("SELECT length(key) FROM server") != 32:
        raise refused(file, "is damaged (its key is missing)")
    ask("SELECT max(length(name)) FROM tables WHERE finished_at IS NULL")
    ask("SELECT 1 FROM changes, games LIMIT 1")


def _make_private(file: Path) -> None:
    """A restored backup may be readable by all."""
    with suppress(FileExistsError):
        file.touch(0o600, exist_ok=False)
    for part in parts(file):
        with suppress(FileNotFoundError):
            part.chmod(0o600)
            os.close(os.open(part, os.O_RDWR))  # SQLite would open it read-only without a word.


def _prepare(database: sqlite3.Connection) -> None:
    # A move rewrites a whole page, so a new file gets small ones. The log holds 4 MiB of them.
    database.execute("PRAGMA page_size = 1024")
    database.execute("PRAGMA wal_autocheckpoint = 4096")
    database.execute("PRAGMA checkpoint_fullfsync = ON")  # Or macOS stops at the disk's cache.
    database.execute("PRAGMA journal_mode = WAL")
    database.execute("PRAGMA synchronous = NORMAL")  # It flushes all but commits: see `flushing`.
    database.execute("PRAGMA secure_delete = ON")
    migrate(database)
    # What the last run wrote and could not flush is written anew, before anyone sees it.
    database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    database.execute("PRAGMA busy_timeout = 20")  # From now on, every table would wait too.


def refused(file: Path, problem: str) -> StartupError:
    return StartupError(
        f"{file} {problem}. It was left untouched; keep it. Restore a backup into a new folder, "
        "or choose another folder with --data."
    )


def _unusable(file: Path, error: OSError | sqlite3.Error) -> StartupError:
    cause = cause_of(error, file.parent)
    if cause == DAMAGED:
        return refused(file, f"is damaged ({error})")
    path = getattr(error, "filename", None) or file
    way_out = cause.way_out or "Mend that, or choose another folder with --data."
    return StartupError(f"Cannot store games in {path}: {cause.what}. {way_out}")
