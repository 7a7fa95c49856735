"""Where pages are shown. `FullScreen` and `Plain` are the two kinds."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

from elf_client.errors import Back, Quit
from elf_client.ui.help import Help
from elf_client.ui.page import Display, Page, Value
from elf_client.ui.text import paragraphs
from elf_words.language import _
from elf_words.text import Line

PATIENT_SECONDS = 8


class Terminal(Display):
    @property
    def back_key(self) -> str:
        return "/" + _("back") if self.plain else "Esc"

    async def run(self, flow: Awaitable[None]) -> None:
        """Serves the flow until it ends. Cancelling this lets the flow tidy up first."""
        flowing = asyncio.ensure_future(flow)
        serving = asyncio.create_task(self.serve())
        with suppress(asyncio.CancelledError):
            await asyncio.wait([flowing, serving], return_when=asyncio.FIRST_COMPLETED)
        for task in (flowing, serving):
            task.cancel()
            await asyncio.wait([task])
        for task in (flowing, serving):
            # The full screen reports a terminal that has gone as EOFError.
            with suppress(asyncio.CancelledError, Back, Quit, EOFError):
                task.result()

    async def wait(
        self, text: str, work: Callable[[], Awaitable[Value]], remote: bool = True
    ) -> Value:
        return await self.show(_Busy(text, work, remote))

    async def show_help(self, page: Page[Any]) -> None:
        with suppress(Back):
            await self.show(Help(page.help()))

    async def serve(self) -> None:
        """Draws pages and hands them the input, until the player breaks off."""
        raise NotImplementedError


class _Busy(Page[Value]):
    def __init__(self, text: str, work: Callable[[], Awaitable[Value]], remote: bool) -> None:
        super().__init__()
        self._remote = remote
        self._text = text
        self._work = work

    async def run(self) -> None:
        if self._text:
            self.terminal.tell(self._text)
        late = _("This takes long. The server may be out of reach, or its disk may be full.")
        late = late if self._remote else _("This is a very long game. Please wait.")
        timer = asyncio.get_running_loop().call_later(PATIENT_SECONDS, self.notify, late)
        try:
            self.close(await self._work())
        finally:
            timer.cancel()

    def asking(self) -> None:
        return None

    def draw(self, width: int, height: int) -> list[Line]:
        return paragraphs(["", self._text], width)
