"""A process and all that it starts, so that none of them is left behind."""

import os
import secrets
import signal
import sys
from contextlib import suppress

import psutil


def new_mark() -> str:
    """The name of a variable for a child's environment.

    It is inherited, so it finds even a process that has left its parent and its process group.
    """
    return f"ELF_FAMILY_{secrets.token_hex(8).upper()}"


class Family:
    """Its first process has the `mark` in its environment, and a session of its own."""

    def __init__(self, process_id: int, mark: str) -> None:
        self._first = psutil.Process(process_id)
        self._mark = mark

    def descendants(self) -> list[psutil.Process]:
        """The first process too. There are none once that has gone."""
        with suppress(psutil.Error):
            return [self._first, *self._first.children(recursive=True)]
        return []

    def kill(self) -> None:
        """Spares only the process that calls it."""
        doomed, done = [self._first, *self.descendants()], {psutil.Process()}
        # Again and again, because one of them may just have started another.
        while doomed := [each for each in doomed + self._marked() if each not in done]:
            for process in doomed:
                if sys.platform != "win32":
                    with suppress(OSError):  # Most lead no group.
                        os.killpg(process.pid, signal.SIGKILL)
                with suppress(psutil.Error):
                    process.kill()
            done.update(doomed)

    def _marked(self) -> list[psutil.Process]:
        found, born = [], psutil.Process().create_time()
        for process_id in psutil.pids():
            with suppress(psutil.Error, OSError):
                process = psutil.Process(process_id)
                if process.create_time() >= born and self._mark in process.environ():
                    found.append(process)
        return found
