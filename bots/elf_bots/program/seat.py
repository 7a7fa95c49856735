"""Asks a program what a `LocalSeat` asks a strategy."""

import subprocess
import threading
import time
from collections.abc import Sequence
from concurrent.futures import Future
from contextlib import suppress
from copy import deepcopy
from queue import Empty, SimpleQueue
from typing import Any, Protocol

from elf import v1 as pb
from elf_bots.fault import StrategyFault
from elf_bots.local_game import Playable
from elf_bots.names import seat_name
from elf_bots.outside_bot import NO_TLS
from elf_bots.program.service import TOKEN, Call, SeatService
from elf_bots.strategy import ANSWER_SECONDS, EXIT_SECONDS
from elf_rules import Refusal, offers


class Hosted(Playable, Protocol):
    def check(self, seat: int, move: pb.Move) -> None: ...
    def say(self, seat: int, text: str, to: Sequence[str]) -> None: ...


class ProgramSeat:
    """Each question raises `StrategyFault` if the program has exited or left."""

    def __init__(self, game: Hosted, seat: int, table: str, seed: int | None) -> None:
        self.hears_offers = False
        self._game = game
        self._seat = seat
        self._calls: SimpleQueue[Call] = SimpleQueue()
        self.service = SeatService(table, game.view(seat), self._calls)
        self.variables = {
            **NO_TLS,
            "ELF_ADDRESS": f"127.0.0.1:{self.service.port}",
            "ELF_TABLE": table,
            "ELF_NAME": seat_name(seat),
            "ELF_PASSWORD": TOKEN,
            "PYTHONUNBUFFERED": "1",  # Or the last words of a Python bot that hangs would be lost.
        } | ({} if seed is None else {"ELF_SEED": str(seed)})
        self._show()

    def await_join(self, process: "subprocess.Popen[bytes]") -> None:
        """The process has been started with the `variables`."""

        def await_exit() -> None:
            process.wait()
            self._calls.put(Call(pb.LeaveTableRequest(), Future()))

        self._process = process
        threading.Thread(target=await_exit, daemon=True).start()
        if isinstance((call := self._next_call()).request, pb.WatchRequest):
            self.hears_offers = call.request.offers
        else:
            self._calls.put(call)

    def decide(self) -> pb.Move:
        """An illegal move is refused, and the program may try again."""
        prompt = self._game.view(self._seat).prompt.id
        self._show()
        while prompt not in self.service.made:
            self._serve(self._next_call())
        return self.service.made[prompt]

    def answer(self, offer: pb.Offer, seconds: float = ANSWER_SECONDS) -> None:
        """It need not answer, so nobody waits for long."""
        self._show(about_offers=True, with_prompt=False)
        until = time.monotonic() + seconds
        with suppress(Empty):
            while offer.id in (o.id for o in offers.open_to(self._view(), self._seat)):
                self._serve(self._next_call(max(until - time.monotonic(), 0)), with_prompt=False)

    def catch_up(self) -> None:
        """Shows the result, and gives the program a moment to exit."""
        self._show()
        until = time.monotonic() + EXIT_SECONDS
        with suppress(Empty):
            while self._process.returncode is None:
                call = self._calls.get(timeout=max(until - time.monotonic(), 0))
                call.answer.set_exception(Refusal(pb.REASON_GAME_OVER, "The game is over."))

    def close(self) -> None:
        self.service.close()
        while not self._calls.empty():  # Their threads would keep this process from ending.
            self._calls.get().answer.cancel()

    def _view(self) -> pb.View:
        return self._game.view(self._seat)

    def _show(self, about_offers: bool = False, with_prompt: bool = True) -> None:
        view = deepcopy(self._view())
        if not with_prompt or view.prompt.id in self.service.made:
            view.ClearField("prompt")
        events = self._game.events(self._seat, len(self.service.events))
        self.service.show(view, events, about_offers)

    def _next_call(self, seconds: float | None = None) -> Call:
        call = self._calls.get(timeout=seconds)
        if isinstance(call.request, pb.LeaveTableRequest):
            with suppress(subprocess.TimeoutExpired):
                status = self._process.wait(EXIT_SECONDS)
                raise StrategyFault(f"exited with status {status} before the game was over.")
            raise StrategyFault("left the table.")
        return call

    def _serve(self, call: Call, with_prompt: bool = True) -> None:
        if isinstance(call.request, pb.WatchRequest):
            return
        try:
            answer = self._carry_out(call.request)
        except Refusal as refusal:
            call.answer.set_exception(refusal)
        else:
            is_offer = isinstance(call.request, pb.MakeOfferRequest)
            self._show(is_offer and not self._is_open(answer), with_prompt)
            call.answer.set_result(answer)

    def _is_open(self, offer: int) -> bool:
        return any(o.id == offer and o.state == pb.OFFER_STATE_OPEN for o in self._view().offers)

    def _carry_out(self, request: Any) -> int:
        game, seat = self._game, self._seat
        if isinstance(request, pb.MakeOfferRequest):
            parts = {field.name: value for field, value in request.ListFields()}
            offer = pb.Offer(to_seat=parts.get("to_seat"), give=request.give, ask=parts.get("ask"))
            offers.check_offer(self._view(), seat, offer, request.round)
            return game.make_offer(seat, offer)
        if isinstance(request, pb.AnswerOfferRequest):
            game.answer_offer(seat, request.offer_id, request.accept)
        elif isinstance(request, pb.SayRequest):
            game.say(seat, request.text, request.to)
        elif self.service.is_new(request):
            game.check(seat, request.move)
            self.service.made[request.prompt_id] = request.move
        return 0
