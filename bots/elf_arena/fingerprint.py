"""A hash of each file that a player consists of, to notice when it has changed."""

import hashlib
import importlib.util
import os
import re
import shlex
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TypeAlias

from elf_arena.confinement.copies import Files
from elf_arena.tournament import Bot
from elf_bots.catalog import BUILT_IN, COMMAND_PREFIX, as_file
from elf_bots.version import CODE

Fingerprint: TypeAlias = dict[str, str]

ITS_OWN = "written by the bot"  # In place of the hash of a file that changes as the bot plays.
HOW = "how it is run"
WHOLE, BUILD = "a hidden file", "its build"  # Only a confined entry has these two.
_BUILT = {"__pycache__", "node_modules", "target"}
_NOT_ITS_FOLDER = "pyvenv.cfg", "tournament.json"
_IMPORT = re.compile(rb"^\s*(?:from|import)\s+(\w+)", re.MULTILINE)


def fingerprint(bot: Bot, imported: Sequence[str], private: Collection[str]) -> Fingerprint:
    """A folder is all its files, a strategy those that it imports, a command those it names."""
    if bot.is_built_in:
        spec = importlib.util.find_spec(BUILT_IN.get(bot.player, bot.player).partition(":")[0])
        imported = [spec.origin] if spec and spec.origin else []
    if bot.folder:
        files = {p.relative_to(bot.folder).as_posix(): p for p in _within(bot.folder, private)}
    else:
        paths = _named(bot.player) if bot.is_program else _with_later_imports(imported)
        root = os.path.commonpath([path.absolute().parent for path in paths]) if paths else ""
        files = {path.absolute().relative_to(root).as_posix(): path for path in paths}
    hashes = {HOW: _how(bot)}
    for name, path in sorted(files.items()):
        with suppress(OSError):
            hashes[name] = _hash(path)
    return hashes


def fingerprint_of_copy(bot: Bot, files: Files) -> Fingerprint:
    """It cannot write to its own files, so every one counts. The plain ones also do by name."""
    hashes = {
        name: os.readlink(path) if path.is_symlink() else _hash(path)
        for name, path in files.items()
        if path.is_symlink() or not path.is_dir()
    }
    venvs = tuple(name.removesuffix("pyvenv.cfg") for name in files if name.endswith("/pyvenv.cfg"))
    plain = {
        name: value
        for name, value in sorted(hashes.items())
        if "/." not in f"/{name}" and _BUILT.isdisjoint(name.split("/")[:-1])
        if not name.startswith(venvs)
    }
    whole = hashlib.sha256(ascii(hashes).encode()).hexdigest()[:32]
    return plain | {HOW: _how(bot), WHOLE: whole}


def differences(before: Fingerprint, now: Fingerprint) -> list[str]:
    names = [name for name in before | now if before.get(name) not in (ITS_OWN, now.get(name))]
    plain = [name for name in names if name not in (WHOLE, BUILD)]
    known = before.keys() & now.keys()  # A run with --trust notes neither of the two.
    return plain or [name for name in (WHOLE, BUILD) if name in names and name in known][:1]


def after_playing(before: Fingerprint, now: Fingerprint) -> Fingerprint:
    """What came or changed meanwhile is the bot's log or its build, unless it was its code."""
    written = (n for n in differences(before, now) if n not in before or not CODE.search(n))
    return before | dict.fromkeys(written, ITS_OWN)


def _how(bot: Bot) -> str:
    return as_file(bot.player)[1] if bot.file else bot.player


def _hash(path: Path) -> str:
    with path.open("rb") as data:
        return hashlib.file_digest(data, "sha256").hexdigest()[:16]


def _within(folder: str | Path, private: Collection[str] = ()) -> Iterator[Path]:
    for parent, folders, files in os.walk(folder):
        folders[:] = [
            name
            for name in folders
            if not name.startswith(".") and name not in _BUILT
            if os.path.realpath(Path(parent, name)) not in private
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


def _with_later_imports(files: Sequence[str]) -> list[Path]:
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
