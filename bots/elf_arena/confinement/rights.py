"""Gives up, for good, all that an entry has no right to.

A fork pays for each page that it touches. So the launcher gives up what it can beforehand, the
referee prepares the rest, and the fork only puts it in force.
"""

import ctypes
import os
import resource
import sys
from collections.abc import Iterable
from contextlib import suppress
from functools import cache

import landlockpy
import seccompy
from landlockpy import AccessFS, AccessNet, Ruleset
from seccompy.notify import Listener

from elf_arena.confinement import MIB, Bounds, Role
from elf_arena.confinement.calls import long_filter, short_filter

OLDEST_LANDLOCK = 3  # Of Linux 6.2. Before it, any file could be truncated.
_SPARE_TASKS = 4096
_ALL = AccessFS(2**15 - 1)  # All that this oldest one guards, so that every kernel acts alike.
_READ_FILE = AccessFS.READ_FILE | AccessFS.EXECUTE
_WRITE = _ALL & ~(AccessFS.MAKE_CHAR | AccessFS.MAKE_BLOCK)
_SUBREAPER, _NO_NEW_PRIVILEGES, _READ_ANY = 36, 38, 1 << 2
_RESTRICT_SELF = seccompy.syscall_nr("landlock_restrict_self")
_libc = ctypes.CDLL(None, use_errno=True)


def prepare_launcher() -> None:
    """Root keeps one capability, to read software in another's home. Landlock says which."""
    if landlockpy.abi_version() < OLDEST_LANDLOCK or not seccompy.supported():
        raise OSError("This kernel lacks Landlock or seccomp.")
    _check(_libc.prctl(_SUBREAPER, 1, 0, 0, 0))  # Then no process of an entry gets away from it.
    _check(_libc.prctl(_NO_NEW_PRIVILEGES, 1, 0, 0, 0))
    header, sets = (ctypes.c_uint32 * 2)(0x20080522, 0), (ctypes.c_uint32 * 6)()
    _check(_libc.capget(header, sets))
    _check(_libc.capset(header, (ctypes.c_uint32 * 6)(*(each & _READ_ANY for each in sets[:3]))))
    for role in Role:
        short_filter(role)
    long_filter().load()


def file_rules(software: tuple[str, ...], own: str, writable: Iterable[str]) -> Ruleset:
    rules = Ruleset(handled_fs=_ALL, handled_net=AccessNet.NONE)
    for path, access in _for_software(software):
        with suppress(FileNotFoundError):
            rules.allow_path(path, access)
    rules.allow_path(own, _READ_FILE | AccessFS.READ_DIR)
    for path in writable:
        rules.allow_path(path, _WRITE)
    return rules


def set_limits(process: int, bounds: Bounds) -> None:
    """The referee holds the bounds. These catch what would be too quick for it."""
    # It must get its turn, however many processes want one.
    os.setpriority(os.PRIO_PROCESS, process, os.nice(0) + 5)
    with open("/proc/loadavg", "rb") as load:
        tasks = int(load.read().split()[3].partition(b"/")[2])
    for kind, most in (
        (resource.RLIMIT_CORE, 1),  # Unlike 0, this also stops a crash reporter.
        (resource.RLIMIT_FSIZE, (bounds.disk + 1) * MIB),
        (resource.RLIMIT_NOFILE, bounds.open_files),
        (resource.RLIMIT_NPROC, tasks + bounds.threads + _SPARE_TASKS),  # It counts all the user's.
    ):
        with suppress(PermissionError):  # It is lower already.
            resource.prlimit(process, kind, (most, most))


def confine(rules: int, role: Role) -> Listener:
    """It holds for this thread and all that it starts. The listener is for the warden."""
    _check(_libc.syscall(_RESTRICT_SELF, rules, 0))
    os.close(rules)
    listener = short_filter(role).load()
    assert listener
    return listener


@cache
def _for_software(paths: tuple[str, ...]) -> list[tuple[str, AccessFS]]:
    rules = [(p, _READ_FILE | AccessFS.READ_DIR if os.path.isdir(p) else _READ_FILE) for p in paths]
    within = tuple(path + os.sep for path in paths)
    for path in filter(os.path.isdir, sys.path):  # An import lists them, whatever is hidden there.
        if not (os.path.realpath(path) + os.sep).startswith(within):
            rules.append((path, AccessFS.READ_DIR))
    return [*rules, (os.devnull, AccessFS.READ_FILE | AccessFS.WRITE_FILE | AccessFS.TRUNCATE)]


def _check(result: int) -> None:
    if result:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))


if __name__ == "__main__":
    with file_rules((), os.sep, ()) as trial:
        prepare_launcher()
        confine(os.dup(trial.fileno()), Role.STRATEGY)
