"""Forks a process for each seat, which takes a tenth of the time that a new Python would.

A fork has all its parent's memory. So the parent is a process of its own, which is told nothing:
no seed, no card, no player. It gets some open files, and passes them on.
"""

import gc
import importlib
import os
import signal
import socket
import struct
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress

from elf_arena.seats import inside
from elf_arena.seats.link import LINK, RULES
from elf_arena.tournament import ArenaError

if sys.platform != "win32":
    import fcntl

_NUMBER = struct.Struct("q")  # In a request, 0 asks for a process, and a process's id for its end.


class Launcher:
    def __init__(self, variables: dict[str, str], preloads: Sequence[str], confines: bool) -> None:
        self._link, theirs = socket.socketpair()
        command = [sys.executable, "-P", "-m", __name__, str(int(confines)), *preloads]
        with theirs:
            self._process = subprocess.Popen(command, stdin=theirs.fileno(), env=variables)

    def start(self, link: socket.socket, output: int, *rules: int) -> int:
        """Gives the id of the process, and of its group."""
        return self._call(0, link.fileno(), output, *rules)

    def end(self, group: int) -> int:
        """Kills the whole group, waits for it, and gives the exit status of its first process."""
        return self._call(group)

    def _call(self, number: int, *files: int) -> int:
        try:
            socket.send_fds(self._link, [_NUMBER.pack(number)], files)
            return int(*_NUMBER.unpack(self._link.recv(_NUMBER.size)))
        except (OSError, struct.error):
            status = self._process.wait()
            raise ArenaError(f"The process that starts bots ended with status {status}.") from None


class Spawner:
    """The same, for a system that cannot fork."""

    def __init__(self) -> None:
        self._processes: dict[int, subprocess.Popen[bytes]] = {}

    def start(self, link: socket.socket, output: int, *_: int) -> int:
        link.set_inheritable(True)
        command = [sys.executable, "-P", "-m", inside.__name__, str(link.fileno())]
        process = subprocess.Popen(command, stdout=output, stderr=output, close_fds=False)
        self._processes[process.pid] = process
        return process.pid

    def end(self, group: int) -> int:
        with self._processes.pop(group) as process:
            process.kill()
        return process.returncode


def _serve(requests: socket.socket) -> None:
    groups: set[int] = set()
    try:
        while (request := socket.recv_fds(requests, _NUMBER.size, 3))[0]:
            if group := _NUMBER.unpack(request[0])[0]:
                groups.remove(group)
                answer = _end(group)
            else:
                groups.add(answer := _fork(request[1]))
            requests.send(_NUMBER.pack(answer))
    finally:
        for group in groups:
            _end(group)


def _fork(files: list[int]) -> int:
    if not (process := os.fork()):
        try:
            os.setpgid(0, 0)
            link, output, *rules = (fcntl.fcntl(file, fcntl.F_DUPFD, 10) for file in files)
            for source, target in (os.open(os.devnull, os.O_RDONLY), 0), (output, 1), (output, 2):
                os.dup2(source, target)
            for source, target in zip((link, *rules), (LINK, RULES), strict=False):
                os.dup2(source, target, inheritable=False)
            os.closerange(RULES + len(rules), 256)
            inside.main(socket.socket(fileno=LINK))
        finally:
            os._exit(1)
    with suppress(ProcessLookupError):
        os.setpgid(process, process)
    for file in files:
        os.close(file)
    return process


def _end(group: int) -> int:
    with suppress(OSError):
        os.killpg(group, signal.SIGKILL)
    os.kill(group, signal.SIGKILL)  # If it is trusted, it can have left its group.
    status = os.waitstatus_to_exitcode(os.waitpid(group, 0)[1])
    with suppress(ChildProcessError):
        while True:
            os.waitpid(-group, 0)
    return status


def main() -> None:
    for module in sys.argv[2:]:
        importlib.import_module(module)
    if int(sys.argv[1]):
        from elf_arena.confinement.rights import prepare_launcher

        prepare_launcher()
    inside.prepare()
    del sys.argv[1:]
    gc.freeze()  # Or each fork's first collection would copy all its pages.
    with suppress(ConnectionError):
        _serve(socket.socket(fileno=0))


if __name__ == "__main__":
    main()
