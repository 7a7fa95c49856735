"""What keeps an entry to its seat. It takes no privilege, and no namespace.

Before the games, `copies` takes the entry's files, and `software` says what else it may read.
In the entry's process, `rights` gives up all else: files by Landlock, and `calls` by seccomp.
In the referee's, the `warden` answers the calls that need a judgement, and `usage` measures it.

`rights`, `calls` and `warden` can be imported on Linux only.
"""

import subprocess
import sys
from enum import IntEnum, auto
from typing import NamedTuple

MIB = 2**20


class Bounds(NamedTuple):
    """For all of an entry's processes together."""

    memory: int  # In MiB, as `disk` is.
    processes: int = 64
    threads: int = 256
    files: int = 1000
    disk: int = 128
    open_files: int = 1024  # In each process.

    def for_a_build(self) -> "Bounds":
        return Bounds(max(self.memory, 4096), 512, 4096, 300_000, 8192, 4096)


class Role(IntEnum):
    STRATEGY = auto()
    PROGRAM = auto()  # It may connect to its seat.
    BUILD = auto()  # It may use the network.


def can_confine() -> bool:
    """It is tried, since a kernel, a container or an emulator can each stand in the way."""
    trial = [sys.executable, "-P", "-m", f"{__name__}.rights"]
    return sys.platform == "linux" and not subprocess.run(trial, capture_output=True).returncode
