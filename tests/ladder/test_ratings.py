"""By simulation. With `-s`, they print the figures of docs/ladder.md."""

import math
import random
from statistics import fmean

import numpy as np
import pytest

from elf_server.ladder.rating import Fit, Games
from tests.ladder.world import HOUSE, World, a_class


class OtherWorld(World):
    """Not the model that is fitted: the best of four normally spread performances wins."""

    def winner(self, table):
        return max(table, key=lambda id: self.chance.gauss(self.truth[id], 230))


def spearman(one, other):
    return np.corrcoef(np.argsort(np.argsort(one)), np.argsort(np.argsort(other)))[0, 1]


def play(world, id, games, field):
    for _ in range(games):
        world.count([id, *world.chance.sample(field, 3)])


def settled_world(seed):
    """Ten entrants from weak to strong, who know each other well."""
    world = World(seed, range(800, 1300, 50))
    for _ in range(3000):
        world.count(world.chance.sample(list(world.truth), 4))
    return world, list(world.truth)


def test_who_wins_ten_times_as_often_has_400_points_more():
    tables = [[(game, 1, game % 11 == 0), (game, 2, game % 11 > 0)] for game in range(11_000)]
    fit = Fit([1000] * 3)
    list(fit.run([Games.of([row for table in tables for row in table], anchor=1)]))
    rating = fit.rating(2, 11_000, 1)
    assert rating.rating == pytest.approx(1400, abs=1) and rating.low < 1400 < rating.high
    assert fit.rating(0, 11_000, 1) == (1000, 1000, 1000, 1000)


def test_one_who_always_wins_or_loses_has_a_finite_rating_and_a_game_without_winner_is_none():
    rows = [(game, id, id == 2) for game in range(500) for id in (1, 2, 3)]
    fit = Fit([1000] * 5)
    list(fit.run([Games.of([*rows, (500, 4, 0), (500, 2, 0)], anchor=1)]))
    assert 1600 < fit.rating(2, 500, 1).rating < 3000 and fit.rating(3, 500, 1).low > 0
    assert fit.rating(4, 1, 1).high - fit.rating(4, 1, 1).strength > 1.96 * 430


@pytest.mark.slow
@pytest.mark.parametrize("kind", [World, OtherWorld])
def test_after_200_games_each_the_ranking_is_that_of_the_true_win_shares(kind):
    """In both worlds, the true win share against any field rises with the strength."""
    found = []
    for world in (a_class(seed, kind) for seed in range(10)):
        ratings = [each.rating for each in world.ratings()]
        found.append(spearman(ratings, [each.strength for each in world.entrants]))
    print(f"Spearman: lowest {min(found):.3f}, mean {fmean(found):.3f}")
    assert min(found) >= 0.9


@pytest.mark.slow
def test_the_intervals_cover_the_truth_as_often_as_they_claim():
    covered = [
        rating.low <= each.strength <= rating.high
        for world in map(a_class, range(40))
        for each, rating in zip(world.entrants, world.ratings(), strict=True)
    ]
    print(f"covered: {fmean(covered):.3f} of {len(covered)}")
    assert 0.93 <= fmean(covered) <= 0.98


@pytest.mark.slow
def test_no_trick_gains_anything():
    """Each way is tried by sixty entrants of the same strength."""
    found = {
        way: [] for way in ("plain", "more", "weak hours", "strong hours", "renaming", "stopping")
    }
    for seed in range(60):
        world, field = settled_world(seed)
        world.truth |= dict.fromkeys(range(20, 40), 1100)
        by_strength = sorted(field, key=world.truth.get)
        play(world, 20, 200, field)
        play(world, 21, 2000, field)
        play(world, 22, 200, by_strength[:5])
        play(world, 23, 200, by_strength[-5:])
        for id in range(24, 34):
            play(world, id, 200, field)
        for id in range(34, 39):
            play(world, id, 10, field)
        fit = world.fit()
        for way, id, games in zip(found, range(20, 24), (200, 2000, 200, 200), strict=False):
            found[way].append(fit.rating(id, games, 1).rating)
        # It renames itself until it is lucky, ten times at most. Or five times, after ten games.
        for way, ids, games in (("renaming", range(24, 34), 200), ("stopping", range(34, 39), 10)):
            tries = [fit.rating(id, games, number).rating for number, id in enumerate(ids, 1)]
            found[way].append(next((each for each in tries if each > 1130), tries[-1]))
    gains = {way: round(fmean(ratings) - 1100) for way, ratings in found.items()}
    print(gains)
    assert max(gains.values()) < 10 and abs(gains["more"] - gains["plain"]) < 10


@pytest.mark.slow
def test_a_rating_means_the_same_when_the_whole_class_has_grown_stronger():
    """An unchanged bot meets a field that is 300 points better than last month's."""
    moved = []
    for seed in range(20):
        world, chance = World(seed, [1100] * 2 + [1000] * 15 + [1300] * 15), random.Random(seed)
        ids = [each.id for each in world.entrants]
        for month in ([ids[0], *ids[2:17]], [ids[1], *ids[17:]]):
            for game in range(4000):
                house = [chance.choice(list(HOUSE))] * (game % 2)
                world.count(house + chance.sample(month, 4 - len(house)))
        fit = world.fit()
        moved.append(fit.rating(ids[1], 1000, 1).rating - fit.rating(ids[0], 1000, 1).rating)
    print(f"moved: {fmean(moved):.0f} ± {np.std(moved) / math.sqrt(20):.0f}")
    assert abs(fmean(moved)) < 20
