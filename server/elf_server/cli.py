"""elf-server"""

import argparse
import logging
import os
import sys
from collections.abc import Callable
from contextlib import AsyncExitStack
from importlib.metadata import version
from pathlib import Path
from typing import TypeVar

from elf import v1 as pb
from elf_process.addresses import (
    ALL_INTERFACES,
    Address,
    host_and_port,
    parse_bind,
    reachable_at,
)
from elf_process.files import NoHomeFolder, data_folder
from elf_process.open_files import raise_open_file_limit
from elf_process.public_url import parse_url
from elf_process.stopping import on_stop
from elf_rules import Refusal
from elf_rules.ladder import KEY_PREFIX, is_key
from elf_rules.settings import check_settings, parse_settings
from elf_server.clock import Clock
from elf_server.host import invitations, process
from elf_server.host.announce import announcing
from elf_server.host.log import fill_closed_streams, logging_to_stderr, say
from elf_server.limits import BOTS_MOVE_SECONDS, HostOptions
from elf_server.startup_error import StartupError

log = logging.getLogger(__name__)

DEFAULT_PORT = 50051
LADDER_SEATS = 4
Number = TypeVar("Number", int, float)


def main() -> None:
    fill_closed_streams()
    options = _parse_arguments()
    os.environ.setdefault("GRPC_VERBOSITY", "NONE")  # grpc reads it when it is imported.
    try:
        if options.data is None:
            raise StartupError("This user has no home folder. Say where games are stored: --data.")
        if options.backup is not None:
            _back_up(options.data, options.backup)
        elif options.invite is not None:
            invitations.invite(options.data, options.invite, options.url)
        elif options.revoke is not None:
            invitations.revoke(options.data, options.revoke)
        elif options.house_key:
            invitations.print_house_key(options.data)
        else:
            process.calm_scheduler()
            with logging_to_stderr():
                process.run(_serve(options))
    except StartupError as error:
        say(f"elf-server: {error}", sys.stderr)
        sys.exit(1)
    except KeyboardInterrupt:  # Before the server had taken over Ctrl-C.
        pass


def _default_data() -> Path | None:
    try:
        return data_folder("server")
    except NoHomeFolder:
        return None


def _back_up(data: Path, file: Path) -> None:
    from elf_server.storage.backup import back_up

    on_stop(sys.exit)  # So that the unfinished copy is removed.
    back_up(data, file)
    say(f"backed up {data} to {file}", sys.stdout)


async def _serve(options: argparse.Namespace) -> None:
    from elf_server.host.tls import load_credentials, objection_of_clients
    from elf_server.transport.server import serving

    stop = process.stop_requested(options.until_stdin_closes)
    tls = load_credentials(options.tls_cert, options.tls_key) if options.tls_cert else None
    chosen = HostOptions(
        options.away_seconds,
        options.max_tables,
        options.seed,
        options.max_streams,
        # Such as the checker's: it ends with its parent, to whom its cards are no secret.
        is_thrown_away=options.until_stdin_closes and options.seed is not None,
        ladder=(options.ladder_settings or _ladder_settings("{}")) if options.ladder else None,
    )
    process.calm_garbage_collector()
    open_files = raise_open_file_limit()
    async with AsyncExitStack() as stack:
        port, registry, metrics = await stack.enter_async_context(
            serving(
                options.bind, options.port, options.data, chosen, Clock(), options.password, tls
            )
        )
        addresses = reachable_at(options.bind)
        lines = [f"listening on {host_and_port(options.bind, port)}"]
        hosts = [str(a) if port == DEFAULT_PORT else host_and_port(a, port) for a in addresses]
        flags = _flags_to_join(hosts[0], options)
        who = "on this machine, join" if addresses[0].is_loopback else "friends join"
        lines.append(f"{who} with: elf-client {flags}")
        if hosts[1:]:
            lines.append(f"other addresses of this machine: {', '.join(hosts[1:])}")
        if options.metrics_port is not None:
            metrics_port = metrics.serve(str(options.bind), options.metrics_port)
            lines.append(f"metrics at http://{host_and_port(addresses[0], metrics_port)}/metrics")
        lines.append(f"for phones and browsers, run: elf-web {flags}")
        if options.ladder:
            lines.append("the ladder is open; elf-server --invite FILE makes keys for it")
        objection = tls and await objection_of_clients(options.tls_cert, addresses[0], port)
        # One write, because programs read this, often from the same file that the log goes to.
        say("\n".join(lines), sys.stdout)
        if objection:
            log.warning("warning: elf-client and elf-bot cannot connect, because %s", objection)
        process.warn_of_too_few_files(open_files, options.max_tables)
        log.info("games are stored in %s; open tables: %d", options.data, len(registry.open))
        if options.seed is not None:
            log.warning("warning: whoever knows the --seed knows every deck; use it for tests only")
        if options.announce and not options.bind.is_loopback:
            await stack.enter_async_context(
                announcing(
                    options.bind, port, bool(options.password), bool(tls), options.announce_as
                )
            )
        await stop.wait()
        log.info("stopping; open games go on at the next start")


def _flags_to_join(host: str, options: argparse.Namespace) -> str:
    flags = "--host " + (f'"{host}"' if "[" in host else host)
    if options.tls_cert:
        flags += f" --tls-ca {options.tls_cert.name}"
    if options.password:
        flags += " --password PASSWORD"
    return flags


def _parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="elf-server", description="Hosts games of Elf Steine for people and bots."
    )
    add, port, defaults = parser.add_argument, _between(int, 0, 65535), HostOptions()
    add("--version", action="version", version=f"%(prog)s {version('elf-steine')}")
    add("--port", type=port, default=DEFAULT_PORT, help="0 picks a free one (default: %(default)s)")
    add(
        "--bind",
        type=_bind_address,
        default=ALL_INTERFACES,
        metavar="ADDRESS",
        help="the IP address to listen on (default: all interfaces)",
    )
    add(
        "--data",
        type=_path,
        default=_default_data(),
        metavar="DIR",
        help="where games are stored (default: %(default)s)",
    )
    add_task = parser.add_mutually_exclusive_group().add_argument
    add_task(
        "--backup",
        type=_file,
        metavar="FILE",
        help="copy the games of --data into FILE and exit; a server may be running",
    )
    add_task("--ladder", action="store_true", help="also host rated games for those with a key")
    add(
        "--ladder-settings",
        type=_ladder_settings,
        metavar="JSON",
        help=f"its house rules (default: {LADDER_SEATS} seats, {BOTS_MOVE_SECONDS} s for a move)",
    )
    add_task(
        "--invite",
        type=_path,
        metavar="FILE",
        help="print a key to the ladder for the name on each line, as CSV, and exit; - is stdin",
    )
    add("--url", type=_url, help="with --invite: the address of elf-web, for personal links")
    add_task("--revoke", metavar="NAME", help="end that entrant's key and exit; the games stay")
    add_task("--house-key", action="store_true", help="print the house bots' key and exit")
    add(
        "--password",
        default=os.environ.get("ELF_PASSWORD", ""),
        help="needed to list, make and join tables (default: $ELF_PASSWORD, or none)",
    )
    add("--tls-cert", type=_path, metavar="FILE", help="serve TLS with this PEM certificate")
    add("--tls-key", type=_path, metavar="FILE", help="the certificate's PEM key")
    add(
        "--away-seconds",
        type=_between(float, 0.001, 10**7),
        default=defaults.away_seconds,
        metavar="S",
        help="how long a player may be away until the stand-in plays (default: %(default)s)",
    )
    add(
        "--max-tables",
        type=_between(int, 1, 10**9),
        default=defaults.max_tables,
        metavar="N",
        help="the most tables that may be open (default: %(default)s)",
    )
    add(
        "--max-streams",
        type=_between(int, 1, 10**9),
        default=defaults.max_streams,
        metavar="N",
        help="the most streams on one connection (default: %(default)s)",
    )
    add("--announce-as", default="", metavar="NAME", help="default: the computer's name")
    add("--no-announce", dest="announce", action="store_false", help="do not announce by mDNS")
    add("--metrics-port", type=port, metavar="PORT", help="serve Prometheus metrics on this port")
    add(
        "--seed",
        type=int,
        metavar="N",
        help="derive each deck from N and the table's name; for tests and paired deals only",
    )
    add("--until-stdin-closes", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if bool(options.tls_cert) != bool(options.tls_key):
        parser.error("--tls-cert and --tls-key go together; give both")
    if options.ladder_settings and not options.ladder:
        parser.error("--ladder-settings needs --ladder")
    if options.url and options.invite is None:
        parser.error("--url needs --invite")
    if options.ladder and is_key(options.password):
        parser.error(f"the password begins with {KEY_PREFIX}, as only keys do; choose another")
    return options


def _ladder_settings(text: str) -> pb.Settings:
    try:
        settings = parse_settings(text)
        settings.seats = settings.seats or LADDER_SEATS
        settings.move_seconds = settings.move_seconds or BOTS_MOVE_SECONDS
        check_settings(settings)
    except (ValueError, Refusal) as error:
        raise argparse.ArgumentTypeError(str(error)) from None
    return settings


def _url(text: str) -> str:
    try:
        return parse_url(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def _between(kind: type[Number], low: Number, high: Number) -> Callable[[str], Number]:
    def parse(text: str) -> Number:
        try:
            if low <= (number := kind(text)) <= high:
                return number
        except ValueError:
            pass
        raise argparse.ArgumentTypeError(f"{text!r} is not a number from {low} to {high}")

    return parse


def _path(text: str) -> Path:
    return Path(os.path.expanduser(text))


def _file(text: str) -> Path:
    if text.endswith(("/", os.sep)) and not os.path.isdir(text):  # `Path` would drop the slash.
        raise argparse.ArgumentTypeError(f"{text!r} names a folder; name a file")
    return _path(text)


def _bind_address(text: str) -> Address:
    try:
        return parse_bind(text)
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is not an IP address") from None
