"""What a seat has heard from the server, and whether it hears it now."""

from collections.abc import Awaitable, Callable
from contextlib import aclosing

from elf import v1 as pb
from elf_sdk import Seat


class SeatStream:
    def __init__(self, seat: Seat) -> None:
        self.events: list[pb.Event] = []
        self.linked = True
        self._seat = seat

    async def read(
        self, take: Callable[[pb.PlayResponse, bool], Awaitable[None]], on_break: Callable[[], None]
    ) -> None:
        """Hands each response to `take`, and whether it is the first after a break."""

        def link_changed(linked: bool) -> None:
            if not linked:  # It counts as back with the next view.
                self.linked = False
                on_break()

        async with aclosing(self._seat.follow(on_link=link_changed)) as responses:
            async for response in responses:
                for event in response.events:  # After a power cut, numbers come again.
                    self.events[event.number - 1 :] = [event]
                after_break, self.linked = not self.linked, True
                await take(response, after_break)
