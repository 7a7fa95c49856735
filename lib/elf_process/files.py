"""Where a program's files are, and how one is replaced."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from platformdirs import user_data_path


class NoHomeFolder(OSError):
    """The account has none, as a service's often does."""


def data_folder(program: str) -> Path:
    """Raises `NoHomeFolder`."""
    with suppress(RuntimeError):  # Older versions of platformdirs leave the tilde in instead.
        if (folder := user_data_path("elf-steine", appauthor=False)).is_absolute():
            return folder / program
    raise NoHomeFolder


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
                    os.fsync(handle)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    if flush:
        _flush_folder(path.parent)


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


def _flush_folder(folder: Path) -> None:
    with suppress(OSError):  # Windows and some file systems cannot.
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)
