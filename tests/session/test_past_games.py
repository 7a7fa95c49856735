import pytest

from elf import v1 as pb
from elf_session.past_games import Placing, placing_line, placing_of, wins_by_level


def game(errors, people=("ann",)):
    players = [{"name": name, "bot": name not in people} for name in ("Fox", "ann", "Owl")]
    return pb.GameRecord(players=players, result={"errors": errors})


@pytest.mark.parametrize(
    ("errors", "line"),
    [
        ([1, 4, 2], "place 3 of 3, error 4, against hard bots"),
        ([1, 4, 4], "place 2 of 3, error 4, against hard bots"),
        ([2, 2, 5], "place 1 of 3, error 2, against hard bots"),
    ],
)
def test_a_past_game_shows_place_error_and_level(errors, line):
    assert placing_line(placing_of(game(errors), 1, {"Fox": "hard", "Owl": "hard"})) == line


@pytest.mark.parametrize(
    ("people", "levels", "opponents"),
    [
        (["ann"], {"Fox": "easy", "Owl": "hard"}, "bots"),
        (["ann"], {"Fox": "easy"}, "bots"),
        (["ann"], {}, "bots"),
        (["ann", "Owl"], {"Fox": "easy", "Owl": "easy"}, "people"),
    ],
)
def test_a_game_counts_for_a_level_only_if_every_opponent_had_it(people, levels, opponents):
    assert placing_of(game([1, 2, 3], people), 1, levels).opponents == opponents


def test_wins_are_counted_by_level_from_easy_to_hard():
    games = [(2, "hard"), (1, "people"), (1, "hard"), (1, "easy"), (3, "hard")]
    assert wins_by_level(Placing(0, place, 3, 0, level) for place, level in games) == [
        "Won against easy bots: 1 of 1",
        "Won against hard bots: 1 of 3",
        "Won with people: 1 of 1",
    ]
