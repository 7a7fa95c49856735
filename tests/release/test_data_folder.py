"""The release's server dies in mid-evening, and today's takes over its data folder."""

import asyncio
from contextlib import asynccontextmanager

import grpc
import pytest

from elf import v1 as pb
from elf.v1.service_pb2_grpc import GameServiceStub
from elf_rules import verify_record

pytestmark = [pytest.mark.slow, pytest.mark.timeout(300)]

NAMES = "ann", "ben", "cem"
RESENT_JOIN = {"table": "waiting", "name": "dua", "ready": True, "request_id": "join" * 5}
RESENT_LINE = {"text": "good luck", "request_id": "line" * 5}


@asynccontextmanager
async def serving(version, data):
    """Gives a function that makes a call."""
    with version.server(data) as address:
        async with grpc.aio.insecure_channel(address, [("grpc.enable_http_proxy", 0)]) as channel:
            stub = GameServiceStub(channel)
            yield lambda rpc, **fields: getattr(stub, rpc)(getattr(pb, f"{rpc}Request")(**fields))


async def look(call, token, after=0):
    stream = call("Watch", token=token, after_event=after)
    response = await stream.read()
    stream.cancel()
    assert not response.more
    return response


async def sit_down(call, table, **settings):
    await call("CreateTable", table=table, settings={"seats": 3} | settings)
    return [(await call("JoinTable", table=table, name=name, ready=True)).token for name in NAMES]


async def play(call, tokens, until=lambda view: False):
    """Plays the first choice, so that duels have cards. Gives the last request."""
    request, seat = None, 0
    while True:
        view = (await look(call, tokens[seat])).view
        if view.HasField("result") or until(view):
            return request
        if view.HasField("prompt"):
            move = [*view.prompt.choices, view.prompt.default_move][0]
            if view.phase == pb.PHASE_PREDICT:
                move = pb.Move(predict={"stones": [seat, 4, 2]})
            request = {"token": tokens[seat], "prompt_id": view.prompt.id, "move": move}
            await call("Act", **request)
        seat = view.turn if view.HasField("turn") and not view.prompt.id else (seat + 1) % 3


def lasting(view):
    """Who is connected, and so the clocks, start again with the server. The tally is new."""
    view.paused = False
    view.ClearField("wins")
    for part in (view, *view.players, *([view.prompt] if view.prompt.id else [])):
        part.ClearField("time_left")
    for player in view.players:
        player.connected = False
    return view


async def test_every_table_goes_on_with_the_old_tokens_and_event_numbers(old, new, tmp_path):
    async with serving(old, tmp_path) as call:
        finished = await sit_down(call, "finished", round_limit=1)
        await play(call, finished)
        game_id = (await look(call, finished[0])).view.game_id
        record = await call("GetGame", game_id=game_id)
        games = await call("ListGames")

        predicting = await sit_down(call, "predicting", round_limit=1, move_seconds=3600)
        await play(call, predicting, lambda view: view.players[0].has_predicted)

        duelling = await sit_down(call, "duelling", round_limit=3, sighted_deal=True)
        spectator = (await call("JoinTable", table="duelling", name="sam", spectator=True)).token
        await call("Say", token=spectator, **RESENT_LINE)
        await call("Say", token=duelling[0], text="psst, Jörg", to=["ben"])
        last_act = await play(call, duelling, lambda v: v.round == 2 and len(v.duel.plays) == 2)

        await call("CreateTable", table="waiting", settings={"seats": 4, "round_limit": 1})
        waiting = (await call("JoinTable", **RESENT_JOIN)).token
        tokens = [*finished, *predicting, *duelling, spectator, waiting]
        before = {token: await look(call, token) for token in tokens}

    async with serving(new, tmp_path) as call:
        assert await call("GetGame", game_id=game_id) == record
        assert await call("ListGames") == games
        listed = [table.name for table in (await call("ListTables")).tables]
        assert listed == ["predicting", "duelling", "waiting"]
        assert (await call("JoinTable", **RESENT_JOIN)).token == waiting
        await call("Say", token=spectator, **RESENT_LINE)
        await call("Act", **last_act)
        for token, then in before.items():
            now = await look(call, token)
            assert lasting(now.view) == lasting(then.view)
            if token not in finished:
                assert now.events[: len(then.events)] == then.events[:]
                assert all(event.HasField("presence") for event in now.events[len(then.events) :])
        heard = [
            [event.said.text for event in (await look(call, token)).events if event.said.name]
            for token in (*duelling, spectator)
        ]
        assert heard == [["good luck", "psst, Jörg"]] * 2 + [["good luck", ""]] * 2

        await asyncio.gather(play(call, predicting), play(call, duelling))
        for token in (*predicting, *duelling, spectator):
            known = len(before[token].events)
            rest = await look(call, token, after=known)
            assert [event.number - known for event in rest.events] == [
                *range(1, len(rest.events) + 1)
            ]
            assert rest.events[-1].HasField("finished")
            played = (await call("GetGame", game_id=rest.view.game_id)).record
            verify_record(played)
            assert played.commitment == before[token].view.commitment
            assert {move.made_by for move in played.moves} == {pb.MADE_BY_PLAYER}

        for name in NAMES:
            await call("JoinTable", table="waiting", name=name, ready=True)
        assert (await look(call, waiting)).view.phase == pb.PHASE_PREDICT
        assert (await call("Rematch", token=finished[0])).table == "finished"

    async with serving(new, tmp_path) as call:  # What was taken over opens a second time.
        assert len((await call("ListGames")).games) == 3
        assert (await look(call, waiting)).view.phase == pb.PHASE_PREDICT
