"""Writes `expert`'s opening book: the best predictions for the common tables.

It races openings in imagined games against a mixed field of the tuning opponents, and then races
the best against their neighbours, twice. For the tables that are played most, it also plays the
finalists against each kind of opponent alone, and adds the score against the hardest kind. That
keeps out an opening that does well on average but is lost at some tables.
"""

import argparse
import math
from collections.abc import Iterator
from itertools import cycle, product
from random import Random

from elf import v1 as pb
from elf_bots.strategies.expert import opening, tuned
from elf_bots.strategies.expert.belief import MIXED_FIELD, Kinds, beliefs_about_others
from elf_bots.strategies.expert.lookahead import Lookahead
from elf_bots.strategies.expert.race import Budget
from elf_bots.strategies.pool.tuning import TUNING
from elf_rules.settings import MAX_PLAYERS, MIN_PLAYERS, in_force

Opening = tuple[int, ...]

SMALL = range(MIN_PLAYERS, 6)  # These get more work, and entries for every deck and scoring.
FINALISTS = 10
AS_GOOD = 0.015  # An opening whose score is this close to the best goes into the book too.


def neighbours(stones: Opening, most: int) -> Iterator[Opening]:
    """A stone more or fewer, or a swap with our seat, among the seats next to ours."""
    for seat in sorted({step % len(stones) for step in range(-2, 4)}):
        for changed in (stones[seat] - 1, stones[seat] + 1):
            if 0 <= changed <= most:
                yield (*stones[:seat], changed, *stones[seat + 1 :])
        swapped = list(stones)
        swapped[0], swapped[seat] = stones[seat], stones[0]
        yield tuple(swapped)


def finalists(
    settings: pb.Settings, openings: list[Opening], work: float, kinds: Kinds = MIXED_FIELD
) -> dict[Opening, float]:
    """Halves the openings until a few are left, and gives their mean scores, best first."""
    random, budget = Random(len(openings)), Budget(math.inf, math.inf)
    lay_out = opening.new_games(settings)
    places = []
    for seat in range(0, settings.seats, -(-settings.seats // 6)):
        beliefs = beliefs_about_others(settings, seat, kinds)
        lookahead = Lookahead(settings, seat, beliefs, random, budget)
        owns = {each: lookahead.own_character(opening.rotated(each, seat)) for each in openings}
        places.append((lookahead, owns))
    turns = cycle(places)
    totals, games = dict.fromkeys(openings, 0.0), 0
    heats = 1 + max(0, math.ceil(math.log2(len(openings) / FINALISTS)))
    for heat in range(1, heats + 1):
        while budget.spent < work * heat / heats:
            lookahead, owns = next(turns)
            world = lookahead.imagine(lay_out)
            games += 1
            for each in totals:
                totals[each] += lookahead.score(world, owns[each])
        ranked = sorted(totals.items(), key=lambda entry: -entry[1])
        totals = dict(ranked[: max(FINALISTS, len(totals) // 2)])
    return {each: total / games for each, total in totals.items()}


def tune(settings: pb.Settings, work: float, against_each_kind: bool = False) -> list[Opening]:
    scores = finalists(settings, opening.plausible(settings), work / 4)
    for share in (1 / 4, 1 / 2):
        near = [each for stones in list(scores)[:2] for each in neighbours(stones, settings.stones)]
        scores = finalists(settings, list(dict.fromkeys([*scores, *near])), work * share)
    if against_each_kind:
        alone = [finalists(settings, list(scores), work / 10, (kind,)) for kind in TUNING]
        scores = {each: scores[each] + min(kind[each] for kind in alone) for each in scores}
    book = [each for each, score in scores.items() if score >= max(scores.values()) - AS_GOOD]
    print(opening.book_key(settings), book, flush=True)
    return book


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--work", type=float, default=1.5e6, help="imagined moves for a rare table")
    work = parser.parse_args().work
    book = {}
    for seats in range(MIN_PLAYERS, MAX_PLAYERS + 1):
        settings, small = in_force(pb.Settings(), seats), seats in SMALL
        book[opening.book_key(settings)] = tune(settings, work * (12 if small else 1), small)
    for seats, deck, scoring in product(SMALL, pb.Deck.values()[1:], pb.Scoring.values()[1:]):
        settings = in_force(pb.Settings(deck=deck, scoring=scoring), seats)
        if (key := opening.book_key(settings)) not in book:
            book[key] = tune(settings, work)
    tuned.save("openings", book)


if __name__ == "__main__":
    main()
