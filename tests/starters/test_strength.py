"""The starters' strategy is a fair start. `test_starters.py` holds all five equal to Python's."""

import runpy
from pathlib import Path
from random import Random

import pytest

from elf import v1 as pb
from elf_bots import Strategy
from elf_bots.local_game import play_local_game
from elf_bots.strategies.random_play import RandomPlay
from elf_bots.strategies.steady import Steady

decide = runpy.run_path(Path(__file__).parents[2] / "bots/examples/python/decide.py")["decide"]


class Starter(Strategy):
    def decide(self, view):
        return decide(view, [])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("opponent", "games", "least", "most"), [(Steady, 240, 0.1, 0.27), (RandomPlay, 40, 0.6, 1)]
)
def test_its_share_of_the_wins_at_four_seats(opponent, games, least, most):
    wins = 0
    for game in range(games):
        seat = game % 4
        players = [Starter() if place == seat else opponent() for place in range(4)]
        for place, player in enumerate(players):
            player.random = Random(4 * game + place)
        winners = play_local_game(pb.Settings(), players, game.to_bytes(32)).view().result.winners
        wins += (seat in winners) / len(winners)
    assert least <= wins / games <= most
