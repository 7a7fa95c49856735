"""What `elf-bot`, `elf-arena` and `elf-check` share as commands."""

import argparse
import io
import os
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path

from elf_process.files import naming

INTERRUPTED = 130  # The exit status after Ctrl-C.


def new_parser(name: str, description: str, examples: str) -> argparse.ArgumentParser:
    if sys.stderr is None:  # It was closed, as by 2>&-.
        sys.stderr = open(os.devnull, "w")  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # A name may be in any script, a console not.
            stream.reconfigure(errors="backslashreplace", line_buffering=True)
    parser = argparse.ArgumentParser(
        prog=name,
        description=description,
        epilog=examples,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"{name} {version('elf-steine')}")
    return parser


def whole_number(low: int, high: int | None = None) -> Callable[[str], int]:
    """An argparse type."""

    def read(text: str) -> int:
        try:
            number = int(text)
        except ValueError:
            number = low - 1
        if number < low or (high is not None and number > high):
            span = f"from {low} up" if high is None else f"from {low} to {high}"
            raise argparse.ArgumentTypeError(f"{text!r} is not a whole number {span}")
        return number

    return read


def typed_path(text: str) -> Path:
    """An argparse type. A shell leaves the ~ in --out=~/run as it is, and Windows's always do."""
    if not text.strip():
        raise argparse.ArgumentTypeError("The path is empty.")
    return Path(os.path.expanduser(text))


def printable(text: str) -> str:
    """A bot's words must not steer the terminal."""
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)


def make_folder(path: Path) -> None:
    """It fails now if nothing can be written there, and not after the games."""
    path.mkdir(parents=True, exist_ok=True)
    with naming(path):
        tempfile.TemporaryFile(dir=path).close()


@contextmanager
def without_traceback(name: str) -> Iterator[None]:
    """Ends the command on Ctrl-C, or with a sentence on trouble with a file."""
    try:
        yield
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except FileExistsError as error:
        sys.exit(f"{name}: {error.filename} is a file, not a folder.")
    except OSError as error:
        # If standard output is the trouble, Python's last flush would complain again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        if isinstance(error, BrokenPipeError):
            sys.exit(f"{name}: Nobody reads the output any more.")
        sys.exit(f"{name}: Cannot use {error.filename or 'the disk'}: {error.strerror or error}.")
