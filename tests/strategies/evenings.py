"""What a strategy wins over an evening, in even shares.

Run it with the strategy, the field, the number of evenings and table sizes:
`python -m tests.strategies.evenings expert steady 300 5 6 8 10`. With `--many`, it takes a
quarter of the seats, so that a large table needs fewer games.
"""

import argparse
import statistics
from random import Random

from elf import v1 as pb
from elf_bots import turn
from elf_bots.catalog import load_strategy
from elf_bots.local_game import play_local_game
from elf_bots.strategies.pool.early import EARLY
from elf_bots.strategies.pool.held_out import HELD_OUT

FIELDS = {"early": EARLY, "held_out": HELD_OUT}


def evening(kind, field, seats, number, games, copies=1):
    """By game: the share that `kind` wins, in even shares."""
    random, records, shares = Random(f"evening {number}"), [], []
    own, kinds = random.sample(range(seats), copies), random.choices(field, k=seats)
    kinds = [kind if seat in own else other for seat, other in enumerate(kinds)]
    for game in range(games):
        players = [turn.make(each, number, game, at) for at, each in enumerate(kinds)]
        players = [turn.remind(player, records) for player in players]
        record = play_local_game(pb.Settings(), players, random.randbytes(32)).record()
        records.append(record.SerializeToString())
        winners = record.result.winners
        shares.append(seats * len({*own} & {*winners}) / len(winners) / copies)
    return shares


def interval(values):
    margin = 1.96 * statistics.stdev(values) / len(values) ** 0.5
    return f"{statistics.mean(values):.2f} ± {margin:.2f}"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", type=load_strategy)
    parser.add_argument("field", type=lambda name: FIELDS.get(name) or [load_strategy(name)])
    parser.add_argument("evenings", type=int)
    parser.add_argument("sizes", type=int, nargs="+")
    parser.add_argument("--many", action="store_true")
    options = parser.parse_args()
    for seats in options.sizes:
        copies = max(seats // 4 * options.many, 1)
        shares = [
            evening(options.kind, options.field, seats, number, 3, copies)
            for number in range(options.evenings)
        ]
        first, later, every = (
            interval([statistics.mean(each[games]) for each in shares])
            for games in (slice(1), slice(1, 3), slice(3))
        )
        print(f"{seats} seats: first game {first}, later {later}, all {every}", flush=True)
