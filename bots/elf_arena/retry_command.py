"""The command that shows an author a fault again."""

import os
import shlex
import subprocess
from pathlib import Path

from elf import v1 as pb
from elf_arena.outcome import Fault, Outcome
from elf_arena.tournament import COMMAND_PREFIX, Tournament


def retry_command(
    tournament: Tournament, outcome: Outcome, fault: Fault, record: pb.GameRecord, path: Path
) -> str:
    """`record` is saved at `path`. A program cannot be put into a position, so it gets a replay."""
    player = outcome.players[fault.seat]
    if tournament.players[player].startswith(COMMAND_PREFIX):
        words = ["elf-client", "--replay", str(path)]
    else:
        own = [number for number, made in enumerate(record.moves, 1) if made.seat == fault.seat]
        move = next((number for number in own if number > fault.move), own[-1])
        strategy = tournament.players[player]
        if folder := tournament.folder(player):
            strategy = folder if os.sep in folder else os.path.join(os.curdir, folder)
        words = ["elf-bot", "--retry", str(path), "--move", str(move), "--strategy", strategy]
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)
