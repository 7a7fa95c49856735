"""A hash of each file that a player consists of, to notice when it has changed."""

import hashlib
import importlib.util
import os
import re
import shlex
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import TypeAlias

from elf_arena.entry import Entry
from elf_arena.tournament import COMMAND_PREFIX
from elf_bots.catalog import BUILT_IN, as_file

Fingerprint: TypeAlias = dict[str, str]

ITS_OWN = "written by the bot"  # In place of the hash of a file that changes as the bot plays.
HOW = "how it is run"
_BUILT = {"__pycache__", "node_modules", "target"}
_NOT_ITS_FOLDER = "pyvenv.cfg", "tournament.json"
_CODE = re.compile(r"(^|/)run$|\.(py|go|rs|java|kt|[jt]s|rb|pl|sh|lua|php|c|cc|cpp|h|cs|hs)$")
_IMPORT = re.compile(rb"^\s*(?:from|import)\s+(\w+)", re.MULTILINE)


def fingerprint(entry: Entry, imported: list[str]) -> Fingerprint:
    """A folder is all its files, a strategy those that it imports, a command those it names."""
    if entry.player in BUILT_IN:
        spec = importlib.util.find_spec(BUILT_IN[entry.player].partition(":")[0])
        imported = [spec.origin] if spec and spec.origin else []
    if entry.folder:
        files = {path.relative_to(entry.folder).as_posix(): path for path in _within(entry.folder)}
    else:
        is_command = entry.player.startswith(COMMAND_PREFIX)
        paths = _named(entry.player) if is_command else _with_later_imports(imported)
        root = os.path.commonpath([path.absolute().parent for path in paths]) if paths else ""
        files = {path.absolute().relative_to(root).as_posix(): path for path in paths}
    file, class_name = as_file(entry.player)
    hashes = {HOW: class_name if file and not entry.folder else entry.player}
    for name, path in sorted(files.items()):
        with suppress(OSError), path.open("rb") as data:
            hashes[name] = hashlib.file_digest(data, "sha256").hexdigest()[:16]
    return hashes


def differences(before: Fingerprint, now: Fingerprint) -> list[str]:
    names = (name for name in before | now if before.get(name) != ITS_OWN)
    return [name for name in names if before.get(name) != now.get(name)]


def after_playing(before: Fingerprint, now: Fingerprint) -> Fingerprint:
    """What came or changed meanwhile is the bot's log or its build, unless it was its code."""
    written = (n for n in differences(before, now) if n not in before or not _CODE.search(n))
    return before | dict.fromkeys(written, ITS_OWN)


def _within(folder: str | Path) -> Iterator[Path]:
    for parent, folders, files in os.walk(folder):
        folders[:] = [
            name
            for name in folders
            if not name.startswith(".") and name not in _BUILT
            if not any(os.path.exists(Path(parent, name, sign)) for sign in _NOT_ITS_FOLDER)
        ]
        paths = (Path(parent, name) for name in files if not name.startswith("."))
        yield from filter(Path.is_file, paths)


def _named(command: str) -> list[Path]:
    line = command.removeprefix(COMMAND_PREFIX)
    words = line.split()
    with suppress(ValueError):
        words = shlex.split(line)
    # As in `elf-bot --strategy mine:Greedy`, too.
    words += [f"{word.partition(':')[0].removesuffix('.py')}.py" for word in words if ":" in word]
    named = [word for word in words if os.path.isfile(word)]
    runs = [Path(word).parent for word in named if Path(word).name == "run"]
    return [*_with_later_imports(named), *(path for folder in runs for path in _within(folder))]


def _with_later_imports(files: list[str]) -> list[Path]:
    """An import inside a function has not run yet. A package may hold data, such as weights."""
    found = list(map(Path, files))
    for path in found:  # It grows on the way.
        more: list[Path] = []
        if path.name == "__init__.py":
            more += _within(path.parent)
        if path.suffix == ".py":
            with suppress(OSError):
                names = _IMPORT.findall(path.read_bytes())
                more += [path.with_name(f"{name.decode()}.py") for name in names]
        found += [each for each in dict.fromkeys(more) if each.is_file() and each not in found]
    return found
