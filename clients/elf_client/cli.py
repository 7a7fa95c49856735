"""`elf-client`: reads the command line, picks a terminal, and says how it ended."""

import asyncio
import os
import signal
import sys
from argparse import Namespace
from collections.abc import Awaitable, Callable
from contextlib import suppress
from importlib import import_module

from elf_client.options import read_options
from elf_client.ui.charset import is_capable_terminal, printable, terminal_encoding, use_charset
from elf_client.ui.terminal import Terminal
from elf_client.ui.text import unstyled
from elf_process.stopping import until_stopped
from elf_session.errors import Failure
from elf_session.files import why
from elf_words.language import _, listing


def main() -> None:
    # Bots are started while gRPC is busy, and its handlers for a fork can abort the child.
    os.environ.setdefault("GRPC_ENABLE_FORK_SUPPORT", "0")
    use_charset(terminal_encoding(), plain=False)
    options = read_options(sys.argv[1:])
    has_terminal = all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout))
    plain = options.plain or not is_capable_terminal()
    use_charset(terminal_encoding(), plain)
    try:
        if options.verify:
            sys.exit(_verify(options))
        elif options.standings:
            _print_standings(options)
        elif options.replay or options.review:
            _look_back(options, plain, has_terminal and not options.json)
        else:
            from elf_client.start import Start

            _run(plain, lambda terminal: Start(terminal, options).run())
    except Failure as failure:
        sys.exit(printable(str(failure)))
    except OSError as error:  # The output is on a full disk, or its reader has had enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        text = _("Cannot go on: {why}.").format(why=why(error))
        sys.exit(1 if isinstance(error, BrokenPipeError) else printable(text))
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)


def _verify(options: Namespace) -> int:
    from elf_client.storage.records import open_record

    try:
        record = open_record(options.verify)
    except Failure as failure:
        print(printable(str(failure)), flush=True)
        return 1
    winners = listing([record.players[seat].name for seat in record.result.winners])
    text = _("OK: the commitment, all {moves} moves and the result check out. Won by {winners}.")
    print(printable(text.format(moves=len(record.moves), winners=winners)), flush=True)
    return 0


def _print_standings(options: Namespace) -> None:
    from elf_client.online.ladder import standings_text
    from elf_client.servers.server import Server

    server = Server(options.host, options.password, options.tls, options.tls_ca)
    print("\n".join(map(printable, asyncio.run(standings_text(server)))), flush=True)


def _look_back(options: Namespace, plain: bool, interactive: bool) -> None:
    from elf_client.pages.finished_game import seat_named, show_finished_game
    from elf_client.pages.replay import replay_text
    from elf_client.pages.review_report import review_json, review_text
    from elf_client.storage.records import open_record

    record = open_record(options.replay or options.review)  # Checked, so no false game is shown.
    seat = seat_named(record, options.name) if options.review and options.name else None
    if interactive:
        first = bool(options.review)
        _run(plain, lambda terminal: show_finished_game(terminal, record, seat, review_first=first))
    elif options.json:
        print(review_json(record, seat), flush=True)
    else:
        for text in review_text(record, seat) if options.review else replay_text(record):
            print(unstyled(text))
        sys.stdout.flush()


def _run(plain: bool, flow: Callable[[Terminal], Awaitable[None]]) -> None:
    if plain:
        from elf_client.ui.plain import Plain

        import_module("elf_sdk")  # On Windows, importing grpc hangs while a thread reads the input.

        terminal: Terminal = Plain()
    else:
        from elf_client.ui.full_screen import FullScreen

        terminal = FullScreen()
    try:
        asyncio.run(until_stopped(terminal.run(flow(terminal))))
    finally:
        with suppress(OSError):  # The terminal may be gone.
            for text in dict.fromkeys(terminal.exit_messages):
                print(printable(text), flush=True)
