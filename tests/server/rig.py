"""A real server on loopback, in the test's own process, and clients that use bare gRPC."""

import asyncio
import sqlite3
from contextlib import AsyncExitStack, closing, contextmanager, suppress
from ipaddress import ip_address

import grpc
import pytest

from elf import v1 as pb
from elf.v1.service_pb2_grpc import GameServiceStub
from elf_rules import Refusal
from elf_sdk.errors import read_refusal
from elf_sdk.link import CHANNEL_OPTIONS
from elf_server.limits import HostOptions
from elf_server.storage.database import FILE_NAME
from elf_server.transport.server import serving
from tests.server.clock import HandClock

NAMES = ["ann", "ben", "cem", "dua", "eva"]


async def eventually(condition):
    async with asyncio.timeout(30):
        while not (value := condition()):
            await asyncio.sleep(0.005)
    return value


async def refused(call, code, reason):
    """Awaits a call that must fail so, and gives the refusal."""
    with pytest.raises(grpc.aio.AioRpcError) as raised:
        await call
    refusal = read_refusal(raised.value)
    assert (refusal.code.name, pb.Reason.Name(refusal.reason)) == (code, f"REASON_{reason}")
    assert raised.value.trailing_metadata()["elf-reason"] == reason
    assert refusal.message.endswith(".")
    return refusal


@contextmanager
def writes_fail(rig):
    with closing(sqlite3.connect(rig.data / FILE_NAME, isolation_level=None)) as database:
        database.execute("BEGIN IMMEDIATE")
        yield


class Watcher:
    """Reads a stream in the background."""

    def __init__(self, call):
        self.call = call
        self.responses = []
        self.events = []
        self.view = None
        self.ended = asyncio.create_task(self._read())

    async def _read(self):
        async for response in self.call:
            self.responses.append(response)
            self.events += response.events
            if response.HasField("view"):
                self.view = response.view

    async def until(self, condition):
        await eventually(lambda: self.view and condition(self.view))
        return self.view

    def told(self, kind):
        return [getattr(event, kind) for event in self.events if event.HasField(kind)]

    async def close(self):
        self.call.cancel()
        with suppress(asyncio.CancelledError, grpc.aio.AioRpcError):
            await self.ended


class Member:
    def __init__(self, rig, token):
        self.rig = rig
        self.token = token
        self.watcher = None

    def call(self, method, **fields):
        return self.rig.call(method, token=self.token, **fields)

    async def watch(self, **fields):
        self.watcher = self.rig.read(self.call("Watch", **fields))
        await self.watcher.until(lambda view: True)
        return self.watcher

    async def until(self, condition):
        return await self.watcher.until(condition)

    async def look(self):
        """The view and all events, through a stream that is then closed."""
        watcher = self.rig.read(self.call("Watch"))
        await watcher.until(lambda view: True)
        await watcher.close()
        return watcher

    async def answer(self, move=None):
        """Waits for a prompt, answers it, and waits until the stream shows that."""
        prompt = (await self.until(lambda view: view.HasField("prompt"))).prompt
        await self.call("Act", prompt_id=prompt.id, move=move or prompt.default_move)
        await self.until(lambda view: view.prompt.id != prompt.id)
        return prompt

    async def play_on(self):
        """Plays default moves up to the result."""
        while (await self.until(lambda v: v.prompt.id or v.HasField("result"))).prompt.id:
            await self.answer()
        return self.watcher.view


class Rig:
    def __init__(self, data):
        self.data = data
        self.port = 0
        self.clock = HandClock()
        self._stack = AsyncExitStack()
        self._watchers = []

    async def start(self, password="", **options):
        """Starts the server, or starts it again on the same data."""
        await self.stop()
        options = HostOptions(**options)
        server = serving(ip_address("127.0.0.1"), 0, self.data, options, self.clock, password)
        self.port, self.registry, self.metrics = await self._stack.enter_async_context(server)
        await self.connect(self.port)

    async def connect(self, port):
        self.channel = await self.new_channel(port)
        self.stub = GameServiceStub(self.channel)

    async def new_channel(self, port, *options):
        channel = grpc.aio.insecure_channel(f"127.0.0.1:{port}", [*CHANNEL_OPTIONS, *options])
        self._stack.push_async_callback(channel.close)
        return channel

    async def stop(self):
        if self.port:  # The server first, as in a real stop: it must not see anyone leave.
            self.registry.close(Refusal(pb.REASON_SERVER_STOPPING, "Stopping."))
        for watcher in self._watchers:
            await watcher.close()
        self._watchers.clear()
        await self._stack.aclose()

    def call(self, method, **fields):
        return getattr(self.stub, method)(getattr(pb, f"{method}Request")(**fields))

    def read(self, call):
        self._watchers.append(Watcher(call))
        return self._watchers[-1]

    async def join(self, name, table="t", **fields):
        return Member(self, (await self.call("JoinTable", name=name, table=table, **fields)).token)

    async def table(self, players=3, table="t", ready=False, bots=(), watch=True, **settings):
        await self.call("CreateTable", table=table, settings=settings)
        members = []
        for seat, name in enumerate(NAMES[:players]):
            members.append(await self.join(name, table, ready=ready, bot=seat in bots))
            if watch:
                await members[-1].watch()
        return members

    async def game(self, players=3, table="t", **options):
        """A started game in which seat 0 challenges first."""
        options = {"seats": players, "first_challenger": 0} | options
        members = await self.table(players, table, **options)
        for member in members:
            await member.call("SetReady", ready=True)
        for member in members:
            if member.watcher:
                await member.until(lambda view: view.phase != pb.PHASE_WAITING)
        return members

    async def finished_game(self, players=3, table="t", **options):
        members = await self.game(players, table, round_limit=1, **options)
        await play_out(members)
        return members

    async def listed(self, with_abandoned=True):
        tables = (await self.call("ListTables", with_abandoned=with_abandoned)).tables
        return {table.name: table for table in tables}


async def play_out(members):
    return (await asyncio.gather(*(member.play_on() for member in members)))[0]


async def predict_all(members):
    for member in members:
        await member.answer()
    for member in members:
        await member.until(lambda view: view.phase == pb.PHASE_DEAL)
