"""The game's server, when `elf-web` is the host. It outlives a crash of `elf-web`."""

import asyncio
import logging
import sys
from contextlib import suppress
from pathlib import Path

from elf_process.addresses import Address, host_and_port
from elf_process.server import ServerProcess
from elf_sdk import Connection, Refused, Unreachable
from elf_web.errors import Failure

CHECK_SECONDS = 1
ASKING_SECONDS = 2


class HostedServer:
    def __init__(self, log: Path, bind: Address, port: int, password: str) -> None:
        self._server = ServerProcess(log, f"--bind={bind}", port=port, password=password)
        self._host = type(bind)("::1" if bind.version == 6 else "127.0.0.1")
        self._host = self._host if bind.is_unspecified else bind
        self._password = password
        self._note = log.with_suffix(".port")  # Where it listens, if that was left to chance.

    @property
    def address(self) -> str:
        return host_and_port(self._host, self._server.port)

    async def start(self) -> str:
        """Uses a server that was left running, if there is one. Gives what to tell the host."""
        wanted, noted = self._server.port, 0
        with suppress(OSError, ValueError):
            noted = int(self._note.read_text("ascii")) % 65536
        is_taken = bool(wanted) and await self._listens()
        for port in filter(None, [wanted, noted] if is_taken or not wanted else []):
            self._server.port = port
            if await self._listens() and await self._others() is not None:
                return f"A server was already running at {self.address}. The guests play there."
        self._server.port = 0 if is_taken else wanted
        await self._start()
        with suppress(OSError):
            self._note.write_text(str(self._server.port), "ascii")
        return f"In a terminal, friends type: {self._server.invitation}"

    async def keep_running(self) -> None:
        """The games are in its journal, so a server that has died only needs to start again."""
        while True:
            await asyncio.sleep(CHECK_SECONDS)
            process = self._server.process
            if process.poll() is not None if process else not await self._listens():
                logging.warning("The game's server has ended. Starting it again.")
                self._server.kill()
                await self._start()

    async def stop(self) -> str:
        """It stays for those who play without `elf-web`. Gives what to tell the host."""
        if process := self._server.process:
            if await self._others():
                stop = "taskkill /f /pid" if sys.platform == "win32" else "kill"
                return f"The server keeps running for the others. To stop it: {stop} {process.pid}"
            await asyncio.to_thread(self._server.stop)
        return ""

    async def _start(self) -> None:
        try:
            await self._server.start_in_thread()
        except (OSError, RuntimeError) as error:
            raise Failure(f"The server did not start: {error}") from None

    async def _listens(self) -> bool:
        with suppress(OSError):
            _reader, writer = await asyncio.open_connection(str(self._host), self._server.port)
            writer.close()
            return True
        return False

    async def _others(self) -> bool | None:
        """Whether anyone is connected. None if no elf-server answers."""
        try:
            async with Connection(self.address, password=self._password) as connection:
                tables = await asyncio.wait_for(connection.list_tables(), ASKING_SECONDS)
        except Refused:  # It may want another password.
            return False
        except (Unreachable, TimeoutError):
            return None
        return any(player.connected for table in tables for player in table.players)
