"""`elf-arena`: plays a tournament and prints the standings."""

import argparse
import json
import math
import os
import signal
import sys
from collections.abc import Generator
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from elf import v1 as pb
from elf_arena.confinement.copies import remove
from elf_arena.entry import Named, read_player, with_clear_names
from elf_arena.folder import Folder
from elf_arena.outcome import Played
from elf_arena.plan import Plan, Wish, WrongUsage, make_plan
from elf_arena.report import as_text, count_of
from elf_arena.run import Run
from elf_arena.spreadsheet import write_csv
from elf_arena.standings import Document
from elf_arena.supervisor import available_cores, work_here
from elf_arena.tournament import MOST_GAMES, ArenaError, Bot, Tournament
from elf_arena.tryout import Places
from elf_bots.catalog import BUILT_IN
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
from elf_process.family import Guard
from elf_process.stopping import on_stop
from elf_rules.settings import MAX_PLAYERS, MIN_PLAYERS, parse_settings

PLOT_FORMATS = ".png", ".svg", ".pdf"
# Quick ones that want different things of a game: long or short, quiet or fought.
COMPARISON_FIELD = "steady random Miser Fighter Egoist Planner"
EXAM_FIELD = "steady Accountant Miser Fighter Optimist Patron Brawler HighPredictor"
EXAMPLES = """\
examples:
  elf-arena expert steady steady steady              one against three
  elf-arena mine.py steady random --games 3000       the strategy in ./mine.py
  elf-arena "cmd:./my-bot" steady --out results      a program in any language
  elf-arena --compare new/ old/                      is the new version better?
  elf-arena --each students/* --out class --csv grades.csv --feedback feedback
                                                     an exam: a folder each, with bot.py or run"""


@without_traceback("elf-arena")
def main() -> None:
    on_stop(lambda _: signal.default_int_handler(signal.SIGINT, None))  # Each stops as Ctrl-C does.
    parser = _parser()
    options = parser.parse_intermixed_args()
    try:
        _check_usage(options)
        if options.scheduler:
            need_extra("cluster", "--scheduler")
        if options.plot:
            need_extra("plot", "--plot")
        for file in filter(None, (options.plot, options.csv)):
            make_folder(file.parent)
        if options.feedback:
            make_folder(options.feedback)
        if options.html:
            from elf_arena.pages import check_place

            check_place(options.html)
        with Guard("elf-arena-") as guard, ExitStack() as stack:
            stack.callback(remove, copies := guard.folder / "copies")
            folder = None
            if options.out or options.html or options.feedback:  # Pages need the records.
                folder = stack.enter_context(Folder(options.out or guard.folder / "out"))
            places = Places(copies, folder.builds if folder and options.out else copies)
            plan = make_plan(_wish(options), folder.stored_plan() if folder else {}, places)
            sys.exit(0 if _run(options, plan, folder) else INTERRUPTED)
    except WrongUsage as error:
        parser.error(printable(str(error)))
    except (ArenaError, ImportError) as error:
        sys.exit(f"elf-arena: {printable(str(error))}")


def _parser() -> argparse.ArgumentParser:
    parser = new_parser(
        "elf-arena", "Plays bots against each other, and says who is better.", EXAMPLES
    )
    add = parser.add_argument
    add(
        "players",
        nargs="*",
        type=_player,
        metavar="PLAYER",
        help=f"{', '.join(BUILT_IN)}, module:Class, FILE.py, FILE.py:Class, a folder or "
        "cmd:COMMAND; NAME=PLAYER names it",
    )
    add(
        "--compare",
        nargs=2,
        type=_player,
        metavar=("NEW", "OLD"),
        help="give both the same seats against the PLAYERs or a field of ours, until it is clear",
    )
    add(
        "--each",
        nargs="+",
        action="extend",
        type=_player,
        metavar="ENTRY",
        help="rank these: each takes the same seats against the PLAYERs or a field of ours",
    )
    add(
        "--games",
        type=whole_number(1, MOST_GAMES),
        metavar="G",
        help="best a multiple of the seats; with --compare or --each, for each (default: by field)",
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
    add(
        "--memory",
        type=whole_number(1, 10**7),
        metavar="MIB",
        help=f"an entry that uses more has a fault (default: {Tournament.memory})",
    )
    add("--trust", action="store_true", help="do not confine entries: they run with your rights")
    add("--workers", type=whole_number(1, 1024), metavar="N", help="default: one for each core")
    add("--scheduler", metavar="ADDRESS", help="play on this Dask cluster instead")
    add(
        "--out",
        type=typed_path,
        metavar="DIR",
        help="save records, output and results here, or go on from there",
    )
    add("--html", type=typed_path, metavar="DIR", help="write standings and replays as web pages")
    add("--feedback", type=typed_path, metavar="DIR", help="write each player's own pages")
    add("--csv", type=typed_path, metavar="FILE", help="write the standings for a spreadsheet")
    add("--plot", type=_picture, metavar="FILE", help="draw the standings: .png, .svg or .pdf")
    add("--json", action="store_true", help="print the standings as JSON")
    return parser


def _player(text: str) -> Named:
    try:
        return read_player(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def _settings(text: str) -> pb.Settings:
    try:
        settings = parse_settings(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None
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


def _check_usage(options: argparse.Namespace) -> None:
    players = [*options.players, *(options.compare or ()), *(options.each or ())]
    if not players:
        raise WrongUsage("Name at least one PLAYER, or two after --compare.")
    if options.compare and options.each:
        raise WrongUsage("Give --compare or --each, not both.")
    for word in sys.argv[1:]:  # As a * gives it, if a student has called a folder --trust.
        if word.startswith("-") and os.path.lexists(word):
            raise WrongUsage(f"{word} is the name of a file here, too. Rename it.")
    bots = [each.bot for each in players if each.bot.is_entry]
    for flag in ("out", "feedback") if options.html and bots else ():
        if (path := getattr(options, flag)) and _is_within(path, options.html):
            raise WrongUsage(
                f"--{flag} is not for the public. Put it outside the folder of --html."
            )
    for bot in bots if options.feedback else ():
        if bot.folder and _is_within(bot.folder, os.path.join(options.feedback, bot.name)):
            raise WrongUsage(f"--feedback would write into {bot.folder}. Choose another folder.")


def _is_within(path: Path | str, folder: Path | str) -> bool:
    return Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder))


def _wish(options: argparse.Namespace) -> Wish:
    settings = options.settings
    settings.seats = options.seats or settings.seats or (0 if options.players else 4)
    field = options.players or [
        Named(Bot(name, name if name in BUILT_IN else f"elf_bots.strategies.pool.tuning:{name}"))
        for name in (EXAM_FIELD if options.each else COMPARISON_FIELD).split()
    ]
    outputs = options.out, options.html, options.feedback, options.csv, options.plot
    return Wish(
        with_clear_names([*(options.compare or ()), *field, *(options.each or ())]),
        settings,
        is_comparison=bool(options.compare),
        field=len(field) if options.each else 0,
        games=options.games,
        seed=options.seed,
        timeout=options.timeout,
        memory=options.memory,
        trust=options.trust,
        workers=options.workers or len(available_cores()),
        is_sent=bool(options.scheduler),
        outputs=tuple(map(str, filter(None, outputs))),
    )


def _run(options: argparse.Namespace, plan: Plan, folder: Folder | None) -> bool:
    """Plays and reports. It is False if the user stopped it early."""
    run = Run(plan, folder)
    if run.done:
        print(f"{options.out} has {count_of(run.done, 'game')} already.", file=sys.stderr)
    is_whole = True
    try:
        run.play(partial(_play, options))
    except KeyboardInterrupt:
        is_whole = False
        advice = (
            "The same command goes on from here." if options.out else "With --out, it could go on."
        )
        print(f"Stopped after {run.done:,} of {run.games:,} games. {advice}", file=sys.stderr)
    if run.outcomes():
        _publish(options, run, folder)
    return is_whole


def _play(
    options: argparse.Namespace, tournament: Tournament, games: list[int], records: bool
) -> Generator[Played, None, None]:
    if options.scheduler:
        from elf_arena.cluster import play_on_cluster

        return play_on_cluster(tournament, games, options.scheduler, records)
    return work_here(tournament, "play", games, options.workers or len(available_cores()), records)


def _publish(options: argparse.Namespace, run: Run, folder: Folder | None) -> None:
    standings, commands = run.standings(), run.retry_commands(bool(options.out))
    if folder:
        folder.finish(standings)
    try:
        is_class = sum(bot.is_confined for bot in run.tournament.bots) > 1
        print(json.dumps(standings) if options.json else as_text(standings, commands, is_class))
    except OSError:  # As after `| head`. The files are wanted all the same.
        _draw(options, run, standings, folder)
        raise
    for name, command in commands.items() if options.json else ():
        print(printable(f"To see the first fault of {name} again: {command}"), file=sys.stderr)
    _draw(options, run, standings, folder)


def _draw(
    options: argparse.Namespace, run: Run, standings: Document, folder: Folder | None
) -> None:
    if options.plot:
        from elf_arena.plot import plot

        plot(standings, options.plot)
    if options.csv:
        write_csv(standings, options.csv)
    if folder and (options.html or options.feedback):
        from elf_arena.feedback import write_feedback
        from elf_arena.pages import Pages, write_standings

        pages = Pages(run.tournament, run.outcomes(), standings, folder)
        if options.html:
            write_standings(pages, options.html)
            print(f"The pages begin at {options.html / 'index.html'}.", file=sys.stderr)
        if options.feedback:
            write_feedback(pages, run.left_out, options.feedback)
            print(f"{options.feedback} has a folder for each player alone.", file=sys.stderr)
