"""The address that one outside command is given.

Behind it is the real server. The door answers only `JoinTable` itself, with a seat that the arena
has already taken. So commands get the seats meant for them in whatever order they start, and the
arena holds the token that it needs to play on when a command fails.
"""

import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import grpc

from elf import v1 as pb

_JOIN = "/elf.v1.GameService/JoinTable"
_CALLS_AT_ONCE = 16  # More than the streams that a token may have.


class Door(grpc.GenericRpcHandler):
    def __init__(self, server: grpc.Channel, seat: pb.JoinTableResponse) -> None:
        self.joined = threading.Event()
        self._channel = server
        self._seat = seat
        self._listener = grpc.server(
            ThreadPoolExecutor(_CALLS_AT_ONCE),
            handlers=[self],
            options=[("grpc.so_reuseport", 0), ("grpc.http2.max_ping_strikes", 0)],
        )
        self.address = f"127.0.0.1:{self._listener.add_insecure_port('127.0.0.1:0')}"
        self._listener.start()

    def close(self) -> None:
        self._listener.stop(None)

    def service(self, call: grpc.HandlerCallDetails) -> "grpc.RpcMethodHandler[bytes, bytes]":
        if call.method == _JOIN:
            return grpc.unary_unary_rpc_method_handler(self._join)
        # On the wire, every kind of call is a stream in each direction.
        return grpc.stream_stream_rpc_method_handler(partial(self._pass_on, call.method))

    def _join(self, request: bytes, context: grpc.ServicerContext) -> bytes:
        self.joined.set()
        return self._seat.SerializeToString()

    def _pass_on(
        self, method: str, requests: Iterator[bytes], context: grpc.ServicerContext
    ) -> Iterator[bytes]:
        forward: grpc.StreamStreamMultiCallable[bytes, bytes] = self._channel.stream_stream(method)
        call = forward(_until_hung_up(requests))

        def hang_up() -> None:
            call.cancel()

        if not context.add_callback(hang_up):
            hang_up()
        try:
            yield from call
        except grpc.RpcError:
            context.set_trailing_metadata(call.trailing_metadata() or ())
            context.abort(call.code(), call.details() or "")


def _until_hung_up(requests: Iterator[bytes]) -> Iterator[bytes]:
    try:
        yield from requests
    except grpc.RpcError:
        return
