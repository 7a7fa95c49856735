"""A server for friends. It is a process of its own, so that it can outlive this client."""

import asyncio
import os
import re
import subprocess
import sys
from contextlib import suppress

from elf_client.language import _
from elf_client.network.server import Server
from elf_client.pages.menu import Item, Menu
from elf_client.storage.files import data_folder, why
from elf_client.ui.page import Back, Failure, Quit
from elf_client.ui.terminal import Terminal
from elf_sdk import Connection, Refused, Unreachable

ASKING_SECONDS = 2


class HostedServer:
    def __init__(self, port: int, password: str) -> None:
        self.server = Server(f"127.0.0.1:{port}", password)
        self.invitation = _("A server was already running on this computer. You are at that one.")
        self._port = port
        self._process: subprocess.Popen[bytes] | None = None

    async def start(self) -> None:
        """Uses a server that was left running, if there is one."""
        if await _is_taken(self._port):
            if await self._is_elf_server():
                return
            self._port = 0
        log = data_folder() / "hosted-server.log"
        try:
            log.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
            with log.open("wb") as output:
                self._process = subprocess.Popen(
                    [sys.executable, "-P", "-m", "elf_server", f"--port={self._port}"],
                    env=os.environ | {"ELF_PASSWORD": self.server.password},
                    stdin=subprocess.DEVNULL,
                    stdout=output,
                    stderr=output,
                    start_new_session=True,
                    creationflags=getattr(subprocess, "DETACHED_PROCESS", 0),
                )
        except OSError as error:
            raise start_failure(why(error)) from None
        while True:
            ended = self._process.poll() is not None
            words = log.read_text("utf-8", "replace")
            if found := re.search(r"listening on \S+:(\d+)\s.*?(elf-client [^\n]+)\n", words, re.S):
                break
            if ended:
                raise start_failure("".join(words.splitlines()[-1:]))
            await asyncio.sleep(0.05)
        self.server = Server(f"127.0.0.1:{found[1]}", self.server.password)
        text = _("Your friends choose Join a game, or type: {command}")
        self.invitation = text.format(command=found[2])

    async def close(self, terminal: Terminal, name: str, company: list[str], ask: bool) -> None:
        """Stops the server, unless others are there and the host does not insist."""
        if self._process is None:
            return
        keep = True
        try:
            others = list(dict.fromkeys([*company, *await self._connected_players(but=name)]))
            keep = bool(others)
            if others and ask and terminal.interactive:
                with suppress(Back, Quit):
                    keep = await terminal.show(_warning(others))
        finally:
            if keep:
                stop = "taskkill /f /pid" if sys.platform == "win32" else "kill"
                text = _("The server keeps running for the others. To stop it: {command}")
                terminal.farewell.append(text.format(command=f"{stop} {self._process.pid}"))
            else:
                self._process.terminate()
                await asyncio.to_thread(self._process.wait)

    async def _connected_players(self, but: str) -> list[str]:
        with suppress(Refused, Unreachable, TimeoutError):
            async with asyncio.timeout(ASKING_SECONDS), self._connection() as connection:
                players = [p for table in await connection.list_tables() for p in table.players]
                return [p.name for p in players if p.connected and p.name != but]
        return []

    async def _is_elf_server(self) -> bool:
        try:
            async with asyncio.timeout(ASKING_SECONDS), self._connection() as connection:
                with suppress(Refused):  # It may want a password.
                    await connection.list_games(1)
        except (Unreachable, TimeoutError):
            return False
        return True

    def _connection(self) -> Connection:
        return Connection(self.server.address, password=self.server.password)


def start_failure(reason: str) -> Failure:
    return Failure(_("The server did not start: {reason}").format(reason=reason))


def _warning(others: list[str]) -> Menu[bool]:
    text = _("Others are still playing on your server: {names}.").format(
        names=", ".join(others[:9])
    )
    items = [
        Item(_("Leave the server running"), _("they play on"), True),
        Item(_("Stop the server"), _("their games wait until you host again"), False),
    ]
    return Menu(_("You are the host"), [text], items)


async def _is_taken(port: int) -> bool:
    try:
        _reader, writer = await asyncio.open_connection("127.0.0.1", port)
    except OSError:
        return False
    writer.close()
    return True
