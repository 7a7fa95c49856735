"""Faults that other ladders have shipped, and the pace."""

import itertools
import random
from collections import Counter

import pytest

from elf_server.ladder.pairing import Pairing, Waiting
from tests.ladder.world import HOUSE, World

THIRTY = range(700, 1300, 20)


def meetings(world):
    tables = (sorted(set(table) - set(HOUSE)) for table in world.tables)
    return Counter(pair for table in tables for pair in itertools.combinations(table, 2))


@pytest.mark.parametrize("house", [True, False])
@pytest.mark.parametrize("entrants", [4, 5, 9, 30])
def test_nobody_is_starved(entrants, house):
    world = World(1, [3000, *THIRTY][:entrants], house)  # Nobody is near the first one's strength.
    world.run(lambda: world.now > 100)
    assert max(each.longest_wait for each in world.entrants) < 5
    assert min(each.games for each in world.entrants) > 40


def test_the_best_meet_more_often_than_most_and_everyone_meets_everyone():
    world = World(2, THIRTY)
    met = meetings(world.run(lambda: world.now > 220))
    best = [each.id for each in world.entrants[-4:]]
    among_the_best = [met[pair] for pair in itertools.combinations(best, 2)]
    assert sum(among_the_best) / 6 > 1.2 * met.total() / len(met)
    assert len(met) == 30 * 29 / 2


@pytest.mark.parametrize("house", [True, False])
def test_four_who_finish_together_do_not_stay_together(house):
    world = World(3, [1000] * 8, house)
    world.run(lambda: world.now > 100)
    tables = Counter(frozenset(table) for table in world.tables)
    assert max(tables.values()) < len(world.tables) / 8
    assert len(meetings(world)) == 8 * 7 / 2


def test_house_bots_fill_a_lone_entrants_table_at_once_and_never_play_alone():
    pairing, lone = Pairing(4, random.Random(1)), Waiting(9, 1000, waited=0)
    assert pairing.draw([lone], coming=0, house=3) == [lone]
    assert pairing.draw([lone], coming=0, house=2) == []
    assert pairing.draw([lone._replace(waited=-1)], coming=0, house=3) == []
    assert pairing.draw([], coming=0, house=3) == []


def test_nobody_waits_long_for_opponents_who_are_held_up_in_a_game():
    pairing = Pairing(4, random.Random(1))
    assert pairing.draw([Waiting(9, 1000, waited=0.1)], coming=3, house=3) == []
    assert pairing.draw([Waiting(9, 1000, waited=2)], coming=3, house=3)


def test_a_persons_game_holds_up_no_new_version_and_a_person_no_bots_game():
    person, new = Waiting(1, 1000, 1, True, is_person=True), Waiting(2, 1000, 2, is_new=True)
    resting = [Waiting(id, 1000, -100) for id in (3, 4, 5)]
    for seed in range(20):
        pairing = Pairing(4, random.Random(seed))
        assert pairing.draw([person, new, *resting], 0, 0)[0] == new
        assert person not in pairing.draw([person, new, *resting], 0, 0)
        drawn = pairing.draw([person, new._replace(waited=0), *resting], 0, 0)
        assert set(drawn) == {person, *resting}


def test_thirty_who_stay_play_under_4000_games_a_day_at_varied_tables():
    """docs/ladder.md works out the disk's needs from that."""
    world = World(4, THIRTY)
    for each in world.entrants:
        each.games = 200
    world.run(lambda: world.now > 6 * 3600, tick=5)
    assert 30 * 72 / 4 <= len(world.tables) < 4000 / 4
    assert len(meetings(world)) > 0.95 * 30 * 29 / 2


def test_without_house_bots_a_person_and_new_versions_play_together_after_all():
    waiting = [Waiting(id, 1000, 4, is_new=True, is_person=id == 0) for id in range(4)]
    assert set(Pairing(4, random.Random(1)).draw(waiting, coming=0, house=0)) == set(waiting)
