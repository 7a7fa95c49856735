"""Everyone else at the bot's table: the other players, and a spectator who follows the game."""

import asyncio
from collections.abc import Callable

from elf import v1 as pb
from elf_bots.group import task_group
from elf_bots.seated import play_seat
from elf_bots.strategies.random_play import RandomPlay
from elf_bots.strategy import new_strategy
from elf_sdk import Connection, Seat


class Opponent(RandomPlay):
    def decide(self, view: pb.View) -> pb.Move:
        # The bot challenges first. Unopposed, it is sure to get a prompt of every phase.
        return view.prompt.default_move if view.round == 1 else super().decide(view)


class Opponents:
    def __init__(self, connection: Connection, table: str) -> None:
        self.view = pb.View(phase=pb.PHASE_WAITING)  # The spectator's.
        self._connection = connection
        self._table = table
        self._seats: list[Seat] = []
        self._changed = asyncio.Condition()

    async def sit_down(self) -> None:
        """Seats one more opponent."""
        name = f"opponent-{len(self._seats) + 1}"
        self._seats.append(await self._connection.join(name, self._table, ready=True, bot=True))

    async def play(self) -> None:
        async with task_group() as players:
            for seed, seat in enumerate(self._seats):
                players.create_task(play_seat(seat, new_strategy(Opponent, seed)))

    async def watch(self, on_event: Callable[[pb.Event], None]) -> None:
        place = await self._connection.join("spectator", self._table, spectator=True, bot=True)
        async for response in place.follow():
            self.view = response.view
            for event in response.events:
                on_event(event)
            async with self._changed:
                self._changed.notify_all()

    async def wait_until(self, condition: Callable[[pb.View], bool]) -> None:
        async with self._changed:
            await self._changed.wait_for(lambda: condition(self.view))

    async def make_offer(self, offer: pb.Offer) -> None:
        await self._seats[0].make_offer(round=1, offer=offer)

    async def say(self, text: str) -> None:
        await self._seats[0].say(text)
