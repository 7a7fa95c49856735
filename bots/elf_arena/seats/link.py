"""What the referee and a seat's process say to each other.

The referee asks. The seat may then offer, answer, speak or try a move, and gets a reply to each,
until it ends with a move, with `DONE` or with a fault. Only the referee's words are pickles.
"""

import struct
from enum import IntEnum, auto
from typing import NamedTuple

from elf_arena.confinement import Role

HEAD = struct.Struct("!BI")  # The kind, and the length of what follows.
LONGEST_DEED = 2**16
LINK, RULES = 3, 4  # In a fork, the numbers of its socket and of its Landlock rules.


class Ask(IntEnum):
    START = auto()
    DECIDE = auto()
    ANSWER = auto()
    END = auto()
    REPLY = auto()


class Deed(IntEnum):
    CONFINED = auto()  # With the listener for the warden. It comes before any code of the entry's.
    READY = auto()  # With words: "observes", "hears", and which of `PRELOADABLE` it has imported.
    MOVE = auto()
    DONE = auto()
    FAULT = auto()  # The problem, a zero byte and the traceback.
    UNFIT = auto()  # A sentence on why it cannot be loaded or run at all.
    CHECK = auto()
    OFFER = auto()
    ANSWER = auto()
    SAY = auto()


class Order(NamedTuple):
    """What a new process is to be."""

    player: str  # Empty if it is only to compile the Python files in its folder.
    folder: str
    variables: dict[str, str]
    role: Role | None  # If it is to be confined.
    seat: int
    seed: int
    table: str
    timeout: float


# Slow to import, and often wanted. No code of a player's may run in the launcher.
PRELOADABLE = (
    "numpy",
    "numpy.random",
    "elf_bots.program.seat",
    "elf_bots.rl.policy",
    "elf_bots.strategies.easy",
    "elf_bots.strategies.expert",
    "elf_bots.strategies.pool.tuning",
    "elf_bots.strategies.steady",
)


def frame(kind: int, body: bytes = b"") -> bytes:
    return HEAD.pack(kind, len(body)) + body
