"""The script that trains `expert` still runs, and learns the network that `expert` plays with."""

import json
import subprocess
import sys

import numpy as np
import pytest

from elf_bots.strategies.expert import network, tuned
from elf_bots.strategies.expert.imagined_game import SECRETS
from elf_bots.strategies.pool.tuning import Passive
from mix_openings import best_mix, win_share
from training.gym import Gym
from training.model import Batch, Climber, Pass, Scales, exported, new_weights
from training.openings import Openings
from training.tables import SIZES


@pytest.fixture(scope="module")
def sample():
    odds = {seats: Openings(seats).lots(1) for seats in SIZES}
    positions, steps, counts = Gym(0, odds).sample(odds, decisions=3)
    return Batch(positions.astype(float), steps.astype(float), counts)


@pytest.fixture
def weights(sample):
    random = np.random.default_rng(0)
    weights = new_weights(sample, random)
    return {name: each + random.normal(0, 0.05, each.shape) for name, each in weights.items()}


def test_plain_python_and_numpy_agree_on_chances_and_values(sample, weights, monkeypatch):
    scales = Scales.of(sample)
    layers = exported(weights, scales)
    monkeypatch.setattr(tuned, "load", lambda name: layers)
    monkeypatch.setattr(network, "_layer", network._layer.__wrapped__)
    expected = Pass(weights, scales.apply(sample))
    for row in range(0, len(sample.counts), 50):
        numbers, start = sample.positions[row].tolist(), sample.starts()[row]
        steps = slice(start, start + sample.counts[row])
        opinion = network.Opinion(numbers[:-SECRETS])
        chances = opinion.log_chances(sample.steps[steps].tolist())
        assert chances == pytest.approx(expected.log_chances[steps], abs=0.005)
        assert opinion.worth(numbers[-SECRETS:]) == pytest.approx(expected.values[row], abs=0.005)


def test_the_gradients_are_the_slopes_of_what_training_climbs(sample, weights):
    random, batch = np.random.default_rng(1), Scales.of(sample).apply(sample)
    seen = Pass(weights, batch)
    taken, advantages = seen.draw(random), random.normal(size=len(batch.counts))

    def height(name, change):
        moved = Pass(weights | {name: weights[name] + change}, batch)
        entropy = -np.exp(moved.log_chances) @ moved.log_chances
        return advantages @ (moved.log_chances[taken] + 2 * moved.values) + 0.3 * entropy

    gradients = seen.gradients(taken, advantages, 0.3)
    assert gradients.keys() == weights.keys()
    for name, gradient in gradients.items():
        change = random.normal(0, 1e-7, gradient.shape)
        rise = (height(name, change) - height(name, -change)) / 2
        assert rise == pytest.approx((gradient * change).sum(), rel=0.01), name


def test_climbing_makes_the_rewarded_steps_likely(sample, weights):
    batch, climber, random = (
        Scales.of(sample).apply(sample),
        Climber(weights),
        np.random.default_rng(0),
    )
    shares = []
    for _ in range(30):
        seen = Pass(weights, batch)
        taken = seen.draw(random)
        rewards = taken == batch.starts()
        climber.climb(seen.gradients(taken, rewards - seen.values, 0), 0.01)
        shares.append(rewards.mean())
    assert shares[0] < 0.4 < 0.8 < shares[-1]


def test_an_opening_that_wins_more_is_played_more_and_gets_into_the_book():
    openings = Openings(4)
    for opening in openings.lots(1).openings:
        for _ in range(200):
            openings.count(opening, 0.6 if opening == (1, 1, 2, 2) else 0.3)
    lots = openings.lots(0.02)
    assert lots.openings[np.diff(lots.sums, prepend=0).argmax()] == (1, 1, 2, 2)
    assert openings.book() == [(1, 1, 2, 2)]


def test_the_book_has_legal_openings_for_three_to_ten_seats():
    for seats in range(3, 11):
        openings = tuned.load("openings")[str(seats)]
        assert {len(stones) for stones in openings} == {seats}
        assert all(0 <= number <= 11 for stones in openings for number in stones)


def test_the_script_writes_files_of_the_shapes_that_are_shipped(tmp_path, pytestconfig):
    # It forks, which hangs in a process where other tests have started gRPC's threads.
    code = (
        "import pathlib, sys, train_expert;"
        "train_expert.tuned._FOLDER = pathlib.Path(sys.argv[1]);"
        "train_expert.train(1)"
    )
    scripts = pytestconfig.rootpath / "scripts"
    subprocess.run([sys.executable, "-c", code, tmp_path], cwd=scripts, check=True, timeout=100)
    saved = {file.stem: json.loads(file.read_bytes()) for file in tmp_path.glob("*.json")}
    assert list(saved["openings"]) == list(tuned.load("openings"))
    shipped = {name: np.shape(rows) for name, rows in tuned.load("network").items()}
    assert {name: np.shape(rows) for name, rows in saved["network"].items()} == shipped


def test_the_mix_covers_the_weak_spot_of_the_best_opening():
    shares = {(1, 1, 2): [0.7, 0.9, 0.1], (1, 1, 3): [0.6, 0.3, 0.7], (0, 0, 0): [0.2, 0.2, 0.2]}
    assert best_mix(shares) == ((1, 1, 2), (1, 1, 3), (1, 1, 3), (1, 1, 3))


def test_the_network_alone_beats_default_moves_with_a_good_opening_only():
    assert win_share((1, 1, 1, 2), (Passive,), 4) == 1
    assert win_share((9, 9, 9, 9), (Passive,), 4) == 0
