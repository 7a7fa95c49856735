"""Joins the service to gRPC: decoding, who may call, and the status of every refusal.

The handlers take and give bytes. gRPC would answer an undecodable request with UNKNOWN, and the
streams' responses are already encoded. Whatever leaves the server passes through here, and first
waits until all that it could tell of is on the disk.
"""

from collections.abc import Awaitable, Callable
from typing import Any, TypeAlias, TypeVar

import grpc
from google.protobuf.message import DecodeError, Message

from elf import v1 as pb
from elf.status import reason_name, status_of
from elf.v1 import service_pb2
from elf_rules import Refusal
from elf_server.metrics import Metrics
from elf_server.storage.flusher import Flusher
from elf_server.transport.access import WHO_MAY_CALL, Caller
from elf_server.transport.fair_share import FairShare
from elf_server.transport.password import Password
from elf_server.transport.peers import peer_of
from elf_server.transport.service import GameService, Write
from elf_server.transport.status import as_refusal

SERVICE = service_pb2.DESCRIPTOR.services_by_name["GameService"]
Context: TypeAlias = "grpc.aio.ServicerContext[bytes, bytes]"
Handler: TypeAlias = Callable[[Any, Context], Awaitable[bytes | None]]
Request = TypeVar("Request", bound=Message)


class Handlers:
    def __init__(
        self,
        service: GameService,
        password: Password,
        share: FairShare,
        metrics: Metrics,
        flusher: Flusher,
    ) -> None:
        self.closed: Refusal | None = None  # Once set, the answer to every request.
        self._service = service
        self._password = password
        self._metrics = metrics
        self._share = share
        self._flushed = flusher.flushed

    def add_to(self, server: grpc.aio.Server) -> None:
        handlers: dict[str, grpc.RpcMethodHandler[Any, Any]] = {
            "Act": grpc.unary_unary_rpc_method_handler(self._guarded(self._act)),
            "Watch": grpc.unary_stream_rpc_method_handler(self._guarded(self._watch)),
            "Play": grpc.stream_stream_rpc_method_handler(self._guarded(self._play)),
        }
        for method in SERVICE.methods:
            caller = WHO_MAY_CALL[method.name]
            if method.name not in handlers:
                unary = self._guarded(self._unary(method.name, caller))
                handlers[method.name] = grpc.unary_unary_rpc_method_handler(unary)
        server.add_generic_rpc_handlers(
            [grpc.method_handlers_generic_handler(SERVICE.full_name, handlers)]
        )

    def _unary(self, name: str, caller: Caller) -> Handler:
        method, kind = getattr(self._service, name), getattr(pb, f"{name}Request")
        ladder = self._service.ladder

        def answer(data: bytes, peer: str) -> bytes:
            request = self._decode(kind, data)
            if caller is Caller.VISITOR:
                response: Message | bytes = method(request, peer)
            else:
                response = method(request, *self._service.find(name, request.token), peer)
            return response if isinstance(response, bytes) else response.SerializeToString()

        async def handle(data: bytes, context: Context) -> bytes:
            peer = peer_of(context)
            if caller is Caller.VISITOR:
                request = self._decode(kind, data)
                if not (ladder and ladder.vouches_for(request, request.password)):
                    await self._password.check(request.password, peer)
            return await self._share.run(peer, lambda: answer(data, peer), len(data))

        return handle

    async def _act(self, data: bytes, context: Context) -> bytes:
        if not await self._service.Act(self._decode(pb.ActRequest, data), lambda: peer_of(context)):
            await self._share.charge(peer_of(context))
        return b""  # An ActResponse has no fields.

    async def _watch(self, data: bytes, context: Context) -> None:
        request = self._decode(pb.WatchRequest, data)
        await self._service.Watch(request, self._writer(context), peer_of(context))

    async def _play(self, _: object, context: Context) -> None:
        async def read() -> pb.PlayRequest | None:
            try:
                data = await context.read()
            except grpc.aio.BaseError:  # The call has ended.
                return None
            return self._decode(pb.PlayRequest, data) if isinstance(data, bytes) else None

        await self._service.Play(read, self._writer(context), peer_of(context))

    def _writer(self, context: Context) -> Write:
        async def write(response: bytes) -> None:
            await self._flushed()
            await context.write(response)

        return write

    def _decode(self, kind: type[Request], data: bytes) -> Request:
        if self.closed is not None:
            raise Refusal(self.closed.reason, self.closed.message)
        try:
            return kind.FromString(data)
        except DecodeError:
            message = f"The request is not a valid {kind.__name__}. Check your generated code."
            raise Refusal(pb.REASON_MALFORMED_REQUEST, message) from None

    def _guarded(self, handler: Handler) -> Handler:
        async def handle(request: object, context: Context) -> bytes | None:
            try:
                response = await handler(request, context)
                await self._flushed()
                return response
            except grpc.aio.BaseError:
                return None  # The client went away in the middle of a write.
            except Exception as error:
                status = self._refuse(as_refusal(error))
            if self.closed is None:
                await self._share.charge(peer_of(context))
            await self._flushed()  # "That name is taken" tells of a change too.
            await context.abort(status.code, status.details, status.trailing_metadata)

        return handle

    def _refuse(self, refusal: Refusal) -> grpc.Status:
        self._metrics.refusals[reason_name(refusal.reason)] += 1
        return status_of(refusal.reason, refusal.message, refusal.details)
