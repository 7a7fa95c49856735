"""A server for friends. It is a process of its own, so that it can outlive its host's client."""

import asyncio
import secrets
import sys
from contextlib import aclosing, suppress
from ipaddress import ip_address
from pathlib import Path
from typing import NamedTuple

import psutil
from filelock import FileLock

from elf import v1 as pb
from elf_process.addresses import ALL_INTERFACES, Address, host_and_port
from elf_process.server import ServerProcess
from elf_sdk import Connection, Refused, Unreachable
from elf_session.errors import Failure
from elf_session.files import read_fields, why, write_fields
from elf_words.language import _

ASKING_SECONDS = 2
CHECK_SECONDS = 1
STOPPING_SECONDS = 5
MOST_LOOKS = 5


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
        loopback = ip_address(
            "::1" if bind.version == 6 and bind != ALL_INTERFACES else "127.0.0.1"
        )
        self._host = loopback if bind.is_unspecified else bind
        self._lock = FileLock(note.with_suffix(".lock"), blocking=False, thread_local=False)

    @property
    def address(self) -> str:
        return host_and_port(self._host, self.process.port)

    async def start(self) -> str:
        """Uses one that was left running, if there is one. Gives the command that joins it.

        That is empty if somebody else's server has the port. Then that one is used.
        """
        if (left := left_running(self._note)) and (
            left.port == self.process.port or left.fell_back
        ):
            self.process.port, self.process.invitation = left.port, left.invitation
            self._fell_back = left.fell_back
            with suppress(OSError):
                self._lock.acquire()
                self.pid = left.pid
        elif not ((taken := await self._is_taken()) and await self._answers()):
            self._fell_back = taken or not self.process.port
            self.process.port = 0 if taken else self.process.port
            await self._start()
        return self.process.invitation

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
        stop = "taskkill /f /pid" if sys.platform == "win32" else "kill"
        text = _("The server keeps running for the others. To stop it: {command}")
        return text.format(command=f"{stop} {self.pid}")

    def let_go(self) -> None:
        self._lock.release()

    async def connected_players(self) -> list[str]:
        """Raises `Refused` if the password is not known."""
        tables = await self._tables() or []
        names = [player.name for table in tables for player in table.players if player.connected]
        for table in [table for table in tables if not table.players][-MOST_LOOKS:]:
            with suppress(Refused, Unreachable, TimeoutError):
                names += await asyncio.wait_for(self._spectators(table.name), ASKING_SECONDS)
        return names

    async def _spectators(self, table: str) -> list[str]:
        """Who reads a result is a spectator at the next table, and only its view names them."""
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
