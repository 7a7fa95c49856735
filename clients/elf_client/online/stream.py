"""What a seat has heard from the server, and whether it hears it now."""

from collections.abc import Awaitable, Callable
from contextlib import aclosing

from elf import v1 as pb
from elf_sdk import Seat


class SeatStream:
    def __init__(self, seat: Seat) -> None:
        self.events: list[pb.Event] = []
        self.linked = True
        self.may_have_gaps = False  # A server of version 0.1 can go back in time unnoticed.
        self._seat = seat

    async def read(
        self,
        take: Callable[[pb.PlayResponse, bool], Awaitable[None]],
        on_break: Callable[[], None],
        on_rewind: Callable[[], None],
    ) -> None:
        """Hands each response to `take`, and whether it is the first after a break."""
        rewound = False

        def rewind() -> None:
            nonlocal rewound
            rewound, self.events, self.may_have_gaps = True, [], False

        def link_changed(linked: bool) -> None:
            if not linked:  # It counts as back with the next view.
                self.linked = False
                on_break()

        following = self._seat.follow(offers=True, on_link=link_changed, on_rewind=rewind)
        async with aclosing(following) as responses:
            async for response in responses:
                after_break, self.linked = not self.linked, True
                if after_break and self.events and not response.events_check:
                    self.may_have_gaps = True
                if rewound:  # Only now, so that the old screen stays until there is a new one.
                    rewound = False
                    on_rewind()
                self.events += response.events
                await take(response, after_break)
