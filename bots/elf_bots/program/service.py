"""The calls of one seat. What they would change waits in a queue until the seat is asked."""

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from queue import SimpleQueue
from typing import Any, NamedTuple, NoReturn, TypeAlias

import elf_sdk  # noqa: F401  It quietens grpc, so it comes first.

# isort: split
import grpc
from grpc_health.v1 import health, health_pb2_grpc
from grpc_reflection.v1alpha import reflection

from elf import v1 as pb
from elf.status import status_of
from elf.v1 import service_pb2, service_pb2_grpc
from elf_rules import Refusal

TOKEN = "the-only-seat"
MOST_CALLS = 16  # At a time.
_SERVICE = service_pb2.DESCRIPTOR.services_by_name["GameService"]
_OPTIONS = [
    ("grpc.so_reuseport", 0),
    ("grpc.http2.max_ping_strikes", 0),
    ("grpc.max_receive_message_length", 60_000),
]
_EVENTS_AT_ONCE = 2000

Context: TypeAlias = grpc.ServicerContext


class Call(NamedTuple):
    request: Any
    answer: "Future[int]"  # An offer's id, or a refusal.


class SeatService:
    """Its methods that are named as in the schema run in gRPC's threads."""

    def __init__(self, table: str, view: pb.View, calls: "SimpleQueue[Call]") -> None:
        self.made: dict[int, pb.Move] = {}  # By prompt.
        self.events: list[pb.Event] = []
        self._table = table
        self._view = view
        self._calls = calls
        self._offer_news = 0
        self._answers: dict[str, Future[int]] = {}  # By `request_id`.
        self._news = threading.Condition()
        self._server = server = grpc.server(ThreadPoolExecutor(MOST_CALLS), options=_OPTIONS)
        servicer: Any = self
        service_pb2_grpc.add_GameServiceServicer_to_server(servicer, server)
        health_pb2_grpc.add_HealthServicer_to_server(health.HealthServicer(), server)
        reflection.enable_server_reflection([_SERVICE.full_name], server)
        self.port = server.add_insecure_port("127.0.0.1:0")
        server.start()

    def close(self) -> None:
        self._server.stop(None).wait()

    def show(self, view: pb.View, events: Sequence[pb.Event], about_offers: bool = False) -> None:
        view.table = view.game_id = self._table
        with self._news:
            self._view = view
            self.events += events
            self._offer_news += about_offers
            self._news.notify_all()

    def is_new(self, act: pb.ActRequest) -> bool:
        """It is False for a resend, and refuses a move that answers no open prompt."""
        if act.prompt_id in self.made:
            if act.move != self.made[act.prompt_id]:
                message = f"Prompt {act.prompt_id} was already decided with another move."
                raise Refusal(pb.REASON_ALREADY_DECIDED, message)
            return False
        if not act.prompt_id or act.prompt_id != self._view.prompt.id:
            raise Refusal(pb.REASON_NO_SUCH_PROMPT, f"You have no prompt {act.prompt_id}.")
        return True

    def ListTables(self, *_: object) -> pb.ListTablesResponse:
        view = self._view
        table = pb.Table(
            name=self._table, phase=view.phase, settings=view.settings, players=view.players
        )
        return pb.ListTablesResponse(tables=[table])

    def CreateTable(self, *_: object) -> pb.CreateTableResponse:
        return pb.CreateTableResponse(table=self._table)

    def JoinTable(self, *_: object) -> pb.JoinTableResponse:
        return pb.JoinTableResponse(token=TOKEN, table=self._table)

    def SetReady(self, *_: object) -> pb.SetReadyResponse:
        return pb.SetReadyResponse()

    def Hurry(self, *_: object) -> pb.HurryResponse:
        return pb.HurryResponse()

    def LeaveTable(self, request: pb.LeaveTableRequest, _: Context) -> pb.LeaveTableResponse:
        self._calls.put(Call(request, Future()))
        return pb.LeaveTableResponse()

    def Watch(self, request: pb.WatchRequest, context: Context) -> Iterator[pb.WatchResponse]:
        return self._stream(request, context, pb.WatchResponse, [])

    def Play(self, requests: Iterator[pb.PlayRequest], context: Context) -> Iterator[Any]:
        refusals: list[Refusal] = []

        def read() -> None:
            with suppress(grpc.RpcError):
                for request in requests:
                    try:
                        self._act(request.act)
                    except Refusal as refusal:
                        if refusal.reason != pb.REASON_ALREADY_DECIDED:
                            refusals.append(refusal)
                            return self._wake()

        watch = next(requests, pb.PlayRequest()).watch
        threading.Thread(target=read, daemon=True).start()
        return self._stream(watch, context, pb.PlayResponse, refusals)

    def Act(self, request: pb.ActRequest, context: Context) -> pb.ActResponse:
        _or_refuse(context, self._act, request)
        return pb.ActResponse()

    def Say(self, request: pb.SayRequest, context: Context) -> pb.SayResponse:
        _or_refuse(context, self._await_answer, request)
        return pb.SayResponse()

    def MakeOffer(self, request: pb.MakeOfferRequest, context: Context) -> pb.MakeOfferResponse:
        return pb.MakeOfferResponse(offer_id=_or_refuse(context, self._await_answer, request))

    def AnswerOffer(
        self, request: pb.AnswerOfferRequest, context: Context
    ) -> pb.AnswerOfferResponse:
        _or_refuse(context, self._await_answer, request)
        return pb.AnswerOfferResponse()

    def __getattr__(self, call: str) -> Callable[[object, Context], None]:
        """Every other call of the schema."""
        if call not in _SERVICE.methods_by_name:
            raise AttributeError(call)
        message = "Here there is only one seat of one game."
        return lambda _, context: context.abort(grpc.StatusCode.UNIMPLEMENTED, message)

    def _act(self, act: pb.ActRequest) -> int:
        return self._await_answer(act) if self.is_new(act) else 0

    def _await_answer(self, request: Any) -> int:
        answer: Future[int] = Future()
        key = getattr(request, "request_id", "")
        earlier = self._answers.setdefault(key, answer) if key else answer
        if earlier is answer:
            self._calls.put(Call(request, answer))
        return earlier.result()

    def _wake(self) -> None:
        with self._news:
            self._news.notify_all()

    def _stream(
        self, watch: pb.WatchRequest, context: Context, kind: Any, refusals: list[Refusal]
    ) -> Iterator[Any]:
        after, shown, offer_news = watch.after_event, None, 0

        def has_news() -> bool:
            view = self._view
            if shown is None or refusals or not context.is_active():
                return True
            if not watch.only_prompts or view.HasField("result"):
                return view is not shown
            is_prompted = view.prompt.id not in (0, shown.prompt.id)
            return is_prompted or (watch.offers and offer_news != self._offer_news)

        if not 0 <= after <= len(self.events):
            _refuse(context, Refusal(pb.REASON_BAD_AFTER_EVENT, f"There is no event {after}."))
        context.add_callback(self._wake)
        self._calls.put(Call(watch, Future()))
        while context.is_active() and not (shown and shown.HasField("result")):
            with self._news:
                self._news.wait_for(has_news)
                shown, offer_news, events = self._view, self._offer_news, self.events[after:]
            if refusals:
                _refuse(context, refusals[0])
            after += len(events)
            while len(events) > _EVENTS_AT_ONCE:
                yield kind(events=events[:_EVENTS_AT_ONCE], more=True)
                del events[:_EVENTS_AT_ONCE]
            yield kind(view=shown, events=events)


def _or_refuse(context: Context, call: Callable[[Any], int], request: object) -> int:
    try:
        return call(request)
    except Refusal as refusal:
        _refuse(context, refusal)


def _refuse(context: Context, refusal: Refusal) -> NoReturn:
    context.abort_with_status(status_of(refusal.reason, refusal.message, refusal.details))
