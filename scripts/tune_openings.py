"""Writes `expert`'s opening book: the best predictions for the common tables.

It races openings in imagined games against the tuning opponents, and then races the best against
their neighbours, twice.
"""

import argparse
import math
from collections.abc import Iterator
from itertools import cycle, product
from random import Random

from elf import v1 as pb
from elf_bots.strategies.expert import opening, tuned
from elf_bots.strategies.expert.belief import beliefs_about_others
from elf_bots.strategies.expert.lookahead import Lookahead
from elf_bots.strategies.expert.race import Budget
from elf_rules.settings import MAX_PLAYERS, MIN_PLAYERS, in_force

Opening = tuple[int, ...]

SMALL = range(MIN_PLAYERS, 7)  # These tables get every deck and scoring.
KEPT = 4
AS_GOOD = 0.012  # An opening whose mean score is this close to the best goes into the book too.


def tables() -> Iterator[tuple[pb.Settings, float]]:
    """Each with its share of the work: most for the tables that are played most."""
    for seats in range(MIN_PLAYERS, MAX_PLAYERS + 1):
        yield in_force(pb.Settings(), seats), 12 if seats in SMALL else 1
    for seats, deck, scoring in product(SMALL, pb.Deck.values()[1:], pb.Scoring.values()[1:]):
        if (deck, scoring) != (pb.DECK_STANDARD, pb.SCORING_ABSOLUTE):
            yield in_force(pb.Settings(deck=deck, scoring=scoring), seats), 1


def neighbours(stones: Opening, most: int) -> Iterator[Opening]:
    """A stone more or fewer, or a swap with our seat, among the seats next to ours."""
    for seat in sorted({step % len(stones) for step in range(-2, 4)}):
        for changed in (stones[seat] - 1, stones[seat] + 1):
            if 0 <= changed <= most:
                yield (*stones[:seat], changed, *stones[seat + 1 :])
        swapped = list(stones)
        swapped[0], swapped[seat] = stones[seat], stones[0]
        yield tuple(swapped)


def best_few(settings: pb.Settings, openings: list[Opening], work: float) -> dict[Opening, float]:
    """Halves the field until a few are left, and gives their mean scores, best first."""
    random, budget = Random(len(openings)), Budget(math.inf, math.inf)
    lay_out = opening.new_games(settings)
    places = []
    for seat in range(0, settings.seats, -(-settings.seats // 6)):
        lookahead = Lookahead(settings, seat, beliefs_about_others(settings, seat), random, budget)
        owns = {each: lookahead.own_character(opening.rotated(each, seat)) for each in openings}
        places.append((lookahead, owns))
    turns = cycle(places)
    totals, games = dict.fromkeys(openings, 0.0), 0
    heats = max(1, math.ceil(math.log2(len(openings) / KEPT)))
    for heat in range(1, heats + 1):
        while budget.spent < work * heat / heats:
            lookahead, owns = next(turns)
            world = lookahead.imagine(lay_out)
            games += 1
            for each in totals:
                totals[each] += lookahead.score(world, owns[each])
        ranked = sorted(totals.items(), key=lambda entry: -entry[1])
        totals = dict(ranked[: max(KEPT, len(totals) // 2)])
    return {each: total / games for each, total in totals.items()}


def tune(settings: pb.Settings, work: float) -> list[Opening]:
    best = best_few(settings, opening.plausible(settings), work / 4)
    for share in (1 / 4, 1 / 2):
        near = [each for stones in list(best)[:2] for each in neighbours(stones, settings.stones)]
        best = best_few(settings, list(dict.fromkeys([*best, *near])), work * share)
    return [each for each, score in best.items() if score >= max(best.values()) - AS_GOOD]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--work", type=float, default=3e6, help="imagined moves for a rare table")
    work = parser.parse_args().work
    book = {}
    for settings, share in tables():
        key = opening.book_key(settings)
        book[key] = tune(settings, work * share)
        print(key, book[key], flush=True)
    tuned.save("openings", book)


if __name__ == "__main__":
    main()
