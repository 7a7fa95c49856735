"""Puts the parts together behind one gRPC server."""

import errno
import os
import socket
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import NoReturn

import grpc
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection

from elf import v1 as pb
from elf_process.addresses import Address, host_and_port
from elf_process.causes import cause_of
from elf_rules import Refusal
from elf_server import limits
from elf_server.clock import Clock
from elf_server.host.log import say
from elf_server.host.tls import UNSERVABLE
from elf_server.lobby.lobby import Lobby
from elf_server.lobby.registry import Registry
from elf_server.metrics import Metrics
from elf_server.startup_error import StartupError
from elf_server.storage.database import flushing, open_database
from elf_server.storage.flusher import Flusher
from elf_server.storage.journal import Journal
from elf_server.transport.fair_share import FairShare
from elf_server.transport.handlers import SERVICE, Handlers
from elf_server.transport.password import Password
from elf_server.transport.service import GameService

OPTIONS = [
    ("grpc.so_reuseport", 0),  # Or a second server would silently take half of the players.
    ("grpc.max_receive_message_length", limits.REQUEST_BYTES),
    # With the defaults, a dead link goes unnoticed for minutes. With these it takes 15 seconds.
    ("grpc.keepalive_time_ms", 10_000),
    ("grpc.keepalive_timeout_ms", 5_000),
    ("grpc.http2.ping_timeout_ms", 5_000),
    ("grpc.keepalive_permit_without_calls", 1),
    ("grpc.http2.max_pings_without_data", 0),
    ("grpc.http2.min_ping_interval_without_data_ms", 5_000),
    # After a restart all seats come back at once. gRPC would cancel calls beyond the first 1,000.
    ("grpc.server.max_pending_requests", 100_000),
    ("grpc.server.max_pending_requests_hard_limit", 100_000),
]


@asynccontextmanager
async def serving(
    address: Address,
    port: int,
    data: Path,
    options: limits.HostOptions,
    clock: Clock,
    password: str = "",
    credentials: grpc.ServerCredentials | None = None,
) -> AsyncIterator[tuple[int, Registry, Metrics]]:
    """Serves until the block ends, and gives the port first. Raises `StartupError`."""
    # Beyond this, calls wait in the client. Here they would wait in one queue with everyone's.
    calls = options.max_streams + limits.CALLS_BESIDE_STREAMS
    server = grpc.aio.server(options=[*OPTIONS, ("grpc.max_concurrent_streams", calls)])
    port = _bind(server, address, port, credentials)
    with open_database(data) as database, flushing(data) as flush, clock.running():
        flusher = Flusher((lambda: None) if options.is_thrown_away else flush, _give_up)
        flusher.flush()
        journal, metrics = Journal(database, flusher, clock.restart_countdowns), Metrics()
        registry = Registry(journal, options, clock, metrics)
        metrics.tables = registry.open
        share, lobby = FairShare(options.max_streams), Lobby(registry)
        ladder = None
        if options.ladder is not None:
            from elf_server.ladder.ladder import Ladder  # Only it needs NumPy.

            ladder = Ladder(database, journal, registry, options.ladder, clock)
        service = GameService(registry, lobby, ladder, share, clock, metrics)
        handlers = Handlers(service, Password(password, clock), share, metrics, flusher)
        handlers.add_to(server)
        checks = await _add_health_and_reflection(server)
        await server.start()
        try:
            yield port, registry, metrics
        finally:
            handlers.closed = Refusal(
                pb.REASON_SERVER_STOPPING, "The server is stopping. Try again when it is back."
            )
            if ladder:
                ladder.close()
            registry.close(handlers.closed)  # `stop` would wait for the streams.
            await checks.enter_graceful_shutdown()
            await server.stop(grace=0.3)
            flusher.flush()


def _give_up(error: OSError) -> NoReturn:
    """At once, as in a crash, so that nobody learns of what may be lost."""
    cause = cause_of(error)
    text = f"Cannot flush the games to the disk: {cause.what}. No confirmed move is lost."
    say(f"elf-server: {text} {cause.way_out}", sys.stderr)
    os._exit(1)


async def _add_health_and_reflection(server: grpc.aio.Server) -> "health.aio.HealthServicer":
    checks = health.aio.HealthServicer()
    await checks.set(SERVICE.full_name, health_pb2.HealthCheckResponse.SERVING)
    health_pb2_grpc.add_HealthServicer_to_server(checks, server)
    names = [SERVICE.full_name, health.SERVICE_NAME, reflection.SERVICE_NAME]
    reflection.enable_server_reflection(names, server)
    return checks


def _bind(
    server: grpc.aio.Server, address: Address, port: int, tls: grpc.ServerCredentials | None
) -> int:
    target = host_and_port(address, port)
    obstacle = _why_not(address, port)  # First, because gRPC keeps the port even when it fails.
    try:
        return server.add_secure_port(target, tls) if tls else server.add_insecure_port(target)
    except RuntimeError:
        if tls and not obstacle:
            raise StartupError(UNSERVABLE) from None
        raise StartupError(
            f"Cannot listen on {target}: {obstacle or 'gRPC refused the address.'}"
        ) from None


def _why_not(address: Address, port: int) -> str | None:
    """gRPC does not say why it cannot bind, so try the same with a plain socket."""
    family = socket.AF_INET6 if address.version == 6 else socket.AF_INET
    try:
        with socket.socket(family) as probe:
            if sys.platform != "win32":  # As gRPC does: the last run's connections may linger.
                probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            probe.bind((str(address), port))
    except OSError as error:
        way_out = {
            errno.EADDRINUSE: "Stop the program that has the port, or choose another --port.",
            errno.EACCES: "This user may not have that port. Choose another --port, above 1023.",
        }.get(error.errno or 0, "Give --bind an address of this machine, or leave it out.")
        return f"{(error.strerror or str(error)).lower()}. {way_out}"
    return None
