"""Finds the rules by which `expert` plays its own seat in imagined games.

It plays imagined four-seat games against the tuning opponents. At each of its decisions it also
plays out every other option, and after each pass it adopts those that did clearly better.
"""

import argparse
import math
from collections import defaultdict
from collections.abc import Iterator
from random import Random
from statistics import fmean, stdev

from elf import v1 as pb
from elf_bots.strategies.expert import habits, opening, tuned
from elf_bots.strategies.expert.belief import beliefs_about_others
from elf_bots.strategies.expert.character import STAGES, OwnCharacter, as_rule
from elf_bots.strategies.expert.habits import SITUATIONS
from elf_bots.strategies.expert.lookahead import Lookahead
from elf_bots.strategies.expert.playout import World, new_luck
from elf_bots.strategies.expert.position import AWARD, CHALLENGE, DEAL, OVER, Position
from elf_bots.strategies.expert.race import Budget
from elf_rules.settings import in_force

SETTINGS = in_force(pb.Settings(), 4)
OPTIONS = list(SITUATIONS.values())
# The rules must serve whichever opening the book holds.
OPENINGS = [(1, 1, 1, 3), (1, 1, 2, 3), (1, 2, 1, 3), (1, 1, 3, 2), (1, 1, 2, 2), (2, 1, 1, 3)]


def first_rule(name: str) -> int:
    """Where the search starts: keep all cards, and fight for a stone when one card wins it."""
    if name.startswith(("challenger behind", "no defender yet", "defender behind")):
        return habits.OPPOSE if name.endswith(habits.REACHES[0]) else habits.PASS
    if name.endswith("somebody is over"):
        return habits.OVERFULL
    return habits.ENOUGH if name.endswith("card") else 0


def situation_of(position: Position, own: OwnCharacter) -> int:
    if position.phase == DEAL:
        return habits.DEALING
    if position.phase == CHALLENGE:
        return habits.challenge_situation(position, own.prediction)
    if not position.played:
        return habits.OPENING_CARD
    hand, need = position.hands[position.turn], position.needed()
    return (
        habits.answer_situation(position, own.prediction) + (hand[-1] < need) + (sum(hand) < need)
    )


def scores(lookahead: Lookahead, world: World, own: OwnCharacter) -> Iterator[float]:
    """By option for our next move."""
    situation = situation_of(world.position, own)
    rules = own.rules[own.stage(world.position)]
    usual = rules[situation]
    for option in range(OPTIONS[situation]):
        position = world.position.copy()
        rules[situation] = as_rule(option, OPTIONS[situation])
        own.move(position, 0.5)
        rules[situation] = usual
        yield lookahead.score(world._replace(position=position), own)


def play_pass(chosen: list[list[int]], games: int, random: Random) -> dict[tuple[int, int], list]:
    """By situation and stage: the scores of the options, each time that it came up."""
    tries = defaultdict(list)
    outcomes = []
    lay_out = opening.new_games(SETTINGS)
    for seat in range(SETTINGS.seats):
        beliefs = beliefs_about_others(SETTINGS, seat)
        lookahead = Lookahead(SETTINGS, seat, beliefs, random, Budget(math.inf, math.inf))
        owns = [lookahead.own_character(opening.rotated(each, seat)) for each in OPENINGS]
        for own in owns:
            own.rules = [list(map(as_rule, stage, OPTIONS)) for stage in zip(*chosen, strict=True)]
        for own in random.choices(owns, k=games // SETTINGS.seats):
            position, opponents, _ = world = lookahead.imagine(lay_out)
            outcomes.append(lookahead.score(world, own))
            characters = [*opponents[:seat], own, *opponents[seat:]]
            while position.phase != OVER and position.round <= SETTINGS.stones:
                if position.turn == seat and position.phase != AWARD:
                    world = World(position, opponents, new_luck(random))
                    key = situation_of(position, own), own.stage(position)
                    tries[key].append(list(scores(lookahead, world, own)))
                characters[position.turn].move(position, random.random())
    print(f"mean score: {fmean(outcomes):.3f}", flush=True)
    return tries


def better(usual: int, rows: list[list[float]]) -> int:
    best = max(range(len(rows[0])), key=lambda option: sum(row[option] for row in rows))
    gains = [row[best] - row[usual] for row in rows]
    clear = len(gains) >= 30 and fmean(gains) > 2 * stdev(gains) / len(gains) ** 0.5
    return best if clear else usual


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=6000, help="for each pass")
    parser.add_argument("--passes", type=int, default=4)
    args = parser.parse_args()
    chosen = [[first_rule(name)] * len(STAGES) for name in SITUATIONS]
    if list(tuned.load("own_rules")) != list(SITUATIONS):  # They changed, so nothing could load.
        tuned.save("own_rules", dict(zip(SITUATIONS, chosen, strict=True)))
    random = Random(0)
    for _ in range(args.passes):
        for (situation, stage), rows in play_pass(chosen, args.games, random).items():
            chosen[situation][stage] = better(chosen[situation][stage], rows)
    tuned.save("own_rules", dict(zip(SITUATIONS, chosen, strict=True)))


if __name__ == "__main__":
    main()
