"""What goes wrong on purpose. Each trouble is tied to a moment of the game, never to a time."""

import asyncio
import shutil
from dataclasses import dataclass

import grpc
from google.protobuf.message import Message

from elf import v1 as pb
from elf.v1.service_pb2_grpc import GameServiceStub
from elf_check.monitor import Monitor
from elf_check.opponents import Opponents
from elf_check.relay import Relay
from elf_process.server import ChildServer

DOWN_SECONDS = 1.0
LOST_LINES = 15  # More events than the others add as they come back, so the server is behind.
# Field 1000 with the bytes of a message, and field 1001 with a number.
_UNKNOWN_FIELDS = b"\xc2\x3e\x02\x08\x01" + b"\xc8\x3e\x2a"


class Lost(Exception):
    """The message does not arrive."""


@dataclass
class Trouble:
    """No trouble at all. A subclass changes, holds or loses what passes through the proxy."""

    server: ChildServer
    channel: grpc.aio.Channel  # To the server.
    relay: Relay
    opponents: Opponents
    monitor: Monitor

    async def before_start(self) -> None:
        """The bot has yet to join."""

    def on_joined(self, request: pb.JoinTableRequest) -> None:
        """The server has seated the bot, and the answer is on its way."""

    async def on_move(self, act: pb.ActRequest) -> None:
        """The bot's move is on its way to the server."""

    def on_response(self, response: pb.PlayResponse) -> list[pb.PlayResponse]:
        """What the bot gets in its place."""
        return [response]

    def at_end(self) -> None:
        """The bot has exited after the result."""

    def is_on(self) -> bool:
        """Whether the bot can do nothing just now but wait."""
        return False

    async def clear_up(self) -> None:
        """Leaves the server fit for the next game."""

    def _first_deal(self, act: pb.ActRequest) -> bool:
        return act.move.HasField("deal") and not self.monitor.trouble


class CutConnection(Trouble):
    """Once with a move on its way, and once with a prompt."""

    _prompt_lost = False

    async def on_move(self, act: pb.ActRequest) -> None:
        if self._first_deal(act):
            self._cut("the connection was cut with its move on the way")

    def on_response(self, response: pb.PlayResponse) -> list[pb.PlayResponse]:
        if response.view.phase == pb.PHASE_AWARD and not self._prompt_lost:
            self._prompt_lost = True
            self._cut("the connection was cut while it waited")
        return [response]

    def _cut(self, what: str) -> None:
        self.monitor.trouble = (
            what,
            "Open a new stream with the same token, and answer the prompt if it is still shown.",
        )
        self.relay.cut()
        raise Lost


class LostAnswer(Trouble):
    async def on_move(self, act: pb.ActRequest) -> None:
        if not self._first_deal(act):
            return
        self.monitor.trouble = (
            "its move was applied but the connection broke before the answer",
            "Send the same move again, or open a new stream and go by its view.",
        )
        self.relay.mute()
        try:
            request = pb.ActRequest(
                token=act.token or self.monitor.token, prompt_id=act.prompt_id, move=act.move
            )
            await GameServiceStub(self.channel).Act(request)
        finally:
            self.relay.cut()
        raise Lost


class Restart(Trouble):
    """The server is killed with a move on its way, and the port is closed until it is back."""

    _restart: asyncio.Task[None] | None = None

    async def on_move(self, act: pb.ActRequest) -> None:
        if self._first_deal(act):
            self.monitor.trouble = (
                "the server crashed and came back a few seconds later",
                "Keep trying while the status is UNAVAILABLE. The token stays valid.",
            )
            self.relay.mute()
            self._restart = asyncio.create_task(self._crash())  # It outlives the bot's call.
            raise Lost

    def is_on(self) -> bool:
        return self._restart is not None and not self._restart.done()

    async def clear_up(self) -> None:
        if self._restart is not None:
            await self._restart

    async def _crash(self) -> None:
        await self.relay.close()
        self.server.kill()
        self._while_down()
        await asyncio.gather(asyncio.to_thread(self.server.start), asyncio.sleep(DOWN_SECONDS))
        await self.relay.open()
        self.monitor.progress += 1

    def _while_down(self) -> None:
        pass


class BackInTime(Restart):
    """The server is restored to the bot's first deal, while its award is on the way."""

    _backed_up = False

    async def on_move(self, act: pb.ActRequest) -> None:
        if act.move.HasField("deal") and not self._backed_up:
            self._backed_up = True
            shutil.copytree(self.server.data, f"{self.server.data}-earlier")
            for _ in range(LOST_LINES):
                await self.opponents.say("This line will be lost.")
        elif act.move.HasField("award") and not self.monitor.trouble:
            self.monitor.trouble = (
                "the server was restored from an earlier backup",
                "On BAD_AFTER_EVENT, whose status is INVALID_ARGUMENT, forget your events and your "
                "last answer, and watch from 0.",
            )
            self.monitor.excused = {pb.REASON_BAD_AFTER_EVENT, pb.REASON_NO_SUCH_PROMPT}
            self.relay.mute()
            self._restart = asyncio.create_task(self._crash())
            raise Lost

    def _while_down(self) -> None:
        shutil.rmtree(self.server.data)
        shutil.move(f"{self.server.data}-earlier", self.server.data)
        self.monitor.answered.clear()


class LostJoin(Trouble):
    def on_joined(self, request: pb.JoinTableRequest) -> None:
        if not request.spectator and not self.monitor.trouble:
            expected = "Put a random request_id in JoinTable, and send it again on UNAVAILABLE."
            self.monitor.trouble = "the answer to its JoinTable was lost", expected
            if not request.request_id:
                self.monitor.blame("It could not get that seat: it sent no request_id.", expected)
            self.relay.cut()
            raise Lost


class DeadLink(Trouble):
    """As when a router forgets the connection: nothing comes any more, not even its end."""

    def on_response(self, response: pb.PlayResponse) -> list[pb.PlayResponse]:
        if response.view.phase == pb.PHASE_AWARD and not self.monitor.trouble:
            self.monitor.trouble = (
                "its connection went dead without a sign",
                "Have gRPC send a keepalive ping every 10 seconds, with a timeout of 5. Then open "
                "a new stream.",
            )
            self.relay.go_dead()
        return [response]


class ExpiredPrompt(Trouble):
    """The bot's prediction is held back until the table's clock has decided."""

    _default: pb.Move | None = None

    async def before_start(self) -> None:
        self.monitor.may_be_late = True

    async def on_move(self, act: pb.ActRequest) -> None:
        if stones := act.move.predict.stones:
            self.monitor.trouble = (
                "its move was delayed until the clock had decided",
                "Ignore ALREADY_DECIDED, whose status is FAILED_PRECONDITION, and play on.",
            )
            if act.move == self._default:  # The server would take it for a resend of the clock's.
                stones[0] += 1
            seat = self.monitor.shown.seat
            await self.opponents.wait_until(
                lambda view: view.phase > pb.PHASE_WAITING and view.players[seat].has_predicted
            )

    def on_response(self, response: pb.PlayResponse) -> list[pb.PlayResponse]:
        if response.view.prompt.default_move.HasField("predict"):
            self._default = response.view.prompt.default_move
        return [response]

    def at_end(self) -> None:
        if len(self.monitor.answered) < 2:
            self.monitor.blame("It answered no further prompt.", "Play on.")


class LaterVersion(Trouble):
    """Every message has more fields, and a chat line becomes an event of a new kind."""

    async def before_start(self) -> None:
        await self.opponents.say("This line becomes an event of a new kind.")

    def on_response(self, response: pb.PlayResponse) -> list[pb.PlayResponse]:
        self.monitor.trouble = (
            "it got fields and an event that are not in its schema",
            "Ignore unknown fields. Skip an event of an unknown kind, but count it.",
        )
        for event in response.events:
            event.ClearField("said")
        _add_fields(response)
        return [response]


class Offers(Trouble):
    """While the bot deals, an opponent makes it an offer and a promise."""

    _hears = _answered = False

    async def on_move(self, act: pb.ActRequest) -> None:
        if self._first_deal(act):
            self.monitor.trouble = (
                "an opponent made it an offer",
                "Play on. Set `offers` in the stream's request only if you call AnswerOffer.",
            )
            stay_out, to_me = pb.Term(stay_out=pb.StayOut()), pb.Term(award_to=pb.AwardTo())
            seat = self.monitor.shown.seat
            await self.opponents.make_offer(pb.Offer(to_seat=seat, give=stay_out, ask=to_me))
            await self.opponents.make_offer(pb.Offer(to_seat=seat, give=to_me))

    def on_response(self, response: pb.PlayResponse) -> list[pb.PlayResponse]:
        view = response.view
        self._hears |= bool(view.offers) and view.players[view.seat].hears_offers
        self._answered |= any(event.HasField("answered") for event in response.events)
        return [response]

    def at_end(self) -> None:
        if self._hears and not self._answered:
            self.monitor.blame(
                "It did not answer, though it had said that it hears offers.",
                "Call AnswerOffer, if only to decline. Others wait for a seat that hears offers.",
            )


class Backlog(Trouble):
    """Events come ahead of their view, as they do when there are very many."""

    def on_response(self, response: pb.PlayResponse) -> list[pb.PlayResponse]:
        if len(response.events) < 2:
            return [response]
        self.monitor.trouble = (
            "it got a response with `more` set and no view",
            "Keep its events, and read on: the view follows.",
        )
        ahead = pb.PlayResponse(events=response.events[:-1], more=True)
        del response.events[:-1]
        return [ahead, response]


def _add_fields(message: Message) -> None:
    if isinstance(message, pb.Move | pb.Card):
        return  # Bots compare these with ones that they make.
    for field, value in message.ListFields():
        if field.message_type is not None and field.message_type.file.package == "elf.v1":
            for part in [value] if isinstance(value, Message) else value:
                _add_fields(part)
    message.MergeFromString(_UNKNOWN_FIELDS)
