"""The command that shows an author a fault again."""

import os
import shlex
import subprocess
from pathlib import Path

from elf import v1 as pb
from elf_arena.confinement.copies import player_in_copy
from elf_arena.outcome import Fault
from elf_arena.tournament import Bot


def retry_command(
    bot: Bot, fault: Fault, record: pb.GameRecord, path: Path, here: bool = False
) -> str:
    """`record` is saved at `path`. An author runs it `here`, in the bot's own folder."""
    own = [number for number, made in enumerate(record.moves, 1) if made.seat == fault.seat]
    move = next((number for number in own if number > fault.move), own[-1])
    strategy = bot.player
    if bot.folder:
        strategy = bot.folder if os.sep in bot.folder else os.path.join(os.curdir, bot.folder)
    if here and bot.is_entry:
        strategy = os.curdir if bot.folder else player_in_copy(bot._replace(copy=os.curdir))
    words = ["elf-bot", "--retry", str(path), "--move", str(move), "--strategy", strategy]
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)
