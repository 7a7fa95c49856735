"""The channel to one server, and the rule for trying again."""

import asyncio
import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TypeVar
from urllib.parse import quote

import grpc

from elf import v1 as pb
from elf.v1.service_pb2_grpc import GameServiceStub
from elf_process.files import read_small
from elf_sdk.errors import Refused, Unreachable, diagnose, read_refusal

Request = TypeVar("Request")
Response = TypeVar("Response")

FIRST_CONTACT_SECONDS = 6.0
CALL_SECONDS = 20.0
RETRY_SECONDS = 0.25
TROUBLE_SECONDS = 2.0
STREAMS_PER_CHANNEL = 500  # A server allows one connection only so many.
CHANNEL_OPTIONS = [
    # With the defaults, a dead link goes unnoticed for minutes. With these it takes 15 seconds.
    ("grpc.keepalive_time_ms", 10_000),
    ("grpc.keepalive_timeout_ms", 5_000),
    ("grpc.http2.ping_timeout_ms", 5_000),
    ("grpc.keepalive_permit_without_calls", 1),
    ("grpc.http2.max_pings_without_data", 0),
    ("grpc.initial_reconnect_backoff_ms", 250),
    ("grpc.max_reconnect_backoff_ms", 2_000),
    ("grpc.min_reconnect_backoff_ms", 5_000),  # Despite its name: the time one attempt may take.
    ("grpc.enable_http_proxy", 0),  # http_proxy would divert even 127.0.0.1.
    ("grpc.use_local_subchannel_pool", 1),  # A socket of its own, with a back-off of its own.
    ("grpc.enable_retries", 0),  # We retry, so gRPC need not keep a copy of what was sent.
    ("grpc.max_receive_message_length", 64 * 2**20),  # The record of a very long game.
]
# What gRPC itself reports, with no reason attached, when a connection breaks under a call.
_BROKEN = (
    grpc.StatusCode.CANCELLED,
    grpc.StatusCode.DEADLINE_EXCEEDED,
    grpc.StatusCode.INTERNAL,
    grpc.StatusCode.UNKNOWN,
)


class Link:
    def __init__(
        self, address: str, tls: bool, tls_ca: Path | None, patience: float | None
    ) -> None:
        self.address = address
        self.reached = False
        self._trouble: tuple[Refused, float] | None = None
        self._tls = tls or tls_ca is not None
        self._patience = math.inf if patience is None else patience
        target = f"dns:///{quote(address, safe='[]:')}"  # Or a host called "unix" is a scheme.
        if self._tls:
            credentials = grpc.ssl_channel_credentials(_read_ca(tls_ca) if tls_ca else None)
            self._connect = partial(grpc.aio.secure_channel, target, credentials, CHANNEL_OPTIONS)
        else:
            self._connect = partial(grpc.aio.insecure_channel, target, CHANNEL_OPTIONS)
        self._channels = [self._connect()]
        self.stub = GameServiceStub(self._channels[0])
        self._streams = {self.stub: 0}

    @property
    def trouble(self) -> Refused | None:
        """What the server has just given as its reason for being unavailable."""
        is_recent = self._trouble and time.monotonic() - self._trouble[1] < TROUBLE_SECONDS
        return self._trouble[0] if self._trouble and is_recent else None

    async def close(self) -> None:
        for channel in self._channels:
            await channel.close()

    @contextmanager
    def play(self) -> Iterator["grpc.aio.StreamStreamCall[pb.PlayRequest, pb.PlayResponse]"]:
        """A stream, on the first channel that has room for it."""
        if min(self._streams.values()) >= STREAMS_PER_CHANNEL:
            self._channels.append(self._connect())
            self._streams[GameServiceStub(self._channels[-1])] = 0
        stub = next(stub for stub, open in self._streams.items() if open < STREAMS_PER_CHANNEL)
        stream = stub.Play()
        self._streams[stub] += 1
        try:
            yield stream
        finally:
            self._streams[stub] -= 1
            stream.cancel()

    async def call(
        self, method: "grpc.aio.UnaryUnaryMultiCallable[Request, Response]", request: Request
    ) -> Response:
        """Calls until there is an answer. Every request of the protocol is safe to resend."""
        since = time.monotonic()
        while True:
            first_contact = max(since + FIRST_CONTACT_SECONDS - time.monotonic(), 1)
            try:
                response = await method(
                    request, timeout=CALL_SECONDS if self.reached else first_contact
                )
            except grpc.aio.AioRpcError as error:
                await self.wait_or_raise(error, since)
            else:
                self.reached = True
                return response

    async def wait_or_raise(self, error: grpc.aio.AioRpcError, since: float) -> None:
        """Returns when it is time to try again, after failures from `since` on."""
        refused = read_refusal(error)
        waited = time.monotonic() - since
        self.reached |= bool(refused.reason)
        if not self.reached:
            cause = diagnose(error, self._tls)
            if cause in ("certificate", "other_service") or waited > FIRST_CONTACT_SECONDS:
                raise Unreachable(self.address, cause) from None
        if not _will_pass(refused):
            raise refused from None
        if self.reached and waited > self._patience:
            raise (refused if refused.reason else Unreachable(self.address, "lost")) from None
        self._trouble = (refused, time.monotonic()) if refused.reason else self._trouble
        await asyncio.sleep(RETRY_SECONDS)


def _will_pass(refused: Refused) -> bool:
    return (
        refused.code == grpc.StatusCode.UNAVAILABLE
        or (refused.code in _BROKEN and not refused.reason)
        # Streams that died with the link count against the limit until the server notices.
        or refused.reason == pb.REASON_TOO_MANY_STREAMS
    )


def _read_ca(path: Path) -> bytes:
    try:
        pem = read_small(path)
    except OSError as error:
        raise ValueError(f"Cannot read the certificate {path}: {error.strerror}.") from None
    start = pem.find(b"-----BEGIN CERTIFICATE-----")
    if start < 0:
        raise ValueError(f"{path} is not a certificate in PEM format.")
    return pem[start:]
