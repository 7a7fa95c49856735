from statistics import median

import pytest

from elf_bots.strategies.pool.tuning import Passive
from elf_bots.strategies.random_play import RandomPlay
from elf_bots.strategies.steady import Steady
from tests.strategies.tables import play, win_share

slow = pytest.mark.slow


@pytest.mark.parametrize(
    ("seats", "games"),
    [
        (3, 15),
        (4, 15),
        pytest.param(3, 200, marks=slow),
        pytest.param(4, 200, marks=slow),
        pytest.param(5, 200, marks=slow),
        pytest.param(9, 100, marks=slow),
        pytest.param(30, 20, marks=slow),
    ],
)
def test_tables_of_steady_take_8_to_20_rounds_and_stay_clear_of_the_limit(seats, games):
    ends = [play([Steady] * seats, number).view() for number in range(games)]
    assert 8 <= median(end.round for end in ends) <= 20
    assert all(end.round < end.settings.round_limit for end in ends)


def test_steady_wins_more_than_its_share_against_players_without_a_plan():
    assert win_share(Steady, [RandomPlay, Passive], 60) > 0.35
