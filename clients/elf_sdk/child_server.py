"""A private `elf-server` as a child process, for solo games, checks, tournaments and tests."""

import subprocess
import sys
from pathlib import Path
from typing import Self


class ChildServer:
    """Listens on loopback, and ends when its parent does, however that ends. It can start again.

    Its log goes to `server.log` in the data folder.
    """

    def __init__(self, data: Path, *flags: str, port: int = 0) -> None:
        self.data = data
        self.port = port
        self.process: subprocess.Popen[bytes] | None = None
        self._flags = flags

    @property
    def address(self) -> str:
        return f"127.0.0.1:{self.port}"

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def start(self) -> None:
        """Blocks until it listens. Raises RuntimeError with the server's last words if it fails."""
        self.data.mkdir(parents=True, exist_ok=True, mode=0o700)
        log = self.data / "server.log"
        command = [sys.executable, "-P", "-m", "elf_server", "--until-stdin-closes"]
        command += ["--bind", "127.0.0.1", "--port", str(self.port), "--data", str(self.data)]
        with log.open("ab") as errors:
            self.process = subprocess.Popen(
                # An empty password, or the server would take ELF_PASSWORD.
                [*command, "--password=", *self._flags],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=errors,
                start_new_session=True,  # Ctrl-C is for the parent.
            )
        line = self.process.stdout.readline() if self.process.stdout else b""
        if not line.startswith(b"listening on "):
            self.stop()
            lines = log.read_text("utf-8", "replace").splitlines()
            raise RuntimeError(lines[-1] if lines else "The server did not start.")
        self.port = int(line.rpartition(b":")[2])

    def stop(self) -> None:
        if self.process is not None:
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
