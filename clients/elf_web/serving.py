"""From the options to a site that listens, and back down."""

import asyncio
import errno
import gc
import logging
import secrets
import socket
import ssl
import sys
from argparse import Namespace
from collections.abc import Awaitable, Callable, Coroutine, Iterator
from contextlib import AsyncExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path

import psutil
import uvicorn

from elf import v1 as pb
from elf_process.addresses import from_here, host_and_port, reachable_at
from elf_process.files import NoHomeFolder, data_folder, read_small
from elf_process.open_files import raise_open_file_limit
from elf_sdk import Connection, Refused, Unreachable
from elf_session.errors import Failure
from elf_session.hosting import THROUGH_CLOUDFLARE, HostedServer, find_cloudflared, is_open
from elf_session.qr import qr_lines
from elf_web.drawing import compile_ladder_pages
from elf_web.guests import Guests
from elf_web.house import house_key, keep_playing
from elf_web.site import Door, Site
from elf_web.tunnel import open_tunnel
from elf_web.web.app import make_app
from elf_web.web.guard import LARGEST_FORM
from elf_words.language import _

KEY_BYTES = 10
WHITE_ON_BLACK, PLAIN = "\x1b[38;5;231;48;5;16m", "\x1b[0m"


class _WebServer(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        yield  # elf_process has them.


async def serve(options: Namespace) -> None:
    logging.basicConfig(format="elf-web: %(message)s")
    _check_certificate(options)
    if options.share:
        find_cloudflared()
    raise_open_file_limit()
    folder, hosted, remarks = _data_folder(options), None, []
    async with AsyncExitStack() as stack:
        listener = stack.enter_context(_listen(options))
        port = listener.getsockname()[1]
        if not (address := options.host):
            note, flags = folder / "server.json", [f"--data={options.data}"] * bool(options.data)
            flags += ["--ladder"] * options.ladder
            flags += [f"--ladder-settings={options.ladder_settings}"] * bool(
                options.ladder_settings
            )
            hosted = HostedServer(note, options.port, options.password, *flags, bind=options.bind)
            stack.push_async_callback(_stop, hosted)
            command, address = await hosted.start(), hosted.address
            remark = f"A server was already running at {address}. The guests play there."
            remarks.append(f"In a terminal, friends type: {command}" if command else remark)
        connect = partial(
            Connection, address, patience=None, tls=options.tls, tls_ca=options.tls_ca
        )
        await _check_server(connect, options.password)
        has_ladder = await _accepts(connect(password=options.password), Connection.list_standings)
        if options.ladder and not has_ladder:
            raise Failure(f"The server at {address} has no ladder. Start it again with --ladder.")
        guests = Guests(folder / "guests.sqlite3", address.rpartition(":")[0])
        stack.push_async_callback(guests.file.close)

        scheme, duties = "https" if options.web_cert else "http", []
        urls = [f"{scheme}://{host_and_port(each, port)}" for each in reachable_at(options.bind)]
        door = Door(options.url or urls[0], bool(options.url), options.password, key="")
        if options.share:
            origin = f"http://{host_and_port(from_here(options.bind), port)}"
            tunnel = await stack.enter_async_context(open_tunnel(origin))
            door = Door(tunnel.url, True, options.password, key=secrets.token_hex(KEY_BYTES))
            remarks.append(_(THROUGH_CLOUDFLARE))
            duties.append(tunnel.watch())
        elif urls[1:] and not options.url:
            remarks.insert(0, f"Other addresses of this machine: {', '.join(urls[1:])}")
        if options.while_running:
            duties.append(_while_running(options.while_running))
        elif hosted:
            duties.append(hosted.keep_running())

        if has_ladder:
            compile_ladder_pages()
            remarks.append(f"The ladder: {door.link}/ladder and {door.link}/screen/ladder")
        if options.ladder:
            # Another's server must not learn the key of the one that is usually run here.
            key = "" if options.host and not options.data else await house_key(options)
            if key and await _accepts(connect(password=key), Connection.get_entrant):
                duties.append(keep_playing(options, address, key))
            else:
                remarks.append("No house bots play. They need the server's own folder as --data.")

        site = Site(partial(connect, password=options.password), guests, door, has_ladder)
        stack.push_async_callback(site.evenings.close)
        await site.evenings.wake_bots()
        gc.freeze()  # To go through all that was imported would hold up every table.
        _say(f"listening on {host_and_port(options.bind, port)}", *_invitation(door.link), *remarks)
        await _run(_WebServer(_config(site, options)), listener, duties)


async def _run(
    server: _WebServer, listener: socket.socket, duties: list[Coroutine[None, None, None]]
) -> None:
    """Until one of the duties ends."""
    serving = asyncio.create_task(server.serve([listener]))
    tasks = list(map(asyncio.create_task, duties))
    try:
        done, _rest = await asyncio.wait([serving, *tasks], return_when=asyncio.FIRST_COMPLETED)
        done.pop().result()
    finally:
        server.should_exit = True
        for task in tasks:
            task.cancel()
        await asyncio.wait([serving, *tasks])


async def _while_running(pids: list[int]) -> None:
    for pid in pids:
        with suppress(psutil.Error):
            process = psutil.Process(pid)
            while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                await asyncio.sleep(0.5)


def _config(site: Site, options: Namespace) -> uvicorn.Config:
    return uvicorn.Config(
        make_app(site),
        lifespan="off",
        log_config=None,
        log_level="error",
        access_log=False,
        server_header=False,
        http="h11",  # It has a limit for a request's head.
        forwarded_allow_ips=["127.0.0.1", "::1"],
        ws="websockets-sansio",
        ws_max_size=LARGEST_FORM,
        ws_per_message_deflate=False,  # It would take a third of a megabyte for each page.
        timeout_graceful_shutdown=2,
        ssl_certfile=options.web_cert,
        ssl_keyfile=options.web_key,
    )


def _invitation(link: str) -> Iterator[str]:
    yield f"Friends scan this code, or open: {link}/"
    with suppress(UnicodeEncodeError):  # This output has no blocks.
        "▀▄█".encode(sys.stdout.encoding)
        for line in qr_lines(f"{link}/"):
            yield f"{WHITE_ON_BLACK}{line}{PLAIN}" if sys.stdout.isatty() else line
    yield f"For a television or a projector: {link}/screen"


def _say(*lines: str) -> None:
    """In one write, because a program may read the first line and close the pipe."""
    with suppress(OSError):
        print("\n".join(lines), flush=True)


def _listen(options: Namespace) -> socket.socket:
    family = socket.AF_INET6 if options.bind.version == 6 else socket.AF_INET
    try:
        return socket.create_server((str(options.bind), options.web_port), family=family)
    except OSError as error:
        causes: dict[int | None, str] = {
            errno.EADDRINUSE: "the port is in use. Choose another with --web-port",
            errno.EADDRNOTAVAIL: "that is no address of this machine",
            errno.EACCES: "permission denied. Choose a --web-port above 1023",
        }
        where = host_and_port(options.bind, options.web_port)
        raise Failure(f"Cannot listen on {where}: {causes.get(error.errno, error)}.") from None


def _check_certificate(options: Namespace) -> None:
    if options.web_cert:
        try:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            for file in (options.web_cert, options.web_key):
                read_small(file)
            context.load_cert_chain(options.web_cert, options.web_key, password="")
        except ssl.SSLError:
            raise Failure(
                f"{options.web_cert} and {options.web_key} are not a certificate and its key, in "
                "PEM format and without a passphrase."
            ) from None
        except OSError as error:
            raise Failure(f"Cannot read {error.filename}: {error.strerror}.") from None


async def _check_server(connect: Callable[..., Connection], password: str) -> None:
    try:
        async with connect(password=password) as connection:
            await connection.list_games(1)
        if password and await is_open(connect()):
            raise Failure(
                f"The server at {connection.address} has no password, so anyone could come in "
                "there. Start it with the password too."
            )
    except (Refused, Unreachable, ValueError) as error:
        is_password = isinstance(error, Refused) and error.reason == pb.REASON_WRONG_PASSWORD
        raise Failure(f"{error} Give it with --password." if is_password else str(error)) from None


async def _accepts(connection: Connection, call: Callable[[Connection], Awaitable[object]]) -> bool:
    with suppress(Refused):
        async with connection:
            await call(connection)
        return True
    return False


def _data_folder(options: Namespace) -> Path:
    with suppress(NoHomeFolder):
        return Path(options.data, "web") if options.data else data_folder("web")
    raise Failure("This user has no home folder. Say where games and guests are stored: --data.")


async def _stop(hosted: HostedServer) -> None:
    """It stays for those who play without `elf-web`."""
    if hosted.pid:
        with suppress(Refused):  # It wants another password.
            if not await hosted.connected_players():
                return await asyncio.to_thread(hosted.stop)
        _say(hosted.how_to_stop())
