"""A careless client: over one connection it keeps 10,000 calls of one kind under way."""

import asyncio
import itertools
import sys
from collections.abc import Awaitable, Callable, Iterator
from contextlib import suppress

import grpc
import uvloop

from elf import v1 as pb
from elf_sdk import Connection

AT_ONCE = 10_000
KINDS = "refused-moves", "resent-moves", "new-tables", "lists", "joins", "chat", "streams"


async def main(address: str, kind: str) -> None:
    server = Connection(address)
    stub, numbers, calls = server._link.stub, itertools.count(), 0
    seats = [await server.join(name, "flood", ready=True, create=pb.Settings()) for name in "abc"]
    token, move = seats[0].token, pb.Move(predict=pb.Predict(stones=[1, 1, 1]))
    await stub.Act(act := pb.ActRequest(token=token, prompt_id=1, move=move))

    async def join(text: str = "") -> None:
        name = f"p{next(numbers)}"
        joined = await stub.JoinTable(pb.JoinTableRequest(name=name, spectator=bool(text)))
        for _ in range(20 if text else 0):
            await stub.Say(pb.SayRequest(token=joined.token, text=text))
        await stub.LeaveTable(pb.LeaveTableRequest(token=joined.token))

    async def open_and_cancel() -> None:
        stream = stub.Watch(pb.WatchRequest(token=token))
        await stream.read()
        stream.cancel()

    def resends() -> Iterator[pb.PlayRequest]:
        nonlocal calls
        yield pb.PlayRequest(watch=pb.WatchRequest(token=token))
        while calls := calls + 1:
            yield pb.PlayRequest(act=act)

    ways: list[Callable[[], Awaitable[object]]] = [
        lambda: stub.Act(pb.ActRequest(token=token, prompt_id=99, move=move)),
        lambda: stub.Act(act),
        lambda: stub.CreateTable(pb.CreateTableRequest(table=f"flood-{next(numbers)}")),
        lambda: stub.ListTables(pb.ListTablesRequest(page_size=500)),
        join,
        lambda: join("🂡" * 500),
        open_and_cancel,
    ]

    async def call_for_ever() -> None:
        nonlocal calls
        while True:
            with suppress(grpc.aio.AioRpcError):
                await ways[KINDS.index(kind)]()
            calls += 1

    await asyncio.to_thread(sys.stdin.readline)
    print("{}", flush=True)
    _streams = [stub.Play(resends()) for _ in range(8 if kind == "resent-moves" else 0)]
    async with asyncio.TaskGroup() as tasks:
        for _ in range(AT_ONCE):
            tasks.create_task(call_for_ever())
        while await asyncio.to_thread(sys.stdin.readline):
            print(f'{{"calls": {calls}}}', flush=True)
        sys.exit()


if __name__ == "__main__":
    uvloop.run(main(*sys.argv[1:]))
