"""Joins the service to gRPC: decoding, who may call, and the status of every refusal.

The handlers take and give bytes. gRPC would answer an undecodable request with UNKNOWN, and the
streams' responses are already encoded.
"""

from collections.abc import Awaitable, Callable
from typing import Any, TypeAlias, TypeVar

import grpc
from google.protobuf.message import DecodeError, Message

from elf import v1 as pb
from elf.v1 import service_pb2
from elf_rules import Refusal
from elf_server.metrics import Metrics
from elf_server.transport.access import WHO_MAY_CALL, Caller
from elf_server.transport.fair_share import FairShare
from elf_server.transport.password import Password
from elf_server.transport.service import GameService
from elf_server.transport.status import as_refusal, reason_name, status_of

SERVICE = service_pb2.DESCRIPTOR.services_by_name["GameService"]
Context: TypeAlias = "grpc.aio.ServicerContext[bytes, bytes]"
Handler: TypeAlias = Callable[[Any, Context], Awaitable[bytes | None]]
Request = TypeVar("Request", bound=Message)


class Handlers:
    def __init__(
        self, service: GameService, password: Password, share: FairShare, metrics: Metrics
    ) -> None:
        self.closed: Refusal | None = None  # Once set, the answer to every request.
        self._service = service
        self._password = password
        self._metrics = metrics
        self._share = share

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

        def answer(data: bytes, peer: str) -> bytes:
            request = self._decode(kind, data)
            if caller is Caller.VISITOR:
                self._password.check(request.password, peer)
                response: Message | bytes = method(request, peer)
            else:
                response = method(request, *self._service.find(name, request.token), peer)
            return response if isinstance(response, bytes) else response.SerializeToString()

        async def handle(data: bytes, context: Context) -> bytes:
            peer = context.peer()
            return await self._share.run(peer, lambda: answer(data, peer), len(data))

        return handle

    async def _act(self, data: bytes, context: Context) -> bytes:
        if not await self._service.Act(self._decode(pb.ActRequest, data), context.peer):
            await self._share.charge(context.peer())
        return b""  # An ActResponse has no fields.

    async def _watch(self, data: bytes, context: Context) -> None:
        request = self._decode(pb.WatchRequest, data)
        await self._service.Watch(request, context.write, context.peer())

    async def _play(self, _: object, context: Context) -> None:
        async def read() -> pb.PlayRequest | None:
            try:
                data = await context.read()
            except grpc.aio.BaseError:  # The call has ended.
                return None
            return self._decode(pb.PlayRequest, data) if isinstance(data, bytes) else None

        await self._service.Play(read, context.write, context.peer())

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
                return await handler(request, context)
            except grpc.aio.BaseError:
                return None  # The client went away in the middle of a write.
            except Exception as error:
                status = self._refuse(as_refusal(error))
            if self.closed is None:
                await self._share.charge(context.peer())
            await context.abort(status.code, status.details, status.trailing_metadata)

        return handle

    def _refuse(self, refusal: Refusal) -> grpc.Status:
        self._metrics.refusals[reason_name(refusal)] += 1
        return status_of(refusal)
