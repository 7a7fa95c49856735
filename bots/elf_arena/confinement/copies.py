"""An entry never runs in its own folder. It is copied once, and that copy again for each game.

A copy has the folders `bot` and `home`. A link in it stays a link, and is never followed here.
"""

import os
import re
import shutil
import stat
import subprocess
import threading
import time
from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from queue import Queue
from typing import NamedTuple, TypeAlias

import elf
from elf_arena.confinement import MIB
from elf_arena.tournament import Bot

Files: TypeAlias = dict[str, Path]  # By their names in the copy. Folders come before their files.

MOST_FILES, MOST_MIB = 100_000, 2048
SMALL_FILES, SMALL_BYTES = 100, MIB  # What is larger is not copied for each game, but linked.
SCHEMA = Path(elf.__path__[0], "v1")
_MOST_UNSWEPT = 16
_LITTER = ".git", "__pycache__", ".DS_Store"
_IMPORT = re.compile(rb"^\s*(?:from|import)\s.*", re.MULTILINE)


def files_of(bot: Bot, private: Collection[str]) -> Files:
    """A folder's, or a file and what it imports from beside it. Raises ValueError or OSError."""
    file = Path(os.path.abspath(bot.file))
    root = Path(os.path.realpath(bot.folder or file.parent))
    found = _within(root, private) if bot.folder else _imported(root / file.name, private)
    files = {path.relative_to(root).as_posix(): path for path in islice(found, MOST_FILES + 1)}
    if bot.file:  # The user has named it, so this one link is followed.
        files[file.name] = file.resolve()
    if len(files) > MOST_FILES or sum(p.lstat().st_size for p in files.values()) > MOST_MIB * MIB:
        raise ValueError(f"It has more than {MOST_FILES:,} files, or {MOST_MIB:,} MiB.")
    return files


def player_in_copy(bot: Bot) -> str:
    if not (bot.file and bot.copy):
        return bot.player
    class_name = bot.player.rpartition(":")[2] * (not bot.player.lower().endswith(".py"))
    return Path(bot.file).name + f":{class_name}" * bool(class_name)


def make_copy(files: Files, copy: Path, is_program: bool) -> None:
    remove(copy)
    (copy / "bot").mkdir(parents=True)
    for name, path in files.items():
        if stat.S_ISDIR(path.lstat().st_mode):
            (copy / "bot" / name).mkdir()
        else:
            shutil.copy2(path, copy / "bot" / name, follow_symlinks=False)
    for name, path in files.items():  # A build asks what is newer.
        with suppress(NotImplementedError):
            os.utime(copy / "bot" / name, ns=(0, path.lstat().st_mtime_ns), follow_symlinks=False)
    if is_program:
        (schema := copy / "home/proto/elf/v1").mkdir(parents=True)
        for path in SCHEMA.glob("*.proto"):
            shutil.copy2(path, schema)


def seal(copy: Path) -> None:
    """Reading a file would note the time, for a later game to see. One in the future stays."""
    future = time.time_ns() + 10**18 // 4
    for path in (copy, *_all_within(copy)):
        if not stat.S_ISLNK((found := path.lstat()).st_mode):  # A build can close it to its owner.
            path.chmod(found.st_mode | (0o700 if stat.S_ISDIR(found.st_mode) else 0o400))
        os.utime(path, ns=(future, found.st_mtime_ns), follow_symlinks=False)


def remove(folder: Path | str) -> None:
    """An entry can make a folder too deep for Python, or close it to its owner."""
    try:
        shutil.rmtree(folder)
    except (OSError, RecursionError):
        if os.name == "posix" and os.path.lexists(folder):
            for command in ["chmod", "-R", "u+rwx"], ["rm", "-rf"]:
                subprocess.run([*command, "--", folder], capture_output=True)


class Sweeper:
    """Removes folders without waiting for the disk to take their blocks back.

    A disk that is mounted with `discard` can take milliseconds over each. A folder that is open
    keeps its block, though it is empty and has no name. So a thread closes it afterwards.
    """

    def __init__(self) -> None:
        self._removed: Queue[list[int]] = Queue(_MOST_UNSWEPT)
        threading.Thread(target=self._close, daemon=True).start()

    def remove(self, folder: str) -> None:
        held = []
        for name in "", "bot", "home":
            with suppress(OSError):
                held.append(os.open(f"{folder}/{name}", os.O_PATH | os.O_DIRECTORY | os.O_NOFOLLOW))
        remove(folder)
        self._removed.put(held)

    def _close(self) -> None:
        while True:
            for folder in self._removed.get():
                os.close(folder)


class _Item(NamedTuple):
    name: str
    found: os.stat_result
    content: bytes | str | None  # A file's, a link's, or a folder's.


class Replica:
    """Makes a game's own copy. What is small is kept in memory, and the game may change it."""

    def __init__(self, copy: Path) -> None:
        self._items: list[_Item] = []
        files, size = SMALL_FILES, SMALL_BYTES
        for top in filter(Path.is_dir, (copy / "bot", copy / "home")):
            self._add(copy, top)
            for path in sorted(top.iterdir(), key=lambda path: (_is_folder(path), path.name)):
                parts = [path, *islice(_all_within(path), files + 1)]
                weight = sum(part.lstat().st_size for part in parts)
                if len(parts) > files or weight > size or path.name == "__pycache__":
                    self._items.append(_Item(f"{top.name}/{path.name}", path.lstat(), str(path)))
                else:
                    files, size = files - len(parts), size - weight
                    for part in parts:
                        self._add(copy, part)
        self.given = len(self._items), SMALL_BYTES - size

    def make(self, place: str) -> None:
        for name, found, content in self._items:
            if isinstance(content, bytes):
                file = os.open(f"{place}/{name}", os.O_WRONLY | os.O_CREAT, found.st_mode | 0o600)
                try:
                    os.write(file, content)
                finally:
                    os.close(file)
            elif content:
                os.symlink(content, f"{place}/{name}")
            else:
                os.mkdir(f"{place}/{name}")
        for name, found, _ in self._items:
            os.utime(f"{place}/{name}", ns=(0, found.st_mtime_ns), follow_symlinks=False)

    def _add(self, copy: Path, path: Path) -> None:
        name, found = path.relative_to(copy).as_posix(), path.lstat()
        if stat.S_ISREG(found.st_mode):
            self._items.append(_Item(name, found, path.read_bytes()))
        elif stat.S_ISLNK(found.st_mode):
            self._items.append(_Item(name, found, os.readlink(path)))
        elif stat.S_ISDIR(found.st_mode):
            self._items.append(_Item(name, found, None))


def _is_folder(path: Path) -> bool:
    return stat.S_ISDIR(path.lstat().st_mode)


def _all_within(folder: Path) -> Iterator[Path]:
    folders = [folder] * _is_folder(folder)
    for parent in folders:  # It grows on the way.
        for path in sorted(parent.iterdir()):
            yield path
            folders += [path] * _is_folder(path)


def _within(folder: Path, private: Collection[str]) -> Iterator[Path]:
    folders = [folder]
    for parent in folders:
        for path in sorted(parent.iterdir()):
            mode = path.lstat().st_mode
            if path.name in _LITTER or str(path) in private:
                continue
            if stat.S_ISDIR(mode) and not os.path.lexists(path / "tournament.json"):
                folders.append(path)
                yield path
            elif stat.S_ISREG(mode) or stat.S_ISLNK(mode):
                yield path


def _imported(file: Path, private: Collection[str]) -> Iterator[Path]:
    """Never another player, however it asks."""
    found = [file]
    for path in found:
        yield path
        if path.suffix.lower() == ".py" and (path is file or not path.is_symlink()):
            with suppress(IsADirectoryError), path.open("rb") as source:
                lines = b" ".join(_IMPORT.findall(source.read(16 * MIB))).decode("utf-8", "replace")
                for name in dict.fromkeys(re.findall(r"\w{1,200}", lines)):
                    module, package = file.with_name(f"{name}.py"), file.with_name(name)
                    if module.is_file() and module not in found and str(module) not in private:
                        found.append(module)
                    elif package not in found and _is_package(package, private):
                        found += [package, *islice(_within(package, private), MOST_FILES)]


def _is_package(path: Path, private: Collection[str]) -> bool:
    return (path / "__init__.py").is_file() and _is_folder(path) and str(path) not in private
