"""`elf-web` for a hosted game. It runs for as long as this client or the game's server does."""

import asyncio
import os
from contextlib import suppress

import psutil

from elf_client.storage.folder import data_folder
from elf_process.web import WEB_PORT, WebProcess
from elf_session.errors import Failure
from elf_session.files import read_fields, write_fields
from elf_session.hosting import HostedServer, is_running, start_server, stop_process
from elf_words.language import _

CHECK_SECONDS = 1
_NOTE = "hosted-web.json"  # Which process it is, for a host who comes back.


class HostedWeb:
    def __init__(self, server: HostedServer) -> None:
        self.link = ""  # Empty if it does not run.
        self._server = server
        self._note = data_folder() / _NOTE
        self._pid = self._port = 0
        self._started = 0.0

    async def start(self) -> str:
        """Uses one that was left running, if there is one. Gives what to tell the host."""
        try:
            if not self._find():
                await self._start(WEB_PORT, 0)
        except Failure as failure:
            return _("Phones cannot join.") + f" {failure}"
        return _("With a phone, they scan the code or open: {link}").format(link=self.link)

    async def keep_running(self) -> None:
        while self.link:
            await asyncio.sleep(CHECK_SECONDS)
            if not self._find():
                with suppress(Failure):
                    await self._start(self._port)

    def stop(self) -> None:
        if is_running(self._pid, self._started):
            stop_process(self._pid)

    def _find(self) -> bool:
        with suppress(OSError, KeyError, TypeError, ValueError):
            note = read_fields(self._note) or {}
            if note["server"] == self._server.process.port and is_running(*note["process"]):
                self._pid, self._started = note["process"]
                self._port, self.link = note["port"], note["link"]
        return is_running(self._pid, self._started)

    async def _start(self, port: int, *fallbacks: int) -> None:
        server = self._server
        owners = [f"--while-running={pid}" for pid in (os.getpid(), server.pid) if pid]
        log, host = self._note.with_suffix(".log"), f"--host={server.address}"
        web = WebProcess(log, host, *owners, port=port, password=server.password)
        try:
            await start_server(web)
        except Failure:
            if not fallbacks:
                raise
            return await self._start(*fallbacks)
        assert web.process
        self._pid, self._port, self.link = web.process.pid, web.port, web.invitation
        with suppress(OSError, psutil.Error):
            self._started = psutil.Process(self._pid).create_time()
            note = {"server": server.process.port, "port": self._port, "link": self.link}
            write_fields(self._note, note | {"process": [self._pid, self._started]})
