"""A player as the user named it."""

import os
import unicodedata
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from elf_arena.tournament import Bot
from elf_bots.catalog import BUILT_IN, COMMAND_PREFIX, as_file, as_player, bot_in


class Named(NamedTuple):
    bot: Bot
    # One of a class: a file, a folder, or given a name. If it is broken, the others can do without.
    handed_in: bool = False
    problem: str = ""


def read_player(text: str) -> Named:
    """Raises ValueError for what can only be a slip of the user's."""
    name, named, player = text.partition("=")
    if not named or text.startswith(COMMAND_PREFIX) or os.path.lexists(text) or as_file(text)[0]:
        return _read_unnamed(text)
    if not name.strip() or not player:
        raise ValueError(f"Write NAME=PLAYER, not {text!r}.")
    found = _read_unnamed(player)
    return Named(found.bot._replace(name=name.strip()), True, found.problem)


def with_clear_names(players: list[Named]) -> list[Named]:
    """Different folders of one name go by their paths."""
    folders = Counter(
        name for name, _ in {(p.bot.name, p.bot.folder) for p in players if p.bot.folder}
    )
    return [
        each._replace(bot=bot._replace(name=bot.folder))
        if folders[(bot := each.bot).name] > 1 and bot.name in Path(bot.folder).parts
        else each
        for each in players
    ]


def _read_unnamed(text: str) -> Named:
    path = os.path.expanduser(text)
    if text.strip() == COMMAND_PREFIX:
        raise ValueError('Write the command after cmd:, as in "cmd:./my-bot".')
    # A student can call a folder anything, and a * must not turn that into a command.
    if text in BUILT_IN or (text.startswith(COMMAND_PREFIX) and not os.path.lexists(path)):
        return Named(Bot(text, text))
    if os.path.isdir(path):
        return _read_folder(Path(path))
    file, class_name = as_file(text)
    if file:
        # mine.py:Mine was always a way to write mine:Mine.
        handed_in = not class_name or text != f"{file.name}:{class_name}"
        return Named(Bot(text, text, file=str(file)), handed_in)
    if os.path.lexists(path):
        problem = "It is no folder and no Python file. Unpack it, or write cmd: before a program."
        return Named(Bot(text, "", file=path), True, problem)
    if ":" not in text:
        raise ValueError(
            f"There is no strategy {text!r}, and no such file or folder. Use "
            f"{', '.join(BUILT_IN)}, module:Class, FILE.py, a folder or cmd:COMMAND."
        )
    return Named(Bot(text, text))


def _read_folder(folder: Path) -> Named:
    name = unicodedata.normalize("NFC", os.path.basename(os.path.abspath(folder)))  # As on a Mac.
    try:
        bot = bot_in(folder)
    except (ValueError, OSError, RuntimeError) as error:  # The last is for a loop of links.
        return Named(Bot(name, "", str(folder)), True, str(error))
    return Named(Bot(name, as_player(bot), str(bot.parent)), True)
