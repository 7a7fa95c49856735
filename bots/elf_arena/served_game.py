"""A game with commands in it. It is a private server's, and the referee follows it move by move.

The arena reserves every seat, and keeps a stream open on each from its first turn on. A command
starts at its own first turn. So the predictions come in the order of the seats, as in any other
game, and the first seat without one is the command's, whatever it says when it joins.
"""

import threading
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from queue import Empty, SimpleQueue

import elf_sdk  # noqa: F401  It quietens grpc, so it comes first.

# isort: split
import grpc

from elf import v1 as pb
from elf.v1.service_pb2_grpc import GameServiceStub
from elf_arena.command import EXIT_SECONDS, TICK_SECONDS, Command
from elf_arena.tournament import COMMAND_PREFIX, ArenaError, Tournament
from elf_bots.fault import StrategyFault
from elf_bots.names import seat_name
from elf_bots.stopwatch import Stopwatch
from elf_bots.strategy import ANSWER_SECONDS
from elf_process.family import is_stopped
from elf_process.server import ChildServer
from elf_rules import Refusal, offers
from elf_sdk.seat import offer_request

_OPTIONS = [("grpc.enable_http_proxy", 0), ("grpc.max_receive_message_length", -1)]
_ILLEGAL = grpc.StatusCode.INVALID_ARGUMENT, grpc.StatusCode.RESOURCE_EXHAUSTED  # Or far too long.
_SERVER_EVENTS = "joined", "left", "presence"  # A strategy gets none in other games.


def start_server(tournament: Tournament, folder: Path) -> ChildServer:
    # The referee decides who is away, so the server must not.
    flags = "--reservations", f"--seed={tournament.seed}", "--away-seconds=86400"
    server = ChildServer(folder / "server", *flags)
    try:
        server.start()
    except (RuntimeError, OSError) as error:
        raise ArenaError(f"The private server did not start. {error}") from None
    return server


@contextmanager
def open_game(server: ChildServer, tournament: Tournament, number: int) -> Iterator["ServedGame"]:
    """Afterwards its commands get a moment to exit. A failure ends the worker, and them too."""
    assert server.process
    address, stopwatch = server.address, Stopwatch(partial(is_stopped, server.process.pid))
    try:
        with grpc.insecure_channel(address, _OPTIONS) as channel, stopwatch:
            stub = GameServiceStub(channel)
            yield (game := ServedGame(stub, address, tournament, number, stopwatch))
    except grpc.RpcError as error:
        raise ArenaError(f"The private server failed: {error.details()}") from None
    for command in game.commands.values():
        command.bot.status(EXIT_SECONDS)
        command.bot.kill()


class ServedGame:
    """Answers as `elf_rules.Game` does, though commands may be some moves ahead of the referee."""

    def __init__(
        self,
        stub: GameServiceStub,
        address: str,
        tournament: Tournament,
        number: int,
        stopwatch: Stopwatch,
    ) -> None:
        self.stopwatch = stopwatch
        self.commands: dict[int, Command] = {}
        self._stub = stub
        self._table = tournament.table(number)
        self._start = partial(Command, address, tournament, number, stopwatch)
        names = map(seat_name, range(tournament.seats))
        request = pb.CreateTableRequest(
            table=self._table, settings=tournament.settings, reserved=names
        )
        self._tokens = self._stub.CreateTable(request).tokens
        self._streams: list[Iterator[pb.WatchResponse]] = []
        self._views: dict[int | None, pb.View] = defaultdict(pb.View)  # None: the referee's.
        self._events: dict[int, list[pb.Event]] = defaultdict(list)
        self._hearing: set[int] = set()
        self._streamed: Counter[int] = Counter()  # By seat: the last event on its stream,
        self._known: Counter[int] = Counter()  # and the last that a look or the stream brought.
        self._news: SimpleQueue[pb.WatchResponse | grpc.RpcError] = SimpleQueue()
        self._made: list[tuple[int, pb.MadeBy.ValueType]] = []  # Each move's seat and maker.
        self._followed = 0  # The last event of the referee's own stream.
        self._moves = 0  # As far as the referee has come.

    def waiting_for(self) -> list[int]:
        if self._moves < len(self._tokens):
            return [self._moves]
        if self._moves < len(self._made):
            return [self._made[self._moves][0]]
        return [] if self.view().HasField("result") else [self.view().turn]

    def view(self, seat: int | None = None) -> pb.View:
        return self._views[seat]

    def events(self, seat: int, after: int) -> list[pb.Event]:
        return self._events[seat][after:]

    def record(self) -> pb.GameRecord:
        record = self._stub.GetGame(pb.GetGameRequest(game_id=self.view().game_id)).record
        record.ClearField("finished_at")  # One seed gives one record.
        return record

    def hear_offers(self, seat: int, hears: bool) -> None:
        self._hearing |= {seat} if hears else set()

    def make_offer(self, seat: int, offer: pb.Offer) -> int:
        request = offer_request(self._tokens[seat], self.view(seat).round, offer)
        with self._negotiating(seat):
            return self._stub.MakeOffer(request).offer_id

    def answer_offer(self, seat: int, offer_id: int, accept: bool) -> None:
        request = pb.AnswerOfferRequest(token=self._tokens[seat], offer_id=offer_id, accept=accept)
        with self._negotiating(seat):
            self._stub.AnswerOffer(request)

    def await_answers(self, seat: int) -> None:
        """Gives the commands that hear offers a moment to answer that seat's."""
        until = self.stopwatch.seconds() + ANSWER_SECONDS
        while offers.awaits_answer(self.look(seat)) and self.stopwatch.seconds() < until:
            time.sleep(0.005)

    def look(self, seat: int) -> pb.View:
        """The seat's view just now. Its stream brings only its prompts and the offers to it."""
        after = self._known[seat]
        call = self._stub.Watch(pb.WatchRequest(token=self._tokens[seat], after_event=after))
        for response in call:
            self._take_in(seat, response, after := after + len(response.events))
            if not response.more:
                break
        call.cancel()
        return self.view(seat)

    def take_seat(self, seat: int, player: str) -> None:
        """Comes before the seat's first move."""
        if player.startswith(COMMAND_PREFIX):
            self.commands[seat] = self._start(seat, self._tokens[seat], player)
            self.commands[seat].wait_for_join(lambda: self._has_joined(seat))
        request = pb.WatchRequest(
            token=self._tokens[seat], only_prompts=True, offers=seat in self._hearing
        )
        self._streams.append(self._stub.Watch(request))
        self._read(seat)  # Now the server counts the seat as connected.
        if seat == 0:
            threading.Thread(target=self._follow, daemon=True).start()

    def receive(self, seat: int) -> None:
        """Brings a strategy's view and events up to its prompt, or to the result."""
        while (view := self.view(seat)).prompt.id <= self._moves and not view.HasField("result"):
            self._read(seat)
        if view.offers:  # Some may have been answered since.
            self.look(seat)

    def apply(self, seat: int, move: pb.Move) -> None:
        request = pb.ActRequest(token=self._tokens[seat], prompt_id=self._moves + 1, move=move)
        try:
            self._stub.Act(request)
        except grpc.RpcError as error:
            if error.code() in _ILLEGAL:
                raise Refusal(pb.REASON_ILLEGAL_MOVE, error.details() or "") from None
            raise
        while not self._is_made():
            pass
        self._moves += 1

    def await_command(self, seat: int, get_answers: Callable[[], None]) -> float:
        """Gives the seconds that it took over the next move, or raises `StrategyFault`."""
        command, began = self.commands[seat], self.stopwatch.seconds()

        def is_made() -> bool:
            if self.view().offers:  # The command may be waiting for an answer.
                get_answers()
            return self._is_made()

        command.wait_for_move(is_made)
        self._leave_unless_made(seat)  # A dead command's last move may still get in first.
        if self._made[self._moves][1] != pb.MADE_BY_PLAYER:
            command.fail("left the table.", EXIT_SECONDS)
            raise StrategyFault(command.problem)
        self._moves += 1
        return self.stopwatch.seconds() - began

    def await_stand_in(self, seat: int) -> None:
        self._leave_unless_made(seat)
        self._moves += 1

    def _leave_unless_made(self, seat: int) -> None:
        while not self._is_made():  # Again if need be: a late stream would take the seat back.
            self._stub.LeaveTable(pb.LeaveTableRequest(token=self._tokens[seat]))

    def _has_joined(self, seat: int) -> bool:
        """It may have come and gone since the last look, and even have ended the game."""
        for table in self._stub.ListTables(pb.ListTablesRequest()).tables:
            if table.name == self._table:
                player = table.players[seat]
                return player.connected or player.has_predicted or player.stand_in
        return True

    @contextmanager
    def _negotiating(self, seat: int) -> Iterator[None]:
        try:
            yield
        except grpc.RpcError as error:
            if error.code() != grpc.StatusCode.FAILED_PRECONDITION:
                raise
            raise Refusal(pb.REASON_OFFER_CLOSED, error.details() or "") from None
        finally:
            self.look(seat)
            self._catch_up(self._known[seat])

    def _read(self, seat: int) -> None:
        response = next(self._streams[seat])
        self._streamed[seat] += len(response.events)
        self._take_in(seat, response, self._streamed[seat])

    def _take_in(self, seat: int, response: pb.WatchResponse, last_event: int) -> None:
        if last_event >= (known := self._known[seat]):
            self._known[seat], self._views[seat] = last_event, response.view
            events = self._events[seat]
            for event in response.events:
                if event.number > known and event.WhichOneof("kind") not in _SERVER_EVENTS:
                    event.number = len(events) + 1
                    events.append(event)

    def _follow(self) -> None:
        """In a thread, because a stream cannot be read with a time limit."""
        try:
            for response in self._stub.Watch(pb.WatchRequest(token=self._tokens[0])):
                self._news.put(response)
        except grpc.RpcError as error:
            self._news.put(error)

    def _is_made(self) -> bool:
        """Whether the server has the next move, or gets it within a tick."""
        until = time.monotonic() + TICK_SECONDS
        while len(self._made) <= self._moves or not self.view().phase:  # A backlog has no view.
            try:
                self._follow_on(max(until - time.monotonic(), 0))
            except Empty:
                return False
        return True

    def _catch_up(self, event: int) -> None:
        while self._followed < event or not self.view().phase:
            self._follow_on(None)

    def _follow_on(self, seconds: float | None) -> None:
        news = self._news.get(timeout=seconds)
        if isinstance(news, grpc.RpcError):
            raise news
        self._views[None] = news.view
        self._followed += len(news.events)
        for event in news.events:
            if event.made_by and (kind := event.WhichOneof("kind")):
                self._made.append((getattr(event, kind).seat, event.made_by))
