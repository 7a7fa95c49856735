from random import Random

import pytest

from elf_arena.estimate import Share, alike_pairs


def share(wins, seats=4):
    return Share(dict(enumerate(wins)), dict.fromkeys(range(len(wins)), seats))


def width(estimate):
    low, high = estimate.interval()
    return high - low


@pytest.mark.parametrize(("deals", "truth"), [(3, 0.25), (25, 0.03), (25, 0.5), (100, 0.25)])
def test_the_interval_holds_the_truth_even_if_the_deal_decides_all_four_games(deals, truth):
    random, held = Random(1), 0
    for _ in range(400):
        low, high = share([4 * (random.random() < truth) for _ in range(deals)]).interval()
        held += low <= truth <= high
    assert held >= 0.93 * 400


def test_luck_that_cancels_within_each_deal_narrows_the_interval():
    steady, lucky = share([1] * 400), share([4, 0, 0, 0] * 100)
    assert steady.value == lucky.value == 0.25
    assert width(steady) < width(lucky) / 8
    assert width(lucky) == pytest.approx(2 * 1.96 * (0.25 * 0.75 / 400) ** 0.5, rel=0.01)


def test_a_small_lead_in_every_deal_shows_though_the_intervals_overlap():
    behind, ahead = share([0, 1.5] * 100), share([0.2, 1.7] * 100)
    assert behind.interval()[1] > ahead.interval()[0]
    assert ahead.differs_from(behind, 1)
    assert not share([1.7, 0.2] * 100).differs_from(behind, 1)


def test_equal_players_are_seldom_told_apart():
    random, mistakes, with_intervals = Random(1), 0, 0
    for _ in range(1000):
        deals = [random.choices(range(4), k=4) for _ in range(50)]
        shares = [share([deal.count(player) for deal in deals]) for player in range(4)]
        shares.sort(key=lambda each: each.value)
        mistakes += shares[0].differs_from(shares[-1], 6)
        with_intervals += len(alike_pairs(shares[::-1])) < 6
    assert mistakes <= 0.05 * 1000
    assert with_intervals <= 0.07 * 1000


def test_no_win_and_thirty_nine_are_told_apart_at_a_large_table():
    none, some = share([0] * 30, 8), share([0, 1, 1, 2, 3, 0, 1, 2, 1, 2] * 3, 8)
    assert some.differs_from(none, 28)


@pytest.mark.parametrize("seed", range(5))
def test_the_verdicts_agree_with_the_order_and_with_the_intervals(seed):
    random = Random(seed)
    skills = [random.uniform(0.05, 0.5) for _ in range(20)]
    shares = [share([random.random() < skill for _ in range(200)], 1) for skill in skills]
    shares.sort(key=lambda each: -each.value)
    alike = set(alike_pairs(shares))
    assert 19 < len(alike) < 150
    for better, worse in alike:
        assert shares[better].interval()[0] <= shares[worse].interval()[1]
        assert all({(better, n), (n, worse)} <= alike for n in range(better + 1, worse))


def test_one_deal_proves_nothing():
    assert not share([4]).differs_from(share([0]), 1)
    assert share([]).interval() == (0, 1)
