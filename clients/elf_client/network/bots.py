"""The bots that this player added. Each is an `elf-bot` process that ends when the client does."""

import asyncio
import itertools
import os
import sys
from collections.abc import Callable, Iterable
from subprocess import DEVNULL, PIPE

from elf_client.errors import Mistake
from elf_client.network.server import Server
from elf_process.server import OWN_CONSOLE
from elf_words.language import _
from elf_words.tables import STRATEGIES

LEAVING_SECONDS = 4


class Bots:
    """`names` is what the player wants. `seat` brings that about.

    A bot plays one game. For the next, it is started again under the same name.
    """

    def __init__(self, server: Server, level: str) -> None:
        self.names: list[str] = []
        self.level = next((each for each in STRATEGIES if each in level.casefold()), "normal")
        self._server = server
        self._running: dict[str, tuple[str, asyncio.subprocess.Process]] = {}  # With their level.
        self._changing = asyncio.Lock()

    def labels(self) -> dict[str, str]:
        return {name: _("your bot, {level}").format(level=_(self.level)) for name in self.names}

    def add(self, taken: Iterable[str]) -> None:
        folded = {name.casefold() for name in (*taken, *self.names)}
        names = (f"bot-{number}" for number in itertools.count(1))
        self.names.append(next(name for name in names if name not in folded))

    def set_level(self, typed: str) -> None:
        """Takes a level's name. With none, it goes on to the next level."""
        levels = list(STRATEGIES)
        named = [level for level in levels if typed.casefold() in (level, _(level))]
        if typed and not named:
            raise Mistake(_("One of: {words}.").format(words=", ".join(map(_, levels))))
        self.level = named[0] if named else levels[(levels.index(self.level) + 1) % len(levels)]

    async def seat(self, table: str, is_seated: Callable[[str], bool]) -> None:
        """Starts and stops processes until they are the wanted ones. They sit down in order."""
        async with self._changing:
            for name, (level, process) in list(self._running.items()):
                if name not in self.names or level != self.level:
                    await _stop(process)
                    del self._running[name]
            while missing := [name for name in self.names if name not in self._running]:
                name, level = missing[0], self.level
                process = await self._start(name, table)
                self._running[name] = (level, process)
                while process.returncode is None and not is_seated(name):
                    await asyncio.sleep(0.02)

    def failures(self) -> list[str]:
        """Forgets the bots that have ended with an error, and names them."""
        failed = [name for name, (_level, bot) in self._running.items() if bot.returncode]
        for name in failed:
            del self._running[name]
        self.names = [name for name in self.names if name not in failed]
        return failed

    async def stop(self) -> None:
        """Ends every process. The names stay, for the next game."""
        running, self._running = self._running, {}
        await asyncio.gather(*(_stop(process) for _level, process in running.values()))

    async def _start(self, name: str, table: str) -> asyncio.subprocess.Process:
        server = self._server
        flags = [f"--host={server.address}", f"--table={table}", f"--name={name}"]
        flags += [f"--strategy={STRATEGIES[self.level]}", "--until-stdin-closes"]
        flags += ["--tls"] * server.tls + [f"--tls-ca={server.tls_ca}"] * bool(server.tls_ca)
        return await asyncio.create_subprocess_exec(
            *[sys.executable, "-P", "-m", "elf_bots", *flags],
            env=os.environ | {"ELF_PASSWORD": server.password},  # Others can read a command line.
            stdin=PIPE,
            stdout=DEVNULL,
            stderr=DEVNULL,
            start_new_session=True,  # Ctrl-C is for the client.
            creationflags=OWN_CONSOLE,
        )


async def _stop(process: asyncio.subprocess.Process) -> None:
    if process.stdin:
        process.stdin.close()  # It leaves its table, and ends.
    try:
        await asyncio.wait_for(process.wait(), LEAVING_SECONDS)
    except TimeoutError:
        process.kill()
        await process.wait()
