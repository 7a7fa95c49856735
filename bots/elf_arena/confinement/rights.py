"""Gives up, for good, all that an entry has no right to."""

import ctypes
import os
import resource
import stat
import sys
from contextlib import suppress

import landlockpy
import seccompy
from landlockpy import AccessFS, Ruleset
from seccompy.notify import Listener

from elf_arena.confinement import MIB, Bounds, Rights
from elf_arena.confinement.calls import call_filter

OLDEST_LANDLOCK = 3  # Of Linux 6.2. Before it, any file could be truncated.
_SPARE_TASKS = 4096
_READ_FILE = AccessFS.READ_FILE | AccessFS.EXECUTE
_READ = _READ_FILE | AccessFS.READ_DIR
_WRITE = AccessFS(2**15 - 1) & ~(AccessFS.MAKE_CHAR | AccessFS.MAKE_BLOCK)
_SUBREAPER = 36
_libc = ctypes.CDLL(None, use_errno=True)
# At its first call each library runs a program to find libc. That must not be left to a fork.
_IS_POSSIBLE = landlockpy.abi_version() >= OLDEST_LANDLOCK and seccompy.supported()


def adopt_orphans() -> None:
    """Then no process of an entry gets away from this one."""
    _check(_libc.prctl(_SUBREAPER, 1, 0, 0, 0))


def confine(rights: Rights) -> Listener:
    """It holds for this thread and all that it starts. The listener is for the warden."""
    if not _IS_POSSIBLE:
        raise OSError("This kernel lacks Landlock or seccomp.")
    _set_limits(rights.bounds)
    os.nice(5)  # The referee must get its turn, however many processes want one.
    with Ruleset(handled_fs=AccessFS(2**15 - 1), handled_net=landlockpy.AccessNet.NONE) as rules:
        for path in rights.readable:
            with suppress(FileNotFoundError):
                is_folder = stat.S_ISDIR(os.stat(path).st_mode)
                rules.allow_path(path, _READ if is_folder else _READ_FILE)
        for path in filter(os.path.isdir, sys.path):  # An import lists them.
            rules.allow_path(path, AccessFS.READ_DIR)
        for path in rights.writable:
            rules.allow_path(path, _WRITE)
        rules.allow_path(os.devnull, AccessFS.READ_FILE | AccessFS.WRITE_FILE | AccessFS.TRUNCATE)
        rules.restrict()
    _drop_capabilities()
    listener = call_filter(rights.is_build).load()
    assert listener
    return listener


def _set_limits(bounds: Bounds) -> None:
    """The referee holds the bounds. These catch what would be too quick for it."""
    with open("/proc/loadavg", "rb") as load:
        tasks = int(load.read().split()[3].partition(b"/")[2])
    for kind, most in (
        (resource.RLIMIT_CORE, 0),
        (resource.RLIMIT_FSIZE, (bounds.disk + 1) * MIB),
        (resource.RLIMIT_NOFILE, bounds.open_files),
        (resource.RLIMIT_NPROC, tasks + bounds.threads + _SPARE_TASKS),  # It counts all the user's.
    ):
        with suppress(ValueError):  # It is lower already.
            resource.setrlimit(kind, (most, most))


def _drop_capabilities() -> None:
    """Root keeps one, to read software in another's home. Landlock still says which."""
    read_any = 1 << 2
    header, sets = (ctypes.c_uint32 * 2)(0x20080522, 0), (ctypes.c_uint32 * 6)()
    _check(_libc.capget(header, sets))
    kept = sets[0] & read_any
    _check(_libc.capset(header, (ctypes.c_uint32 * 6)(kept, kept, kept & sets[2])))


def _check(result: int) -> None:
    if result:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))


if __name__ == "__main__":
    confine(Rights([], [], Bounds(1), False))
