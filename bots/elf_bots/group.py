"""The bots of one `elf-bot`: they sit down together, play together and leave together."""

import asyncio
import itertools
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from functools import partial

from elf import v1 as pb
from elf_bots import turn
from elf_bots.names import numbered
from elf_bots.seated import play_seat, telling_of_silence
from elf_bots.strategy import Strategy, overrides
from elf_sdk import Connection, Refused, Seat

LEAVE_SECONDS = 3


class BotGroup:
    """One bot for each connection. A `name` is used as it is for one bot, and numbered for more."""

    def __init__(
        self,
        connections: Sequence[Connection],
        name: str,
        settings: pb.Settings,
        tell: Callable[[str], None],
    ) -> None:
        """`tell` gets a sentence whenever the server has trouble."""
        self.table = ""
        self._tell = tell
        self._link_is_up = True
        self._connections = connections
        self._settings = settings
        self._alone = len(connections) == 1
        self._fixed_name = name if self._alone else ""
        self._numbered_names = (numbered(number, name or "bot") for number in itertools.count(1))
        self._seats: dict[int, Seat] = {}
        self._evening: list[bytes] = []  # The records of the games that had a rematch.
        self._to_recall = ""  # The last game, if a strategy wants its record.

    async def sit_down(self, table: str) -> None:
        """With no `table`, the first bot goes by quick match and the others follow it."""
        self.table = table
        for bot in range(len(self._connections)):
            await self._join(bot)

    async def play(
        self, strategies: Sequence[Strategy], make: Callable[[int], Strategy]
    ) -> pb.View:
        """Gets ready, plays one game, and gives the view with the result.

        `make` gives a bot's strategy anew. After a `rematch`, strategies recall the earlier games.
        """

        def renew(bot: int) -> Strategy:
            whose = "The strategy" if self._alone else f"Strategy {bot + 1} of {len(strategies)}"
            self._tell(f"The server has gone back to an earlier moment. {whose} is made anew.")
            return turn.remind(make(bot), self._evening)

        for strategy in strategies:
            turn.remind(strategy, self._evening)
        if not self._alone:
            with telling_of_silence(self._on_link):
                async with task_group() as group:
                    for seat in self._seats.values():
                        group.create_task(seat.set_ready())
        async with task_group() as group:
            games = [
                group.create_task(
                    play_seat(seat, strategies[bot], partial(renew, bot), self._on_link)
                )
                for bot, seat in self._seats.items()
            ]
        view = games[0].result()
        is_wanted = not view.rated and any(overrides(each, "recall") for each in strategies)
        self._to_recall = view.game_id if is_wanted else ""
        return view

    async def record(self, game_id: str) -> pb.GameRecord:
        with telling_of_silence(self._on_link):
            return await self._connections[0].get_game(game_id)

    async def rematch(self) -> None:
        if self._to_recall:
            with suppress(Refused):  # They can play on without a record that the server has lost.
                self._evening.append((await self.record(self._to_recall)).SerializeToString())
        for bot in range(len(self._connections)):  # In turn, so that they keep their order.
            with telling_of_silence(self._on_link):
                await self._rematch(bot)

    async def leave(self) -> None:
        """Frees the seats or declines the rematch, if the server can be reached at once."""
        with suppress(TimeoutError):
            async with asyncio.timeout(LEAVE_SECONDS):
                leaving = [seat.leave() for seat in self._seats.values()]
                await asyncio.gather(*leaving, return_exceptions=True)

    def _on_link(self, is_up: bool) -> None:
        """The bots share their fate, so the first to notice speaks for all."""
        if is_up != self._link_is_up:
            self._link_is_up = is_up
            gone = f"{self._connections[0].address} does not answer. Trying again for ten minutes."
            self._tell("The server is back." if is_up else gone)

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
