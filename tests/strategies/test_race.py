import math
from random import Random

from elf_bots.strategies.expert.race import Budget, best_of


def run(chances, work, head_starts=()):
    """Races candidates that score 1 with these chances. Gives the winner and the work done."""
    random, budget = Random(0), Budget(work, math.inf)

    def try_all(running):
        budget.spent += len(running)
        return [float(random.random() < chance) for chance in running]

    return best_of(chances, try_all, budget, head_starts), budget.spent


def test_the_best_wins_a_close_race_within_the_budget():
    winner, spent = run([0.4, 0.5, 0.1, 0.6, 0.45], 3000)
    assert winner == 0.6
    assert spent < 3005


def test_a_clear_race_a_dead_heat_and_a_walkover_end_early():
    assert run([0.1, 0.9], 10_000)[1] < 60
    assert run([1, 1], 10_000)[1] < 200
    assert run([0.3], 10_000) == (0.3, 0)


def test_a_favourite_wins_until_there_is_reason_for_another():
    assert run([0, 1], 2, head_starts=[1.5, 0])[0] == 0
    assert run([0, 1], 4, head_starts=[1.5, 0])[0] == 1
