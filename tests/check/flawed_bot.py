"""An outside bot: `flawed_bot.py STYLE [FLAW]`. Without a flaw, it is correct in every style.

A flaw is named after the scenario that must find it, or after what it does.
"""

import os
import queue
import sys
import time

import grpc
from google.protobuf.unknown_fields import UnknownFieldSet

from elf import v1 as pb
from elf.v1.service_pb2_grpc import GameServiceStub

STYLE, FLAW = [*sys.argv[1:], ""][:2]
OPTIONS = [("grpc.max_reconnect_backoff_ms", 500), ("grpc.enable_http_proxy", 0)]
if FLAW != "dead-link":
    OPTIONS += [("grpc.keepalive_time_ms", 1000), ("grpc.http2.ping_timeout_ms", 3000)]
    OPTIONS += [("grpc.http2.max_pings_without_data", 0)]
server = GameServiceStub(grpc.insecure_channel(os.environ["ELF_ADDRESS"], OPTIONS))
events = []
answered = set()


def decide(view):
    move, seat, players = view.prompt.default_move, view.seat, len(view.players)
    match FLAW, move.WhichOneof("kind"):
        case "predict", "predict":
            del move.predict.stones[seat]  # Only the others.
        case "deal", "deal" if view.round > 1:
            move.deal.seats[:] = [seat] * len(view.players)
        case "challenge", "challenge":
            move.challenge.from_seat = 0  # Meant as "unset".
        case "duel", "pass_turn":
            move.Clear()  # The empty message was never set.
        case "award", "award":
            move.award.seat = players
        case "first-seat", _ if not seat:
            sys.exit("I have no seat.")
        case "last-seat", "award":
            move.award.seat = seat + 1
        case "three-players", "predict":
            move.predict.stones[3] = 1
        case "nine-players", "predict":
            move.predict.stones[:] = [1] * min(players, 8)
        case "house-rules", "deal":
            move.deal.seats[:] = [seat] * 11
        case "clock", "deal":
            time.sleep(view.prompt.time_left.seconds + 2)
        case "hang", "deal":
            print("thinking")
            time.sleep(600)
        case "crash", "deal":
            os.abort()
        case "leave", "deal":
            server.LeaveTable(pb.LeaveTableRequest(token=token))
    return move


def answer(response):
    """The request that answers this response, if any."""
    events.extend(response.events)
    view = response.view
    if FLAW == "later-version" and (len(UnknownFieldSet(view)) or len(UnknownFieldSet(response))):
        sys.exit("There is a field that I do not know.")
    if FLAW == "later-event" and not all(event.WhichOneof("kind") for event in events):
        sys.exit("There is an event that I do not know.")
    if FLAW == "backlog":
        print(f"I have {view.players[view.seat].stones} stones.")
    if view.HasField("result"):
        if FLAW == "stay":
            time.sleep(600)
        sys.exit(3 if FLAW == "exit" else 0)
    if not view.HasField("prompt") or (FLAW == "cut-connection" and view.prompt.id in answered):
        return None
    answered.add(view.prompt.id)
    return pb.ActRequest(token=token, prompt_id=view.prompt.id, move=decide(view))


def act(request):
    try:
        server.Act(request)
    except grpc.RpcError as error:
        if FLAW == "lost-answer":  # It takes for granted that the move did not arrive.
            time.sleep(0.5)
            request.move.deal.seats.reverse()
            request.move.deal.seats[0] = request.move.deal.seats[-1]
            try:
                server.Act(request, wait_for_ready=True)
            except grpc.RpcError as again:
                sys.exit(again.details())
        elif error.code() != grpc.StatusCode.FAILED_PRECONDITION or FLAW == "expired-prompt":
            raise


def follow():
    watch = pb.WatchRequest(
        token=token,
        after_event=len(events),
        only_prompts=STYLE.endswith("prompts"),
        offers=FLAW == "offers",
    )
    if STYLE.startswith("play"):
        requests = queue.SimpleQueue()
        requests.put(pb.PlayRequest(watch=watch))
        for response in server.Play(iter(requests.get, None)):
            if request := answer(response):
                requests.put(pb.PlayRequest(act=request))
        return
    stream = server.Watch(watch)
    try:
        for response in stream:
            if request := answer(response):
                act(request)
            if STYLE == "poll" and not response.more:
                return
    finally:
        stream.cancel()


join = pb.JoinTableRequest(
    table="" if FLAW == "quick-match" else os.environ["ELF_TABLE"],
    name="me" if FLAW == "own-name" else os.environ["ELF_NAME"],
    password="" if FLAW == "join" else os.environ["ELF_PASSWORD"],
    ready=FLAW != "not-ready",
    bot=STYLE != "poll",
    request_id="" if FLAW == "lost-join" else os.urandom(16).hex(),
)
token, failures = "", 0
while True:
    try:
        token = token or server.JoinTable(join).token
        if FLAW == "no-stream":
            time.sleep(600)
        follow()
    except grpc.RpcError as error:
        failures += 1
        reason = dict(error.trailing_metadata()).get("elf-reason")
        if reason == "BAD_AFTER_EVENT" and FLAW != "back-in-time":
            events.clear()
        elif error.code() != grpc.StatusCode.UNAVAILABLE or (FLAW == "restart" and failures > 2):
            raise
    time.sleep(0.02)
