import json

import pytest

from elf import v1 as pb
from elf_arena.outcome import Fault, Outcome
from elf_arena.plot import plot
from elf_arena.report import as_text, rank_ranges, ranks
from elf_arena.standings import add_up
from elf_arena.tournament import Tournament
from tests.arena.students import bots


def standings(errors, games, failing=(), order=list):
    """Each player makes the same error in every game, and takes 2 ms for a decision."""
    plan = Tournament(bots(errors), pb.Settings(seats=4), 1)
    outcomes = []
    for game in range(games):
        names = [plan.bots[player].name for player in plan.lineup(game)]
        faults = [
            Fault(seat, 0, "fell \x1b.") for seat, name in enumerate(names) if name in failing
        ]
        times = [10] * 4, [0.02] * 4, [0.005] * 4
        made = [errors[name] for name in names]
        outcomes.append(Outcome(game, plan.lineup(game), made, 0, 11, "X", *times, faults))
    return add_up(plan, order(outcomes))


def column(document, key):
    return {player["name"]: player[key] for player in document["players"]}


def test_a_shared_win_is_split_and_equals_are_said_to_be_alike():
    document = standings({"c": 5, "a": 1, "b": 1, "d": 9}, 200)
    assert column(document, "win_share") == {"a": 0.5, "b": 0.5, "c": 0, "d": 0}
    assert column(document, "mean_error") == {"a": 1, "b": 1, "c": 5, "d": 9}
    assert set(column(document, "mean_decision_ms").values()) == {2}
    mu = {name: rating["mu"] for name, rating in column(document, "rating").items()}
    assert mu["a"] == pytest.approx(mu["b"])
    assert mu["b"] > mu["c"] > mu["d"]
    assert document["cannot_tell_apart"] == [["a", "b"], ["c", "d"]]
    assert "a and b cannot be told apart.\nc and d cannot be told apart." in as_text(document)


def test_equal_shares_share_a_rank_and_no_second_ranking_is_shown():
    document = standings({"c": 5, "a": 1, "b": 1, "d": 9}, 200)
    assert (ranks(document), rank_ranges(document)) == ([1, 1, 3, 3], ["1-2", "1-2", "3-4", "3-4"])
    assert "rating" not in as_text(document)


def test_a_share_is_of_the_seats_that_the_player_had():
    assert column(standings({"a": 1, "b": 2}, 8), "win_share") == {"a": 0.5, "b": 0}


def test_two_seats_of_four_can_win_half_and_twenty_wins_are_a_clear_verdict():
    document = standings({"a": 1, "b": 2}, 20)
    low, high = column(document, "interval")["a"]
    assert 0.25 < low < high == 0.5
    assert document["cannot_tell_apart"] == []
    assert "winning every game gives 50.0%" in as_text(document)


def test_wide_letters_keep_the_columns_in_line():
    lines = as_text(standings({"石頭": 1, "Jo\u0308rg": 1, "abcd": 1, "efgh": 1}, 4)).splitlines()
    rows = {line.replace("石頭", "abcd").replace("Jo\u0308rg", "abcd") for line in lines[3:6]}
    assert len(rows) == 1


def test_the_win_of_a_bot_that_failed_goes_to_the_next_best():
    document = standings({"a": 0, "b": 1, "c": 2, "d": 3}, 4, failing=["a"])
    assert column(document, "wins") == {"a": 0, "b": 4, "c": 0, "d": 0}
    assert column(document, "faults")["a"] == 4
    assert min(document["players"], key=lambda player: player["rating"]["mu"])["name"] == "a"
    assert r"Game 1 and 3 more: a fell \x1b." in as_text(document)


def test_the_order_in_which_games_end_does_not_matter():
    errors = {"a": 0, "b": 1, "c": 2, "d": 3, "e": 4}
    assert standings(errors, 40) == standings(errors, 40, order=reversed)


@pytest.mark.parametrize(
    ("players", "games", "failing"),
    [("abcd", 40, ""), ("abcd", 1, ""), ("a", 1, ""), ("abcdef", 1, ""), ("abcd", 4, "abcd")],
    ids=["all ties", "one game", "one player", "some never play", "all fail"],
)
def test_no_result_is_nan(players, games, failing):
    document = standings(dict.fromkeys(players, 3), games, failing)
    json.dumps(document, allow_nan=False)
    text = as_text(document)
    assert "nan" not in text.lower()
    assert text.count("cannot be told apart") == (len(players) > 1)
    for player in document["players"]:
        assert player["interval"][0] <= player["win_share"] <= player["interval"][1]


def test_a_plot_shows_names_as_they_are(tmp_path):
    plot(standings({r"cmd:$A \oops $B": 1, "b": 2}, 4), tmp_path / "standings.svg")
    assert r"cmd:$A \oops $B" in (tmp_path / "standings.svg").read_text()
