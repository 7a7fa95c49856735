"""Copies the database as it was at one moment, whether a server runs or not."""

import os
import sqlite3
from pathlib import Path

from elf_process.causes import DAMAGED, cause_of, is_about_content
from elf_process.files import replacing
from elf_server.startup_error import StartupError
from elf_server.storage.database import (
    FILE_NAME,
    LOCK_NAME,
    has_log,
    inspect,
    parts,
    reading,
    refused,
    was_served,
)


def back_up(folder: Path, target: Path) -> None:
    """The target is replaced whole, or not at all. Raises `StartupError`."""
    source = folder / FILE_NAME
    try:
        inspect(source)
        key = _key(source) if source.exists() else None
    except (OSError, sqlite3.Error) as error:
        raise _failed(f"read {getattr(error, 'filename', None) or source}", error, folder) from None
    if key is None:
        raise StartupError(f"No games are stored in {folder}. Give the server's folder as --data.")
    file = Path(os.path.realpath(target))  # A link stays a link.
    try:
        if objection := _objection(source, key, file):
            raise StartupError(f"{target} {objection}. Nothing was written. Choose another file.")
        _write(source, file)
    except (OSError, sqlite3.Error) as error:
        if cause_of(error) == DAMAGED:
            raise refused(source, f"is damaged ({error}), so no backup was written") from None
        raise _failed(f"write the backup {target}", error, file.parent) from None


def _objection(source: Path, key: bytes, file: Path) -> str | None:
    """Only an empty file or an earlier backup of the same server may be replaced."""
    own = {os.path.realpath(path) for path in [*parts(source), source.with_name(LOCK_NAME)]}
    if file.is_dir():
        return "is a folder"
    if str(file) in own or (file.exists() and file.samefile(source)):
        return "is one of the server's own files"
    if not file.parent.is_dir():
        return "would be in a folder that does not exist"
    if has_log(file):
        return f"has a database's log beside it, {parts(file)[1].name}"
    if not file.exists() or (file.is_file() and file.stat().st_size == 0):
        return None
    if not file.is_file() or (earlier := _key(file)) is None:
        return "exists, and is not a backup of Elf Steine"
    if was_served(file) and file.name == FILE_NAME:
        return "is a server's database, not a backup"
    if earlier != key:
        return f"is a backup of another server than the one in {source.parent}"
    return None


def _key(file: Path) -> bytes | None:
    """It tells one server from another, and stays the same for good."""
    file.open("rb").close()  # SQLite would not say why it cannot.
    try:
        with reading(file, has_log(file)) as database:
            for (key,) in database.execute("SELECT key FROM server WHERE typeof(key) = 'blob'"):
                return bytes(key)
    except sqlite3.Error as error:
        if not is_about_content(error):
            raise
    return None


def _write(source: Path, file: Path) -> None:
    with replacing(file, private=True) as draft:
        try:
            while not _copy(source, draft):
                draft.write_bytes(b"")
            with reading(draft, with_log=False) as copy:
                if copy.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
                    raise refused(source, "is damaged, so no backup was written")
        finally:
            for beside in parts(draft)[1:]:
                beside.unlink(missing_ok=True)


def _copy(source: Path, empty: Path) -> bool:
    """False if it read without a lock, and a server began to write meanwhile."""
    before, locked = source.stat().st_mtime_ns, has_log(source)

    def undisturbed() -> bool:
        return locked or (not has_log(source) and source.stat().st_mtime_ns == before)

    try:
        with reading(source, locked) as database:
            # SQLite's own backup would begin again at each of the server's writes.
            database.execute("VACUUM INTO ?", (empty.as_uri(),))
    except sqlite3.Error:
        if undisturbed():
            raise
    return undisturbed()


def _failed(task: str, error: OSError | sqlite3.Error, folder: Path) -> StartupError:
    cause = cause_of(error, folder)
    return StartupError(f"Cannot {task}: {cause.what}. {cause.way_out}".strip())
