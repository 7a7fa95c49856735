import json
import shutil
import sys

import numpy as np
import pytest

from elf import v1 as pb
from elf_bots.local_game import play_local_game
from elf_bots.rl import elf_steine_v0
from elf_bots.strategy import new_strategy
from tests.bots.commands import ROOT, run


class Diarist(elf_steine_v0.Policy):
    """It acts by chance, and writes down all that it observes."""

    def __init__(self):
        self.diary = []

    def act(self, observation):
        self.diary.append({key: numbers.tolist() for key, numbers in observation.items()})
        return self.random.choice(np.flatnonzero(observation["action_mask"]))


def test_a_policy_observes_the_same_at_a_table_as_in_the_environment():
    settings = pb.Settings(round_limit=4, sighted_deal=True)
    in_training, at_table = ([new_strategy(Diarist, seat) for seat in range(4)] for _ in "ab")
    env = elf_steine_v0.env(settings=settings)
    env.reset(seed=1)
    for agent in env.agent_iter():
        observation, _, over, _, _ = env.last()
        env.step(None if over else in_training[env.possible_agents.index(agent)].act(observation))
    play_local_game(settings, at_table, env.unwrapped._game.view().result.seed)
    assert [policy.diary for policy in at_table] == [policy.diary for policy in in_training]


@pytest.mark.slow
@pytest.mark.timeout(600)
def test_the_example_learns_to_beat_random_and_sits_at_a_real_table(server, tmp_path):
    folder = shutil.copytree(ROOT / "bots/examples/training", tmp_path / "training")
    run(sys.executable, "train.py", "--games", 400, cwd=folder, seconds=400)
    players = "policy:Trained", "random", "random", "random"
    standings = json.loads(run("elf-arena", *players, "--games", 100, "--json", cwd=folder))
    best = standings["players"][0]
    assert (best["name"], best["faults"]) == ("policy:Trained", 0)
    assert best["interval"][0] > 0.5
    flags = "--host", server.address, "--strategy", "policy:Trained", "--count", 4, "--json"
    assert json.loads(run("elf-bot", *flags, cwd=folder))["winners"]
