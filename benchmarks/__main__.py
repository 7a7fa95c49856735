"""Runs the benchmarks, on Linux. Use a quiet machine with two cores or more."""

import argparse

from benchmarks import browsers, classroom, cost, ladder, reviews, scale, simulator, start_up
from benchmarks.figures import Length

BENCHMARKS = {
    benchmark.__name__.replace("_", "-"): benchmark
    for benchmark in (
        cost.per_move,
        cost.late_rounds,
        cost.in_process,
        classroom.class_of_thirty,
        classroom.class_pages,
        classroom.starters_in_the_arena,
        scale.many_tables,
        scale.slow_disk,
        scale.many_games,
        scale.spectators,
        scale.flood,
        ladder.ladder,
        browsers.browsers,
        reviews.reviews,
        simulator.simulator,
        start_up.first_screen,
    )
}

parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("names", nargs="*", help=f"any of {', '.join(BENCHMARKS)} (default: all)")
parser.add_argument("--turns", type=int, default=3, help="how often to measure (default: 3)")
parser.add_argument(
    "--laps",
    type=int,
    default=20,
    help="in per-move, the laps that count in each turn (default: 20)",
)
options = parser.parse_args()
if unknown := set(options.names) - set(BENCHMARKS):
    parser.error(f"there is no benchmark {unknown.pop()!r}")
if min(options.turns, options.laps) < 1:
    parser.error("--turns and --laps must be 1 or more")
for name in options.names or BENCHMARKS:
    print(f"{name}: {BENCHMARKS[name].__doc__}", flush=True)
    BENCHMARKS[name](Length(options.turns, options.laps))
