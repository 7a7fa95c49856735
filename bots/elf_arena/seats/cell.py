"""One seat's processes and files, for one game."""

import os
import signal
import socket
import tempfile
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import psutil

from elf_arena.confinement import MIB, Bounds, Role, copies, software
from elf_arena.confinement.usage import Usage, too_much_written
from elf_arena.seats.launcher import Launcher, Spawner
from elf_arena.seats.link import PRELOADABLE
from elf_arena.tournament import Bot, Tournament
from elf_bots.outside_bot import PROTO_FOLDER, TAIL_BYTES
from elf_process.family import Family, new_mark

if TYPE_CHECKING:
    from elf_arena.confinement.warden import Warden

_FOR_PROGRAMS = tuple(name for name in PRELOADABLE if ".program." in name)


class Cells:
    """What a worker's cells share."""

    def __init__(self, tournament: Tournament, folder: Path) -> None:
        self.bounds = Bounds(tournament.memory)
        self.folder = os.path.realpath(folder)
        self.wardens: dict[int, Warden] = {}  # Those on duty, by their open files.
        self._private = tournament.private
        self._launchers: dict[object, Launcher | Spawner] = {}
        self._replicas: dict[str, copies.Replica] = {}
        self._software: dict[bool, tuple[str, ...]] = {}

    @cached_property
    def sweeper(self) -> copies.Sweeper:
        return copies.Sweeper()

    def launcher(self, bot: Bot) -> Launcher | Spawner:
        preloads = _FOR_PROGRAMS if bot.is_program else bot.preloads
        if (key := (bot.is_confined, preloads)) not in self._launchers:
            variables = software.variables() if bot.is_confined else dict(os.environ)
            self._launchers[key] = (
                Launcher(variables, preloads, bot.is_confined) if hasattr(os, "fork") else Spawner()
            )
        return self._launchers[key]

    def replica(self, bot: Bot) -> copies.Replica:
        if bot.copy not in self._replicas:
            self._replicas[bot.copy] = copies.Replica(Path(bot.copy))
        return self._replicas[bot.copy]

    def software(self, bot: Bot) -> tuple[str, ...]:
        if bot.is_program not in self._software:
            self._software[bot.is_program] = (*software.readable(self._private, bot.is_program),)
        return self._software[bot.is_program]


class Cell:
    """In a build, a confined entry works in its first copy. Otherwise it gets one of its own."""

    def __init__(self, cells: Cells, bot: Bot, is_build: bool) -> None:
        self.bounds = cells.bounds.for_a_build() if is_build else cells.bounds
        self.variables: dict[str, str] = {}
        self.role: Role | None = None
        self.usage: Usage | None = None
        self.warden: Warden | None = None
        self.printed = ""  # Once it has ended.
        self._bot = bot
        self._wardens = cells.wardens
        self._status: int | None = None
        self._is_frozen = False
        self._remove = cells.sweeper.remove if bot.is_confined else copies.remove
        self._scratch = tempfile.mkdtemp(dir=cells.folder)
        self._output = os.open(f"{self._scratch}/output", os.O_RDWR | os.O_CREAT | os.O_APPEND)
        self.folder = f"{bot.copy}/bot" if bot.copy else bot.folder or os.curdir
        self.link, theirs = socket.socketpair()
        self.link.setblocking(False)
        self._launcher = cells.launcher(bot)
        self._family: Family | None = None
        with theirs:
            if bot.is_confined:
                self._start_confined(cells, theirs, is_build)
            else:
                self._group = self._launcher.start(theirs, self._output)
        if bot.is_program and not bot.is_confined:  # Nothing keeps its children in the group.
            self.variables[mark := new_mark()] = "1"
            self._family = Family(self._group, mark)
            if bot.is_entry:
                self.variables["ELF_PROTO"] = os.getenv("ELF_PROTO", PROTO_FOLDER)

    def _start_confined(self, cells: Cells, link: socket.socket, is_build: bool) -> None:
        from elf_arena.confinement.rights import file_rules, set_limits

        bot, top, writable, given = self._bot, self._scratch, [self._scratch], (1, 0)
        if is_build:
            top = bot.copy
            writable += filter(os.path.isdir, (f"{top}/bot", f"{top}/home"))
        else:
            (replica := cells.replica(bot)).make(top)
            given = replica.given[0] + 1, replica.given[1]
        self.folder, home = f"{top}/bot", f"{top}/home" if bot.is_program else self._scratch
        self.variables = {"HOME": home, "TMPDIR": self._scratch}
        if bot.is_program:
            java = f'-Duser.home="{home}" -Djava.io.tmpdir="{self._scratch}" -XX:-UsePerfData'
            own = {"ELF_PROTO": f"{home}/proto", "JAVA_TOOL_OPTIONS": java}
            self.variables = software.variables(is_build) | self.variables | own
        self.role = Role.BUILD if is_build else Role.PROGRAM if bot.is_program else Role.STRATEGY
        with file_rules(cells.software(bot), bot.copy, writable) as rules:
            self._group = self._launcher.start(link, self._output, rules.fileno())
        set_limits(self._group, self.bounds)
        self._writable = writable
        self.usage = Usage(self._group, self.bounds, writable, given)

    def appoint_warden(self, listener: int, port: int) -> None:
        from elf_arena.confinement.warden import Warden

        self._wardens[listener] = self.warden = Warden(listener, self._group, port, self._writable)

    @property
    def has_ended(self) -> bool:
        return self._status is not None

    def broken_bound(self, is_last: bool = False) -> str:
        if self.usage:
            return self.usage.broken_bound(self.warden.shared_bytes if self.warden else 0, is_last)
        is_too_much = os.fstat(self._output).st_size > self.bounds.disk * MIB
        return too_much_written(self.bounds) if is_too_much else ""

    def progress(self) -> tuple[int, float]:
        """How much it has printed, and its CPU seconds."""
        seconds = self.usage.cpu_seconds if self.usage else 0.0
        for process in self._family.descendants() if self._family else ():
            with suppress(psutil.Error):
                seconds += sum(process.cpu_times()[:4])
        return os.fstat(self._output).st_size, seconds

    def freeze(self) -> None:
        self._is_frozen = True
        with suppress(OSError):
            os.killpg(self._group, signal.SIGSTOP)

    def thaw(self) -> None:
        if self._is_frozen:
            self._is_frozen = False
            with suppress(OSError):
                os.killpg(self._group, signal.SIGCONT)

    def ask_where_it_hangs(self) -> None:
        if hasattr(signal, "SIGUSR1"):
            os.kill(self._group, signal.SIGUSR1)

    def end(self) -> int:
        """Nothing of it is left but what it has `printed`. Gives its exit status."""
        if self._status is None:
            if self._family:
                self._family.kill()
            elif self.role:  # At once, since the launcher may be slow to get a core.
                with suppress(OSError):
                    os.killpg(self._group, signal.SIGKILL)
            self._status = self._launcher.end(self._group)
            self.link.close()
            if self.warden:
                self._wardens.pop(self.warden.fileno(), None)
                self.warden.close()
            with open(self._output, "rb") as output:
                cut = output.seek(max(output.seek(0, os.SEEK_END) - TAIL_BYTES, 0))
                tail = output.read(TAIL_BYTES).decode("utf-8", "replace")
            note = f"[Only the last {TAIL_BYTES // 1024} KiB are kept.]\n" * bool(cut)
            self.printed = note + self.plain(tail)
            self._remove(self._scratch)
        return self._status

    def plain(self, text: str) -> str:
        """Without the paths of the copies, which say nothing to an author."""
        for top in filter(None, (self._scratch, self._bot.copy)):
            text = text.replace(f"{top}/bot/", "").replace(top, "...")
        return text
