"""A server for friends. It is a process of its own, so that it can outlive this client."""

import asyncio
import secrets
from contextlib import aclosing, suppress
from typing import NamedTuple

import ifaddr
import psutil
from filelock import FileLock

from elf import v1 as pb
from elf_client.errors import Failure
from elf_client.storage.files import data_folder, read_fields, why, write_fields
from elf_process.server import ServerProcess
from elf_sdk import Connection, Refused, Unreachable
from elf_words.language import _

ASKING_SECONDS = 2
STOPPING_SECONDS = 5
MOST_LOOKS = 5
_NOTE = "hosted-server.json"  # Which process it is, for a host who comes back.


class HostedServer:
    """Only one client at a time is its host, and may stop it."""

    def __init__(self, port: int, password: str, host: str) -> None:
        try:
            self._note = data_folder() / _NOTE
        except OSError as error:
            raise start_failure(why(error)) from None
        log, flag = self._note.with_suffix(".log"), f"--announce-as={host}"
        self.process = ServerProcess(log, flag, port=port, password=password)
        self.password = password
        self.pid: int | None = None  # Set while this client is its host.
        self._lock = FileLock(self._note.with_suffix(".lock"), blocking=False, thread_local=False)

    async def start(self) -> str:
        """Uses a server that was left running, if there is one. Gives what to tell the host."""
        if (left := _left_running()) and (left.port == self.process.port or left.fell_back):
            self.process.port, self.process.invitation = left.port, left.invitation
            with suppress(OSError):
                self._lock.acquire()
                self.pid = left.pid
        elif (taken := await _is_taken(self.process.port)) and await self._answers():
            return _("A server was already running on this computer. You are at that one.")
        else:
            self.process.port = 0 if taken else self.process.port
            try:
                await start_server(self.process)
            finally:
                self._note_process(fell_back=taken)
        text = _("Your friends choose Join a game, or type: {command}")
        return text.format(command=self.process.invitation)

    def stop(self) -> None:
        if self.process.process is None and (left := _left_running()):
            with suppress(psutil.Error):
                process = psutil.Process(left.pid)
                process.terminate()
                process.wait(STOPPING_SECONDS)
        self.process.stop()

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
        async with Connection(self.process.address, password=self.password) as connection:
            place = await connection.join(own := secrets.token_hex(4), table, spectator=True)
            async with aclosing(place.follow()) as responses:
                view = (await anext(responses)).view
            await place.leave()
        return [name for name in view.spectators if name != own]

    def _note_process(self, fell_back: bool) -> None:
        if process := self.process.process:
            self.pid = process.pid
            with suppress(OSError, psutil.Error):
                self._lock.acquire()
                started = psutil.Process(process.pid).create_time()
                port, invitation = self.process.port, self.process.invitation
                left = _Left(process.pid, started, port, fell_back, invitation)
                write_fields(self._note, left._asdict())

    async def _answers(self) -> bool:
        with suppress(Refused):  # It may want another password.
            return await self._tables() is not None
        return True

    async def _tables(self) -> list[pb.Table] | None:
        """None if no elf-server answers."""
        with suppress(Unreachable, TimeoutError):
            async with Connection(self.process.address, password=self.password) as connection:
                return await asyncio.wait_for(connection.list_tables(), ASKING_SECONDS)
        return None


class _Left(NamedTuple):
    pid: int
    started: float  # Another process may have got its number since.
    port: int
    fell_back: bool  # Something else had the port that was asked for.
    invitation: str


def is_running(pid: int, started: float) -> bool:
    with suppress(psutil.Error):
        process = psutil.Process(pid)
        return abs(process.create_time() - started) < 1 and process.status() != "zombie"
    return False


def _left_running() -> _Left | None:
    with suppress(OSError, KeyError, TypeError, ValueError):
        fields = read_fields(data_folder() / _NOTE) or {}
        left = _Left(*(fields[name] for name in _Left._fields))
        if is_running(left.pid, left.started):
            return left
    return None


def hosted_port(address: str) -> int | None:
    """The port, if that is the address of the server that this account left running."""
    host, _colon, port = address.rpartition(":")
    if (left := _left_running()) and str(left.port) == port:
        own = {ip.ip for adapter in ifaddr.get_adapters() for ip in adapter.ips}
        return left.port if host in {"localhost", *own} else None
    return None


async def start_server(server: ServerProcess) -> None:
    try:
        await server.start_in_thread()
    except (OSError, RuntimeError) as error:
        raise start_failure(why(error) if isinstance(error, OSError) else str(error)) from None


def start_failure(reason: str) -> Failure:
    return Failure(_("The server did not start: {reason}").format(reason=reason))


async def _is_taken(port: int) -> bool:
    try:
        _reader, writer = await asyncio.open_connection("127.0.0.1", port)
    except OSError:
        return False
    writer.close()
    return True
