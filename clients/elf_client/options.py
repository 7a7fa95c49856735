"""The command line."""

import argparse
import os
from itertools import pairwise
from pathlib import Path
from typing import Any

from elf_client.servers.server import DEFAULT_PORT, read_address
from elf_client.ui.charset import printable
from elf_session.errors import Mistake
from elf_words.language import LANGUAGES, N_, _, system_language, use_language

# What argparse says by itself. It looks these up with the same function as we do.
ARGPARSE_TEXTS = (
    N_("usage: "),
    N_("options"),
    N_("show this help message and exit"),
    N_("%(prog)s: error: %(message)s\n"),
    N_("argument %(argument_name)s: %(message)s"),
    N_("unrecognized arguments: %s"),
    N_("expected one argument"),
    N_("not allowed with argument %s"),
    N_("ignored explicit argument %r"),
    N_("invalid choice: %(value)r (choose from %(choices)s)"),
)


def read_options(arguments: list[str]) -> argparse.Namespace:
    """Also sets the language, which help and errors need first."""
    use_language(_language_in(arguments) or system_language())
    vars(argparse)["_"] = _
    parser = _Parser(
        prog="elf-client",
        description=_("Plays Elf Steine in the terminal. With no options it opens the start page."),
        allow_abbrev=False,
    )
    vars(parser)["color"] = False  # From Python 3.14 on. `printable` would spoil the escapes.
    add, only = parser.add_argument, parser.add_mutually_exclusive_group().add_argument
    host = _("the server: NAME, NAME:PORT or an IP address; alone, it looks for games on the LAN")
    only("--host", nargs="?", const="", help=host)
    only("--solo", action="store_true", help=_("play against two bots on this computer"))
    only("--tutorial", action="store_true", help=_("learn the game by playing it"))
    file = _("FILE")
    only("--replay", type=Path, metavar=file, help=_("step through a saved game"))
    only("--review", type=Path, metavar=file, help=_("show where a saved game was won or lost"))
    only("--verify", type=Path, metavar=file, help=_("check a saved game, and exit with 0 or 1"))
    add("--name", type=_text, help=_("your name; with --host it takes you straight to a table"))
    add("--table", type=_text, help=_("the table, made if it is missing (default: quick match)"))
    add("--watch", action="store_true", help=_("join as a spectator"))
    add("--ladder", action="store_true", help=_("play rated games; your key is the password"))
    add("--standings", action="store_true", help=_("print the ladder's standings, and exit"))
    add("--plain", action="store_true", help=_("line by line, for screen readers and pipes"))
    add("--json", action="store_true", help=_("with --review: print it as JSON"))
    add("--lang", choices=LANGUAGES, help=_("the language (default: the system's)"))
    add("--port", type=_port, default=DEFAULT_PORT, help=_("default: %(default)s"))
    add(
        "--password",
        type=_text,
        default=os.environ.get("ELF_PASSWORD", ""),
        help=_("the server's password (default: $ELF_PASSWORD)"),
    )
    add("--tls", action="store_true", help=_("connect with TLS"))
    add("--tls-ca", metavar=file, help=_("connect with TLS, and trust this certificate"))
    add("--version", action=_Version, nargs=0, help=_("show the version and exit"))
    options = parser.parse_args(arguments)
    if options.watch and (options.solo or options.tutorial):
        parser.error(_("--watch needs a server. Use it with --host."))
    if (options.ladder or options.standings) and not options.host:
        parser.error(_("The ladder needs a server. Give --host NAME."))
    if options.json and not options.review:
        parser.error(_("--json works only with --review."))
    if options.host is None and (options.watch or options.table) and not options.solo:
        options.host = ""
    try:
        options.host = options.host and read_address(options.host, options.port)
    except Mistake as mistake:
        parser.error(str(mistake))
    return options


def _language_in(arguments: list[str]) -> str | None:
    words = [word for argument in arguments for word in argument.split("=", 1)]
    named = [value for flag, value in pairwise(words) if flag == "--lang"]
    return named[-1] if named and named[-1] in LANGUAGES else None


def _port(text: str) -> int:
    if not (text.strip().isdecimal() and len(text) < 9 and 0 < int(text) < 2**16):
        raise argparse.ArgumentTypeError(_("a port is a number from 1 to 65535"))
    return int(text)


def _text(argument: str) -> str:
    """Bytes that the locale could not decode would make the request impossible to send."""
    return argument.encode("utf-8", "surrogateescape").decode("utf-8", "replace")


class _Parser(argparse.ArgumentParser):
    def _print_message(self, message: str, file: Any = None) -> None:
        super()._print_message("\n".join(map(printable, message.split("\n"))), file)


class _Version(argparse.Action):
    """Looks the version up only when asked, because that is slow."""

    def __call__(self, parser: argparse.ArgumentParser, *_rest: object, **_more: object) -> None:
        from importlib.metadata import version

        print(parser.prog, version("elf-steine"))
        parser.exit()
