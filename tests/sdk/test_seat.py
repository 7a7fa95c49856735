import asyncio
import shutil
from contextlib import aclosing

import pytest

from elf import v1 as pb
from elf_process.server import ChildServer
from elf_sdk import Connection, Refused, link
from tests.games.proxy import Proxy
from tests.rules.positions import PASS, predict
from tests.server.rig import eventually


@pytest.fixture
async def proxy(server):
    async with Proxy(server.port) as proxy:
        yield proxy


@pytest.fixture
async def connection(proxy):
    async with Connection(proxy.address) as connection:
        yield connection


async def sit_down(connection):
    return [await connection.join(name, ready=True) for name in ("ann", "ben", "cem")]


async def play(seat, on_prompt=lambda view: None, **options):
    """Plays default moves, and gives every event and the id of every prompt."""
    events, prompts = [], []
    async for response in seat.follow(**options):
        events += response.events
        if prompt := response.view.prompt.id:
            prompts.append(prompt)
            on_prompt(response.view)
            await seat.act(prompt, response.view.prompt.default_move)
    assert [event.number for event in events] == list(range(1, len(events) + 1))
    assert len(prompts) == len(set(prompts))
    return events


@pytest.mark.parametrize("only_prompts", [False, True])
async def test_a_move_lost_with_its_connection_is_sent_again(connection, proxy, only_prompts):
    ann, *others = await sit_down(connection)
    links = []

    def cut(view):
        if view.phase == pb.PHASE_DEAL:
            proxy.pipes[-1].cut()

    events, *_ = await asyncio.gather(
        play(ann, cut, only_prompts=only_prompts, on_link=links.append), *map(play, others)
    )
    assert {event.made_by for event in events} == {pb.MADE_BY_UNSPECIFIED, pb.MADE_BY_PLAYER}
    assert links and links == [False, True] * (len(links) // 2)


async def test_a_game_rides_out_a_restart(connection, server):
    ann, *others = await sit_down(connection)
    links = []
    game = asyncio.gather(
        play(
            ann, lambda view: view.round == 2 and not links and server.kill(), on_link=links.append
        ),
        *map(play, others),
    )
    await eventually(lambda: links)
    await asyncio.to_thread(server.start)
    assert (await game)[0][-1].HasField("finished")


async def test_a_stream_that_dies_silently_is_noticed(proxy, monkeypatch):
    quick = {"grpc.keepalive_time_ms": 1000, "grpc.http2.ping_timeout_ms": 1000}
    assert quick.keys() <= dict(link.CHANNEL_OPTIONS).keys()
    monkeypatch.setattr(link, "CHANNEL_OPTIONS", list((dict(link.CHANNEL_OPTIONS) | quick).items()))
    async with Connection(proxy.address) as connection:
        ann, *others = await sit_down(connection)
        first_pipe = proxy.pipes[0]
        events, *_ = await asyncio.gather(
            play(ann, lambda _: first_pipe.freeze()), *map(play, others)
        )
    assert events[-1].HasField("finished")


async def test_an_illegal_move_is_raised_and_following_again_brings_the_prompt_back(connection):
    ann, *_ = await sit_down(connection)
    with pytest.raises(Refused, match="must be predict"):
        async for response in ann.follow():
            await ann.act(response.view.prompt.id, PASS)
    async with aclosing(ann.follow()) as responses:
        assert (await anext(responses)).view.prompt.id == 1


@pytest.mark.parametrize("others_move_on", [False, True], ids=["behind", "past our last event"])
@pytest.mark.slow
async def test_a_server_that_went_back_in_time_is_followed_afresh(
    connection, server, others_move_on
):
    ann, ben, _ = await sit_down(connection)
    server.stop()
    backup = shutil.copytree(server.data, server.data.with_name("backup"))
    await asyncio.to_thread(server.start)
    events = []
    async with aclosing(ann.follow(on_rewind=events.clear)) as responses:
        first = await anext(responses)
        await ben.say("in the lost time")
        events += [*first.events, *(await anext(responses)).events]
        server.kill()
        shutil.rmtree(server.data)
        backup.rename(server.data)
        await asyncio.to_thread(server.start)
        for _ in range(5 * others_move_on):
            await ben.say("afterwards")
        response = await anext(responses)
        events += response.events
        assert [event.number for event in events] == list(range(1, len(events) + 1))
        said = [event.said.text for event in events if event.HasField("said")]
        assert said == ["afterwards"] * 5 * others_move_on
        await ann.act(response.view.prompt.id, predict(1, 2, 3))
        assert (await anext(responses)).view.prediction == [1, 2, 3]


@pytest.mark.slow
async def test_an_answer_to_a_prompt_of_the_lost_time_is_dropped(connection, server):
    seats = ann, *_ = await sit_down(connection)
    server.stop()
    backup = shutil.copytree(server.data, server.data.with_name("backup"))
    await asyncio.to_thread(server.start)
    others = asyncio.gather(*map(play, seats[1:]))
    async with aclosing(ann.follow(only_prompts=True)) as responses:
        await ann.act((await anext(responses)).view.prompt.id, predict(1, 2, 3))
        lost = (await anext(responses)).view.prompt
        others.cancel()
        server.kill()
        shutil.rmtree(server.data)
        backup.rename(server.data)
        await asyncio.to_thread(server.start)
        assert (await anext(responses)).view.prompt.id == 1
        await ann.act(lost.id, lost.default_move)
        assert ann._answer is None


async def test_a_long_backlog_comes_as_one_response(connection):
    await connection.create_table("t")
    for number in range(10):
        seat = await connection.join(f"p{number}", "t")
        await asyncio.gather(*(seat.say("🂡" * 500) for _ in range(20)))
    async with aclosing(seat.follow()) as responses:
        response = await anext(responses)
    assert sum(event.HasField("said") for event in response.events) == 200
    assert response.HasField("view") and not response.more


async def test_leaving_twice_is_ok(connection):
    seat = await connection.join("ann")
    await seat.leave()
    await seat.leave()
    assert not (await connection.list_tables())[0].players


async def test_one_connection_follows_more_seats_than_a_channel_may(tmp_path, monkeypatch):
    monkeypatch.setattr(link, "STREAMS_PER_CHANNEL", 2)
    with ChildServer(tmp_path / "small", "--max-streams=2") as server:
        async with Connection(server.address, patience=5) as connection:
            games = await asyncio.gather(*map(play, await sit_down(connection)))
    assert all(events[-1].HasField("finished") for events in games)
