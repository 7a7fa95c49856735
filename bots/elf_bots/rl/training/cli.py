"""The trainer's command line."""

import sys
from pathlib import Path

from elf_bots.command_line import make_folder, new_parser, whole_number, without_traceback
from elf_bots.extras import need_extra
from elf_bots.network import files

_NAME = "python -m elf_bots.rl.training"
_EXAMPLES = f"""examples:
  {_NAME} expert mine.npz                    from nothing
  {_NAME} expert mine.npz --start expert     on from the package's weights
  {_NAME} exploiter foe.npz --rival mine.npz --start mine.npz
  {_NAME} guard better.npz --start mine.npz
  {_NAME} judge judge.npz --start mine.npz

WEIGHTS is a file, or the name of weights in the package: expert, judge or exploiter."""


def main() -> None:
    parser = new_parser(_NAME, "Trains the network on two cores. Ctrl-C stops it.", _EXAMPLES)
    parser.add_argument(
        "what",
        choices=["expert", "guard", "polish", "specialist", "exploiter", "judge"],
        help="a player for all tables, its guard against exploiters, its polish at small tables, "
        "a player for simple opponents, one that beats its rivals, or the review's win chances",
    )
    parser.add_argument("out", type=Path, help="the file to save to. If it exists, the run resumes")
    parser.add_argument("--start", metavar="WEIGHTS", help="to begin with (default: by lot)")
    parser.add_argument(
        "--rival", metavar="WEIGHTS", action="append", default=[], help="a frozen opponent, or more"
    )
    parser.add_argument(
        "--decisions",
        type=whole_number(1),
        default=100_000_000,
        help="how many the run learns from, in all (default: 100000000)",
    )
    parser.add_argument(
        "--seats",
        type=whole_number(3, 30),
        nargs="+",
        default=[3, 4],
        help="the tables of an exploiter (default: 3 4)",
    )
    parser.add_argument("--seed", type=whole_number(0), default=1, help="(default: 1)")
    options = parser.parse_args()
    if options.what == "exploiter" and not options.rival:
        parser.error("an exploiter needs a --rival")
    if options.what == "judge" and not options.start:
        parser.error("a judge needs the player whose games it watches, as --start")
    with without_traceback(_NAME):
        try:
            need_extra("train", "Training")
            start = files.named(options.start) if options.start else None
            rivals = [files.named(name) for name in options.rival]
            saved = files.load(options.out) if options.out.exists() else None
        except (ImportError, ValueError) as error:
            sys.exit(f"{_NAME}: {error}")
        make_folder(options.out.parent)
        from elf_bots.rl.training import recipes, run  # They take seconds to load.

        plan = run.Run(start, saved, options.decisions, options.seed)
        players = {
            "expert": recipes.EXPERT,
            "guard": recipes.GUARD,
            "polish": recipes.POLISH,
            "specialist": recipes.SPECIALIST,
            "exploiter": recipes.exploiter(options.seats),
        }
        if options.what == "judge" and start:
            reports = run.train_judge(start, plan)
        else:
            reports = run.train(players[options.what], plan, rivals)
        for weights, news in reports:
            files.save(options.out, weights)
            print(news, flush=True)
