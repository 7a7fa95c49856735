"""Keeps entrants playing on a ladder, as fast as it lets them. It answers as `players` does."""

import asyncio
import gc
import json
import sys
import time
from pathlib import Path

import uvloop

from benchmarks.players import Totals
from elf import v1 as pb
from elf_bots.strategies.random_play import RandomPlay
from elf_bots.strategy import new_strategy
from elf_process.open_files import raise_open_file_limit
from elf_rules.ladder import TABLE
from elf_sdk import Connection

totals = Totals()
sent_at: dict[str, float] = {}  # The last move of each game.


async def climb(address: str, key: str) -> None:
    server, strategy = Connection(address, password=key), new_strategy(RandomPlay)
    while True:
        seat = await server.join("random", TABLE, ready=True, bot=True)
        async for response in seat.follow(only_prompts=True):
            view = response.view
            if view.game_id in sent_at and (view.prompt.id or view.HasField("result")):
                totals.latencies.append(time.monotonic() - sent_at.pop(view.game_id))
            totals.errors += sum(event.made_by > pb.MADE_BY_PLAYER for event in response.events)
            if view.prompt.id:
                move = strategy.decide(view)
                if view.phase != pb.PHASE_PREDICT:  # A prediction may prompt nobody.
                    sent_at[view.game_id] = time.monotonic()
                totals.moves += 1
                await seat.act(view.prompt.id, move)


async def main(address: str, keys: str) -> None:
    async with asyncio.TaskGroup() as tasks:
        for key in Path(keys).read_text().split():
            tasks.create_task(climb(address, key))
        while await asyncio.to_thread(sys.stdin.readline):
            print(json.dumps(vars(totals)), flush=True)
            totals.latencies.clear()
        sys.exit()


if __name__ == "__main__":
    raise_open_file_limit()
    gc.disable()  # A pause here would be counted as the server's latency.
    uvloop.run(main(*sys.argv[1:]))
