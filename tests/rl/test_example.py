import json
import shutil
import sys

import pytest

from tests.bots.commands import ROOT, run


@pytest.mark.slow
@pytest.mark.timeout(300)
def test_the_example_learns_to_beat_random_and_sits_at_a_real_table(server, tmp_path):
    folder = shutil.copytree(ROOT / "bots/examples/training", tmp_path / "training")

    def standing_after(*flags):
        run(sys.executable, "train.py", *flags, cwd=folder)
        players = "policy:Trained", "random", "random", "random"
        output = run("elf-arena", *players, "--games", 40, "--seed", 1, "--json", cwd=folder)
        [own] = [each for each in json.loads(output)["players"] if each["name"] == players[0]]
        assert own["faults"] == 0
        return own

    # With no weights it predicts 0 and keeps its cards, which beats `random` too.
    untrained, trained = standing_after("--updates", 0), standing_after()
    assert trained["interval"][0] > 0.5
    assert trained["mean_error"] < untrained["mean_error"] - 1
    flags = "--host", server.address, "--strategy", "policy:Trained", "--count", 4, "--json"
    assert json.loads(run("elf-bot", *flags, cwd=folder))["winners"]
