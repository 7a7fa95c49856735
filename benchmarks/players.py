"""Keeps four-seat tables busy, through the SDK and with a connection for each seat.

Each line of JSON on standard input says what to wait for. The answer is a line with the totals so
far, and the latencies since the last answer.
"""

import argparse
import asyncio
import gc
import json
import math
import random
import sys
import time
from collections.abc import AsyncIterable
from dataclasses import dataclass, field

import grpc
import uvloop

from elf import v1 as pb
from elf_bots import Strategy
from elf_bots.strategies.random_play import RandomPlay
from elf_bots.strategy import new_strategy
from elf_process.open_files import raise_open_file_limit
from elf_sdk import Connection, Seat
from elf_sdk.errors import read_refusal

SEATS = 4


class Endless(Strategy):
    """Plays every card and fights only over held stones, so that all rounds are alike."""

    def decide(self, view: pb.View) -> pb.Move:
        choices = view.prompt.choices
        if not choices:
            return view.prompt.default_move
        return choices[-1] if view.phase == pb.PHASE_CHALLENGE else choices[0]


class WatchAndAct:
    """In place of the SDK's `Play` stream, the calls that the starters make."""

    def __init__(self, seat: Seat) -> None:
        self._stub = seat._link.stub
        self._token = seat.token

    def follow(self, only_prompts: bool, on_link: object) -> AsyncIterable[pb.WatchResponse]:
        return self._stub.Watch(pb.WatchRequest(token=self._token, only_prompts=only_prompts))

    async def act(self, prompt_id: int, move: pb.Move) -> None:
        request = pb.ActRequest(token=self._token, prompt_id=prompt_id, move=move)
        try:
            await self._stub.Act(request, timeout=20)
        except grpc.aio.AioRpcError as error:
            if read_refusal(error).reason != pb.REASON_ALREADY_DECIDED:  # By the clock.
                raise


@dataclass
class Totals:
    seated: int = 0
    moves: int = 0
    games: int = 0
    errors: int = 0  # Broken streams. A refusal ends this process.
    timed_out: int = 0  # Moves that the clock made.
    latencies: list[float] = field(default_factory=list)


class Load:
    def __init__(self, options: argparse.Namespace) -> None:
        self.options = options
        self.totals = Totals()
        self.stop_at_round = 1 if options.gated else math.inf
        self.stopped = 0
        self.go_on = asyncio.Event()
        self.joining = asyncio.Semaphore(50)

    async def answer(self, order: dict[str, int]) -> None:
        totals, tables = self.totals, self.options.tables
        if "round" in order:
            self.stop_at_round, self.stopped = order["round"], 0
            self.go_on.set()
            self.go_on = asyncio.Event()
        while (
            totals.seated < tables * SEATS
            or totals.games < order.get("games", 0)
            or ("round" in order and self.stopped < tables)
        ):
            await asyncio.sleep(0.02)
        print(json.dumps(vars(totals)), flush=True)
        totals.latencies.clear()


class BusyTable:
    def __init__(self, load: Load, name: str) -> None:
        self._load = load
        self._name = name
        self._next_move = random.random() * load.options.pace
        self._sent_at: float | None = None

    async def sit(self, number: int) -> None:
        load, options = self._load, self._load.options
        settings = pb.Settings(
            seats=SEATS, round_limit=options.round_limit, move_seconds=options.clock
        )
        kind = Endless if options.endless else RandomPlay
        async with load.joining:
            server = Connection(options.address)
            seat = await server.join(
                f"p{number}", self._name, ready=True, bot=True, create=settings
            )
        load.totals.seated += 1
        while True:
            player = WatchAndAct(seat) if options.watch_and_act else seat
            await self._play(player, new_strategy(kind))
            load.totals.games += number == 0
            seat = await seat.rematch(ready=True)

    async def _play(self, seat: Seat | WatchAndAct, strategy: Strategy) -> None:
        load, pace = self._load, self._load.options.pace
        only_prompts = not load.options.every_move
        async for response in seat.follow(only_prompts=only_prompts, on_link=self._on_link):
            view = response.view
            if view.settings.move_seconds and view.seat == 0:
                load.totals.timed_out += sum(e.made_by == pb.MADE_BY_CLOCK for e in response.events)
            if self._sent_at is not None and (view.prompt.id or view.HasField("result")):
                load.totals.latencies.append(time.monotonic() - self._sent_at)
                self._sent_at = None
            if not view.prompt.id:
                continue
            while view.round >= load.stop_at_round:
                load.stopped += 1
                await load.go_on.wait()
            if pace:
                await self._wait_for_slot(pace)
            move = strategy.decide(view)
            if pace and view.phase != pb.PHASE_PREDICT:  # A prediction may prompt nobody.
                self._sent_at = time.monotonic()
            load.totals.moves += 1
            await seat.act(view.prompt.id, move)

    async def _wait_for_slot(self, pace: float) -> None:
        now = time.monotonic()
        if self._next_move < now:  # Stay in step with this table's own beat.
            self._next_move += math.ceil((now - self._next_move) / pace) * pace
        slot, self._next_move = self._next_move, self._next_move + pace
        await asyncio.sleep(slot - now)

    def _on_link(self, is_up: bool) -> None:
        self._load.totals.errors += not is_up


async def main(options: argparse.Namespace) -> None:
    load = Load(options)
    async with asyncio.TaskGroup() as tasks:
        for number in range(options.tables):
            table = BusyTable(load, f"t{number}")
            for seat in range(SEATS):
                tasks.create_task(table.sit(seat))
        while line := await asyncio.to_thread(sys.stdin.readline):
            await load.answer(json.loads(line))
        sys.exit()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("address")
    parser.add_argument("tables", type=int)
    parser.add_argument("--pace", type=float, default=0, help="seconds between a table's moves")
    parser.add_argument("--every-move", action="store_true", help="without only_prompts")
    parser.add_argument("--watch-and-act", action="store_true", help="as the starters play")
    parser.add_argument("--endless", action="store_true", help="play up to the round limit")
    parser.add_argument("--gated", action="store_true", help="play only up to an ordered round")
    parser.add_argument("--round-limit", type=int, default=0)
    parser.add_argument("--clock", type=int, default=0, help="seconds for each move")
    arguments = parser.parse_args()
    raise_open_file_limit()
    if arguments.pace:
        gc.disable()  # A pause here would be counted as the server's latency.
    uvloop.run(main(arguments))
