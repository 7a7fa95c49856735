"""`--compare`: the same seats for both, and a verdict that stopping early does not bias."""

import math
from random import Random

import pytest

from elf import v1 as pb
from elf_arena.comparison import SequentialTest
from elf_arena.tournament import Tournament
from tests.arena.results import arena, records
from tests.arena.students import bots
from tests.bots.commands import run


def four_games(rng, new=0.25, old=0.25):
    return sum((rng.random() < new) - (rng.random() < old) for _ in range(4)) / 4


# A deal's difference between two bots that are equally good.
EQUAL = {
    "independent": four_games,
    "all or nothing": lambda rng: rng.choice((-1, 1)),
    "mostly the same": lambda rng: four_games(rng) * (rng.random() < 0.1),
    "lopsided": lambda rng: -1 if rng.random() < 0.2 else 0.25,
}


def watched(draw, rng, deals=500):
    """It looks after every deal, as the arena does."""
    test = SequentialTest()
    for deal in range(1, deals + 1):
        test.add(draw(rng))
        if test.verdict() != "unclear":
            return test, deal
    return test, deals


@pytest.mark.slow
@pytest.mark.parametrize("kind", EQUAL)
def test_equal_bots_get_a_verdict_at_most_one_time_in_twenty(kind):
    rng = Random(1)
    wrong = sum(watched(EQUAL[kind], rng)[0].verdict() != "unclear" for _ in range(400))
    print(f"{kind}: {wrong} of 400")
    assert wrong <= 20


def test_an_ordinary_interval_would_cheat_on_those_same_deals():
    def cheats(rng):
        total = squares = 0
        for deal in range(1, 501):
            total, squares = total + (each := four_games(rng)), squares + each**2
            if deal >= 10 and abs(total) > 1.96 * math.sqrt(squares):
                return True
        return False

    assert sum(cheats(Random(seed)) for seed in range(30)) > 6
    assert sum(watched(four_games, Random(seed))[1] < 500 for seed in range(30)) <= 2


@pytest.mark.parametrize(("new", "old", "verdict"), [(0.35, 0.25, "better"), (0.1, 0.3, "worse")])
def test_a_real_difference_is_found_early_and_lies_in_the_interval(new, old, verdict):
    tests = [watched(lambda rng: four_games(rng, new, old), Random(seed)) for seed in range(20)]
    assert {test.verdict() for test, _ in tests} == {verdict}
    assert sum(deals for _, deals in tests) / 20 < 150
    assert sum(test.interval()[0] < new - old < test.interval()[1] for test, _ in tests) >= 19


@pytest.mark.parametrize("field", [1, 3, 7])
def test_the_two_never_meet_and_take_the_same_seat_against_the_same_field(field):
    players = ("new", "old", *"abcdefg"[:field])
    tournament = Tournament(bots(players), pb.Settings(seats=4), 1, is_comparison=True)
    for game in range(0, 80, 2):
        new, old = tournament.lineup(game), tournament.lineup(game + 1)
        assert (new.count(0), new.count(1)) == (1, 0)
        assert old == [player or 1 for player in new]
        assert tournament.deck_seed(game) == tournament.deck_seed(game + 1)
    assert {tournament.lineup(game).index(0) for game in range(0, 8, 2)} == {0, 1, 2, 3}


@pytest.mark.slow
def test_it_stops_when_it_is_clear_at_the_same_game_with_any_workers(tmp_path):
    flags = "--compare", "random", "steady", "--seed", 1
    standings = arena(*flags, "--workers", 3, "--out", tmp_path)
    assert standings == arena(*flags, "--workers", 1) == arena(*flags, "--out", tmp_path)
    found, shares = standings["comparison"], {p["name"]: p for p in standings["players"]}
    assert (found["verdict"], found["games"]) == ("worse", shares["random"]["seats_played"])
    assert found["games"] < 200
    assert ["steady", "random"] not in standings["cannot_tell_apart"]
    assert found["interval"][0] < found["difference"] < found["interval"][1] < 0
    difference = shares["random"]["win_share"] - shares["steady"]["win_share"]
    assert found["difference"] == pytest.approx(difference, abs=1e-5)


def test_a_bot_against_itself_plays_the_same_games_and_stays_unclear(tmp_path):
    flags = "--games", 4, "--workers", 1, "--settings", '{"round_limit": 2}', "--out", tmp_path
    report = run("elf-arena", "random", "--compare", "a=steady", "b=steady", *flags)
    assert "It is unclear whether a or b is better" in report
    assert "+0.0 points" in report
    moves = [record.moves for record in records(tmp_path)]
    assert (len(moves), moves[::2]) == (8, moves[1::2])
