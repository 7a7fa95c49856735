"""A server for friends. It is a process of its own, so that it can outlive this client."""

import asyncio

from elf import v1 as pb
from elf_client.errors import Failure
from elf_client.storage.files import data_folder, why
from elf_process.server import ServerProcess
from elf_sdk import Connection, Refused, Unreachable
from elf_words.language import _

ASKING_SECONDS = 2


class HostedServer:
    def __init__(self, port: int, password: str) -> None:
        try:
            log = data_folder() / "hosted-server.log"
        except OSError as error:
            raise start_failure(why(error)) from None
        self.process = ServerProcess(log, port=port, password=password)
        self._password = password

    async def start(self) -> str:
        """Uses a server that was left running, if there is one. Gives what to tell the host."""
        if await _is_taken(self.process.port):
            if await self._tables() is not None:
                return _("A server was already running on this computer. You are at that one.")
            self.process.port = 0
        await start_server(self.process)
        text = _("Your friends choose Join a game, or type: {command}")
        return text.format(command=self.process.invitation)

    async def connected_players(self, but: str) -> list[str]:
        players = [player for table in await self._tables() or [] for player in table.players]
        return [player.name for player in players if player.connected and player.name != but]

    async def _tables(self) -> list[pb.Table] | None:
        """None if no elf-server answers."""
        try:
            async with Connection(self.process.address, password=self._password) as connection:
                return await asyncio.wait_for(connection.list_tables(), ASKING_SECONDS)
        except Refused:  # It may want another password.
            return []
        except (Unreachable, TimeoutError):
            return None


async def start_server(server: ServerProcess) -> None:
    starting = asyncio.create_task(asyncio.to_thread(server.start))
    try:
        try:
            await asyncio.shield(starting)
        finally:
            await starting  # A thread cannot be cancelled, and its server must be stopped.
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
