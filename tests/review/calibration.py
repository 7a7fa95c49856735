"""Compares the review's chances with what became of them. Run it for 1,000 games of experts."""

from statistics import median

import numpy as np

from elf_bots.review.reviewer import review_game
from elf_bots.strategies.expert import Expert
from tests.strategies.tables import play


def calibration(records):
    """For each tenth of chance: the moves in it, their mean chance, and the mean share won."""
    cases = []
    for record in records:
        winners = record.result.winners
        for seat, chance in review_game(record, seats=[]).moves:
            cases.append((chance, (seat in winners) / len(winners)))
    cases = np.array(cases)
    tenths = (cases[np.minimum(cases[:, 0] // 0.1, 9) == tenth] for tenth in range(10))
    return [(len(each), *each.mean(0)) for each in tenths if len(each)]


if __name__ == "__main__":
    games = [play([Expert] * 4, number) for number in range(1000)]
    print(f"A median of {median(game.view().round for game in games)} rounds.")
    for count, said, real in calibration(game.record() for game in games):
        print(f"{count:7} moves: said {said:.1%}, won {real:.1%}")
