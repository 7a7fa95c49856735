"""What a worker is doing, in memory that its supervisor shares.

A strategy that hangs or takes the process down cannot be caught from inside. From outside it can,
and a move costs the worker only two writes to memory.
"""

import mmap
import os
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from elf_rules.settings import MAX_PLAYERS

_NOBODY = -1
_DECISION, _GAMES, _COMMANDS = range(3)  # Then one process id for each seat.
_SIZE = 8 * (_COMMANDS + MAX_PLAYERS)


class Pulse:
    def __init__(self, folder: Path) -> None:
        with (folder / "pulse").open("a+b") as file:
            if not file.tell():
                file.write(bytes(_SIZE))
                file.flush()
            self._memory = mmap.mmap(file.fileno(), _SIZE)
        self._slots = memoryview(self._memory).cast("q")

    def close(self) -> None:
        self._slots.release()
        self._memory.close()

    def new_game(self) -> None:
        self._slots[_DECISION] = _NOBODY
        self._slots[_GAMES] += 1

    def enter(self, seat: int, move: int) -> None:
        """That seat's strategy runs from now on."""
        self._slots[_DECISION] = move * MAX_PLAYERS + seat

    def leave(self) -> None:
        self._slots[_DECISION] = _NOBODY

    def running(self) -> tuple[int, int, int] | None:
        """The count of games, the move and the seat, while a strategy runs."""
        decision = self._slots[_DECISION]
        if decision == _NOBODY:
            return None
        return self._slots[_GAMES], *divmod(decision, MAX_PLAYERS)

    def command_started(self, seat: int, process_id: int) -> None:
        self._slots[_COMMANDS + seat] = process_id

    def kill_command(self, seat: int) -> None:
        if process_id := self._slots[_COMMANDS + seat]:
            kill_tree(process_id)
            self._slots[_COMMANDS + seat] = 0

    def kill_commands(self) -> None:
        for seat in range(MAX_PLAYERS):
            self.kill_command(seat)


def kill_tree(process_id: int) -> None:
    """Ends a process that was started in a session of its own, and all that it has started."""
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(process_id)], capture_output=True)
    else:
        with suppress(ProcessLookupError, PermissionError):  # macOS says the second of a zombie.
            os.killpg(process_id, signal.SIGKILL)
