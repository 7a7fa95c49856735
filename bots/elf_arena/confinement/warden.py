"""Answers those calls of an entry that a filter cannot judge.

The entry can rewrite its memory while it waits. So a call goes ahead only on the numbers in its
registers. Where it points to an address or a path, the warden does the deed itself.
"""

import errno
import os
import re
import select
import socket
import stat
from contextlib import suppress
from ctypes import c_int

from seccompy import syscall_name
from seccompy.notify import AddFdFlag, Listener, Notification, RespFlag

from elf_arena.confinement.calls import MODES, SIGNALS

MOST_CONNECTIONS = 2000
_ABOUT_ITSELF = re.compile(rb"/proc/self/(maps|stat|statm|status|cmdline|auxv)\0")
_HERE = -100  # AT_FDCWD.


class Warden:
    """`group` is the entry's process group, and `port` its seat's, if it is a program."""

    def __init__(self, listener: int, group: int, port: int, writable: list[str]) -> None:
        self.shared_bytes = 0  # It can hide such memory, so all counts that it has ever asked for.
        self._listener = Listener(listener)
        self._group = group
        self._port = port
        self._writable = tuple(os.path.realpath(path) + os.sep for path in writable)
        self._connections = 0

    def fileno(self) -> int:
        return self._listener.fileno()

    def close(self) -> None:
        self._listener.close()

    def answer(self) -> bool:
        """Whether it is still needed: it is not once all its processes have ended."""
        (waiting := select.poll()).register(self)
        events = sum(events for _, events in waiting.poll(0))
        if events & select.POLLIN:
            with suppress(OSError):  # A signal has interrupted the call.
                call = self._listener.recv()
                try:
                    self._answer(call)
                except (OSError, OverflowError) as error:
                    code = getattr(error, "errno", None) or errno.EFAULT
                    self._listener.respond(call.id, error=code)
        return not events & select.POLLHUP

    def _answer(self, call: Notification) -> None:
        name, arguments = syscall_name(call.nr), call.args
        if name == "socket":
            return self._give_socket(call)
        if name == "openat":
            return self._open(call)
        if name == "connect":  # The socket is connected already. This only tells the truth.
            seat = self._port.to_bytes(2) + socket.inet_aton("127.0.0.1")
            _refuse_unless(_read(call.pid, arguments[1], 8)[2:] == seat)
        elif name in MODES:
            self._change_mode(name, call)
        else:
            if name in SIGNALS:
                _refuse_unless(self._is_its_own(c_int(arguments[0]).value), errno.EPERM)
            else:
                self.shared_bytes += arguments[1]
            return self._listener.respond(call.id, flags=RespFlag.CONTINUE)
        self._listener.respond(call.id)

    def _is_its_own(self, target: int) -> bool:
        return target in (0, -self._group) or (target > 0 and os.getpgid(target) == self._group)

    def _give_socket(self, call: Notification) -> None:
        self._connections += 1
        _refuse_unless(bool(self._port) and self._connections <= MOST_CONNECTIONS)
        with socket.socket() as link:
            link.setblocking(False)
            link.connect_ex(("127.0.0.1", self._port))
            link.setblocking(not call.args[1] & socket.SOCK_NONBLOCK)
            closing = call.args[1] & os.O_CLOEXEC
            self._listener.addfd(call.id, link.fileno(), flags=AddFdFlag.SEND, newfd_flags=closing)

    def _open(self, call: Notification) -> None:
        """Any other file is for Landlock to judge."""
        name = None
        with suppress(OSError, OverflowError):
            name = _ABOUT_ITSELF.match(_read(call.pid, call.args[1], 32))
        if not name:
            return self._listener.respond(call.id, flags=RespFlag.CONTINUE)
        with open(f"/proc/{call.pid}/{name[1].decode()}", "rb") as file:
            self._listener.addfd(
                call.id, file.fileno(), flags=AddFdFlag.SEND, newfd_flags=os.O_CLOEXEC
            )

    def _change_mode(self, name: str, call: Notification) -> None:
        folder, text, mode = {
            "chmod": (_HERE, *call.args[:2]),
            "fchmod": (call.args[0], 0, call.args[1]),
            "fchmodat": call.args[:3],
        }[name]
        process, folder = f"/proc/{call.pid}/", c_int(folder).value
        path = process + ("cwd" if folder == _HERE else f"fd/{folder}")
        if text:
            given = os.fsdecode(_read(call.pid, text, 4096).partition(b"\0")[0])
            path = os.path.join(path, given.replace("/proc/self/", process))
        file = os.open(path, os.O_PATH)
        try:
            held = f"/proc/self/fd/{file}"
            _refuse_unless((os.readlink(held) + os.sep).startswith(self._writable), errno.EPERM)
            ours = 0o700 if stat.S_ISDIR(os.fstat(file).st_mode) else 0o600  # To clear it away.
            os.chmod(held, mode & 0o777 | ours)
        finally:
            os.close(file)


def _read(process: int, address: int, size: int) -> bytes:
    memory = os.open(f"/proc/{process}/mem", os.O_RDONLY)
    try:
        return os.pread(memory, size, address)
    finally:
        os.close(memory)


def _refuse_unless(is_allowed: bool, code: int = errno.EACCES) -> None:
    if not is_allowed:
        raise OSError(code, os.strerror(code))
