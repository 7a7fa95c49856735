"""A TCP proxy on loopback whose connections can be cut, frozen or slowed."""

import asyncio
from contextlib import suppress


class Pipe:
    def __init__(self, *writers):
        self.writers = writers
        self.delay = 0  # Seconds, each way.
        self.loses_answers = False
        self.flowing = asyncio.Event()
        self.flowing.set()

    def cut(self):
        for writer in self.writers:
            writer.transport.abort()
        self.flowing.set()

    def freeze(self):
        """Nothing passes any more, not even that one side has hung up."""
        self.flowing.clear()

    def thaw(self):
        self.flowing.set()

    async def pump(self, reader, writer):
        with suppress(OSError):
            while data := await reader.read(65536):
                await asyncio.sleep(self.delay)
                await self.flowing.wait()
                if self.loses_answers and writer is self.writers[0]:
                    continue
                writer.write(data)
                await writer.drain()
        await self.flowing.wait()
        self.cut()


class Proxy:
    def __init__(self, target_port):
        self.pipes = []
        self.is_down = False  # It takes no new connection.
        self._target_port = target_port

    def cut(self):
        for pipe in list(self.pipes):
            pipe.cut()

    def freeze(self):
        for pipe in self.pipes:
            pipe.freeze()

    def lose_answers(self):
        for pipe in self.pipes:
            pipe.loses_answers = True

    def slow_down(self, delay):
        for pipe in self.pipes:
            pipe.delay = delay

    async def __aenter__(self):
        self._server = await asyncio.start_server(self._connect, "127.0.0.1", 0, backlog=1000)
        self.address = f"127.0.0.1:{self._server.sockets[0].getsockname()[1]}"
        return self

    async def __aexit__(self, *_):
        self._server.close()
        while self.pipes:
            self.cut()
            await asyncio.sleep(0)

    async def _connect(self, near_reader, near_writer):
        try:
            if self.is_down:
                raise ConnectionRefusedError
            far_reader, far_writer = await asyncio.open_connection("127.0.0.1", self._target_port)
        except OSError:
            near_writer.transport.abort()
            return
        pipe = Pipe(near_writer, far_writer)
        self.pipes.append(pipe)
        try:
            await asyncio.gather(
                pipe.pump(near_reader, far_writer), pipe.pump(far_reader, near_writer)
            )
        finally:
            self.pipes.remove(pipe)
