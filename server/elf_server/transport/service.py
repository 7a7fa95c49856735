"""GameService. Each method unpacks a request, calls the lobby or a table, and returns."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING, TypeAlias

from google.protobuf.message import Message

from elf import v1 as pb
from elf_rules import Refusal
from elf_rules.ladder import TABLE, is_ladder
from elf_rules.redact.encoder import as_field
from elf_server import limits
from elf_server.clock import Clock
from elf_server.lobby.lobby import Lobby
from elf_server.lobby.long_jobs import NotYet
from elf_server.lobby.registry import Registry
from elf_server.metrics import Metrics
from elf_server.tables.member import Member
from elf_server.tables.move_queue import Order
from elf_server.tables.stream import Stream
from elf_server.tables.table import Table
from elf_server.transport.access import check_member
from elf_server.transport.fair_share import FairShare

if TYPE_CHECKING:
    from elf_server.ladder.ladder import Ladder

Read: TypeAlias = Callable[[], Awaitable[pb.PlayRequest | None]]
Write: TypeAlias = Callable[[bytes], Awaitable[None]]


class GameService:
    def __init__(
        self,
        registry: Registry,
        lobby: Lobby,
        ladder: "Ladder | None",
        share: FairShare,
        clock: Clock,
        metrics: Metrics,
    ) -> None:
        self.ladder = ladder
        self._registry = registry
        self._lobby = lobby
        self._share = share
        self._clock = clock
        self._metrics = metrics
        self._readers: set[asyncio.Task[None]] = set()

    def find(self, call: str, token: str) -> tuple[Table, Member]:
        """Whose token it is, if they may make that call."""
        table, member = self._registry.find(token)
        table.welcome(member)
        check_member(call, table.state, member)
        return table, member

    def ListTables(self, request: pb.ListTablesRequest, _: str) -> pb.ListTablesResponse:
        return self._lobby.list_tables(request)

    def CreateTable(self, request: pb.CreateTableRequest, peer: str) -> pb.CreateTableResponse:
        if self.ladder and is_ladder(request.table):
            return pb.CreateTableResponse(table=TABLE)  # It is there, with the host's rules.
        return pb.CreateTableResponse(table=self._lobby.create_table(request, peer).state.name)

    def JoinTable(self, request: pb.JoinTableRequest, peer: str) -> pb.JoinTableResponse:
        if self.ladder and is_ladder(request.table):
            table, member = self.ladder.join(request, peer)
        else:
            if self.ladder:
                self.ladder.keys.check_name(request.name, request.password)
            table, member = self._lobby.join(request, peer)
        token = self._registry.token(table, member)
        return pb.JoinTableResponse(token=token, table=table.state.name)

    def Rematch(self, request: pb.RematchRequest, table: Table, who: Member, peer: str) -> Message:
        lobby = self._open_ladder() if table.state.is_rated else self._lobby
        table, who = lobby.rematch(table, who, request, peer)
        return pb.RematchResponse(token=self._registry.token(table, who), table=table.state.name)

    def SetReady(
        self, request: pb.SetReadyRequest, table: Table, who: Member, peer: str
    ) -> Message:
        table.set_ready(who, request.ready)
        return pb.SetReadyResponse()

    def AskForSeat(self, _: pb.AskForSeatRequest, table: Table, who: Member, peer: str) -> Message:
        table.ask_for_seat(who)
        return pb.AskForSeatResponse()

    def Vote(self, request: pb.VoteRequest, table: Table, who: Member, peer: str) -> Message:
        table.vote(who, request)
        return pb.VoteResponse()

    def Hurry(self, _: pb.HurryRequest, table: Table, who: Member, peer: str) -> Message:
        table.hurry(who)
        return pb.HurryResponse()

    def LeaveTable(self, _: pb.LeaveTableRequest, table: Table, who: Member, peer: str) -> Message:
        self._lobby.leave(table, who)
        return pb.LeaveTableResponse()

    def Say(self, request: pb.SayRequest, table: Table, who: Member, peer: str) -> Message:
        table.say(who, request)
        return pb.SayResponse()

    def ChangeSettings(
        self, request: pb.ChangeSettingsRequest, table: Table, who: Member, peer: str
    ) -> Message:
        table.change_settings(who, request)
        return pb.ChangeSettingsResponse()

    def MakeOffer(
        self, request: pb.MakeOfferRequest, table: Table, who: Member, peer: str
    ) -> Message:
        return pb.MakeOfferResponse(offer_id=table.make_offer(who, request))

    def AnswerOffer(
        self, request: pb.AnswerOfferRequest, table: Table, who: Member, peer: str
    ) -> Message:
        table.answer_offer(who, request.offer_id, request.accept)
        return pb.AnswerOfferResponse()

    async def Act(self, act: pb.ActRequest, peer: Callable[[], str]) -> bool:
        """Whether the move was new."""
        table, who = await self._find_mover(act.token, peer)
        answer: asyncio.Future[Exception | bool] = asyncio.get_running_loop().create_future()
        table.submit(Order(who, act.prompt_id, act.move, pb.MADE_BY_PLAYER, answer.set_result))
        result = await asyncio.shield(answer)  # A cancelled future would take no result.
        if isinstance(result, Exception):
            raise result
        return result

    def ListGames(self, request: pb.ListGamesRequest, _: str) -> pb.ListGamesResponse:
        return self._registry.archive.list_games(request)

    def GetGame(self, request: pb.GetGameRequest, _: str) -> bytes:
        record = self._registry.archive.get_game(request.game_id)
        return as_field(pb.GetGameResponse.RECORD_FIELD_NUMBER, record)

    def ListStandings(self, _: pb.ListStandingsRequest, peer: str) -> Message:
        return self._open_ladder().list_standings()

    def GetEntrant(self, request: pb.GetEntrantRequest, _: str) -> Message:
        return self._open_ladder().get_entrant(request)

    def _open_ladder(self) -> "Ladder":
        if self.ladder is None:
            message = "This server has no ladder. Its host can open one with --ladder."
            raise Refusal(pb.REASON_NO_LADDER, message)
        return self.ladder

    async def Watch(self, request: pb.WatchRequest, write: Write, peer: str) -> None:
        async with self._open_stream("Watch", request, peer) as stream:
            await stream.run(write)

    async def Play(self, read: Read, write: Write, peer: str) -> None:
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
        async with self._open_stream("Play", first.watch, peer) as stream:
            # It ends with the call. Cancelling it would leak memory in gRPC, for each stream.
            reader = asyncio.create_task(self._read_acts(read, stream, peer))
            self._readers.add(reader)
            reader.add_done_callback(self._readers.remove)
            await stream.run(write)

    async def _read_acts(self, read: Read, stream: Stream, peer: str) -> None:
        in_vain = 0

        def answer(result: Exception | bool) -> None:
            nonlocal in_vain
            in_vain += result is not True
            late = isinstance(result, Refusal) and result.reason == pb.REASON_ALREADY_DECIDED
            if isinstance(result, Exception) and not late:
                stream.end(result)

        try:
            while (request := await read()) is not None and not stream.has_ended:
                if not request.HasField("act"):
                    raise _out_of_order()
                act = request.act
                at, who = stream.table, stream.member
                if act.token:
                    at, who = await self._find_mover(act.token, lambda: peer)
                elif who.seat is None:
                    check_member("Act", at.state, who)
                at.submit(Order(who, act.prompt_id, act.move, pb.MADE_BY_PLAYER, answer))
                if in_vain > limits.RESENDS_PER_STREAM:
                    in_vain -= 1
                    await self._share.charge(peer)
        except Exception as error:
            stream.end(error)

    async def _find_mover(self, token: str, peer: Callable[[], str]) -> tuple[Table, Member]:
        try:
            return self.find("Act", token)
        except NotYet:  # Its game is over.
            return await self._share.run(peer(), lambda: self.find("Act", token))

    @asynccontextmanager
    async def _open_stream(
        self, call: str, request: pb.WatchRequest, peer: str
    ) -> AsyncIterator[Stream]:
        def open_it() -> Stream:
            table, member = self.find(call, request.token)
            return table.open_stream(member, request)

        with self._share.stream(peer):
            stream = await self._share.run(peer, open_it)
            self._metrics.streams += 1
            try:
                yield stream
            finally:
                self._metrics.streams -= 1
                stream.table.close_stream(stream)


def _out_of_order() -> Refusal:
    message = "Play takes one `watch` first, at once, and then only `act`s."
    return Refusal(pb.REASON_MALFORMED_REQUEST, message)
