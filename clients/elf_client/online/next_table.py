"""A place at the next game's table, for talking and looking on while the result is on screen."""

from collections.abc import Callable
from contextlib import aclosing, suppress

from elf import v1 as pb
from elf_sdk import Refused, Seat


class NextTable:
    """The rematch waits only for those who played. With `reserve`, a newcomer takes a seat."""

    def __init__(self, seat: Seat) -> None:
        self.reserve = False
        self.place: Seat | None = None
        self.view = pb.View()
        self._seat = seat

    async def follow(self, take: Callable[[list[pb.Event]], None]) -> None:
        """Hands on what is said there. The open stream keeps the place, however long it takes."""
        with suppress(Refused):
            self.place = await self._seat.rematch(spectator=not self.reserve)
            async with aclosing(self.place.follow()) as responses:
                async for response in responses:
                    self.view = response.view
                    take([event for event in response.events if event.HasField("said")])
            return
        self.place, self.view = None, pb.View()
        take([])
