"""`elf-bot`: seats one or more bots at a server's table."""

import argparse
import asyncio
import json
import os
import secrets
import shlex
import sys
from collections.abc import Callable
from contextlib import AsyncExitStack, aclosing, redirect_stdout
from functools import partial
from pathlib import Path
from typing import NoReturn, TextIO
from urllib.parse import quote

from elf import v1 as pb
from elf_bots import ladder, turn
from elf_bots.catalog import BUILT_IN, COMMAND_PREFIX, FORMS, STRONGEST, enter_folder, load_strategy
from elf_bots.command_line import (
    make_folder,
    new_parser,
    printable,
    typed_path,
    whole_number,
    without_traceback,
)
from elf_bots.fault import StrategyFault
from elf_bots.group import BotGroup
from elf_bots.strategy import Strategy
from elf_bots.version import label_of
from elf_process.files import write_whole
from elf_process.stopping import until_stopped
from elf_rules import RecordError, dump_record, parse_record, verify_record
from elf_rules.record_file import MAX_RECORD_BYTES
from elf_rules.scoring import winners
from elf_rules.settings import MAX_PLAYERS, MIN_PLAYERS
from elf_sdk import Connection, Refused, Unreachable
from elf_sdk.address import DEFAULT_PORT, parse_address
from elf_words.ladder import forfeits

if sys.platform == "win32":
    from asyncio import run
else:
    from uvloop import run

EXAMPLES = """\
examples:
  elf-bot --host anna.local --table kitchen --count 2   two bots join the table "kitchen"
  elf-bot --count 4 --games 100 --json                  four bots play 100 games
  elf-bot --strategy mine.py                            the strategy in ./mine.py plays
  elf-bot --host uni.example --ladder --strategy mine   the bot in ./mine plays rated games
  elf-bot --strategy mine.py --retry game.json --move 9 what does it do there, and why?

ELF_ADDRESS, ELF_TABLE, ELF_NAME, ELF_PASSWORD, ELF_TLS, ELF_TLS_CA and ELF_SEED stand in for
missing flags."""


@without_traceback("elf-bot")
def main() -> None:
    options = _read_options()
    results = sys.stdout
    try:
        # What a strategy prints must not get between the JSON lines.
        with redirect_stdout(sys.stderr if options.json else sys.stdout):
            if options.retry:
                sys.exit(_retry(options, results))
            if options.house:
                playing = _play_for_the_house(options)
            elif options.ladder:
                playing = _climb(options, *_load_any(options.strategy), results)
            else:
                playing = _play(options, _load(options.strategy), results)
            interrupt = partial(turn.interrupt, asyncio.CancelledError())
            sys.exit(run(until_stopped(playing, options.until_stdin_closes, interrupt, "elf-bot")))
    except StrategyFault as fault:
        sys.exit(f"elf-bot: The strategy {options.strategy} {printable(str(fault))}")
    except (Refused, Unreachable, ValueError) as error:
        sys.exit(f"elf-bot: {error}")


def _read_options() -> argparse.Namespace:
    parser = new_parser("elf-bot", "Seats bots at an Elf Steine table.", EXAMPLES)
    add, env = parser.add_argument, os.environ.get
    add("--host", help="the server: NAME, NAME:PORT or an IP address (default: localhost)")
    add("--port", type=whole_number(1, 65535), help=f"its port (default: {DEFAULT_PORT})")
    add("--password", default=env("ELF_PASSWORD", ""), help="its password, if it has one")
    tls = env("ELF_TLS", "") not in ("", "0")
    add("--tls", action="store_true", default=tls, help="connect with TLS")
    add(
        "--tls-ca",
        type=typed_path,
        default=env("ELF_TLS_CA") or None,
        metavar="FILE",
        help="connect with TLS, and trust this certificate",
    )
    add(
        "--table",
        default=env("ELF_TABLE", ""),
        help="the table, made if it is missing (default: quick match)",
    )
    add(
        "--seats",
        type=whole_number(MIN_PLAYERS, MAX_PLAYERS),
        help="a table that it makes starts with exactly this many; without --table, it makes one",
    )
    add("--name", default=env("ELF_NAME", ""), help="default: the first free of bot-1, bot-2, ...")
    add(
        "--strategy",
        default=STRONGEST,
        help=f"{FORMS}; with --retry or --ladder also a program's folder or cmd:COMMAND "
        f"(default: {STRONGEST})",
    )
    add(
        "--count",
        type=whole_number(1, MAX_PLAYERS),
        default=1,
        metavar="K",
        help="seat K bots, all at one table (default: 1)",
    )
    add(
        "--games",
        type=whole_number(1),
        metavar="G",
        help="stay for G games (default: 1; on the ladder, until it is stopped)",
    )
    add(
        "--ladder",
        action="store_true",
        help="play rated games; the password is your key, and --name labels the version "
        "(default: by its code)",
    )
    add("--house", action="store_true", help="with --ladder and the house's key: play its bots")
    add(
        "--seed",
        type=whole_number(0),
        default=env("ELF_SEED") or None,
        metavar="N",
        help="make the bots' own chance repeatable",
    )
    add("--records", type=typed_path, metavar="DIR", help="save each game's record in this folder")
    add("--json", action="store_true", help="print one JSON line for each game")
    add("--retry", type=typed_path, metavar="FILE", help="join no table: decide in this record")
    add("--move", type=whole_number(1), metavar="N", help="the move to retry, from 1")
    add("--to-end", action="store_true", help="after that move, hear the rest of the game")
    # For our clients: plays the seat of ELF_TOKEN, and does not give it up.
    add("--until-stdin-closes", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if bool(options.retry) != bool(options.move) or (options.to_end and not options.retry):
        parser.error("To retry a move, give both --retry FILE and --move N.")
    if options.ladder and (options.count > 1 or options.seats or options.retry):
        parser.error("--ladder plays one seat at the host's table: no --count, --seats or --retry.")
    if options.house and not options.ladder:
        parser.error("--house needs --ladder.")
    for flag in ("records", "tls_ca"):  # A strategy that is a folder works in there.
        if path := getattr(options, flag):
            setattr(options, flag, path.absolute())
    for flag in ("name", "table", "password"):
        if any("\ud800" <= letter <= "\udfff" for letter in getattr(options, flag)):
            parser.error(f"The {flag} is not valid UTF-8. Check your terminal's encoding.")
    if options.seats and options.count > options.seats:
        parser.error(f"{options.count} bots do not fit in {options.seats} seats.")
    try:
        options.address = _address(options.host, options.port)
    except ValueError as error:
        parser.error(str(error))
    return options


def _address(host: str | None, port: int | None) -> str:
    if host is None:
        host = parse_address(os.environ.get("ELF_ADDRESS") or "localhost")
        if port:
            host = host.rpartition(":")[0]
    return parse_address(host, port or DEFAULT_PORT)


def _load(strategy: str) -> type[Strategy]:
    try:
        if (player := enter_folder(strategy)).startswith(COMMAND_PREFIX):
            raise ValueError(f"{strategy} is a program, not a strategy. Start it by itself.")
        return load_strategy(player)
    except ValueError as error:
        _stop_for_wrong_usage(str(error))


def _load_any(strategy: str) -> tuple[type[Strategy] | list[str], Callable[[], str]]:
    """A strategy or a program's command, and the label of its version as it would now play."""
    try:
        paths = [] if (player := enter_folder(strategy)) == strategy else [Path.cwd()]
        if player.startswith(COMMAND_PREFIX):
            command = shlex.split(player.removeprefix(COMMAND_PREFIX), posix=os.name != "nt") or [
                ""
            ]
            named = [Path(word) for word in command if os.path.isfile(word)]
            return command, partial(label_of, *(paths or named or [Path(command[0])]))
        kind = load_strategy(player)
    except ValueError as error:
        _stop_for_wrong_usage(str(error))
    file = Path(sys.modules[kind.__module__].__file__ or player)
    label = player if player in BUILT_IN else label_of(*paths or [file])
    return kind, lambda: label


def _retry(options: argparse.Namespace, results: TextIO) -> int:
    from elf_bots.retry import Retry  # It loads the clients' words.

    try:
        with options.retry.open("rb") as file:
            record = parse_record(file.read(MAX_RECORD_BYTES + 1))
        verify_record(record)
    except RecordError as error:
        sys.exit(f"elf-bot: {options.retry}: {printable(str(error))}")
    if options.move > len(record.moves):
        _stop_for_wrong_usage(f"{options.retry} has the moves 1 to {len(record.moves)}.")
    retry = Retry(record, options.move, results, options.json)
    try:
        player = enter_folder(options.strategy)
        is_program = player.startswith(COMMAND_PREFIX)
        bot = player.removeprefix(COMMAND_PREFIX) if is_program else load_strategy(player)
    except ValueError as error:
        _stop_for_wrong_usage(str(error))
    return retry.run(bot, options.seed, options.to_end)


def _stop_for_wrong_usage(sentence: str) -> NoReturn:
    print(f"elf-bot: {sentence}", file=sys.stderr)
    sys.exit(2)


async def _play(options: argparse.Namespace, kind: type[Strategy], results: TextIO) -> None:
    if options.records:
        make_folder(options.records)
    async with AsyncExitStack() as stack:
        connections = [
            await stack.enter_async_context(_connect(options)) for _ in range(options.count)
        ]
        bots = BotGroup(connections, options.name, pb.Settings(seats=options.seats), _tell)
        stack.push_async_callback(bots.leave)
        for game in range(options.games or 1):
            make = partial(turn.make, kind, options.seed, game)
            strategies = list(map(make, range(options.count)))  # One that fails takes no seat.
            if game:
                await bots.rematch()
            else:
                await bots.sit_down(options.table or _own_table(options.seats))
                if not options.json:
                    print(f"Seated at the table {bots.table} on {options.address}.", file=results)
            view = await bots.play(strategies, make)
            if options.records:
                _save(await bots.record(view.game_id), options.records)
            print(_as_json(view) if options.json else _as_text(game, view), file=results)


async def _climb(
    options: argparse.Namespace,
    bot: type[Strategy] | list[str],
    label: Callable[[], str],
    results: TextIO,
) -> None:
    if options.records:
        make_folder(options.records)
    async with _connect(options, patience=None) as connection:
        if isinstance(bot, list):
            variables = {"ELF_ADDRESS": options.address, "ELF_PASSWORD": options.password}
            variables |= {"ELF_TLS": "1" * options.tls, "ELF_TLS_CA": str(options.tls_ca or "")}
            play = ladder.as_program(bot, variables)
        else:
            play = ladder.as_strategy(connection, bot, options.seed, _tell)
        games = ladder.rated_games(connection, lambda: options.name or label(), play, _tell)
        async with aclosing(games):
            for game in range(options.games or sys.maxsize):
                record = await connection.get_game((await anext(games)).game_id)
                if options.records:
                    _save(record, options.records)
                print(_as_json(record) if options.json else _as_text(game, record), file=results)


async def _play_for_the_house(options: argparse.Namespace) -> None:
    async with _connect(options, patience=None) as connection:
        await ladder.play_for_the_house(connection, _tell)


def _connect(options: argparse.Namespace, patience: float | None = 600) -> Connection:
    how = {name: getattr(options, name) for name in ("password", "tls", "tls_ca")}
    return Connection(options.address, patience=patience, **how)


def _tell(sentence: str) -> None:
    print("elf-bot:", sentence, file=sys.stderr)


def _save(record: pb.GameRecord, folder: Path) -> None:
    name = quote(record.game_id, safe="")  # The server's word must not become a path.
    write_whole(folder / f"{name}.json", dump_record(record))


def _own_table(seats: int | None) -> str:
    """Quick match has no settings, so a number of seats needs a table with a name."""
    return f"bots-{secrets.token_hex(3)}" if seats else ""


def _as_json(view: pb.View | pb.GameRecord) -> str:
    return json.dumps(
        {
            "game_id": view.game_id,
            "players": [player.name for player in view.players],
            "errors": list(view.result.errors),
            "winners": winners(view.result, view.players),
        }
    )


def _as_text(game: int, view: pb.View | pb.GameRecord) -> str:
    names = [player.name for player in view.players]
    won = " and ".join(names[seat] for seat in winners(view.result, view.players)) or "Nobody"
    errors = ", ".join(map("{} {}".format, names, view.result.errors))
    return f"Game {game + 1}: {won} won. Errors: {errors}. {forfeits(view.players)}".rstrip()
