"""Twenty tables play while the server is killed, and connections are cut and frozen.

ELF_CHAOS_KILLS and ELF_CHAOS_SEED choose the length and the order of the blows.
"""

import asyncio
import json
import os
import random
import socket
from collections import Counter
from contextlib import AsyncExitStack

import pytest

from elf import v1 as pb
from elf_bots.strategies.random_play import RandomPlay
from elf_bots.strategy import new_strategy
from elf_process.server import ChildServer
from elf_rules import verify_record
from elf_sdk import Connection
from tests.games.proxy import Proxy
from tests.rules.positions import STAY_OUT, award_to

KILLS = int(os.environ.get("ELF_CHAOS_KILLS", 8))
SEED = int(os.environ.get("ELF_CHAOS_SEED", 1))
TABLES, SEATS = 20, 4
PROCESS_TABLES = 2  # Their bots are elf-bot processes. The others note what was acknowledged.


async def play_and_note(seat, link, strategy, by_act):
    """Gives the last view, the moves sent and the offers' ids. A lost move would be asked again."""
    answers, offers, last_event = {}, [], 0
    async for response in seat.follow(only_prompts=not by_act):
        for event in response.events:
            assert event.number == last_event + 1
            last_event = event.number
        view = response.view
        if view.HasField("prompt") and not (by_act and view.prompt.id in answers):
            assert view.prompt.id not in answers
            answers[view.prompt.id] = move = strategy.decide(view)
            if view.phase == pb.PHASE_CHALLENGE:
                offer = pb.Offer(give=award_to(), ask=STAY_OUT)
                offers.append(await seat.make_offer(view.round, offer))
                await seat.answer_offer(offers[-1], accept=False)
            if by_act:
                request = pb.ActRequest(token=seat.token, prompt_id=view.prompt.id, move=move)
                await link.call(link.stub.Act, request)
            else:
                await seat.act(view.prompt.id, move)
    return view, list(answers.values()), offers


async def play_games(address, table, greeted, calm):
    """One table's games, one after the other, until the trouble is over."""
    games = []
    async with AsyncExitStack() as stack:
        servers = [await stack.enter_async_context(Connection(address)) for _ in range(SEATS)]
        for server in servers:
            await server.create_table(table, pb.Settings(seats=SEATS, round_limit=12))
        greeted.set()
        seats = [await s.join(f"p{i}", table, ready=True, bot=True) for i, s in enumerate(servers)]
        while True:
            plays = [
                play_and_note(
                    seat,
                    servers[i]._link,
                    new_strategy(RandomPlay, f"{SEED} {table} {len(games)} {i}"),
                    by_act=i == 0,
                )
                for i, seat in enumerate(seats)
            ]
            games.append(await asyncio.gather(*plays))
            if calm.is_set():
                return games
            seats = await asyncio.gather(*(seat.rematch(ready=True) for seat in seats))


async def run_elf_bots(address, table):
    """The results that elf-bot printed. It plays about as long as the trouble lasts."""
    games = KILLS // 8 + 1
    bots = await asyncio.create_subprocess_exec(
        *("elf-bot", "--host", address, "--table", table, "--json"),
        *("--strategy", "random", "--count", str(SEATS), "--games", str(games)),
        stdout=asyncio.subprocess.PIPE,
    )
    try:
        lines = (await bots.communicate())[0].splitlines()
    finally:
        if bots.returncode is None:
            bots.kill()
    assert (bots.returncode, len(lines)) == (0, games)
    return [json.loads(line) for line in lines]


async def make_trouble(server, proxy, calm):
    rng, blows, loop = random.Random(SEED), Counter(), asyncio.get_running_loop()
    while blows["kills"] < KILLS:
        await asyncio.sleep(rng.uniform(0, 0.6))
        blow = rng.choice(["kills", "cuts", "cuts", "freezes", "freezes", "freezes"])
        if blow == "kills":
            server.kill()
            await asyncio.to_thread(server.start)
            blows[blow] += 1
            continue
        for pipe in rng.sample(proxy.pipes, min(len(proxy.pipes), 6 if blow == "cuts" else 1)):
            blows[blow] += 1
            if blow == "cuts":
                pipe.cut()
            else:
                pipe.freeze()
                loop.call_later(rng.choice([0.5, 2, 2, 40]), pipe.thaw)  # 40 s outlasts keepalive.
    calm.set()
    return blows


def port_that_no_client_will_take():
    """Below the ephemeral range, so that it is still free when the server comes back."""
    for port in range(20_000 + os.getpid() % 5000, 30_000):
        with socket.socket() as probe:
            try:
                probe.bind(("127.0.0.1", port))
            except OSError:
                continue
        return port


@pytest.mark.slow
@pytest.mark.timeout(300 + 15 * KILLS)
async def test_no_game_and_no_acknowledged_move_is_lost(tmp_path):
    calm, greeted = asyncio.Event(), [asyncio.Event() for _ in range(TABLES - PROCESS_TABLES)]
    port = port_that_no_client_will_take()
    with ChildServer(tmp_path, "--away-seconds", "600", "--seed", str(SEED), port=port) as server:
        async with Proxy(server.port) as proxy, asyncio.TaskGroup() as tasks:
            noted = [
                tasks.create_task(play_games(proxy.address, f"t{number}", event, calm))
                for number, event in enumerate(greeted)
            ]
            printed = [
                tasks.create_task(run_elf_bots(proxy.address, f"b{number}"))
                for number in range(PROCESS_TABLES)
            ]
            for event in greeted:
                await event.wait()
            while (tmp_path / "server.log").read_text().count("started") < TABLES:
                await asyncio.sleep(0.05)
            blows = await make_trouble(server, proxy, calm)

        async with Connection(server.address) as direct:
            assert await direct.list_tables() == []
            summaries = await direct.list_games(10**6)
            records = {game.game_id: await direct.get_game(game.game_id) for game in summaries}
    for record in records.values():
        verify_record(record)
        assert {move.made_by for move in record.moves} == {pb.MADE_BY_PLAYER}
    moves = 0
    for game in (game for task in noted for game in task.result()):
        record = records.pop(game[0][0].game_id)
        for view, sent, offers in game:
            assert view.result == record.result
            assert sent == [move.move for move in record.moves if move.seat == view.seat]
            assert offers == [offer.id for offer in record.offers if offer.seat == view.seat]
            assert {offer.state for offer in record.offers} == {pb.OFFER_STATE_WITHDRAWN}
            moves += len(sent)
    for result in (result for task in printed for result in task.result()):
        assert result["errors"] == records.pop(result["game_id"]).result.errors
    assert not records
    assert "fault" not in (tmp_path / "server.log").read_text()
    print(f"\n{dict(blows)}; {len(summaries)} games finished; {moves} moves compared")
