"""What a worker is doing, in memory that its supervisor shares.

A strategy that hangs or takes the process down cannot be caught from inside. From outside it can,
and a move costs the worker only two writes to memory.
"""

import mmap
from pathlib import Path

from elf_rules.settings import MAX_PLAYERS

STACK_FILE = "stack"  # Beside it. There a worker says where it hung or crashed.
_NOBODY = -1
_DECISION, _GAMES, _MILLISECONDS = range(3)
_SIZE = 3 * 8


class Activity:
    def __init__(self, folder: Path) -> None:
        with (folder / "activity").open("a+b") as file:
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

    @property
    def seconds(self) -> float:
        """What the supervisor's stopwatch showed at its last tick."""
        return self._slots[_MILLISECONDS] / 1000

    @seconds.setter
    def seconds(self, seconds: float) -> None:
        self._slots[_MILLISECONDS] = int(1000 * seconds)

    def running(self) -> tuple[int, int, int] | None:
        """The count of games, the move and the seat, while a strategy runs."""
        decision = self._slots[_DECISION]
        if decision == _NOBODY:
            return None
        return self._slots[_GAMES], *divmod(decision, MAX_PLAYERS)
