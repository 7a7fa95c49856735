"""A server for friends. It is a process of its own, so that it can outlive its host's client."""

import asyncio
import secrets
import shutil
import sys
from contextlib import aclosing, suppress
from pathlib import Path
from typing import NamedTuple

import psutil
from filelock import FileLock

from elf import v1 as pb
from elf_process.addresses import ALL_INTERFACES, Address, from_here, host_and_port
from elf_process.server import ServerProcess
from elf_sdk import Connection, Refused, Unreachable
from elf_session.errors import Failure
from elf_session.files import read_fields, why, write_fields
from elf_session.tables import company
from elf_words.language import N_, _

ASKING_SECONDS = 2
CHECK_SECONDS = 1
STOPPING_SECONDS = 5
MOST_LOOKS = 5
THROUGH_CLOUDFLARE = N_(
    "Whoever has the link can come in. All of it passes through Cloudflare, who could read along."
)


class Left(NamedTuple):
    """Which process it is, for a host who comes back."""

    pid: int
    started: float  # Another process may have got its number since.
    port: int
    fell_back: bool  # It did not get a port that was asked for.
    invitation: str


class HostedServer:
    """Only one client at a time is its host, and may stop it. Its log lies beside the `note`."""

    def __init__(
        self, note: Path, port: int, password: str, *flags: str, bind: Address = ALL_INTERFACES
    ) -> None:
        flags += (f"--bind={bind}",) * (bind != ALL_INTERFACES)
        self.process = ServerProcess(note.with_suffix(".log"), *flags, port=port, password=password)
        self.password = password
        self.pid: int | None = None  # Set while this client is its host.
        self._note, self._fell_back = note, False
        self._bind, self._host = bind, from_here(bind)
        self._lock = FileLock(note.with_suffix(".lock"), blocking=False, thread_local=False)

    @property
    def address(self) -> str:
        return host_and_port(self._host, self.process.port)

    async def start(self) -> str:
        """Uses one that was left running, if there is one. Gives the command that joins it.

        That is empty if somebody else's server has the port. Then that one is used. Raises
        `Failure` if it would let in more people than the host has asked for.
        """
        if (left := left_running(self._note)) and (
            left.port == self.process.port or left.fell_back
        ):
            self.process.port, self.process.invitation = left.port, left.invitation
            self._fell_back = left.fell_back
            await self._refuse_if_wider(left.pid)
            with suppress(OSError):
                self._lock.acquire()
                self.pid = left.pid
        elif not ((taken := await self._is_taken()) and await self._answers()):
            self._fell_back = taken or not self.process.port
            self.process.port = 0 if taken else self.process.port
            await self._start()
        elif await self._lacks_password():
            text = _("The server at {address} has no password. Stop it, or choose another --port.")
            raise Failure(text.format(address=self.address))
        return self.process.invitation

    async def _refuse_if_wider(self, pid: int) -> None:
        flags = []
        with suppress(psutil.Error):
            flags = psutil.Process(pid).cmdline()
        if not self._bind.is_unspecified and f"--bind={self._bind}" not in flags:
            text = _("Your earlier server still runs, on other addresses. Stop it first: {command}")
        elif await self._lacks_password():
            text = _("Your earlier server still runs, with no password. Stop it first: {command}")
        else:
            return
        raise Failure(text.format(command=_kill_command(pid)))

    async def _lacks_password(self) -> bool:
        return bool(self.password) and await is_open(Connection(self.address, patience=0))

    async def keep_running(self) -> None:
        """The games are in its journal, so a server that has died only needs to start again."""
        while True:
            await asyncio.sleep(CHECK_SECONDS)
            own = self.process.process
            if self.pid and (own.poll() is not None if own else not left_running(self._note)):
                self.process.kill()
                await self._start()

    def stop(self) -> None:
        if self.process.process is None and (left := left_running(self._note)):
            stop_process(left.pid)
        self.process.stop()

    def how_to_stop(self) -> str:
        text = _("The server keeps running for the others. To stop it: {command}")
        return text.format(command=_kill_command(self.pid))

    def let_go(self) -> None:
        self._lock.release()

    async def connected_players(self) -> list[str]:
        """People before bots. Raises `Refused` if the password is not known."""
        tables = await self._tables() or []
        there = [each for table in tables for each in company(table) if each.connected]
        names = [each.name for each in sorted(there, key=lambda each: each.bot)]
        for table in [table for table in tables if not table.players][-MOST_LOOKS:]:
            with suppress(Refused, Unreachable, TimeoutError):
                names += await asyncio.wait_for(self._spectators(table.name), ASKING_SECONDS)
        return names

    async def _spectators(self, table: str) -> list[str]:
        """A watcher who reads a result is at the next table, and only its view names them."""
        async with Connection(self.address, password=self.password) as connection:
            place = await connection.join(own := secrets.token_hex(4), table, spectator=True)
            async with aclosing(place.follow()) as responses:
                view = (await anext(responses)).view
            await place.leave()
        return [name for name in view.spectators if name != own]

    async def _start(self) -> None:
        try:
            await start_server(self.process)
        finally:
            if process := self.process.process:
                self.pid = process.pid
                with suppress(OSError, psutil.Error):
                    self._lock.acquire()
                    started = psutil.Process(process.pid).create_time()
                    port, invitation = self.process.port, self.process.invitation
                    left = Left(process.pid, started, port, self._fell_back, invitation)
                    write_fields(self._note, left._asdict())

    async def _is_taken(self) -> bool:
        with suppress(OSError):
            _reader, writer = await asyncio.open_connection(str(self._host), self.process.port)
            writer.close()
            return True
        return False

    async def _answers(self) -> bool:
        with suppress(Refused):  # It may want another password.
            return await self._tables() is not None
        return True

    async def _tables(self) -> list[pb.Table] | None:
        """None if no elf-server answers."""
        with suppress(Unreachable, TimeoutError):
            async with Connection(self.address, password=self.password) as connection:
                return await asyncio.wait_for(connection.list_tables(), ASKING_SECONDS)
        return None


async def is_open(connection: Connection) -> bool:
    """Whether its server lets in a connection that has no password. Closes it."""
    with suppress(Refused, Unreachable):
        async with connection:
            await connection.list_games(1)
        return True
    return False


def find_cloudflared() -> str:
    if path := shutil.which("cloudflared"):
        return path
    ways = {"darwin": "brew install cloudflared", "win32": "winget install Cloudflare.cloudflared"}
    way = ways.get(sys.platform, "https://github.com/cloudflare/cloudflared/releases")
    text = _("A link for distant friends needs the free program cloudflared. To get it: {way}")
    raise Failure(text.format(way=way))


def _kill_command(pid: int | None) -> str:
    return f"taskkill /f /pid {pid}" if sys.platform == "win32" else f"kill {pid}"


def left_running(note: Path) -> Left | None:
    with suppress(OSError, KeyError, TypeError, ValueError):
        fields = read_fields(note) or {}
        left = Left(*(fields[name] for name in Left._fields))
        if is_running(left.pid, left.started):
            return left
    return None


def is_running(pid: int, started: float) -> bool:
    with suppress(psutil.Error):
        process = psutil.Process(pid)
        return abs(process.create_time() - started) < 1 and process.status() != "zombie"
    return False


def stop_process(pid: int) -> None:
    with suppress(psutil.Error):
        process = psutil.Process(pid)
        process.terminate()
        process.wait(STOPPING_SECONDS)


async def start_server(server: ServerProcess) -> None:
    try:
        await server.start_in_thread()
    except (OSError, RuntimeError) as error:
        raise start_failure(why(error) if isinstance(error, OSError) else str(error)) from None


def start_failure(reason: str) -> Failure:
    return Failure(_("The server did not start: {reason}").format(reason=reason))
