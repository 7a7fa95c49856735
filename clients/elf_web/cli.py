"""`elf-web`: serves the game to browsers."""

import argparse
import os
import sys

from elf_bots.command_line import new_parser, typed_path, whole_number, without_traceback
from elf_process.addresses import ALL_INTERFACES, Address, parse_bind
from elf_process.public_url import parse_url
from elf_process.stopping import until_stopped
from elf_process.web import WEB_PORT
from elf_sdk.address import DEFAULT_PORT, parse_address
from elf_session.errors import Failure

if sys.platform == "win32":
    from asyncio import run
else:
    from uvloop import run

LONGEST_PASSWORD = 1000  # It must fit into a form, in any script.
EXAMPLES = """\
examples:
  elf-web                      host a game night; friends scan the QR code
  elf-web --share              the same for friends anywhere, by a secret link
  elf-web --ladder             host a ladder too, with its house bots and its pages
  elf-web --host anna.local    let browsers play on Anna's server

ELF_PASSWORD stands in for --password."""


@without_traceback("elf-web")
def main() -> None:
    options = _read_options()
    from elf_web.serving import serve  # --help need not wait for it.

    try:
        sys.exit(run(until_stopped(serve(options), options.until_stdin_closes)))
    except Failure as failure:
        sys.exit(f"elf-web: {failure}")


def _read_options() -> argparse.Namespace:
    parser = new_parser("elf-web", "Serves Elf Steine to phones and other browsers.", EXAMPLES)
    add, port = parser.add_argument, whole_number(0, 65535)
    add("--host", help="the game's server, as HOST or HOST:PORT (default: start one here)")
    add("--port", type=port, default=DEFAULT_PORT, help="its port (default: %(default)s)")
    add(
        "--password",
        default=os.environ.get("ELF_PASSWORD", ""),
        help="its password; each guest is asked for it once",
    )
    add("--tls", action="store_true", help="connect to --host with TLS")
    add("--tls-ca", type=typed_path, metavar="FILE", help="the same, and trust this certificate")
    add(
        "--web-port",
        type=port,
        default=WEB_PORT,
        help="the port for browsers; 0 picks a free one (default: %(default)s)",
    )
    add(
        "--bind",
        type=_address,
        default=ALL_INTERFACES,
        metavar="ADDRESS",
        help="listen only there, with all that it starts (default: everywhere)",
    )
    add(
        "--data",
        type=typed_path,
        metavar="DIR",
        help="where games and guests are stored (default: as for elf-server)",
    )
    add("--ladder", action="store_true", help="host a ladder; elf-server --invite makes its keys")
    add("--ladder-settings", metavar="JSON", help="its house rules, as for elf-server")
    way_in = parser.add_mutually_exclusive_group().add_argument
    way_in("--url", type=_url, help="the address by which guests come, for every link")
    way_in(
        "--share",
        action="store_true",
        help="make a secret link that works from anywhere, through Cloudflare; needs cloudflared",
    )
    add("--web-cert", type=typed_path, metavar="FILE", help="serve HTTPS with this certificate")
    add("--web-key", type=typed_path, metavar="FILE", help="its private key")
    add("--until-stdin-closes", action="store_true", help=argparse.SUPPRESS)
    add("--while-running", type=int, action="append", help=argparse.SUPPRESS)  # Processes.
    options = parser.parse_args()
    if bool(options.web_cert) != bool(options.web_key):
        parser.error("--web-cert and --web-key go together.")
    if options.ladder_settings and (options.host or not options.ladder):
        parser.error("--ladder-settings needs --ladder, and no --host: the server has the rules.")
    if options.share and options.web_cert:
        parser.error("--share brings its own HTTPS. Leave out --web-cert and --web-key.")
    if len(options.password) > LONGEST_PASSWORD:
        parser.error(f"A password has at most {LONGEST_PASSWORD:,} characters.")
    if options.host is None and (options.tls or options.tls_ca):
        parser.error("--tls and --tls-ca need --host. For HTTPS, use --web-cert and --web-key.")
    if any("\ud800" <= letter <= "\udfff" for letter in options.password):
        parser.error("The password is not valid UTF-8. Check your terminal's encoding.")
    if options.host is not None:
        try:
            options.host = parse_address(options.host, options.port)
        except ValueError as error:
            parser.error(str(error))
    return options


def _url(text: str) -> str:
    try:
        return parse_url(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def _address(text: str) -> Address:
    try:
        return parse_bind(text)
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is not an IP address") from None
