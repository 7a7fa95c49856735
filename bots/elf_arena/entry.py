"""A player as the user named it: what to call it, and how to run it."""

import os
import unicodedata
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path

from elf_arena.tournament import COMMAND_PREFIX
from elf_bots.catalog import BUILT_IN, as_file, bot_in


@dataclass(frozen=True)
class Entry:
    name: str
    player: str  # What `load_strategy` takes, or a command with its prefix.
    folder: str = ""  # Where it runs, if not in the arena's own.
    # One of a class: a file, a folder, or given a name. If it is broken, the others can do without.
    handed_in: bool = False
    problem: str = ""


def read_entry(text: str) -> Entry:
    """Raises ValueError for what can only be a slip of the user's."""
    name, named, player = text.partition("=")
    if not named or text.startswith(COMMAND_PREFIX) or os.path.exists(text) or as_file(text)[0]:
        return _read_player(text)
    if not name.strip() or not player:
        raise ValueError(f"Write NAME=PLAYER, not {text!r}.")
    return replace(_read_player(player), name=name.strip(), handed_in=True)


def with_clear_names(entries: list[Entry]) -> list[Entry]:
    """Different folders of one name go by their paths."""
    folders = Counter(name for name, _ in {(e.name, e.folder) for e in entries if e.folder})
    return [
        replace(entry, name=entry.folder)
        if folders[entry.name] > 1 and entry.name in Path(entry.folder).parts
        else entry
        for entry in entries
    ]


def _read_player(text: str) -> Entry:
    if text.strip() == COMMAND_PREFIX:
        raise ValueError('Write the command after cmd:, as in "cmd:./my-bot".')
    if text in BUILT_IN or text.startswith(COMMAND_PREFIX):
        return Entry(text, text)
    file, class_name = as_file(text)
    if file:
        # mine.py:Mine was always a way to write mine:Mine.
        return Entry(text, text, handed_in=not class_name or text != f"{file.name}:{class_name}")
    path = os.path.expanduser(text)
    if os.path.isdir(path):
        return _read_folder(Path(path))
    if os.path.lexists(path):
        problem = "It is no folder and no Python file. Unpack it, or write cmd: before a program."
        return Entry(text, text, handed_in=True, problem=problem)
    if ":" not in text:
        raise ValueError(
            f"There is no strategy {text!r}, and no such file or folder. Use "
            f"{', '.join(BUILT_IN)}, module:Class, FILE.py, a folder or cmd:COMMAND."
        )
    return Entry(text, text)


def _read_folder(folder: Path) -> Entry:
    name = unicodedata.normalize("NFC", os.path.basename(os.path.abspath(folder)))  # As on a Mac.
    try:
        bot = bot_in(folder)
    except (ValueError, OSError) as error:
        return Entry(name, "", str(folder), True, str(error))
    player = bot.name if bot.suffix else f"{COMMAND_PREFIX}./{bot.name}"
    return Entry(name, player, str(bot.parent), True)
