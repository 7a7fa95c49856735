"""Where a program's files are, and how one is read, flushed and replaced."""

import errno
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from platformdirs import user_data_path

SMALL_FILE_BYTES = 2**20


class NoHomeFolder(OSError):
    """The account has none, as a service's often does."""


def data_folder(program: str) -> Path:
    """Raises `NoHomeFolder`."""
    with suppress(RuntimeError):  # Older versions of platformdirs leave the tilde in instead.
        if (folder := user_data_path("elf-steine", appauthor=False)).is_absolute():
            return folder / program
    raise NoHomeFolder


def read_small(path: Path) -> bytes:
    """For settings, certificates and the like. It may be a pipe, whose size is not known."""
    with path.open("rb") as file:
        data = file.read(SMALL_FILE_BYTES + 1)
    if len(data) > SMALL_FILE_BYTES:
        raise OSError(errno.EFBIG, "it is larger than 1 MiB", str(path))
    return data


def flush_file(handle: int) -> None:
    """Returns when what was written to it would outlast a power cut."""
    if sys.platform == "darwin":  # There, fsync stops at the disk's own cache.
        import fcntl

        try:
            fcntl.fcntl(handle, fcntl.F_FULLFSYNC)
        except OSError as error:
            if error.errno not in (errno.ENOTSUP, errno.ENOTTY, errno.EINVAL):
                raise
            os.fsync(handle)  # A network share can do no more.
    elif sys.platform == "linux":
        os.fdatasync(handle)
    else:
        os.fsync(handle)


def flush_folder(folder: Path) -> None:
    """The same for the names in it."""
    with suppress(OSError):  # Windows and some file systems cannot.
        handle = os.open(folder, os.O_RDONLY)
        try:
            flush_file(handle)
        finally:
            os.close(handle)


def make_private_folder(folder: Path) -> None:
    """With its parents, and so that a power cut cannot take it away again."""
    if not folder.is_dir():
        if folder != folder.parent and not folder.parent.exists():
            make_private_folder(folder.parent)
        folder.mkdir(exist_ok=True, mode=0o700)
        flush_folder(folder.parent)


@contextmanager
def replacing(path: Path, *, private: bool = False, flush: bool = True) -> Iterator[Path]:
    """Gives an empty draft to write, which then takes the place of `path`.

    A crash leaves the old file or the new one, never a part, and with `flush` so does a power cut.
    Only the owner can read a `private` file.
    """
    draft = path.with_name(f".elf-steine-{os.urandom(6).hex()}.partial")
    with naming(path):
        handle = os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600 if private else 0o666)
        try:
            with open(handle, "wb"):
                yield draft
                if flush:
                    flush_file(handle)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    if flush:
        flush_folder(path.parent)


def write_whole(path: Path, text: str, *, private: bool = False, flush: bool = True) -> None:
    with replacing(path, private=private, flush=flush) as draft:
        draft.write_text(text, "utf-8", "backslashreplace", newline="\n")


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """An error names this path, where it would name a temporary file or none."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
