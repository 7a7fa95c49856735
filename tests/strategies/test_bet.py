"""What the expert predicts in a first game, and once it knows the table."""

import pytest

from elf import v1 as pb
from elf_bots.network.files import trained
from elf_bots.network.player import NetworkPlayer
from elf_bots.strategies.expert import Expert
from elf_bots.strategy import new_strategy
from tests.strategies.tables import new_game


def predictions(seats, *evening, **rules):
    """Of seat 2, with forty seeds. Each earlier game is its result and its house rules."""
    view, drawn = new_game(pb.Settings(seats=seats, **rules), 0).view(2), []
    for seed in range(40):
        expert = new_strategy(Expert, seed)
        for result, then in evening:
            settings = new_game(pb.Settings(seats=len(result.stones), **then), 0).view().settings
            expert.recall(pb.GameRecord(settings=settings, result=result))
        drawn.append(list(expert.decide(view).predict.stones))
    return drawn


def networks(seats, **rules):
    view, drawn = new_game(pb.Settings(seats=seats, **rules), 0).view(2), []
    for seed in range(40):
        player = new_strategy(lambda: NetworkPlayer(trained("expert")), seed)
        drawn.append(list(player.decide(view).predict.stones))
    return drawn


def ended(*stones, said=(), **rules):
    return pb.Result(stones=stones, predictions=[{"stones": each} for each in said]), rules


@pytest.mark.parametrize("seats", [3, 4])
def test_a_first_game_at_a_small_table_is_left_to_the_network(seats):
    assert predictions(seats) == networks(seats)


def test_a_first_game_at_a_large_table_gets_short_bets_and_long_ones():
    drawn = predictions(10)
    assert 10 < drawn.count([1] * 10) < 30
    assert 10 < sum(sum(each) < 5 for each in drawn) < 30


def test_it_bets_on_no_more_stones_than_there_are_rounds():
    assert [1] * 10 not in predictions(10, round_limit=4)


def test_after_long_games_it_expects_as_many_stones_again_and_most_for_itself():
    drawn = predictions(4, ended(2, 2, 2, 2), ended(5, 0, 4, 1))
    assert drawn == [[2, 2, 3, 2]] * 40
    assert predictions(8, ended(3, 0, 0, 2, 1, 1, 2)) == [[1] * 8] * 40


def test_after_short_games_it_leaves_the_bet_to_the_network():
    assert predictions(8, ended(1, 0, 0, 2, 1, 0, 0, 0)) == networks(8)


def test_a_game_under_other_house_rules_tells_it_nothing():
    assert predictions(8, ended(1, 0, 0, 0, 0, 0, 0, 0, round_limit=1)) == predictions(8)


def test_it_steps_aside_from_a_prediction_that_others_make_too():
    drawn = predictions(8, ended(*[1] * 8, said=[[1] * 8] * 2))
    assert all(each[2] == 2 and sum(each) == 8 for each in drawn)
    assert len(set(map(tuple, drawn))) > 4
