from collections import Counter

import pytest

from elf import v1 as pb
from elf_arena.tournament import Tournament
from elf_bots.names import name_in_record
from tests.arena.students import bots


def tournament(players, seats=4, seed=1):
    return Tournament(bots(map(str, range(players))), pb.Settings(seats=seats), seed)


def test_every_player_of_a_deal_has_every_seat_with_the_same_luck():
    plan, games = tournament(7), range(8, 12)
    for seat in range(4):
        assert sorted(plan.lineup(game)[seat] for game in games) == sorted(plan.lineup(8))
        assert len({plan.bot_seed(game, seat) for game in games}) == 1
    assert len({plan.deck_seed(game) for game in games}) == 1
    assert plan.deck_seed(11) not in (plan.deck_seed(12), tournament(7, seed=2).deck_seed(11))


@pytest.mark.parametrize("seats", [3, 4, 6])
@pytest.mark.parametrize("players", [1, 2, 3, 4, 5, 8, 13])
def test_all_get_equally_many_seats_and_nobody_two_before_all_have_one(players, seats):
    lineups = [tournament(players, seats).lineup(game) for game in range(players * seats)]
    had = Counter(player for lineup in lineups for player in lineup)
    assert had == dict.fromkeys(range(players), seats * seats)
    for lineup in lineups:
        counts = [lineup.count(player) for player in range(players)]
        assert max(counts) - min(counts) <= 1


def test_everyone_gets_everyone_else_as_a_neighbour():
    neighbours = {tuple(tournament(8).lineup(game)[:2]) for game in range(400)}
    assert len(neighbours) == 8 * 7


def test_a_player_named_twice_is_two_players():
    plan = Tournament(bots("abaa"), pb.Settings(seats=4), 1)
    assert plan.labels() == ["a", "b", "a #2", "a #3"]


@pytest.mark.parametrize(
    ("player", "name"),
    [
        ("steady", "steady-2"),
        ("my.bots:Greedy", "Greedy-2"),
        ("cmd:bots/examples/typescript/run", "typescript-run-2"),
        ("cmd:" + "x" * 40, "x" * 22 + "-2"),
        ("cmd::", "bot-2"),
    ],
)
def test_a_record_names_its_players_as_a_table_could(player, name):
    assert name_in_record(player, 1) == name
