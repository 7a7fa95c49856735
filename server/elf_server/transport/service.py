"""GameService. Each method unpacks a request, calls the lobby or a table, and returns."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from typing import TypeAlias

from google.protobuf.message import Message

from elf import v1 as pb
from elf_rules import Refusal
from elf_server import limits
from elf_server.clock import Clock
from elf_server.lobby.lobby import Lobby
from elf_server.lobby.registry import Registry
from elf_server.metrics import Metrics
from elf_server.tables.member import Member
from elf_server.tables.move_queue import Order
from elf_server.tables.stream import Stream
from elf_server.tables.table import Table
from elf_server.transport.access import check_member

Read: TypeAlias = Callable[[], Awaitable[pb.PlayRequest | None]]
Write: TypeAlias = Callable[[bytes], Awaitable[None]]


class GameService:
    def __init__(self, registry: Registry, lobby: Lobby, clock: Clock, metrics: Metrics) -> None:
        self._registry = registry
        self._lobby = lobby
        self._clock = clock
        self._metrics = metrics
        self._readers: set[asyncio.Task[None]] = set()

    def find(self, call: str, token: str) -> tuple[Table, Member]:
        """Whose token it is, if they may make that call."""
        table, member = self._registry.find(token)
        check_member(call, member)
        return table, member

    def ListTables(self, request: pb.ListTablesRequest) -> pb.ListTablesResponse:
        return self._lobby.list_tables(request.page_size, request.page_token)

    def CreateTable(self, request: pb.CreateTableRequest) -> pb.CreateTableResponse:
        table, reserved = self._lobby.create_table(request)
        tokens = [self._registry.token(table, player) for player in reserved]
        return pb.CreateTableResponse(table=table.state.name, tokens=tokens)

    def JoinTable(self, request: pb.JoinTableRequest) -> pb.JoinTableResponse:
        table, member = self._lobby.join(request)
        token = self._registry.token(table, member)
        return pb.JoinTableResponse(token=token, table=table.state.name)

    def Rematch(self, request: pb.RematchRequest, table: Table, who: Member) -> Message:
        table, who = self._lobby.rematch(table, who, request)
        return pb.RematchResponse(token=self._registry.token(table, who), table=table.state.name)

    def SetReady(self, request: pb.SetReadyRequest, table: Table, who: Member) -> Message:
        table.set_ready(who, request.ready)
        return pb.SetReadyResponse()

    def Hurry(self, _: pb.HurryRequest, table: Table, who: Member) -> Message:
        table.hurry(who)
        return pb.HurryResponse()

    def LeaveTable(self, _: pb.LeaveTableRequest, table: Table, who: Member) -> Message:
        self._lobby.leave(table, who)
        return pb.LeaveTableResponse()

    def Say(self, request: pb.SayRequest, table: Table, who: Member) -> Message:
        table.say(who, request.text, request.to, request.request_id)
        return pb.SayResponse()

    async def Act(self, act: pb.ActRequest) -> pb.ActResponse:
        table, who = self.find("Act", act.token)
        answer: asyncio.Future[Exception | None] = asyncio.get_running_loop().create_future()
        table.submit(Order(who, act.prompt_id, act.move, pb.MADE_BY_PLAYER, answer.set_result))
        if error := await asyncio.shield(answer):  # A cancelled future would take no result.
            raise error
        return pb.ActResponse()

    def ListGames(self, request: pb.ListGamesRequest) -> pb.ListGamesResponse:
        return self._registry.archive.list_games(request.page_size, request.page_token)

    def GetGame(self, request: pb.GetGameRequest) -> pb.GetGameResponse:
        return pb.GetGameResponse(record=self._registry.archive.get_game(request.game_id))

    async def Watch(self, request: pb.WatchRequest, write: Write) -> None:
        with self._open_stream("Watch", request) as (_, stream):
            await stream.run(write)

    async def Play(self, read: Read, write: Write) -> None:
        try:
            async with asyncio.timeout(None) as wait:
                timer = self._clock.call_later(
                    limits.FIRST_MESSAGE_SECONDS, lambda: wait.reschedule(0)
                )
                first = await read()
        except TimeoutError:
            first = None
        finally:
            timer.cancel()
        if first is None or not first.HasField("watch"):
            raise _out_of_order()
        with self._open_stream("Play", first.watch) as (table, stream):
            # It ends with the call. Cancelling it would leak memory in gRPC, for each stream.
            reader = asyncio.create_task(self._read_acts(read, table, stream))
            self._readers.add(reader)
            reader.add_done_callback(self._readers.remove)
            await stream.run(write)

    async def _read_acts(self, read: Read, table: Table, stream: Stream) -> None:
        def answer(error: Exception | None) -> None:
            late = isinstance(error, Refusal) and error.reason == pb.REASON_ALREADY_DECIDED
            if error and not late:
                stream.end(error)

        try:
            while (request := await read()) is not None and not stream.has_ended:
                if not request.HasField("act"):
                    raise _out_of_order()
                act = request.act
                at, who = self._registry.find(act.token) if act.token else (table, stream.member)
                check_member("Act", who)
                at.submit(Order(who, act.prompt_id, act.move, pb.MADE_BY_PLAYER, answer))
        except Exception as error:
            stream.end(error)

    @contextmanager
    def _open_stream(self, call: str, request: pb.WatchRequest) -> Iterator[tuple[Table, Stream]]:
        table, member = self.find(call, request.token)
        stream = table.open_stream(member, request)
        self._metrics.streams += 1
        try:
            yield table, stream
        finally:
            self._metrics.streams -= 1
            table.close_stream(stream)


def _out_of_order() -> Refusal:
    message = "Play takes one `watch` first, at once, and then only `act`s."
    return Refusal(pb.REASON_MALFORMED_REQUEST, message)
