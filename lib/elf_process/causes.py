"""Why reading or writing failed. Only a few of SQLite's errors mean that the file is damaged."""

import errno
import sqlite3
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple


class Cause(NamedTuple):
    what: str
    way_out: str = ""


DAMAGED = Cause("the database is damaged")
_FULL = Cause("the disk is full", "Make room on it, and try again.")
_FAULTY = Cause("the disk reports an I/O error", "Check the disk and the system's log.")
_BUSY = Cause("another program has locked the database", "Close that program, and try again.")
_FORBIDDEN = Cause("permission denied", "Check who owns it and its folder, and who runs this.")

_BY_ERRNO: dict[int | None, Cause] = {
    errno.ENOSPC: _FULL,
    errno.EDQUOT: Cause("the user's disk quota is used up", _FULL.way_out),
    errno.EFBIG: Cause("a limit on the size of files is reached", "Raise it (ulimit -f)."),
    errno.EIO: _FAULTY,
    errno.EROFS: Cause("the disk is read-only", "Mount it for writing, and try again."),
    errno.EACCES: _FORBIDDEN,
    errno.EPERM: _FORBIDDEN,
    errno.EEXIST: Cause("it is a file, not a folder"),
}
_BY_CODE = {
    sqlite3.SQLITE_FULL: _FULL,
    sqlite3.SQLITE_IOERR_SHMSIZE: _FULL,  # The log's index could not grow.
    sqlite3.SQLITE_IOERR_WRITE: Cause(f"{_FAULTY.what}, or a quota is used up", _FAULTY.way_out),
    sqlite3.SQLITE_IOERR: _FAULTY,
    sqlite3.SQLITE_BUSY: _BUSY,
    sqlite3.SQLITE_READONLY: Cause("the database is read-only", _FORBIDDEN.way_out),
    sqlite3.SQLITE_CORRUPT: DAMAGED,
    sqlite3.SQLITE_NOTADB: DAMAGED,
}


def is_about_content(error: sqlite3.Error) -> bool:
    """The file could be read, but is damaged or lacks a table or column that a query names."""
    code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR)
    return code == sqlite3.SQLITE_ERROR or cause_of(error) == DAMAGED


def cause_of(error: OSError | sqlite3.Error, folder: Path | None = None) -> Cause:
    """SQLite keeps the system's reason to itself. A trial write in the `folder` brings it out."""
    if isinstance(error, OSError):
        return _BY_ERRNO.get(error.errno) or Cause((error.strerror or str(error)).lower())
    code = getattr(error, "sqlite_errorcode", 0)  # Its low byte is the general kind.
    if folder and code & 0xFF in (sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN):
        try:
            with tempfile.TemporaryFile(dir=folder) as trial:
                trial.write(bytes(2**16))
        except OSError as reason:
            return cause_of(reason)
    if code == sqlite3.SQLITE_IOERR_WRITE and _file_size_is_limited():
        return _BY_ERRNO[errno.EFBIG]
    return _BY_CODE.get(code) or _BY_CODE.get(code & 0xFF) or Cause(str(error))


def _file_size_is_limited() -> bool:
    if sys.platform == "win32":
        return False
    import resource

    return resource.getrlimit(resource.RLIMIT_FSIZE)[0] != resource.RLIM_INFINITY
