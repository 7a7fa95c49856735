"""200 spectators at table t0, each on its own connection. Every second one never reads."""

import asyncio
import sys
from collections.abc import AsyncIterable

import uvloop

from elf import v1 as pb
from elf_sdk import Connection

SPECTATORS = 200


async def main(address: str) -> None:
    responses, streams = 0, []

    async def read(stream: AsyncIterable[pb.WatchResponse]) -> None:
        nonlocal responses
        async for _ in stream:
            responses += 1

    async with asyncio.TaskGroup() as tasks:
        for number in range(SPECTATORS):
            server = Connection(address)
            seat = await server.join(f"spectator-{number}", "t0", spectator=True)
            stream = server._link.stub.Watch(pb.WatchRequest(token=seat.token))
            streams.append((server, stream))
            if number % 2:
                tasks.create_task(read(stream))
        while await asyncio.to_thread(sys.stdin.readline):
            print(f'{{"responses": {responses}}}', flush=True)
        sys.exit()


if __name__ == "__main__":
    uvloop.run(main(sys.argv[1]))
