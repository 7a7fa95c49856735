"""Leads a seat's responses into its sitting, through breaks in the link and in time."""

import asyncio
from collections.abc import Callable
from contextlib import aclosing

from elf import v1 as pb
from elf_rules.stand_in import likely_stones
from elf_sdk import Seat, Unreachable
from elf_session.sitting import Sitting


class Stream:
    def __init__(
        self,
        seat: Seat,
        sitting: Sitting,
        on_change: Callable[["Stream"], None],
        on_rewind: Callable[[Sitting], Sitting],
    ) -> None:
        """`on_rewind` gives the sitting that takes the place of one whose events are lost."""
        self.seat = seat
        self.sitting = sitting
        self.linked: bool | None = None  # None until the server has answered, or failed to.
        self._on_change, self._on_rewind = on_change, on_rewind
        self._task: asyncio.Task[None] | None = None
        self._is_rewound = False

    def start(self) -> asyncio.Task[None]:
        """The seat is connected while this task runs. It ends at the result, or with `Refused`."""
        self._task = self._task or asyncio.create_task(self._read())
        return self._task

    async def stop(self) -> None:
        """It can start again, from where it was."""
        if task := self._task:
            task.cancel()
            await asyncio.gather(task, return_exceptions=True)
            if task.cancelled():
                self._task = self.linked = None

    async def _read(self) -> None:
        while True:
            following = self.seat.follow(offers=True, on_link=self._link, on_rewind=self._rewind)
            try:
                async with aclosing(following) as responses:
                    async for response in responses:
                        self._take(response)
                return
            except Unreachable:  # The SDK gives up on a server that has never answered it.
                self._link(False)

    def _link(self, is_up: bool) -> None:
        if not is_up:  # It counts as back with the next view.
            self.linked = False
            self._on_change(self)

    def _rewind(self) -> None:
        self._is_rewound = True
        self.sitting.close()

    def _take(self, response: pb.PlayResponse) -> None:
        after_break, self.linked = not self.linked, True
        if self._is_rewound:  # Only now, so that the old screen stays until there is a new one.
            self._is_rewound = False
            self.sitting = self._on_rewind(self.sitting)
        view, predicted = response.view, response.view.prompt.default_move.predict.stones
        if predicted:  # Sharing out all the stones suits no real game.
            predicted[:] = [likely_stones(view.settings.stones, len(predicted))] * len(predicted)
        self.sitting.receive(response, after_break)
        self._on_change(self)
