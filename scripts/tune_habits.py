"""Measures the habits of each tuning opponent, as `expert` sees habits. Takes about a minute."""

import argparse
from collections import Counter, defaultdict
from itertools import accumulate
from operator import sub
from random import Random

from elf import v1 as pb
from elf_bots.local_game import play_local_game
from elf_bots.strategies.expert import tuned
from elf_bots.strategies.expert.evidence import Evidence, clues, weigh
from elf_bots.strategies.expert.habits import SITUATIONS, Habit
from elf_bots.strategies.expert.tracker import Tracker
from elf_bots.strategies.pool.tuning import TUNING
from elf_bots.strategy import new_strategy


def watch(games: int) -> dict[str, list[Evidence]]:
    """By kind: the evidence of all its moves, read with its true prediction."""
    random = Random(0)
    seen = defaultdict(list)
    for _ in range(games):
        kinds = random.choices(TUNING, k=random.choice([3, 4, 4, 4, 5, 6]))
        strategies = [new_strategy(kind, random.randbytes(8)) for kind in kinds]
        game = play_local_game(pb.Settings(), strategies, random.randbytes(32))
        record, events = game.record(), game.events()
        predictions = [tuple(prediction.stones) for prediction in record.result.predictions]
        tracker = Tracker(record.settings, events[len(kinds)].predicted.first_challenger)
        for event in events[len(kinds) + 1 :]:
            seat = tracker.position.turn
            for clue in clues(tracker.position, event, tracker.values):
                seen[kinds[seat].__name__].append(clue(predictions[seat]))
            tracker.follow(event)
    return seen


def fit(moves: list[Evidence]) -> list[list[float]]:
    """By situation, the chance of each option. A move can fit several, so this iterates (EM)."""
    chances = [[1 / options] * options for options in SITUATIONS.values()]
    for _ in range(12):
        habits = [tuple(accumulate(row)) for row in chances]
        # A situation that never came up keeps even chances.
        counts = [[0.3 / options] * options for options in SITUATIONS.values()]
        for evidence, times in Counter(moves).items():
            after = habits[:]
            weigh(after, evidence)
            for situation, _ in evidence:
                added = options_of(after[situation]), options_of(habits[situation])
                for option, part in enumerate(map(sub, *added)):
                    counts[situation][option] += times * part
        chances = [[count / sum(row) for count in row] for row in counts]
    return chances


def options_of(habit: Habit) -> list[float]:
    return list(map(sub, habit, (0, *habit)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=2000)
    fitted = {kind: fit(moves) for kind, moves in sorted(watch(parser.parse_args().games).items())}
    tuned.save(
        "habits",
        {
            name: {
                kind: [round(chance, 2) for chance in fitted[kind][situation]] for kind in fitted
            }
            for situation, name in enumerate(SITUATIONS)
        },
    )


if __name__ == "__main__":
    main()
