"""What the expert predicts in a first game, and once it knows the table."""

from statistics import mean

import numpy as np
import pytest

from elf import v1 as pb
from elf_bots.network.evening import Impressions
from elf_bots.network.files import trained
from elf_bots.network.player import NetworkPlayer
from elf_bots.strategies.easy import Easy
from elf_bots.strategies.expert import Expert
from elf_bots.strategies.pool.early import EARLY
from elf_bots.strategies.steady import Steady
from elf_bots.strategy import new_strategy
from tests.strategies import hoarders
from tests.strategies.evenings import evening
from tests.strategies.tables import new_game


def view_at(seats, **rules):
    return new_game(pb.Settings(seats=seats, **rules), 0).view(2)


def predictions(seats, *records, kind=Expert, **rules):
    """Of seat 2, with forty seeds."""
    drawn = []
    for seed in range(40):
        player = new_strategy(kind, seed)
        for record in records:
            player.recall(record)
        drawn.append(list(player.decide(view_at(seats, **rules)).predict.stones))
    return drawn


def ended(*stones, said=None, names=None, **rules):
    """Unless something else is `said`, each predicted the outcome, turned by some seats."""
    said = said or [np.roll(stones, seat + 1) for seat in range(len(stones))]
    return pb.GameRecord(
        settings=view_at(len(stones), **rules).settings,
        players=[{"name": name} for name in names or [f"p{seat}" for seat in range(len(stones))]],
        result=pb.Result(stones=stones, predictions=[{"stones": each} for each in said]),
    )


def impressions(seats, *records):
    known = Impressions()
    for record in records:
        known.add(record)
    return known.at(view_at(seats))


def test_impressions_follow_names_and_begin_at_the_viewers_seat():
    record = ended(3, 0, 6, said=[[3, 0, 6], [0, 0, 0], [0, 3, 3]], names=["p3", "gone", "p2"])
    own, next_seat, *strangers = impressions(4, record)
    # Nine stones came out. They said 9, 0 and 6 in all, and erred by 0, 9 and 9.
    assert own == pytest.approx([1 / 4, 1 / 2, -1 / 6, 2, 0, 1, 4 / 3, 3 / 4])
    assert next_seat == pytest.approx([1 / 4, 1 / 2, -1 / 6, 1, 1 / 2, 1, -2 / 3, -3 / 2])
    assert not np.any(strangers)


def test_impressions_are_an_average_in_which_old_games_fade():
    long, short = ended(4, 4, 4), ended(2, 2, 2)
    assert impressions(3, long, short)[0, :2] == pytest.approx([1 / 2, 1 / 2])
    assert impressions(3, *[long] * 50, short)[0, :2] == pytest.approx([1, 3 / 4])


@pytest.mark.parametrize("seats", [3, 4])
def test_a_first_game_at_a_small_table_is_left_to_the_network(seats):
    assert predictions(seats) == predictions(seats, kind=lambda: NetworkPlayer(trained("expert")))


@pytest.mark.parametrize("seats", [8, 10])
def test_a_first_game_at_a_large_table_gets_short_bets_and_long_ones(seats):
    totals = [sum(each) for each in predictions(seats)]
    assert sum(total >= 7 for total in totals) > 10 < sum(total <= 5 for total in totals)


def test_it_bets_on_no_more_stones_than_there_are_rounds():
    assert max(map(sum, predictions(10, round_limit=4))) <= 4


@pytest.mark.parametrize(
    ("short", "long"),
    [
        ((1, 0, 2, 0), (3, 2, 2, 2)),
        ((1, 0, 0, 2, 1, 0, 0, 0), (3, 0, 0, 2, 1, 1, 2, 0)),
    ],
)
def test_it_expects_the_kind_of_game_that_this_table_played(short, long):
    assert mean(map(sum, predictions(len(short), ended(*short)))) < 5
    assert mean(map(sum, predictions(len(long), ended(*long)))) > 7


def test_a_game_under_other_house_rules_tells_it_nothing():
    assert predictions(8, ended(1, 0, 0, 0, 0, 0, 0, 0, round_limit=1)) == predictions(8)


@pytest.mark.slow
@pytest.mark.timeout(300)
def test_it_wins_35_percent_of_first_games_against_hoarders_who_want_no_stone():
    assert np.mean([hoarders.shares(Expert, total, 40) for total in (2, 3, 4)]) / 4 > 0.35


@pytest.mark.slow
@pytest.mark.timeout(300)
@pytest.mark.parametrize("field", [[Steady], EARLY], ids=["steady", "early"])
def test_it_wins_twice_its_share_of_the_later_games_at_eight_seats(field):
    assert mean(mean(evening(Expert, field, 8, number, 3)[1:]) for number in range(100)) > 2


@pytest.mark.slow
@pytest.mark.timeout(300)
@pytest.mark.parametrize(("stronger", "weaker"), [(Expert, Steady), (Steady, Easy)])
def test_a_level_beats_the_one_below_over_an_evening_at_twenty_seats(stronger, weaker):
    shares = [mean(evening(stronger, [weaker], 20, number, 3, copies=5)) for number in range(15)]
    assert mean(shares) > 1.5
