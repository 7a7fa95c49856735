"""Decides how often `expert` plays each opening of its book. Run it after train_expert.py.

An opening that does well on average may be lost against some kind of player. So this plays each
against the tuning opponents, and takes the mix with the best sum of two win shares: in a mixed
field, and against the kind that is hardest for that mix.
"""

import argparse
from itertools import combinations_with_replacement
from multiprocessing import Pool
from random import Random
from statistics import fmean

from elf import v1 as pb
from elf_bots.local_game import play_local_game
from elf_bots.strategies.expert import Expert, tuned
from elf_bots.strategies.expert.opening import rotated
from elf_bots.strategies.pool.tuning import TUNING
from elf_bots.strategy import Strategy, new_strategy
from training.openings import Opening

SIZES = ("3", "4", "5")  # At larger tables, nobody wins often enough to tell openings apart.
PLACES = 4  # In the book, for one size. An opening may take several.


def win_share(opening: Opening, field: tuple[type[Strategy], ...], games: int) -> float:
    class Opener(Expert):
        effort = 0  # The network alone, which is much quicker.

        def decide(self, view: pb.View) -> pb.Move:
            if view.phase != pb.PHASE_PREDICT:
                return super().decide(view)
            return pb.Move(predict=pb.Predict(stones=rotated(opening, view.seat)))

    shares = []
    for number in range(games):
        random, own = Random(number), number % len(opening)
        kinds = random.choices(field, k=len(opening))
        kinds[own] = Opener
        players = [new_strategy(kind, random.randbytes(8)) for kind in kinds]
        result = play_local_game(pb.Settings(), players, random.randbytes(32)).view().result
        shares.append((own in result.winners) / len(result.winners))
    return fmean(shares)


def best_mix(shares: dict[Opening, list[float]]) -> tuple[Opening, ...]:
    """Each opening's first share is in the mixed field, and the others are against one kind."""

    def score(mix: tuple[Opening, ...]) -> float:
        mixed, *by_kind = map(fmean, zip(*(shares[each] for each in mix), strict=True))
        return mixed + min(by_kind)

    return max(combinations_with_replacement(shares, PLACES), key=score)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=100, help="against each kind")
    games = parser.parse_args().games
    fields = [(TUNING, 10 * games), *(((kind,), games) for kind in TUNING)]
    book = dict(tuned.load("openings"))
    with Pool() as pool:
        for size in SIZES:
            if len(openings := sorted(set(map(tuple, book[size])))) > 1:
                shares = {
                    each: pool.starmap(win_share, [(each, *field) for field in fields], 1)
                    for each in openings
                }
                book[size] = best_mix(shares)
                print(size, "seats:", *book[size], flush=True)
    tuned.save("openings", book)


if __name__ == "__main__":
    main()
