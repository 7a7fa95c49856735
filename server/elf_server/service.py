"""GameService. Each method unpacks a request, calls the lobby or a table, and returns."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from typing import TypeAlias

from elf import v1 as pb
from elf_rules import Refusal
from elf_server import limits
from elf_server.intake import Intake
from elf_server.lobby import Lobby
from elf_server.metrics import Metrics
from elf_server.registry import Registry
from elf_server.stream import Stream
from elf_server.table import Table

Read: TypeAlias = Callable[[], Awaitable[pb.PlayRequest | None]]
Write: TypeAlias = Callable[[bytes], Awaitable[None]]


class GameService:
    def __init__(self, registry: Registry, intake: Intake, metrics: Metrics) -> None:
        self._registry = registry
        self._intake = intake
        self._lobby = Lobby(registry)
        self._metrics = metrics
        self._readers: set[asyncio.Task[None]] = set()

    def ListTables(self, request: pb.ListTablesRequest) -> pb.ListTablesResponse:
        return self._lobby.list_tables(request.page_size, request.page_token)

    def CreateTable(self, request: pb.CreateTableRequest) -> pb.CreateTableResponse:
        table = self._lobby.create_table(request.table, request.settings)
        return pb.CreateTableResponse(table=table.state.name)

    def JoinTable(self, request: pb.JoinTableRequest) -> pb.JoinTableResponse:
        table, member = self._lobby.join(request)
        token = self._registry.token(table, member)
        return pb.JoinTableResponse(token=token, table=table.state.name)

    def Rematch(self, request: pb.RematchRequest) -> pb.RematchResponse:
        table, member = self._lobby.rematch(request.token, request.ready)
        return pb.RematchResponse(token=self._registry.token(table, member), table=table.state.name)

    def SetReady(self, request: pb.SetReadyRequest) -> pb.SetReadyResponse:
        table, member = self._registry.find(request.token)
        table.set_ready(member, request.ready)
        return pb.SetReadyResponse()

    def Hurry(self, request: pb.HurryRequest) -> pb.HurryResponse:
        table, member = self._registry.find(request.token)
        table.hurry(member)
        return pb.HurryResponse()

    def LeaveTable(self, request: pb.LeaveTableRequest) -> pb.LeaveTableResponse:
        self._lobby.leave(request.token)
        return pb.LeaveTableResponse()

    async def Act(self, request: pb.ActRequest) -> pb.ActResponse:
        answer: asyncio.Future[Exception | None] = asyncio.get_running_loop().create_future()
        self._intake.submit(*self._registry.find(request.token), request, answer.set_result)
        if error := await asyncio.shield(answer):  # A cancelled future would take no result.
            raise error
        return pb.ActResponse()

    def Say(self, request: pb.SayRequest) -> pb.SayResponse:
        table, member = self._registry.find(request.token)
        table.say(member, request.text, request.to, request.request_id)
        return pb.SayResponse()

    def ListGames(self, request: pb.ListGamesRequest) -> pb.ListGamesResponse:
        return self._registry.archive.list_games(request.page_size, request.page_token)

    def GetGame(self, request: pb.GetGameRequest) -> pb.GetGameResponse:
        return pb.GetGameResponse(record=self._registry.archive.get_game(request.game_id))

    async def Watch(self, request: pb.WatchRequest, write: Write) -> None:
        with self._open_stream(request) as (_, stream):
            await stream.run(write)

    async def Play(self, read: Read, write: Write) -> None:
        try:
            async with asyncio.timeout(limits.FIRST_MESSAGE_SECONDS):
                first = await read()
        except TimeoutError:
            first = None
        if first is None or not first.HasField("watch"):
            raise _out_of_order()
        with self._open_stream(first.watch) as (table, stream):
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
                place = self._registry.find(act.token) if act.token else (table, stream.member)
                self._intake.submit(*place, act, answer)
        except Exception as error:
            stream.end(error)

    @contextmanager
    def _open_stream(self, request: pb.WatchRequest) -> Iterator[tuple[Table, Stream]]:
        table, member = self._registry.find(request.token)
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
