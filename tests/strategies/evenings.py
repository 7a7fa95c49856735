"""What the expert wins over an evening. Run it with table sizes: `... evenings 5 6 8 10`."""

import statistics
import sys
from random import Random

from elf import v1 as pb
from elf_bots import turn
from elf_bots.local_game import play_local_game
from elf_bots.strategies.expert import Expert
from elf_bots.strategies.pool.held_out import Ascetic, Quartermaster, Squirrel, Stonewaller
from elf_bots.strategies.steady import Steady

FIELDS = {"steady": [Steady], "early": [Squirrel, Quartermaster, Stonewaller, Ascetic]}


def evening(kind, field, seats, number, games):
    """By game: the share that `kind` wins, in even shares."""
    random, seat, records, shares = Random(f"evening {number}"), number % seats, [], []
    kinds = random.choices(field, k=seats - 1)
    kinds.insert(seat, kind)
    for game in range(games):
        players = [turn.make(each, number, game, at) for at, each in enumerate(kinds)]
        players = [turn.remind(player, records) for player in players]
        record = play_local_game(pb.Settings(), players, random.randbytes(32)).record()
        records.append(record.SerializeToString())
        shares.append(seats * (seat in record.result.winners) / len(record.result.winners))
    return shares


def interval(values):
    margin = 1.96 * statistics.stdev(values) / len(values) ** 0.5
    return f"{statistics.mean(values):.2f} ± {margin:.2f}"


if __name__ == "__main__":
    for seats in map(int, sys.argv[1:]):
        for name, field in FIELDS.items():
            shares = [evening(Expert, field, seats, number, 3) for number in range(150)]
            first = interval([each[0] for each in shares])
            later = interval([statistics.mean(each[1:]) for each in shares])
            print(f"{seats} seats, {name}: first game {first}, later games {later}", flush=True)
