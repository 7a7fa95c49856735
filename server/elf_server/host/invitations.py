"""`--invite`, `--revoke` and `--house-key`. They raise `StartupError`."""

import csv
import io
import os
import sys
from pathlib import Path

from elf_process.files import SMALL_FILE_BYTES, read_small
from elf_process.spreadsheet import as_text
from elf_rules import Refusal
from elf_rules.ladder import HOUSE_BOTS, TABLE
from elf_rules.names import fold, player_name
from elf_server.host.log import say
from elf_server.startup_error import StartupError
from elf_server.storage import entrants
from elf_server.storage.database import FILE_NAME, editing

MOST_NAMES = 10_000


def invite(data: Path, file: Path, url: str | None) -> None:
    names = _names(file)
    with editing(data) as database:
        keys = entrants.invite(database, names)
    try:
        _print_table(keys, url)
    except OSError as error:
        with editing(data) as database:  # Or nobody could ever learn these keys.
            for name in keys:
                entrants.revoke(database, name)
        raise StartupError(
            f"Cannot write the keys: {error.strerror}. Nobody was invited."
        ) from None
    for name in (name for name in names if name not in keys):
        say(f"elf-server: {name!r} has a key already. For a new one, --revoke it.", sys.stderr)


def revoke(data: Path, name: str) -> None:
    if not (data / FILE_NAME).exists():
        raise StartupError(f"No ladder is stored in {data}. Give the server's folder as --data.")
    with editing(data) as database:
        had_key = entrants.revoke(database, name.encode(errors="replace").decode())
    if not had_key:
        raise StartupError(f"Nobody called {name!r} has a key.")
    say(f"The key of {name!r} is revoked. Their games stay.", sys.stdout)


def print_house_key(data: Path) -> None:
    with editing(data) as database:
        key = entrants.house_key(database)
    say(key, sys.stdout)


def _names(file: Path) -> list[str]:
    """One on each line. A spreadsheet puts quotes around a name with a comma."""
    is_input = file == Path("-")
    source = "The standard input" if is_input else str(file)
    try:
        data = os.fdopen(0, "rb").read(SMALL_FILE_BYTES + 1) if is_input else read_small(file)
    except OSError as error:
        raise StartupError(f"Cannot read {file}: {error.strerror}.") from None
    if len(data) > SMALL_FILE_BYTES:
        raise StartupError(f"{source} is larger than 1 MiB.")
    found: dict[str, tuple[int, str]] = {}
    for number, line in enumerate(data.splitlines(), 1):
        try:
            text = line.decode("utf-8-sig").strip()
            if len(text) > 1 and text[0] == text[-1] == '"':
                text = text[1:-1].replace('""', '"')
            if fold(text[:1000]):
                name = _new_name(text, found)
                found[fold(name)] = number, name
        except (UnicodeError, ValueError, Refusal) as error:
            is_encoding = isinstance(error, UnicodeError) or b"\0" in line
            problem = "It is not UTF-8. Save the file as UTF-8." if is_encoding else error
            raise StartupError(f"{source}, line {number}: {problem} Nobody was invited.") from None
    if not 0 < len(found) <= MOST_NAMES:
        raise StartupError(f"{source} has {len(found):,} names. Give 1 to {MOST_NAMES:,}.")
    return [name for _, name in found.values()]


def _new_name(text: str, found: dict[str, tuple[int, str]]) -> str:
    name = player_name(text)
    if fold(name) in HOUSE_BOTS:
        raise ValueError(f"{name!r} is a house bot. Use another name.")
    if earlier := found.get(fold(name)):
        raise ValueError(f"{name!r} is on line {earlier[0]} too. Tell the two apart.")
    return name


def _print_table(keys: dict[str, str], url: str | None) -> None:
    """As UTF-8, wherever it goes."""
    table = csv.writer(text := io.StringIO(), lineterminator="\n")
    table.writerow(["name", "key", *["link"] * bool(url)])
    for name, key in keys.items():
        table.writerow([as_text(name), key, *[f"{url}/in#{key}/table/{TABLE}"] * bool(url)])
    with open(1, "wb", closefd=False) as output:
        output.write(text.getvalue().encode())
