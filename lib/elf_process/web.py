"""Starts `elf-web` as a process: for a game that the terminal hosts, benchmarks and tests."""

from pathlib import Path

from elf_process.server import ServerProcess

WEB_PORT = 8011


class WebProcess(ServerProcess):
    """`port` is the one for browsers, and `invitation` the link for friends."""

    MODULE, PORT_FLAG = "elf_web", "--web-port"


class ChildWeb(WebProcess):
    """Serves a game's server on loopback, and ends when its parent does, however that ends."""

    def __init__(self, log: Path, host: str, *flags: str, password: str = "") -> None:
        private = "--until-stdin-closes", "--bind=127.0.0.1", f"--host={host}"
        super().__init__(log, *private, *flags, password=password)
