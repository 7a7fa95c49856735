"""`elf-arena`: plays a tournament and prints the standings."""

import argparse
import json
import math
import os
import secrets
import signal
import sys
from collections.abc import Generator
from contextlib import closing, nullcontext, redirect_stdout
from pathlib import Path

from google.protobuf import json_format

from elf import v1 as pb
from elf_bots.arena.folder import Folder
from elf_bots.arena.outcome import Outcome, Played
from elf_bots.arena.progress import Progress
from elf_bots.arena.report import as_text, count_of
from elf_bots.arena.standings import Document, add_up
from elf_bots.arena.supervisor import play_here
from elf_bots.arena.tournament import COMMAND_PREFIX, ArenaError, Tournament
from elf_bots.catalog import BUILT_IN, load_strategy
from elf_bots.command_line import (
    INTERRUPTED,
    make_folder,
    new_parser,
    printable,
    typed_path,
    whole_number,
    without_traceback,
)
from elf_bots.extras import need_extra
from elf_process.stopping import on_stop
from elf_rules import Refusal
from elf_rules.settings import MAX_PLAYERS, MIN_PLAYERS, check_settings

DEFAULT_DEALS = 50
PLOT_FORMATS = ".png", ".svg", ".pdf"
EXAMPLES = """\
examples:
  elf-arena expert steady steady steady              one against three
  elf-arena mine:Greedy steady random --games 3000   the class Greedy in ./mine.py
  elf-arena "cmd:./my-bot" steady --out results      a program in any language"""


@without_traceback("elf-arena")
def main() -> None:
    on_stop(lambda _: signal.default_int_handler(signal.SIGINT, None))  # Each stops as Ctrl-C does.
    try:
        options = _read_options()
        if options.scheduler:
            need_extra("cluster", "--scheduler")
        if options.plot:
            need_extra("plot", "--plot")
        with Folder(options.out) if options.out else nullcontext() as folder:
            sys.exit(0 if _run(options, folder) else INTERRUPTED)
    except (ArenaError, ImportError) as error:
        sys.exit(f"elf-arena: {printable(str(error))}")


def _read_options() -> argparse.Namespace:
    parser = new_parser(
        "elf-arena", "Plays bots against each other, and says who is better.", EXAMPLES
    )
    add = parser.add_argument
    add(
        "players",
        nargs="+",
        type=_player,
        metavar="PLAYER",
        help=f"{', '.join(BUILT_IN)}, module:Class or cmd:COMMAND",
    )
    add(
        "--games",
        type=whole_number(1, 10**7),
        metavar="G",
        help=f"best a multiple of the seats (default: {DEFAULT_DEALS} for each seat)",
    )
    add(
        "--seats",
        type=whole_number(MIN_PLAYERS, MAX_PLAYERS),
        help="default: one each for 3 to 6 players, or else 4",
    )
    add("--settings", type=_settings, default="{}", metavar="JSON", help='as in {"stones": 13}')
    add("--seed", type=whole_number(0), metavar="N", help="the same seed gives the same games")
    add(
        "--timeout",
        type=_seconds,
        metavar="SECONDS",
        help=f"a decision that takes longer is a fault (default: {Tournament.timeout})",
    )
    add("--workers", type=whole_number(1, 1024), metavar="N", help="default: one for each core")
    add("--scheduler", metavar="ADDRESS", help="play on this Dask cluster instead")
    add(
        "--out",
        type=typed_path,
        metavar="DIR",
        help="save records and results here, or go on from there",
    )
    add("--plot", type=_picture, metavar="FILE", help="draw the standings: .png, .svg or .pdf")
    add("--json", action="store_true", help="print the standings as JSON")
    options = parser.parse_intermixed_args()
    named = len(options.players)
    settings = options.settings
    settings.seats = options.seats or settings.seats or (named if 3 <= named <= 6 else 4)
    try:
        check_settings(settings)
    except Refusal as refusal:
        parser.error(refusal.message)
    return options


def _player(text: str) -> str:
    if text.strip() == COMMAND_PREFIX:
        raise argparse.ArgumentTypeError('Write the command after cmd:, as in "cmd:./my-bot".')
    if not text.startswith(COMMAND_PREFIX):
        try:
            with redirect_stdout(sys.stderr):
                load_strategy(text)
        except ValueError as error:
            raise argparse.ArgumentTypeError(str(error)) from None
    return text


def _settings(text: str) -> pb.Settings:
    try:
        if not text.lstrip().startswith("{"):
            raise json_format.ParseError("It does not start with {.")
        settings = json_format.Parse(text, pb.Settings())
    except json_format.ParseError as error:
        raise argparse.ArgumentTypeError(
            f"{str(error).splitlines()[0]} Give a JSON object with any of "
            f"{', '.join(pb.Settings.DESCRIPTOR.fields_by_name)}."
        ) from None
    if settings.move_seconds:
        raise argparse.ArgumentTypeError("The arena has no move clock. Use --timeout.")
    return settings


def _seconds(text: str) -> float:
    try:
        if 0 < float(text) < math.inf:
            return float(text)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"{text!r} is not a number of seconds above 0")


def _picture(text: str) -> Path:
    if Path(text).suffix.lower() not in PLOT_FORMATS:
        raise argparse.ArgumentTypeError(f"{text!r} must end in {' or '.join(PLOT_FORMATS)}")
    return typed_path(text)


def _run(options: argparse.Namespace, folder: Folder | None) -> bool:
    """Plays and reports. It is False if the user stopped it early."""
    stored = folder.stored_plan() if folder else {}
    seed = stored.get("seed", secrets.randbelow(10**9)) if options.seed is None else options.seed
    timeout = options.timeout or stored.get("timeout", Tournament.timeout)
    tournament = Tournament(tuple(options.players), options.settings, seed, timeout)
    games: int = options.games or stored.get("games", DEFAULT_DEALS * tournament.seats)
    outcomes = folder.begin(tournament, games) if folder else {}
    games = max(games, len(outcomes))
    if options.plot:
        make_folder(options.plot.parent)
    if outcomes:
        print(f"{options.out} has {count_of(len(outcomes), 'game')} already.", file=sys.stderr)
    try:
        _play(options, tournament, games, outcomes, folder)
    except KeyboardInterrupt:
        advice = "The same command goes on from here." if folder else "With --out, it could go on."
        print(f"Stopped after {len(outcomes):,} of {games:,} games. {advice}", file=sys.stderr)
    if outcomes:
        _publish(options, add_up(tournament, outcomes.values()), folder)
    return len(outcomes) == games


def _play(
    options: argparse.Namespace,
    tournament: Tournament,
    games: int,
    outcomes: dict[int, Outcome],
    folder: Folder | None,
) -> None:
    missing = [game for game in range(games) if game not in outcomes][: games - len(outcomes)]
    if not missing:
        return
    source: Generator[Played, None, None]
    if options.scheduler:
        from elf_bots.arena.cluster import play_on_cluster

        source = play_on_cluster(tournament, missing, options.scheduler, bool(folder))
    else:
        source = play_here(tournament, missing, options.workers or _cores(), bool(folder))
    with closing(Progress(tournament.labels(), len(outcomes), games)) as progress, closing(source):
        for played in source:
            if folder:
                folder.add(played)
            outcomes[played.outcome.game] = played.outcome
            progress.add(played.outcome)


def _cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _publish(options: argparse.Namespace, standings: Document, folder: Folder | None) -> None:
    if folder:
        folder.finish(standings)
    print(json.dumps(standings) if options.json else as_text(standings))
    if options.plot:
        from elf_bots.arena.plot import plot

        plot(standings, options.plot)
