"""A process and all that it starts, so that none of them is left behind."""

import os
import secrets
import shutil
import signal
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

import psutil

from elf_process.server import OWN_CONSOLE

# For Popen: Ctrl-C is for the parent. Each system ignores the other's way to say so.
APART: dict[str, Any] = {"start_new_session": True, "creationflags": OWN_CONSOLE}


def new_mark() -> str:
    """The name of a variable for a child's environment.

    It is inherited, so it finds even a process that has left its parent and its process group.
    """
    return f"ELF_FAMILY_{secrets.token_hex(8).upper()}"


def is_stopped(process_id: int) -> bool:
    """As by Ctrl-Z or SIGSTOP."""
    with suppress(psutil.Error):
        return psutil.Process(process_id).status() == psutil.STATUS_STOPPED
    return False


class Family:
    """Its first process has the `mark` in its environment, and was started `APART`."""

    def __init__(self, process_id: int, mark: str) -> None:
        self._first = psutil.Process(process_id)
        self._mark = mark

    def descendants(self) -> list[psutil.Process]:
        """The first process too. There are none once that has gone."""
        return _with_descendants(self._first)

    def kill(self) -> None:
        _kill([self._first, *self.descendants()], self._mark)


class Guard:
    """A temporary folder, and a mark for children. Both are cleared away, however this one ends.

    A small process sees to that. After `kill -9` we cannot, and a child may be too busy to notice.
    """

    def __init__(self, prefix: str) -> None:
        self.mark = new_mark()
        self.folder = Path(tempfile.mkdtemp(prefix=prefix))
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, self.mark, self.folder],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            **APART,
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        _clear_away(self.mark, self.folder)
        with self._process:
            self._process.kill()


def _clear_away(mark: str, folder: Path) -> None:
    _kill([], mark)
    shutil.rmtree(folder, ignore_errors=True)


def _kill(doomed: list[psutil.Process], mark: str) -> None:
    done: set[psutil.Process] = set()
    # Again and again, because one of them may just have started another.
    while doomed := [each for each in doomed + _marked(mark) if each not in done]:
        for process in doomed:
            if sys.platform != "win32":
                with suppress(OSError):  # Most lead no group.
                    os.killpg(process.pid, signal.SIGKILL)
            with suppress(psutil.Error):
                process.kill()
        done.update(doomed)


def _marked(mark: str) -> list[psutil.Process]:
    """With their descendants, which may have been given an empty environment."""
    found: list[psutil.Process] = []
    born = psutil.Process().create_time()
    for process_id in psutil.pids():
        with suppress(psutil.Error, OSError):
            process = psutil.Process(process_id)
            if process.create_time() >= born and process not in found and mark in process.environ():
                found += _with_descendants(process)
    return found


def _with_descendants(process: psutil.Process) -> list[psutil.Process]:
    with suppress(psutil.Error):
        return [process, *process.children(recursive=True)]
    return []


if __name__ == "__main__":
    sys.stdin.buffer.read()
    _clear_away(sys.argv[1], Path(sys.argv[2]))
