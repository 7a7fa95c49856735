"""The bots of one `elf-bot`: they sit down together, play together and leave together."""

import asyncio
import itertools
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress

from elf import v1 as pb
from elf_bots.names import numbered
from elf_bots.seated import play_seat
from elf_bots.strategy import Strategy
from elf_sdk import Connection, Refused, Seat

LEAVE_SECONDS = 3


class BotGroup:
    """One bot for each connection. A `name` is used as it is for one bot, and numbered for more."""

    def __init__(self, connections: Sequence[Connection], name: str, settings: pb.Settings) -> None:
        self.table = ""
        self._connections = connections
        self._settings = settings
        self._alone = len(connections) == 1
        self._fixed_name = name if self._alone else ""
        self._numbered_names = (numbered(number, name or "bot") for number in itertools.count(1))
        self._seats: dict[int, Seat] = {}

    async def sit_down(self, table: str) -> None:
        """With no `table`, the first bot goes by quick match and the others follow it."""
        self.table = table
        for bot in range(len(self._connections)):
            await self._join(bot)

    async def play(self, strategies: Sequence[Strategy]) -> pb.View:
        """Gets ready, plays one game, and gives the view with the result."""
        seats = self._seats.values()
        if not self._alone:
            async with task_group() as group:
                for seat in seats:
                    group.create_task(seat.set_ready())
        async with task_group() as group:
            games = [group.create_task(game) for game in map(play_seat, seats, strategies)]
        return games[0].result()

    async def rematch(self) -> None:
        for bot in range(len(self._connections)):  # In turn, so that they keep their order.
            await self._rematch(bot)

    async def leave(self) -> None:
        """Frees the seats or declines the rematch, if the server can be reached at once."""
        with suppress(TimeoutError):
            async with asyncio.timeout(LEAVE_SECONDS):
                leaving = [seat.leave() for seat in self._seats.values()]
                await asyncio.gather(*leaving, return_exceptions=True)

    async def _join(self, bot: int) -> None:
        while True:
            name = self._fixed_name or next(self._numbered_names)
            try:
                self._seats[bot] = await self._connections[bot].join(
                    name, self.table, ready=self._alone, bot=True, create=self._settings
                )
            except Refused as refused:
                if self._fixed_name or refused.reason != pb.REASON_NAME_TAKEN:
                    raise
            else:
                self.table = self._seats[bot].table
                return

    async def _rematch(self, bot: int) -> None:
        try:
            self._seats[bot] = await self._seats[bot].rematch(ready=self._alone)
        except Refused as refused:
            if self._fixed_name or refused.reason != pb.REASON_NAME_TAKEN:
                raise
            await self._seats[bot].leave()  # A newcomer got to the next table first, in our name.
            await self._join(bot)


@asynccontextmanager
async def task_group() -> AsyncIterator[asyncio.TaskGroup]:
    """The first failure cancels the other tasks, and is raised as it is."""
    try:
        async with asyncio.TaskGroup() as group:
            yield group
    except ExceptionGroup as failures:
        raise failures.exceptions[0] from None
