"""The server of a solo game. Its folder lasts for as long as a saved seat leads to it."""

import re
import secrets
import shutil
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from elf_client.storage.folder import data_folder
from elf_client.storage.seats import RESUMABLE_SECONDS, has_seat_at
from elf_process.server import ChildServer
from elf_session.errors import Failure
from elf_session.files import why
from elf_session.hosting import start_failure, start_server

AWAY_SECONDS = 10**6  # Nobody is kept waiting in a solo game.


class SoloServer:
    """`key` is the address in its saved seats. It is empty if the game cannot be resumed."""

    def __init__(self, resumed: str = "") -> None:
        self._is_new = not re.fullmatch(r"solo-\w+", resumed)  # It becomes a path.
        self.key = f"solo-{secrets.token_hex(4)}" if self._is_new else resumed
        self._child: ChildServer | None = None

    async def start(self) -> str:
        """Gives the address. Without a home folder or room in it, a temporary folder will do."""
        try:
            _clear_out(data_folder() / "solo")
            return await self._start_in(data_folder() / "solo" / self.key)
        except (OSError, Failure):
            if not self._is_new:
                raise
        self.stop()
        self.key = ""
        try:
            return await self._start_in(Path(tempfile.mkdtemp(prefix="elf-steine-")))
        except OSError as error:
            raise start_failure(why(error)) from None

    def stop(self) -> None:
        if self._child:
            self._child.stop()
            if not (self.key and has_seat_at(self.key)):
                shutil.rmtree(self._child.data, ignore_errors=True)

    async def _start_in(self, folder: Path) -> str:
        self._child = ChildServer(folder, f"--away-seconds={AWAY_SECONDS}")
        await start_server(self._child)
        return self._child.address


def _clear_out(folders: Path) -> None:
    """What a client left that was killed between two games."""
    for folder in folders.glob("solo-*"):
        with suppress(OSError):
            is_old = time.time() - folder.stat().st_mtime > RESUMABLE_SECONDS
            if is_old and not has_seat_at(folder.name):
                shutil.rmtree(folder)
