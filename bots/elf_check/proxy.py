"""Passes the bot's calls on to the real server, past the monitor and the trouble."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeAlias

import grpc
from google.protobuf.message import DecodeError

from elf import v1 as pb
from elf.v1 import service_pb2
from elf_check.monitor import Monitor
from elf_check.trouble import Lost, Trouble
from elf_sdk.errors import read_refusal

_SERVICE = service_pb2.DESCRIPTOR.services_by_name["GameService"]
_METHODS = {f"/{_SERVICE.full_name}/{method.name}": method for method in _SERVICE.methods}
_OPTIONS = [("grpc.so_reuseport", 0), ("grpc.http2.max_ping_strikes", 0)]

Context: TypeAlias = "grpc.aio.ServicerContext[bytes, bytes]"
Upstream: TypeAlias = "grpc.aio.UnaryStreamCall[Any, Any] | grpc.aio.StreamStreamCall[Any, Any]"


@dataclass
class _Call:
    method: str  # Empty outside GameService: health and reflection.
    act: pb.ActRequest | None = None  # The last move sent on it.


class Proxy(grpc.GenericRpcHandler):
    def __init__(self, channel: grpc.aio.Channel, monitor: Monitor, trouble: Trouble) -> None:
        self._channel: Any = channel  # Its types do not foresee calls without a serializer.
        self._monitor = monitor
        self._trouble = trouble

    @asynccontextmanager
    async def listening(self) -> AsyncIterator[int]:
        """Gives its port on loopback."""
        server = grpc.aio.server(handlers=[self], options=_OPTIONS)
        port = server.add_insecure_port("127.0.0.1:0")
        await server.start()
        try:
            yield port
        finally:
            await server.stop(None)

    def service(self, details: grpc.HandlerCallDetails) -> "grpc.RpcMethodHandler[bytes, bytes]":
        method = _METHODS.get(details.method)
        call = _Call(method.name if method else "")
        if method is None or method.client_streaming:
            return grpc.stream_stream_rpc_method_handler(partial(self._both, details.method, call))
        if method.server_streaming:
            return grpc.unary_stream_rpc_method_handler(partial(self._watch, details.method, call))
        return grpc.unary_unary_rpc_method_handler(partial(self._unary, details.method, call))

    async def _unary(self, path: str, call: _Call, request: bytes, context: Context) -> bytes:
        response = b""
        async with self._refusals(call, context):
            request = await self._inspect(call, request)
            response = await self._channel.unary_unary(path)(request, wait_for_ready=True)
            if call.method == "JoinTable":
                self._monitor.saw_join(
                    pb.JoinTableRequest.FromString(request),
                    pb.JoinTableResponse.FromString(response),
                )
                self._trouble.on_joined(pb.JoinTableRequest.FromString(request))
        return bytes(response)

    async def _watch(self, path: str, call: _Call, request: bytes, context: Context) -> None:
        async with self._refusals(call, context):
            upstream = self._channel.unary_stream(path)(request, wait_for_ready=True)
            await self._pass_back(call, upstream, context)

    async def _both(self, path: str, call: _Call, _: object, context: Context) -> None:
        upstream = self._channel.stream_stream(path)(wait_for_ready=True)

        async def pass_on() -> None:
            # However this ends, the other direction hears of it too.
            with suppress(Lost, grpc.aio.BaseError, grpc.RpcError, asyncio.InvalidStateError):
                while isinstance(request := await context.read(), bytes):
                    await upstream.write(await self._inspect(call, request))
                await upstream.done_writing()

        requests = asyncio.create_task(pass_on())
        try:
            async with self._refusals(call, context):
                await self._pass_back(call, upstream, context)
        finally:
            requests.cancel()

    async def _inspect(self, call: _Call, request: bytes) -> bytes:
        """The request as the server shall get it."""
        if call.method == "LeaveTable":
            self._monitor.saw_leave()
        with suppress(DecodeError):  # The server will say so.
            if call.method == "Act":
                act = pb.ActRequest.FromString(request)
                await self._on_move(call, act)
                return act.SerializeToString()
            if call.method == "Play" and (play := pb.PlayRequest.FromString(request)).HasField(
                "act"
            ):
                await self._on_move(call, play.act)
                return play.SerializeToString()
        return request

    async def _on_move(self, call: _Call, act: pb.ActRequest) -> None:
        call.act = act
        self._monitor.saw_move(act)
        await self._trouble.on_move(act)

    async def _pass_back(self, call: _Call, upstream: Upstream, context: Context) -> None:
        self._monitor.streams += bool(call.method)
        try:
            while isinstance(data := await upstream.read(), bytes):
                if not call.method:
                    await context.write(data)
                    continue
                # A WatchResponse has the same fields.
                for response in self._trouble.on_response(pb.PlayResponse.FromString(data)):
                    self._monitor.saw_view(response.view)
                    await context.write(response.SerializeToString())
        finally:
            self._monitor.streams -= bool(call.method)
            upstream.cancel()

    @asynccontextmanager
    async def _refusals(self, call: _Call, context: Context) -> AsyncIterator[None]:
        try:
            yield
        except grpc.aio.AioRpcError as error:
            self._monitor.saw_refusal(call.method, read_refusal(error), call.act)
            await context.abort(
                error.code(), error.details() or "", tuple(error.trailing_metadata())
            )
        except (Lost, grpc.aio.BaseError):
            pass  # The connection is gone, so nobody hears how the call ends.
