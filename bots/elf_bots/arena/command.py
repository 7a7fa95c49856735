"""The process of one outside command, for one game."""

import os
import subprocess
from contextlib import suppress
from pathlib import Path

from elf_bots.arena.pulse import Pulse

_TAIL_BYTES = 4096
NOT_RUNNABLE = (126, 127, 9009)  # What sh and cmd.exe exit with when they cannot start a program.


class Command:
    def __init__(
        self, line: str, variables: dict[str, str], seat: int, folder: Path, pulse: Pulse
    ) -> None:
        self.line = line
        self._seat = seat
        self._pulse = pulse
        self._log = folder / f"seat-{seat}.log"
        with self._log.open("wb") as log:
            self._process = subprocess.Popen(
                line,
                shell=True,  # The user typed it, and expects what their shell would do.
                env={**os.environ, **variables},
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=subprocess.STDOUT,
                start_new_session=True,
            )
        pulse.command_started(seat, self._process.pid)

    def status(self, wait: float = 0) -> int | None:
        """Its exit status, or None if it still runs after `wait` seconds."""
        with suppress(subprocess.TimeoutExpired):
            return self._process.wait(wait)
        return None

    def kill(self) -> None:
        self._pulse.kill_command(self._seat)
        self._process.wait()

    def last_words(self) -> str:
        """The last line that it wrote, to follow a sentence."""
        with self._log.open("rb") as log:
            log.seek(max(self._log.stat().st_size - _TAIL_BYTES, 0))
            lines = log.read().decode("utf-8", "replace").strip().splitlines()
        return f" Its last line: {lines[-1][:300]}" if lines else ""
