"""A place at a table: follow the game and act in it, across any break in the connection."""

import asyncio
import secrets
import time
from collections.abc import AsyncGenerator, Callable, Sequence
from contextlib import ExitStack, suppress

import grpc

from elf import v1 as pb
from elf_sdk.errors import Refused, read_refusal
from elf_sdk.link import Link


def offer_request(
    token: str, round: int, offer: pb.Offer, request_id: str = ""
) -> pb.MakeOfferRequest:
    return pb.MakeOfferRequest(
        token=token,
        round=round,
        to_seat=offer.to_seat if offer.HasField("to_seat") else None,
        give=offer.give,
        ask=offer.ask if offer.HasField("ask") else None,
        request_id=request_id or secrets.token_urlsafe(),
    )


class Seat:
    """A player's or a spectator's place. Get one from `Connection.join` or `Connection.seat`."""

    def __init__(self, link: Link, token: str, table: str) -> None:
        self.token = token
        self.table = table
        self.started = asyncio.Event()  # `follow` sets it when the game has begun.
        self._link = link
        self._last_event = self._events_check = 0
        self._prompt = self._lost_prompt = 0
        self._stream: grpc.aio.StreamStreamCall[pb.PlayRequest, pb.PlayResponse] | None = None
        self._writing = asyncio.Lock()
        self._answer: pb.PlayRequest | None = None  # Kept until a view no longer shows its prompt.
        self._answer_sent = False

    async def follow(
        self,
        *,
        only_prompts: bool = False,
        offers: bool = False,
        on_link: Callable[[bool], None] | None = None,
        on_rewind: Callable[[], None] | None = None,
    ) -> AsyncGenerator[pb.PlayResponse, None]:
        """Yields the view, with the events that led to it, up to the view with the result.

        It reconnects, resumes and resends by itself, and calls `on_link` with False when the link
        goes and True when it is back. A prompt that you have answered is taken out of the view.
        An illegal move raises `Refused` here; follow again to get the prompt back.
        With `offers`, everyone sees that you answer offers, and `only_prompts` lets them through.

        After a restore or a power cut, the server may have lost events that you have. Then
        `on_rewind` is called, and the events begin again at number 1: forget all that you knew.
        """
        down_since: float | None = None
        while True:
            stack = ExitStack()
            stream = stack.enter_context(self._link.play())
            try:
                watch = pb.WatchRequest(
                    token=self.token,
                    after_event=self._last_event,
                    events_check=self._events_check,
                    only_prompts=only_prompts,
                    offers=offers,
                )
                await self._write(stream, pb.PlayRequest(watch=watch))
                self._stream, self._answer_sent = stream, False
                while response := await self._read(stream):
                    if down_since is not None and on_link:
                        on_link(True)
                    down_since = None
                    await self._take_in(response)
                    yield response
                    if response.view.phase == pb.PHASE_FINISHED:
                        return
                raise grpc.aio.AioRpcError(
                    grpc.StatusCode.UNAVAILABLE, grpc.aio.Metadata(), grpc.aio.Metadata()
                )
            except grpc.aio.AioRpcError as error:
                self._stream = None
                if read_refusal(error).reason == pb.REASON_BAD_AFTER_EVENT:
                    self._rewind()
                    if on_rewind:
                        on_rewind()
                    continue
                first_failure = down_since is None
                down_since = down_since or time.monotonic()
                try:
                    await self._link.wait_or_raise(error, down_since)
                except Refused:
                    self._answer = None
                    raise
                if first_failure and on_link:
                    on_link(False)
            finally:
                self._stream = None
                stack.close()

    async def act(self, prompt_id: int, move: pb.Move) -> None:
        """Answers a prompt that `follow` gave. `follow` sees to it that the move arrives."""
        if prompt_id and prompt_id == self._lost_prompt:
            return
        self._answer = pb.PlayRequest(act=pb.ActRequest(prompt_id=prompt_id, move=move))
        self._answer_sent = False
        await self._send_answer()

    async def set_ready(self, ready: bool = True) -> None:
        """In a game, this takes the seat back from the stand-in."""
        request = pb.SetReadyRequest(token=self.token, ready=ready)
        await self._link.call(self._link.stub.SetReady, request)

    async def ask_for_seat(self) -> None:
        """A spectator gets one as soon as one is free, at this table or at its rematch."""
        await self._link.call(self._link.stub.AskForSeat, pb.AskForSeatRequest(token=self.token))

    async def vote(self, name: str, motion: pb.Motion.ValueType, yes: bool = True) -> None:
        request = pb.VoteRequest(token=self.token, name=name, motion=motion, yes=yes)
        await self._link.call(self._link.stub.Vote, request)

    async def hurry(self) -> None:
        await self._link.call(self._link.stub.Hurry, pb.HurryRequest(token=self.token))

    async def say(
        self,
        text: str,
        to: Sequence[str] = (),
        request_id: str = "",
        remark: pb.Remark.ValueType = pb.REMARK_UNSPECIFIED,
    ) -> None:
        """Speaks to the table, or whispers to the players named in `to`.

        Give a `request_id` if you may call again for the same line, as after your own crash.
        """
        request = pb.SayRequest(
            token=self.token, text=text, to=to, request_id=request_id or secrets.token_urlsafe()
        )
        request.remark = remark
        await self._link.call(self._link.stub.Say, request)

    async def make_offer(self, round: int, offer: pb.Offer, request_id: str = "") -> int:
        """Takes its `to_seat`, `give` and `ask`, and gives its id. `round` is the view's."""
        request = offer_request(self.token, round, offer, request_id)
        return (await self._link.call(self._link.stub.MakeOffer, request)).offer_id

    async def answer_offer(self, offer_id: int, accept: bool) -> None:
        """Accepts or declines an offer, or withdraws your own."""
        request = pb.AnswerOfferRequest(token=self.token, offer_id=offer_id, accept=accept)
        await self._link.call(self._link.stub.AnswerOffer, request)

    async def change_settings(self, settings: pb.Settings, only: Sequence[str] = ()) -> None:
        """Gives the waiting table these house rules, or `only` the fields with these names."""
        request = pb.ChangeSettingsRequest(token=self.token, settings=settings, only=only)
        await self._link.call(self._link.stub.ChangeSettings, request)

    async def leave(self) -> None:
        """Frees the seat, hands it to the stand-in, or declines the rematch."""
        request = pb.LeaveTableRequest(token=self.token)
        try:
            await self._link.call(self._link.stub.LeaveTable, request)
        except Refused as refused:
            if refused.reason != pb.REASON_UNKNOWN_TOKEN:  # Gone already.
                raise

    async def rematch(self, ready: bool = False, *, spectator: bool = False) -> "Seat":
        """After the result: the seat for the next game.

        With `spectator` it is a place there to talk and look on, which a later call makes a seat.
        """
        request = pb.RematchRequest(token=self.token, ready=ready, spectator=spectator)
        joined = await self._link.call(self._link.stub.Rematch, request)
        return Seat(self._link, joined.token, joined.table)

    async def _read(
        self, stream: "grpc.aio.StreamStreamCall[pb.PlayRequest, pb.PlayResponse]"
    ) -> pb.PlayResponse | None:
        """The next view, with all of a backlog that came in several parts."""
        whole: pb.PlayResponse | None = None
        while isinstance(part := await stream.read(), pb.PlayResponse):
            if whole is None:
                whole = part
            else:
                whole.MergeFrom(part)
            if not part.more:
                whole.more = False
                return whole
        return None

    async def _take_in(self, response: pb.PlayResponse) -> None:
        view = response.view
        if self._answer is not None and self._answer.act.prompt_id == view.prompt.id:
            await self._send_answer()
        # Nothing awaits from here on, so a reader that is cancelled gets these events again.
        self._link.reached = True
        if view.phase > pb.PHASE_WAITING:
            self.started.set()
        if events := response.events:
            self._last_event = events[-1].number
        self._events_check, self._prompt, self.table = (
            response.events_check,
            view.prompt.id,
            view.table,
        )
        if self._prompt == self._lost_prompt:
            self._lost_prompt = 0
        if self._answer is not None and self._answer.act.prompt_id == view.prompt.id:
            view.ClearField("prompt")
        else:
            self._answer = None

    def _rewind(self) -> None:
        """An answer to the lost prompt that comes later is dropped too."""
        self._last_event = self._events_check = 0
        self._answer, self._lost_prompt = None, self._prompt

    async def _send_answer(self) -> None:
        if self._stream is not None and self._answer is not None and not self._answer_sent:
            self._answer_sent = True
            await self._write(self._stream, self._answer)

    async def _write(
        self,
        stream: "grpc.aio.StreamStreamCall[pb.PlayRequest, pb.PlayResponse]",
        request: pb.PlayRequest,
    ) -> None:
        # If the stream has ended, the next read says why.
        with suppress(grpc.aio.AioRpcError, asyncio.InvalidStateError):
            async with self._writing:
                await stream.write(request)
