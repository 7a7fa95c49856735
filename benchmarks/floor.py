"""The least that grpc.aio on uvloop can cost: no game and no storage, just a turn that goes round.

Each move is answered with a fixed response of a real one's size, to the next seat alone.
"""

import asyncio
import sys
from collections import defaultdict
from typing import Any

import grpc
import uvloop

from elf import v1 as pb
from elf_bots.local_game import new_game
from elf_server.host.process import calm_scheduler
from elf_server.transport.server import OPTIONS

SEATS = 4


def typical_response() -> pb.PlayResponse:
    game = new_game(pb.Settings(), SEATS, bytes(32))
    for _ in range(SEATS + 5):  # Three cards into the first duel.
        seat = game.waiting_for()[0]
        prompt = game.view(seat).prompt
        game.apply(seat, prompt.choices[0] if prompt.choices else prompt.default_move)
    seat = game.waiting_for()[0]
    return pb.PlayResponse(view=game.view(seat), events=game.events(seat)[-SEATS:])


class Floor:
    def __init__(self) -> None:
        self._tables: defaultdict[str, list[Any]] = defaultdict(list)
        self._response = typical_response()

    async def JoinTable(self, request: pb.JoinTableRequest, _: Any) -> pb.JoinTableResponse:
        return pb.JoinTableResponse(token=request.table, table=request.table)

    async def Play(self, _: Any, context: Any) -> None:
        seats = self._tables[(await context.read()).watch.token]
        seats.append(context)
        following = len(seats) % SEATS
        if following == 0:
            await self._prompt(seats[0])
        while isinstance(await context.read(), pb.PlayRequest):
            await self._prompt(seats[following])

    async def _prompt(self, context: Any) -> None:
        self._response.view.prompt.id += 1
        await context.write(self._response)


async def main() -> None:
    server, floor = grpc.aio.server(options=OPTIONS), Floor()
    methods: dict[str, grpc.RpcMethodHandler[Any, Any]] = {
        "JoinTable": grpc.unary_unary_rpc_method_handler(
            floor.JoinTable, pb.JoinTableRequest.FromString, pb.JoinTableResponse.SerializeToString
        ),
        "Play": grpc.stream_stream_rpc_method_handler(
            floor.Play, pb.PlayRequest.FromString, pb.PlayResponse.SerializeToString
        ),
    }
    server.add_generic_rpc_handlers(
        [grpc.method_handlers_generic_handler("elf.v1.GameService", methods)]
    )
    print(f"listening on 127.0.0.1:{server.add_insecure_port('127.0.0.1:0')}", flush=True)
    await server.start()
    await asyncio.to_thread(sys.stdin.read)
    await server.stop(None)


if __name__ == "__main__":
    if "--calm-scheduler" in sys.argv:
        calm_scheduler()
    uvloop.run(main())
