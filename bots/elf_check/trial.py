"""One game with a new process of the bot."""

import asyncio
import os
from collections.abc import Sequence
from contextlib import AsyncExitStack, suppress

import grpc

from elf import v1 as pb
from elf_bots.group import task_group
from elf_bots.outside_bot import OutsideBot, why_not_runnable
from elf_bots.stopwatch import Stopwatch
from elf_check.monitor import NAME, Monitor
from elf_check.opponents import Opponents
from elf_check.proxy import Proxy
from elf_check.relay import Relay
from elf_check.scenarios import Setup
from elf_process.family import is_stopped
from elf_process.server import ChildServer
from elf_sdk import Connection, Refused
from elf_sdk.link import CHANNEL_OPTIONS

TICK_SECONDS = 0.2
LAST_WORDS_SECONDS = 0.5  # After a refusal, for the bot to print what it makes of it.
STREAM_SECONDS = 5  # How long the start waits for the bot's first stream.


class Trial:
    def __init__(
        self, server: ChildServer, password: str, table: str, setup: Setup, timeout: float
    ) -> None:
        self.lost_time = False
        self._server = server
        self._stopwatch = Stopwatch(self._server_is_stopped)
        self._password = password
        self._table = table
        self._setup = setup
        self._timeout = timeout
        self._connection = Connection(server.address, password=password, patience=60)
        self._channel = grpc.aio.insecure_channel(server.address, CHANNEL_OPTIONS)
        self._opponents = Opponents(self._connection, table)
        self._monitor = Monitor(table, setup.seat)
        self._relay = Relay()
        self._trouble = setup.trouble(
            server, self._channel, self._relay, self._opponents, self._monitor
        )

    async def run(self, command: Sequence[str], mark: str) -> Monitor:
        """The bot gets `mark` in its environment. Raises RuntimeError if the server fails."""
        with self._stopwatch:
            try:
                return await self._run(command, mark)
            finally:
                self.lost_time = self._stopwatch.has_lost_time()

    async def _run(self, command: Sequence[str], mark: str) -> Monitor:
        async with self._connection, self._channel, AsyncExitStack() as stack:
            proxy = Proxy(self._channel, self._monitor, self._trouble)
            await self._relay.open(await stack.enter_async_context(proxy.listening()))
            stack.push_async_callback(self._relay.close)
            stack.push_async_callback(self._trouble.clear_up)
            await self._connection.create_table(self._table, self._setup.settings(self._timeout))
            for _ in range(self._setup.seat):
                await self._opponents.sit_down()
            await self._trouble.before_start()
            async with task_group() as group:
                watching = group.create_task(self._opponents.watch(self._monitor.saw_event))
                playing = group.create_task(self._fill_table_and_play())
                if bot := self._start(command, mark):
                    stack.callback(bot.kill)
                    await self._judge(bot)
                watching.cancel()
                playing.cancel()
        self._monitor.output = bot.last_output() if bot else []
        return self._monitor

    async def _fill_table_and_play(self) -> None:
        await self._monitor.joined.wait()
        with suppress(TimeoutError):  # No clock should run while the bot is still setting up.
            await asyncio.wait_for(self._monitor.watching.wait(), STREAM_SECONDS)
        try:
            for _ in range(self._setup.seat + 1, self._setup.players):
                await self._opponents.sit_down()
        except Refused as refused:
            self._monitor.blame(f"It left no seat for an opponent: {refused}", "Take one seat.")
            return
        await self._opponents.play()

    def _start(self, command: Sequence[str], mark: str) -> OutsideBot | None:
        try:
            return OutsideBot(
                command,
                ELF_ADDRESS=f"127.0.0.1:{self._relay.port}",
                ELF_TABLE=self._table,
                ELF_NAME=NAME,
                ELF_PASSWORD=self._password,
                **{mark: "1"},
            )
        except OSError as error:
            did = f"The command {command[0]!r} cannot be run: {error.strerror}."
            if len(command) == 1 and " " in command[0] and not os.path.exists(command[0]):
                did += " Write it without quotes, after --."
            did += why_not_runnable(command[0])
            self._monitor.blame(did, "A program on the PATH, or the path of an executable file.")
            return None

    async def _judge(self, bot: OutsideBot) -> None:
        await self._wait_for_end(bot)
        self._check_server()
        if (status := bot.status()) is None:
            await asyncio.to_thread(bot.status, LAST_WORDS_SECONDS)
            return
        self._monitor.saw_exit(status, self._relay.used)
        if not self._monitor.mistake:
            await self._opponents.wait_until(lambda view: view.phase == pb.PHASE_FINISHED)
            self._trouble.at_end()

    async def _wait_for_end(self, bot: OutsideBot) -> None:
        """Returns at the bot's exit, or at its first mistake."""
        monitor = self._monitor
        progress, spent = (-1, False), 0.0
        since = now = self._stopwatch.seconds()
        while not monitor.mistake and await asyncio.to_thread(bot.status, TICK_SECONDS) is None:
            self._check_server()
            before, now = now, self._stopwatch.seconds()
            spent += (now - before) / (1 if self._relay.used else bot.timeouts_to_start())
            if progress != (monitor.progress, self._relay.used) or not self._is_bots_turn():
                progress, since, spent = (monitor.progress, self._relay.used), now, 0
            if spent > ((monitor.trouble and self._setup.timeout) or self._timeout):
                monitor.saw_nothing(now - since, self._relay.used)

    def _server_is_stopped(self) -> bool:
        return (process := self._server.process) is not None and is_stopped(process.pid)

    def _check_server(self) -> None:
        if self._monitor.server_failure:
            raise RuntimeError(self._monitor.server_failure)
        process = self._server.process
        if process and not self._trouble.is_on() and process.poll() is not None:
            raise RuntimeError(f"It ended with status {process.returncode}.")

    def _is_bots_turn(self) -> bool:
        view, seat = self._opponents.view, self._setup.seat
        if self._trouble.is_on():
            return False
        if view.phase == pb.PHASE_WAITING:
            return not self._monitor.token or len(view.players) == self._setup.players
        if view.phase == pb.PHASE_PREDICT:
            return not view.players[seat].has_predicted
        return view.phase == pb.PHASE_FINISHED or view.turn == seat
