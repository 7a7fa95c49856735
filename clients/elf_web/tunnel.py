"""A quick tunnel of `cloudflared`: an HTTPS address that leads here from anywhere."""

import asyncio
import json
import logging
import os
import socket
import subprocess
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing, suppress
from http.client import HTTPConnection, HTTPException
from pathlib import Path

from elf_process.family import APART, Guard
from elf_process.public_url import parse_url
from elf_session.errors import Failure
from elf_session.hosting import find_cloudflared

OPENING_SECONDS = 45  # cloudflared itself gives Cloudflare 15 to name an address.
LOOKING_SECONDS = 1


class Tunnel:
    def __init__(self, process: subprocess.Popen[bytes], metrics_port: int, log: Path) -> None:
        self.url = ""
        self._process, self._metrics_port, self._log = process, metrics_port, log

    async def until_open(self) -> None:
        """It has its address before it carries anything."""
        try:
            async with asyncio.timeout(OPENING_SECONDS):
                while await self._ask("/ready") is None:
                    self._check("The tunnel did not open.")
                    await asyncio.sleep(0.1)
            self.url = parse_url(json.loads(await self._ask("/quicktunnel") or "")["hostname"])
        except TimeoutError:
            advice = "A firewall must let out port 7844."
            raise self._failure(f"The tunnel did not open in time. {advice}") from None
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise Failure("cloudflared did not name the tunnel's address. Upgrade it.") from None

    async def watch(self) -> None:
        """Raises `Failure` when it has ended. A new one would have another address."""
        was_up = True
        while True:
            await asyncio.sleep(LOOKING_SECONDS)
            is_up = await self._ask("/ready") is not None
            self._check("The tunnel has ended. Start again for a new link; the games are kept.")
            if is_up != was_up:
                down = "The tunnel is down, so friends cannot reach you. cloudflared keeps trying."
                logging.warning("The tunnel is back." if is_up else down)
            was_up = is_up

    def _check(self, text: str) -> None:
        if self._process.poll() is not None:
            raise self._failure(text)

    def _failure(self, text: str) -> Failure:
        with self._log.open("rb") as log:
            log.seek(max(self._log.stat().st_size - 400, 0))
            lines = log.read().decode(errors="replace").strip().splitlines()
        return Failure(f"{text} cloudflared said: {lines[-1]!r}" if lines else text)

    async def _ask(self, path: str) -> bytes | None:
        def ask() -> bytes | None:
            link = HTTPConnection("127.0.0.1", self._metrics_port, timeout=2)
            with suppress(OSError, HTTPException), closing(link):
                link.request("GET", path)
                answer = link.getresponse()
                return answer.read(4096) if answer.status == 200 else None
            return None

        return await asyncio.to_thread(ask)


@asynccontextmanager
async def open_tunnel(origin: str) -> AsyncIterator[Tunnel]:
    """It ends with the block, or with this process, however that ends. Raises `Failure`."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with Guard("elf-tunnel-") as guard:
        # The user's own file or variables may describe another tunnel, and would win over --url.
        config, log = guard.folder / "config.yml", guard.folder / "log"
        config.write_text("no-autoupdate: true\n")
        variables = {k: v for k, v in os.environ.items() if not k.startswith(("TUNNEL_", "ELF_"))}
        flags = "--config", str(config), "--metrics", f"127.0.0.1:{port}", "--url", origin
        try:
            with log.open("wb") as output:
                process = subprocess.Popen(
                    [find_cloudflared(), "tunnel", "--no-autoupdate", *flags],
                    env=variables | {guard.mark: "1"},
                    stdin=subprocess.DEVNULL,
                    stdout=output,
                    stderr=output,
                    **APART,
                )
        except OSError as error:
            raise Failure(f"Cannot run cloudflared: {error.strerror}. Install it again.") from None
        with process:
            try:
                await (tunnel := Tunnel(process, port, log)).until_open()
                yield tunnel
            finally:
                process.kill()  # Asked politely, it would wait 30 seconds for open pages.
