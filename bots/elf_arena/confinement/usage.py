"""What an entry's process group uses. It reads /proc itself: psutil would cost more than a game."""

import os
import re
import stat
import time
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from elf_arena.confinement import MIB, Bounds

_MEMORY = re.compile(rb"^(VmHWM|RssAnon|RssFile|VmPTE|VmSwap):\s*(\d+)", re.MULTILINE)


class Usage:
    """`given` is what was in the `folders` at the start: so many files, and so many bytes."""

    def __init__(
        self, group: int, bounds: Bounds, folders: list[str], given: tuple[int, int]
    ) -> None:
        self.cpu_seconds = 0.0
        self._group = group
        self._bounds = bounds
        self._folders = folders
        self._given = given
        self._members: list[int] = []
        self._is_steady = True
        self._next_walk = time.monotonic() + 0.1  # Most games are over by then.

    def broken_bound(self, shared_bytes: int, is_last: bool) -> str:
        """Measures anew. Gives a fault's problem, or nothing."""
        bounds, before = self._bounds, self._members
        self._members = [self._group] if _is_alone(self._group) else _members(self._group)
        self._is_steady = before == self._members
        if len(self._members) > bounds.processes:
            return f"had more than {bounds.processes} processes."
        ticks = threads = kib = peak = 0
        living = []
        for process in self._members:
            with suppress(OSError):  # It has just ended.
                fields = _stat(f"/proc/{process}")
                ticks += sum(map(int, fields[11:15]))  # With those of the children that it reaped.
                threads += int(fields[17])
                if fields[0] == b"Z":  # Its other threads may go on.
                    process = int([str(process), *os.listdir(f"/proc/{process}/task")][-1])
                sizes = dict(_MEMORY.findall(_read(f"/proc/{process}/status")))
                kib += sum(int(sizes.get(key, 0)) for key in (b"RssAnon", b"VmPTE", b"VmSwap"))
                peak = max(peak, int(sizes.get(b"VmHWM", 0)) - int(sizes.get(b"RssFile", 0)))
                living.append(process)
        self.cpu_seconds = ticks / os.sysconf("SC_CLK_TCK")
        if threads > bounds.threads:
            return f"had more than {bounds.threads} threads."
        if max(kib * 1024 + shared_bytes, peak * 1024) > bounds.memory * MIB:
            return _too_much_memory(bounds)
        return self._look_at_files(living) if is_last or time.monotonic() > self._next_walk else ""

    def awaits_a_core(self) -> bool:
        """Then its CPU time says how long it has thought, unless children come and go unseen."""
        for process in self._members if self._is_steady else ():
            with suppress(OSError):
                for thread in os.listdir(tasks := f"/proc/{process}/task"):
                    if _stat(f"{tasks}/{thread}")[0] == b"R":
                        return True
        return False

    def _look_at_files(self, processes: list[int]) -> str:
        began, bounds, (files, size) = time.thread_time(), self._bounds, self._given
        sizes: dict[int, int] = {}
        try:
            for found in islice(self._files(processes), 2 * (files + bounds.files) + 1):
                sizes[found.st_ino] = found.st_size * stat.S_ISREG(found.st_mode)
        except OSError:
            return "made a folder that is too deep or too well closed to be measured."
        self._next_walk = time.monotonic() + 10 * (time.thread_time() - began)
        if len(sizes) - files > bounds.files:
            return f"wrote more than {bounds.files} files."
        return too_much_written(bounds) if sum(sizes.values()) - size > bounds.disk * MIB else ""

    def _files(self, processes: list[int]) -> Iterator[os.stat_result]:
        folders, seen = list(self._folders), set()
        for folder in folders:  # It grows on the way.
            with suppress(FileNotFoundError, NotADirectoryError), os.scandir(folder) as items:
                for item in items:
                    with suppress(FileNotFoundError):
                        if (found := item.stat(follow_symlinks=False)).st_ino not in seen:
                            seen.add(found.st_ino)
                            yield found
                        folders += [item.path] * stat.S_ISDIR(found.st_mode)
        for process in processes:
            with suppress(OSError), os.scandir(f"/proc/{process}/fd") as items:
                for item in items:
                    with suppress(OSError):
                        if not (found := item.stat()).st_nlink and found.st_ino not in seen:
                            seen.add(found.st_ino)
                            yield found  # It is deleted, but still takes its room.


def refused_at_a_bound(last_words: str, bounds: Bounds) -> str:
    """A single step far past a bound is refused by the kernel, and leaves nothing to measure."""
    if re.search("[Ff]ile too large|File size limit", last_words):
        return too_much_written(bounds)
    if re.search("[Tt]oo many open files", last_words):
        return f"had more than {bounds.open_files} open files."
    return _too_much_memory(bounds) if re.search(r"raised \w*MemoryError", last_words) else ""


def _too_much_memory(bounds: Bounds) -> str:
    return f"used more than {bounds.memory} MiB of memory."


def too_much_written(bounds: Bounds) -> str:
    return f"wrote more than {bounds.disk} MiB of files and output."


def _is_alone(process: int) -> bool:
    """Most entries are, and this is quicker to see than all of /proc.

    Any other of its group descends from it, or from an orphan that the launcher has adopted.
    A child can become such an orphan meanwhile, but not the reverse, so those are asked last.
    """
    with suppress(OSError):  # A process has just ended, or the kernel lists no children.
        fields = _stat(f"/proc/{process}")
        if int(fields[17]) == 1 and not _children(process):
            others = (each for each in _children(int(fields[1])) if each != process)
            return process not in map(os.getpgid, others)
    return False


def _children(process: int) -> list[int]:
    with open(f"/proc/{process}/task/{process}/children", "rb", buffering=0) as children:
        return list(map(int, children.readall().split()))


def _members(group: int) -> list[int]:
    members = []
    for process in map(int, filter(str.isdigit, os.listdir("/proc"))):
        try:
            if os.getpgid(process) == group:
                members.append(process)
        except OSError:  # `suppress` would double the time.
            pass
    return members


def _stat(process: str) -> list[bytes]:
    """From the state on. The name before it is the entry's to choose."""
    return _read(f"{process}/stat").rpartition(b")")[2].split()


def _read(path: str) -> bytes:
    file = os.open(path, os.O_RDONLY)
    try:
        return os.read(file, 8192)
    finally:
        os.close(file)
