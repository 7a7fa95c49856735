"""The bot's TCP connections, relayed so that they can really be cut."""

import asyncio
from contextlib import suppress


class Relay:
    def __init__(self) -> None:
        self.port = 0
        self.used = False
        self._target = 0
        self._listener: asyncio.Server | None = None
        self._ends: set[asyncio.StreamWriter] = set()
        self._tasks: set[asyncio.Task[None]] = set()
        self._muted = False
        self._dead: set[asyncio.StreamWriter] = set()

    async def open(self, target: int = 0) -> None:
        """Relays to that port of loopback. Without one: to the same as before."""
        self._target = target or self._target
        self._listener = await asyncio.start_server(self._accept, "127.0.0.1", self.port)
        self.port = self._listener.sockets[0].getsockname()[1]

    def mute(self) -> None:
        """Until the next cut, all that is sent either way is lost."""
        self._muted = True

    def go_dead(self) -> None:
        """The open connections stay open, and carry nothing more. New ones are welcome."""
        self._dead |= self._ends

    def cut(self) -> None:
        """Breaks the open connections. New ones are welcome."""
        for end in self._ends:
            end.transport.abort()
        self._muted = False

    async def close(self) -> None:
        """Breaks the open connections, and refuses new ones."""
        if self._listener is not None:
            self._listener.close()
        self.cut()
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    def _accept(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self.used = True
        self._ends.add(writer)
        task = asyncio.create_task(self._pass_on(reader, writer))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def _pass_on(self, from_bot: asyncio.StreamReader, to_bot: asyncio.StreamWriter) -> None:
        try:
            from_proxy, to_proxy = await asyncio.open_connection("127.0.0.1", self._target)
            await asyncio.gather(
                self._copy(from_bot, to_proxy, to_bot), self._copy(from_proxy, to_bot, to_bot)
            )
        finally:
            to_bot.close()
            self._ends.discard(to_bot)

    async def _copy(
        self, source: asyncio.StreamReader, sink: asyncio.StreamWriter, link: asyncio.StreamWriter
    ) -> None:
        try:
            with suppress(OSError):
                while data := await source.read(2**16):
                    if not self._muted and link not in self._dead:
                        sink.write(data)
                        await sink.drain()
        finally:
            sink.close()
