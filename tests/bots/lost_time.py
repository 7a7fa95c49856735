"""Servers that go back in time under a bot, as after a restore."""

import asyncio
import shutil
import signal
from contextlib import aclosing, asynccontextmanager

import grpc

from elf import v1 as pb
from elf.v1 import service_pb2_grpc
from elf_bots import Strategy
from elf_bots.seated import play_seat
from elf_rules import Game


async def wait_for_view(seat, condition):
    async with aclosing(seat.follow()) as responses:
        async for response in responses:
            if condition(response.view):
                return


async def play_beside_a_bot_and_go_back(server, connection, bot, lines_since):
    """The process `bot` joins the table "t". It returns `lines_since` events after the restore."""
    seats = [await connection.join(name, "t") for name in "ab"]
    watcher = await connection.join("w", "t", spectator=True)
    await wait_for_view(watcher, lambda view: sum(p.bot and p.connected for p in view.players))
    earlier = server.data.with_name("earlier")
    server.kill()
    shutil.copytree(server.data, earlier)
    server.start()
    for seat in seats:
        for _ in range(5):
            await seat.say("This line will be lost.")
        await seat.set_ready()
    await wait_for_view(watcher, lambda view: any(p.has_predicted for p in view.players))
    bot.send_signal(signal.SIGSTOP)
    server.kill()
    shutil.rmtree(server.data)
    shutil.copytree(earlier, server.data)
    server.start()
    watcher, *seats = [connection.seat(seat.token) for seat in (watcher, *seats)]
    for seat in seats:
        for _ in range(lines_since):
            await seat.say("This line is new.")
    bot.send_signal(signal.SIGCONT)
    await wait_for_view(watcher, lambda view: all(p.connected for p in view.players if p.bot))
    for seat in seats:
        await seat.set_ready()
    await asyncio.gather(*(play_seat(seat, Strategy()) for seat in seats))


class RestoredMidMove(service_pb2_grpc.GameServiceServicer):
    """A real server cannot be made to do this at just the moment when a move is on its way."""

    def __init__(self, reason):
        illegal = reason == pb.REASON_ILLEGAL_MOVE
        self.code = grpc.StatusCode["INVALID_ARGUMENT" if illegal else "FAILED_PRECONDITION"]
        self.restored, self.answered, self.accepted = asyncio.Event(), asyncio.Event(), None
        self.timelines = 0
        game = Game(pb.Settings(first_challenger=0, round_limit=1), list("abc"), bytes(32))
        self.responses = {}
        while waiting := game.waiting_for():
            self.responses.setdefault(game.view().phase, self.response(game))
            game.apply(waiting[0], game.view(waiting[0]).prompt.default_move)
        self.end = pb.WatchResponse(view=game.view(0))
        self.responses[pb.PHASE_DEAL].view.prompt.id = self.responses[pb.PHASE_DUEL].view.prompt.id

    def response(self, game):
        return pb.WatchResponse(view=game.view(0), events=game.events(0), events_check=7)

    @asynccontextmanager
    async def listening(self):
        server = grpc.aio.server()
        service_pb2_grpc.add_GameServiceServicer_to_server(self, server)
        port = server.add_insecure_port("127.0.0.1:0")
        await server.start()
        try:
            yield f"127.0.0.1:{port}", self
        finally:
            await server.stop(None)

    async def JoinTable(self, request, context):
        return pb.JoinTableResponse(token="token", table="t")

    async def Watch(self, request, context):
        if request.after_event or request.events_check:
            await context.abort(grpc.StatusCode.INVALID_ARGUMENT, "Watch from 0.")
        self.timelines += 1
        if self.timelines == 1:
            yield self.responses[pb.PHASE_DUEL]
            await self.restored.wait()
            await context.abort(grpc.StatusCode.UNAVAILABLE, "The connection broke.")
        yield self.responses[pb.PHASE_DEAL]
        await self.answered.wait()
        yield self.end

    async def Act(self, request, context):
        self.restored.set()
        if self.timelines == 1:
            await context.abort(self.code, "That move is from another time.")
        self.accepted = request.move
        self.answered.set()
        return pb.ActResponse()
