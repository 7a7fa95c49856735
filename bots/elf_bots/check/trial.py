"""One game with a new process of the bot."""

import asyncio
import time
from collections.abc import Sequence
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass

import grpc

from elf import v1 as pb
from elf_bots.check.opponents import Opponents
from elf_bots.check.process import BotProcess
from elf_bots.check.proxy import Proxy
from elf_bots.check.scenarios import Setup
from elf_bots.check.wire import Wire
from elf_bots.check.witness import NAME, Fault, Witness
from elf_process.server import ChildServer
from elf_sdk import Connection, Refused
from elf_sdk.link import CHANNEL_OPTIONS

TICK_SECONDS = 0.2
LAST_WORDS_SECONDS = 0.5  # After a refusal, for the bot to print what it makes of it.
STREAM_SECONDS = 5  # How long the start waits for the bot's first stream.
# Until it connects, a busy bot gets several timeouts. If it prints too, it is likely building.
TIMEOUTS_IF_BUSY = 3
TIMEOUTS_IF_BUILDING = 20


@dataclass(frozen=True)
class Outcome:
    fault: Fault | None
    steps_done: set[str]
    output: list[str]


class Trial:
    def __init__(
        self, server: ChildServer, password: str, table: str, setup: Setup, timeout: float
    ) -> None:
        self._password = password
        self._table = table
        self._setup = setup
        self._timeout = timeout
        self._connection = Connection(server.address, password=password, patience=60)
        self._channel = grpc.aio.insecure_channel(server.address, CHANNEL_OPTIONS)
        self._opponents = Opponents(self._connection, table)
        self._witness = Witness(table, setup.seat)
        self._wire = Wire()
        self._trouble = setup.trouble(
            server, self._channel, self._wire, self._opponents, self._witness
        )
        self._bot = BotProcess()

    async def run(self, command: Sequence[str]) -> Outcome:
        async with self._connection, self._channel, AsyncExitStack() as stack:
            proxy = Proxy(self._channel, self._witness, self._trouble)
            await self._wire.plug_in(await stack.enter_async_context(proxy.listening()))
            stack.push_async_callback(self._wire.unplug)
            stack.push_async_callback(self._trouble.clear_up)
            stack.push_async_callback(self._bot.kill)
            await self._connection.create_table(self._table, self._setup.settings(self._timeout))
            for _ in range(self._setup.seat):
                await self._opponents.sit_down()
            await self._trouble.before_start()
            async with asyncio.TaskGroup() as group:
                watching = group.create_task(self._opponents.watch(self._witness.saw_event))
                playing = group.create_task(self._fill_table_and_play())
                await self._judge(command)
                watching.cancel()
                playing.cancel()
        return Outcome(self._witness.fault, self._witness.steps_done, self._bot.last_output())

    async def _fill_table_and_play(self) -> None:
        await self._witness.joined.wait()
        with suppress(TimeoutError):  # No clock should run while the bot is still setting up.
            await asyncio.wait_for(self._witness.watching.wait(), STREAM_SECONDS)
        try:
            for _ in range(self._setup.seat + 1, self._setup.players):
                await self._opponents.sit_down()
        except Refused as refused:
            self._witness.blame(f"It left no seat for an opponent: {refused}", "Take one seat.")
            return
        await self._opponents.play()

    async def _judge(self, command: Sequence[str]) -> None:
        variables = {
            "ELF_ADDRESS": f"127.0.0.1:{self._wire.port}",
            "ELF_TABLE": self._table,
            "ELF_NAME": NAME,
            "ELF_PASSWORD": self._password,
        }
        try:
            await self._bot.start(command, variables)
        except OSError as error:
            did = f"The command {command[0]!r} cannot be run: {error.strerror}."
            self._witness.blame(did, "A program on the PATH, or the path of an executable file.")
            return
        await self._wait_for_end()
        if self._bot.status is None:
            await self._wait_for_exit(LAST_WORDS_SECONDS)
            return
        self._witness.saw_exit(self._bot.status, self._wire.used)
        if not self._witness.fault:
            await self._opponents.wait_until(lambda view: view.phase == pb.PHASE_FINISHED)
            self._trouble.at_end()

    async def _wait_for_end(self) -> None:
        """Returns at the bot's exit, or at its first fault."""
        witness = self._witness
        progress, since, ticks = (-1, False), 0.0, 0.0
        # Ticks, not the time of day: what holds up this process is not the bot's fault.
        while not witness.fault and not await self._wait_for_exit(TICK_SECONDS):
            if progress != (witness.progress, self._wire.used) or not self._is_bots_turn():
                progress, since, ticks = (witness.progress, self._wire.used), time.monotonic(), 0
            ticks += 1 / self._timeouts_allowed()
            if ticks * TICK_SECONDS > self._timeout:
                witness.saw_nothing(time.monotonic() - since, self._wire.used)

    def _timeouts_allowed(self) -> int:
        if self._wire.used or not self._bot.is_busy():
            return 1
        return TIMEOUTS_IF_BUILDING if self._bot.last_output() else TIMEOUTS_IF_BUSY

    def _is_bots_turn(self) -> bool:
        view, seat = self._opponents.view, self._setup.seat
        if self._trouble.is_on():
            return False
        if view.phase == pb.PHASE_WAITING:
            return not self._witness.token or len(view.players) == self._setup.players
        if view.phase == pb.PHASE_PREDICT:
            return not view.players[seat].has_predicted
        return view.phase == pb.PHASE_FINISHED or view.turn == seat

    async def _wait_for_exit(self, seconds: float) -> bool:
        with suppress(TimeoutError):
            await asyncio.wait_for(self._bot.exited.wait(), seconds)
        return self._bot.exited.is_set()
