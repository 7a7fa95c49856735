"""`elf-web` for a hosted game. It runs for as long as this client or the game's server does."""

import asyncio
import os
import socket
from collections.abc import Callable
from contextlib import suppress

import psutil

from elf_client.storage.folder import data_folder
from elf_process.web import WEB_PORT, WebProcess
from elf_session.errors import Failure
from elf_session.files import read_fields, write_fields
from elf_session.hosting import (
    THROUGH_CLOUDFLARE,
    HostedServer,
    is_running,
    start_server,
    stop_process,
)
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

    @property
    def is_shared(self) -> bool:
        return "#" in self.link  # Only then has the link a secret.

    async def start(self, share: bool = False) -> str:
        """Uses one that was left running, if that will do. Gives what to tell the host."""
        try:
            if not self._find() or (share and not self.is_shared):
                await asyncio.to_thread(self.stop)
                await self._start(share, WEB_PORT if _is_free(WEB_PORT) else 0)
        except Failure as failure:
            self.link = ""
            return _("Phones cannot join.") + f" {failure}"
        if self.is_shared:
            text = _("Send your friends this link: {link}")
            return f"{_(THROUGH_CLOUDFLARE)} {text.format(link=self.link)}"
        return _("With a phone, they scan the code or open: {link}").format(link=self.link)

    async def keep_running(self, on_new_link: Callable[[str], None]) -> None:
        """It ends when its tunnel does, and the next tunnel has another address."""
        while self.link:
            await asyncio.sleep(CHECK_SECONDS)
            if self._find():
                continue
            if self.is_shared:
                on_new_link(_("The link has stopped working.") + " " + await self.start(share=True))
            else:
                with suppress(Failure):
                    await self._start(False, self._port)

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

    async def _start(self, share: bool, port: int) -> None:
        server = self._server
        flags = [f"--while-running={pid}" for pid in (os.getpid(), server.pid) if pid]
        flags += [f"--host={server.address}", *["--share"] * share]
        web = WebProcess(
            self._note.with_suffix(".log"), *flags, port=port, password=server.password
        )
        await start_server(web)
        assert web.process
        self._pid, self._port, self.link = web.process.pid, web.port, web.invitation
        with suppress(OSError, psutil.Error):
            self._started = psutil.Process(self._pid).create_time()
            note = {"server": server.process.port, "port": self._port, "link": self.link}
            write_fields(self._note, note | {"process": [self._pid, self._started]})


def _is_free(port: int) -> bool:
    with suppress(OSError), socket.create_server(("", port)):
        return True
    return False
