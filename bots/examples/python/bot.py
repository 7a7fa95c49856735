"""Plays one game, across any break in the connection. The moves come from decide.py."""

import os
import secrets
import sys
import time

import grpc
from connect import ADDRESS, advice, connect
from decide import answer_offer, decide

from elf.v1 import event_pb2, game_pb2, service_pb2, service_pb2_grpc

CALL_SECONDS = 20
RETRY_SECONDS = 0.5
MAX_FAILURES = 600  # In a row: five minutes.
MAX_DOUBTS = 8  # Signs of a wrong server in a row. A right one that restarts gives a few.
# What gRPC reports when a connection breaks.
BROKEN = {
    grpc.StatusCode.UNAVAILABLE,
    grpc.StatusCode.CANCELLED,
    grpc.StatusCode.DEADLINE_EXCEEDED,
    grpc.StatusCode.INTERNAL,
    grpc.StatusCode.UNKNOWN,
}


class Bot:
    def __init__(self, channel: grpc.Channel) -> None:
        self.server = service_pb2_grpc.GameServiceStub(channel)
        self.join = service_pb2.JoinTableRequest(
            table=os.getenv("ELF_TABLE"),
            name=os.getenv("ELF_NAME") or "python-bot",
            password=os.getenv("ELF_PASSWORD"),
            ready=True,
            bot=True,
            request_id=secrets.token_hex(),  # With it, a resend gets the same seat.
        )
        self.token = ""
        self.events: list[event_pb2.Event] = []
        self.events_check = 0
        self.answer = service_pb2.ActRequest()
        self.failures = 0
        self.doubts = 0

    def play(self) -> game_pb2.View:
        """Tries until the game is over, and returns the last view."""
        while True:
            try:
                if view := self.follow():
                    return view
            except grpc.RpcError as error:
                self.failures += 1
                remedy = "" if self.token else advice(error)
                self.doubts = self.doubts + 1 if remedy else 0
                if remedy:
                    if self.doubts > MAX_DOUBTS:
                        sys.exit(f"{ADDRESS}: {remedy}")
                elif error.code() == grpc.StatusCode.INVALID_ARGUMENT and self.events:
                    # After a restore or a power cut, what we know may be void.
                    print("The server has gone back in time. Starting afresh.", file=sys.stderr)
                    self.events, self.events_check, self.answer = [], 0, service_pb2.ActRequest()
                elif error.code() not in BROKEN or self.failures > MAX_FAILURES:
                    raise
                elif self.failures == 1:
                    print(f"No connection, trying again: {error.details()}", file=sys.stderr)
            time.sleep(RETRY_SECONDS)

    def follow(self) -> game_pb2.View | None:
        """Joins, or resumes where the last stream broke, and answers each prompt."""
        self.token = self.token or self.server.JoinTable(self.join, timeout=CALL_SECONDS).token
        watch = service_pb2.WatchRequest(
            token=self.token,
            after_event=len(self.events),
            events_check=self.events_check,
            only_prompts=True,
            offers=True,  # Others now count on our answers.
        )
        for response in self.server.Watch(watch):
            self.failures = 0
            self.events += response.events
            self.events_check = response.events_check
            view = response.view
            if view.HasField("result"):
                return view
            self.answer_offers(view)
            if view.HasField("prompt"):
                if view.prompt.id != self.answer.prompt_id:  # Else our answer was lost: resend it.
                    self.answer = service_pb2.ActRequest(
                        token=self.token, prompt_id=view.prompt.id, move=decide(view, self.events)
                    )
                self.act(view.prompt.default_move)
        return None

    def answer_offers(self, view: game_pb2.View) -> None:
        for offer in view.offers:
            to_us = (
                offer.to_seat == view.seat if offer.HasField("to_seat") else offer.seat != view.seat
            )
            if (
                offer.state == game_pb2.OFFER_STATE_OPEN
                and to_us
                and view.seat not in offer.declined_by
            ):
                request = service_pb2.AnswerOfferRequest(
                    token=self.token, offer_id=offer.id, accept=answer_offer(view, offer)
                )
                try:
                    self.server.AnswerOffer(request, timeout=CALL_SECONDS)
                except grpc.RpcError as error:
                    if error.code() in BROKEN:  # All else means: too late.
                        raise
                else:
                    if request.accept:  # The next move may be made from this same view.
                        offer.accepted_by = view.seat

    def act(self, default_move: game_pb2.Move) -> None:
        try:
            self.server.Act(self.answer, timeout=CALL_SECONDS)
        except grpc.RpcError as error:
            if (
                error.code() == grpc.StatusCode.INVALID_ARGUMENT
                and self.answer.move != default_move
            ):
                print(f"Illegal move, playing the default: {error.details()}", file=sys.stderr)
                self.answer.move.CopyFrom(default_move)
                self.act(default_move)
            elif error.code() != grpc.StatusCode.FAILED_PRECONDITION:  # That is: too late.
                raise


def main() -> None:
    try:
        with connect() as channel:
            view = Bot(channel).play()
    except grpc.RpcError as error:
        sys.exit(f"{ADDRESS}: {error.details()}")
    except KeyboardInterrupt:
        sys.exit(130)
    outcome = "Won" if view.seat in view.result.winners else "Lost"
    print(f"{outcome} with an error of {view.result.errors[view.seat]}.")


if __name__ == "__main__":
    main()
