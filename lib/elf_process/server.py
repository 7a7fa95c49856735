"""Starts `elf-server` as a process: for solo and hosted games, checks, tournaments and tests."""

import asyncio
import os
import subprocess
import sys
from pathlib import Path
from typing import Self

from elf_process.files import make_private_folder

# Windows's `start_new_session`: the parent's Ctrl-C and closed window do not reach the child.
# With DETACHED_PROCESS, the launcher of a venv would open a blank console whose closing kills it.
OWN_CONSOLE = 0
if sys.platform == "win32":
    OWN_CONSOLE = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP


class ServerProcess:
    """The server as `elf-server FLAGS` starts it. Unless it is stopped, it outlives its parent."""

    MODULE, PORT_FLAG = "elf_server", "--port"

    def __init__(self, log: Path, *flags: str, port: int = 0, password: str = "") -> None:
        self.port = port
        self.invitation = ""  # The command that joins it.
        self.process: subprocess.Popen[bytes] | None = None
        self._log = log
        self._flags = flags
        self._password = password

    @property
    def address(self) -> str:
        return f"127.0.0.1:{self.port}"

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def start(self) -> None:
        """Blocks until it listens. Raises RuntimeError with the server's last words if it fails.

        After a stop it starts again on the same port, and goes on with the same log.
        """
        make_private_folder(self._log.parent)
        flags = f"{self.PORT_FLAG}={self.port}", *self._flags
        with self._log.open("ab" if self.invitation else "wb") as log:
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-m", self.MODULE, *flags],
                # Other users can read flags. The log is read as UTF-8, on Windows too.
                env=os.environ | {"ELF_PASSWORD": self._password, "PYTHONIOENCODING": "utf-8"},
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                start_new_session=True,  # Ctrl-C is for the parent.
                creationflags=OWN_CONSOLE,
            )
        output = self.process.stdout
        if not output or not (line := output.readline()).startswith(b"listening on "):
            self.stop()
            if not self._log.stat().st_size:  # On a full disk, this raises OSError and says so.
                self._log.write_text("The server ended without a word.\n")
            raise RuntimeError(self._log.read_text("utf-8", "replace").splitlines()[-1])
        self.port = int(line.rpartition(b":")[2])
        self.invitation = output.readline().decode("utf-8", "replace").partition(": ")[2].strip()

    async def start_in_thread(self) -> None:
        starting = asyncio.create_task(asyncio.to_thread(self.start))
        try:
            await asyncio.shield(starting)
        finally:
            await starting  # A thread cannot be cancelled, and its server must be stopped.

    def stop(self) -> None:
        if self.process is not None:
            if "--until-stdin-closes" not in self._flags:
                self.process.terminate()
            try:
                self.process.communicate(timeout=5)  # This closes its standard input.
                self.process = None
            except subprocess.TimeoutExpired:
                self.kill()

    def kill(self) -> None:
        """Ends it with no warning, as a crash would."""
        if self.process is not None:
            with self.process:
                self.process.kill()
            self.process = None


class ChildServer(ServerProcess):
    """Listens on loopback, and ends when its parent does, however that ends."""

    def __init__(self, data: Path, *flags: str, port: int = 0, password: str = "") -> None:
        self.data = data
        private = "--until-stdin-closes", "--bind=127.0.0.1", f"--data={data}"
        super().__init__(data / "server.log", *private, *flags, port=port, password=password)
