import re
import subprocess
import sys
from importlib.util import find_spec

import numpy as np
import pytest

from elf import v1 as pb
from elf_bots.network import files
from elf_bots.network.evening import FACTS
from elf_bots.network.layers import think
from elf_bots.network.player import NetworkPlayer
from elf_bots.simulator.arrays import index
from elf_bots.simulator.observation import TableSeen
from elf_bots.strategies.easy import Easy
from elf_bots.strategy import new_strategy
from tests.strategies.tables import ODD_TABLES, new_game, play

needs_jax = pytest.mark.skipif(not find_spec("optax"), reason='It needs the extra "train".')


def train(*arguments, cwd):
    command = [sys.executable, "-m", "elf_bots.rl.training", *map(str, arguments)]
    return subprocess.run(command, cwd=cwd, capture_output=True, text=True)


@pytest.mark.slow
@needs_jax
@pytest.mark.parametrize(
    ("arguments", "status", "sentence"),
    [
        (["exploiter", "out.npz"], 2, "needs a --rival"),
        (["judge", "out.npz"], 2, "as --start"),
        (["expert", "out.npz", "--start", "missing.npz"], 1, "Cannot use missing.npz"),
        (["expert", "notes.txt"], 1, "notes.txt is not a file of weights"),
    ],
)
def test_a_run_that_cannot_be_gets_a_sentence(tmp_path, arguments, status, sentence):
    (tmp_path / "notes.txt").write_text("mine")
    result = train(*arguments, cwd=tmp_path)
    assert (result.returncode, sentence in result.stderr) == (status, True)
    assert (tmp_path / "notes.txt").read_text() == "mine"


@pytest.mark.slow
@needs_jax
@pytest.mark.timeout(900)
def test_it_learns_from_nothing_resumes_and_its_weights_play_at_a_real_table(tmp_path):
    def run(decisions):
        result = train("specialist", "mine.npz", "--decisions", decisions, cwd=tmp_path)
        assert result.returncode == 0, result.stderr
        share = re.findall(r"4 seats: simple (\d+)%", result.stdout)[-1]
        return float(share), files.load(tmp_path / "mine.npz")

    (untrained, first), (trained, second) = run(50_000), run(1_200_000)
    assert 50_000 <= first["decisions"] < 300_000 < 1_200_000 <= second["decisions"]
    assert trained > untrained + 5
    assert train("specialist", "mine.npz", "--decisions", 1000, cwd=tmp_path).returncode == 0
    assert files.load(tmp_path / "mine.npz")["decisions"] == second["decisions"]
    assert play([lambda: NetworkPlayer(second)] * 3, 0).view().result.winners


@pytest.mark.slow
@needs_jax
@pytest.mark.timeout(1200)
@pytest.mark.parametrize("what", ["expert", "guard", "polish", "exploiter", "judge"])
def test_each_kind_of_run_goes_on_from_the_packages_weights(tmp_path, what):
    flags = "--start=expert", "--rival=expert", "--decisions=1"
    result = train(what, "out.npz", *flags, cwd=tmp_path)
    assert result.returncode == 0, result.stderr
    change = abs(files.load(tmp_path / "out.npz")["table"] - files.trained("expert")["table"])
    assert 0 < change.mean() < 0.02


@pytest.mark.slow
@pytest.mark.timeout(300)
@pytest.mark.parametrize("settings", [pb.Settings(seats=4), *ODD_TABLES], ids=range(7))
def test_its_opponents_play_legally_at_any_table(settings):
    from elf_bots.rl.training.games import Games
    from elf_bots.rl.training.league import SIMPLE, Shares
    from elf_bots.rl.training.recipes import Tables

    games = Games(Tables(64, settings, Shares(simple=1)), np.random.default_rng(0), pauses=100)
    step, ended = games.step, 0
    while ended < 64:
        if len(rows := np.flatnonzero(step.roles != SIMPLE)):
            games.decide(files.trained("expert"), rows)
        assert step.masks[np.arange(64), step.actions].all()
        ended += len(games.advance().rows)


@pytest.mark.slow
@pytest.mark.timeout(300)
@pytest.mark.parametrize("seats", [4, 12])
def test_the_judges_easy_tables_predict_the_totals_that_easy_does(seats):
    from elf_bots.rl.training.games import Games
    from elf_bots.rl.training.league import Shares
    from elf_bots.rl.training.recipes import Tables

    settings = pb.Settings(seats=seats)
    games = Games(Tables(64, settings, Shares(only_easy=1)), np.random.default_rng(0), pauses=100)
    while not games.positions["seats"]["has_predicted"].all():
        games.advance()
    simulated = games.positions["pairs"]["predicted"].sum(2)
    view = new_game(settings, 0).view(0)
    real = [sum(new_strategy(Easy, seed).predict(view)) for seed in range(500)]
    assert set(simulated.flat) == set(real)
    assert simulated.mean() == pytest.approx(np.mean(real), abs=0.3)


@pytest.mark.slow
@pytest.mark.timeout(300)
def test_the_judge_learns_from_each_position_what_its_own_game_came_to():
    from elf_bots.rl.training.league import Shares
    from elf_bots.rl.training.recipes import Tables
    from elf_bots.rl.training.watching import Watcher

    tables = Tables(256, pb.Settings(seats=4), Shares(itself=1, only_simple=1))
    watcher = Watcher(tables, np.random.default_rng(0))
    batches = [batch for _ in range(8) for batch in watcher.watch(files.trained("expert"))]
    seen, _, outcomes, *_ = map(np.concatenate, zip(*batches, strict=True))
    over = seen[:, index(TableSeen, "over")] > 0
    is_right = seen[:, index(TableSeen, "error")] == 0
    assert 0.22 < outcomes.mean() < 0.28
    assert (over & is_right).sum() > 5
    assert outcomes[over & is_right].min() > 0  # Nobody beats an error of none.


@pytest.mark.slow
@needs_jax
@pytest.mark.timeout(600)
def test_the_same_command_gives_the_same_weights(tmp_path):
    for name in "one.npz", "other.npz":
        assert train("specialist", name, "--decisions", 300_000, cwd=tmp_path).returncode == 0
    np.testing.assert_equal(files.load(tmp_path / "one.npz"), files.load(tmp_path / "other.npz"))


@pytest.mark.slow
@needs_jax
def test_the_network_thinks_the_same_with_numpy_and_with_jax():
    import jax.numpy as jnp

    seen = np.random.default_rng(0).uniform(-1, 1, (8, 300)).astype(np.float32)
    weights, impressions = files.trained("expert"), seen[:, : 5 * FACTS].reshape(8, 5, FACTS)
    for ours, theirs in zip(
        think(weights, seen, impressions),
        think(weights, jnp.array(seen), impressions, jnp),
        strict=True,
    ):
        np.testing.assert_allclose(ours, theirs, atol=1e-3)
