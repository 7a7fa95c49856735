"""Finds the rules by which `expert` plays its own seat in imagined games. Takes a few minutes.

It plays imagined four-seat games against the tuning opponents. At each of its decisions it also
plays out every other option, and after each pass it adopts those that did clearly better.
"""

import argparse
import math
from collections import defaultdict
from random import Random
from statistics import fmean, stdev

from elf import v1 as pb
from elf_bots.strategies.expert import habits, opening, tuned
from elf_bots.strategies.expert.belief import Belief
from elf_bots.strategies.expert.habits import SITUATIONS, Habit
from elf_bots.strategies.expert.lookahead import Lookahead
from elf_bots.strategies.expert.playout import OwnCharacter, World, as_rule, new_luck
from elf_bots.strategies.expert.position import OVER
from elf_bots.strategies.expert.race import Budget
from elf_rules.settings import in_force

SETTINGS = in_force(pb.Settings(), 4)
OPTIONS = list(SITUATIONS.values())
# The rules must serve whichever opening the book holds, or a stand-in made.
OPENINGS = [(2, 1, 1, 1), (3, 1, 1, 1), (3, 0, 1, 1), (3, 1, 1, 0), (2, 1, 0, 1), (2, 2, 2, 2)]


class Noting(list[Habit]):
    """Habits that note which of them were asked for."""

    asked: list[int]

    def __getitem__(self, situation):
        self.asked.append(situation)
        return super().__getitem__(situation)


def first_rule(name: str) -> int:
    """Where the search starts: keep all cards, and fight for a stone when one card wins it."""
    if name.startswith(("challenger behind", "no defender yet", "defender behind")):
        return habits.OPPOSE if name.endswith(habits.REACHES[0]) else habits.PASS
    return habits.ENOUGH if name.endswith("card") else 0


def try_options(lookahead: Lookahead, world: World, own: OwnCharacter) -> dict[int, list[float]]:
    """By situation that our next move is in: the score of each option."""
    rules = own.habits

    def score(changed: list[Habit]) -> float:
        def first(position):
            own.habits = changed
            own.move(position, 0.5)
            own.habits = rules

        return lookahead.score(world, own, first)

    noting = Noting(rules)
    noting.asked = []
    usual = score(noting)
    return {
        situation: [
            usual
            if rule == rules[situation]
            else score([*rules[:situation], rule, *rules[situation + 1 :]])
            for rule in (
                as_rule(option, OPTIONS[situation]) for option in range(OPTIONS[situation])
            )
        ]
        for situation in noting.asked
    }


def improve(chosen: list[int], games: int, random: Random) -> None:
    tries = defaultdict(list)
    outcomes = []
    deal_out = opening.new_games(SETTINGS)
    for seat in range(SETTINGS.seats):
        beliefs = {
            other: Belief(SETTINGS, other) for other in range(SETTINGS.seats) if other != seat
        }
        lookahead = Lookahead(SETTINGS, seat, beliefs, random, Budget(math.inf, math.inf))
        for _ in range(games // SETTINGS.seats):
            own = lookahead.own_character(opening.rotated(random.choice(OPENINGS), seat))
            own.habits = list(map(as_rule, chosen, OPTIONS))
            position, opponents, _ = world = lookahead.imagine(deal_out)
            outcomes.append(lookahead.score(world, own))
            characters = [*opponents[:seat], own, *opponents[seat:]]
            while position.phase != OVER and position.round <= SETTINGS.stones:
                if position.turn == seat:
                    world = World(position, opponents, new_luck(random))
                    for situation, scores in try_options(lookahead, world, own).items():
                        tries[situation].append(scores)
                characters[position.turn].move(position, random.random())
    print(f"mean score before this pass: {fmean(outcomes):.3f}", flush=True)
    for situation, rows in tries.items():
        best = max(range(OPTIONS[situation]), key=lambda option: sum(row[option] for row in rows))
        gains = [row[best] - row[chosen[situation]] for row in rows]
        if len(gains) >= 20 and fmean(gains) > 1.5 * stdev(gains) / len(gains) ** 0.5:
            chosen[situation] = best


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=6000, help="for each pass")
    parser.add_argument("--passes", type=int, default=4)
    args = parser.parse_args()
    chosen = list(map(first_rule, SITUATIONS))
    tuned.save("own_rules", dict(zip(SITUATIONS, chosen, strict=True)))
    random = Random(0)
    for _ in range(args.passes):
        improve(chosen, args.games, random)
    tuned.save("own_rules", dict(zip(SITUATIONS, chosen, strict=True)))


if __name__ == "__main__":
    main()
