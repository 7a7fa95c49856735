"""A TCP proxy on loopback whose connections can be cut or frozen."""

import asyncio
from contextlib import suppress


class Pipe:
    def __init__(self, *writers):
        self.writers = writers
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
                await self.flowing.wait()
                writer.write(data)
                await writer.drain()
        await self.flowing.wait()
        self.cut()


class Proxy:
    def __init__(self, target_port):
        self.pipes = []
        self._target_port = target_port

    async def __aenter__(self):
        self._server = await asyncio.start_server(self._connect, "127.0.0.1", 0, backlog=1000)
        self.address = f"127.0.0.1:{self._server.sockets[0].getsockname()[1]}"
        return self

    async def __aexit__(self, *_):
        self._server.close()
        while self.pipes:
            for pipe in self.pipes:
                pipe.cut()
            await asyncio.sleep(0)

    async def _connect(self, near_reader, near_writer):
        try:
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
