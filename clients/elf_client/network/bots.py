"""The bots that this player added. Each is an `elf-bot` process that ends when the client does."""

import asyncio
import os
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from subprocess import DEVNULL, PIPE

from elf import v1 as pb
from elf_client.errors import Mistake
from elf_client.network.server import Server
from elf_process.server import OWN_CONSOLE
from elf_sdk import Connection, Refused, Seat
from elf_words.language import _
from elf_words.names import bot_name
from elf_words.tables import STRATEGIES

LEAVING_SECONDS = 4


def level_named(stored: str) -> str:
    return next((level for level in STRATEGIES if level in stored.casefold()), "normal")


class Bots:
    """`names` is what the player wants. `seat` brings that about.

    The client takes their seats and keeps the tokens, so that they come back with the player.
    A process plays one game. For the next, it is started again under the same name.
    """

    def __init__(self, server: Server, level: str) -> None:
        self.names: list[str] = []
        self.level = level_named(level)
        self.seats: dict[str, Seat] = {}
        self.on_change: Callable[[], None] = lambda: None  # Of the seats or the level.
        self._server = server
        self._running: dict[str, tuple[str, asyncio.subprocess.Process]] = {}  # With their level.
        self._changing = asyncio.Lock()

    def labels(self) -> dict[str, str]:
        return {name: _("your bot, {level}").format(level=_(self.level)) for name in self.names}

    def add(self, taken: Iterable[str]) -> None:
        self.names.append(bot_name([*taken, *self.names]))

    def set_level(self, typed: str) -> None:
        """Takes a level's name. With none, it goes on to the next level."""
        levels = list(STRATEGIES)
        named = [level for level in levels if typed.casefold() in (level, _(level))]
        if typed and not named:
            raise Mistake(_("One of: {words}.").format(words=", ".join(map(_, levels))))
        self.level = named[0] if named else levels[(levels.index(self.level) + 1) % len(levels)]

    async def seat(self, connection: Connection, table: str) -> None:
        """Takes and frees seats, and starts and stops processes. Raises `Refused`."""
        async with self._changing:
            for name, (level, process) in list(self._running.items()):
                if name not in self.names or level != self.level:
                    await _stop(process)
                    del self._running[name]
            for name in set(self.seats) - set(self.names):
                await leave(self.seats.pop(name))
            try:
                while missing := [name for name in self.names if name not in self.seats]:
                    await self._join(connection, table, missing[0])
            finally:
                self.on_change()
            for name in set(self.seats) - set(self._running):
                self._running[name] = (self.level, await self._start(self.seats[name]))

    async def _join(self, connection: Connection, table: str, name: str) -> None:
        try:
            self.seats[name] = await connection.join(name, table, ready=True, bot=True)
        except Refused as refused:
            self.names = [each for each in self.names if each != name]
            if refused.reason != pb.REASON_NAME_TAKEN:
                raise
            tables = [each for each in await connection.list_tables() if each.name == table]
            self.add([name, *(player.name for each in tables for player in each.players)])

    def failures(self) -> list[str]:
        """Names the bots that have ended with an error. The next `seat` frees their seats."""
        failed = [name for name, (_level, bot) in self._running.items() if bot.returncode]
        for name in failed:
            del self._running[name]
        self.names = [name for name in self.names if name not in failed]
        return failed

    async def stop(self, keep_seats: bool) -> None:
        """Ends every process. The names stay, for the next game."""
        running, self._running, seats, self.seats = self._running, {}, self.seats, {}
        await asyncio.gather(*(_stop(process) for _level, process in running.values()))
        await asyncio.gather(*(leave(seat) for seat in seats.values() if not keep_seats))

    async def _start(self, seat: Seat) -> asyncio.subprocess.Process:
        server = self._server
        flags = [f"--host={server.address}", "--given-seat"]
        flags += [f"--strategy={STRATEGIES[self.level]}", "--until-stdin-closes"]
        flags += ["--tls"] * server.tls + [f"--tls-ca={server.tls_ca}"] * bool(server.tls_ca)
        return await asyncio.create_subprocess_exec(
            *[sys.executable, "-P", "-m", "elf_bots", *flags],
            # Others can read a command line.
            env=os.environ | {"ELF_PASSWORD": server.password, "ELF_TOKEN": seat.token},
            stdin=PIPE,
            stdout=DEVNULL,
            stderr=DEVNULL,
            start_new_session=True,  # Ctrl-C is for the client.
            creationflags=OWN_CONSOLE,
        )


async def leave(seat: Seat) -> bool:
    """Gives a seat up, if the server can be reached at once."""
    with suppress(Refused, TimeoutError):
        await asyncio.wait_for(seat.leave(), LEAVING_SECONDS / 2)
        return True
    return False


async def _stop(process: asyncio.subprocess.Process) -> None:
    if process.stdin:
        process.stdin.close()  # It ends.
    try:
        await asyncio.wait_for(process.wait(), LEAVING_SECONDS)
    except TimeoutError:
        process.kill()
        await process.wait()
