import json
import os
import shutil
import sys
from pathlib import Path
from random import Random

import numpy as np
import pytest
from pettingzoo.test import api_test, render_test, seed_test

from elf import v1 as pb
from elf_bots.local_game import play_local_game
from elf_bots.rl import elf_steine_v1
from elf_bots.simulator import actions
from elf_bots.simulator.arrays import observation_layout, secrets_layout, width
from elf_bots.simulator.observation import PairSeen, SeatSeen, TableSeen
from elf_bots.strategy import new_strategy
from tests.bots.commands import ROOT, run

# PettingZoo frowns on an observation with a mask in it, except in its own games.
pytestmark = pytest.mark.filterwarnings("ignore:Observation (is not a NumPy|space for each agent)")

SHORT = pb.Settings(stones=5, sighted_deal=True, round_limit=3)
TABLES = [
    {},
    {"seats": 3, "settings": pb.Settings(stones=4, sighted_deal=True, deck=pb.DECK_JOKERS)},
    {"seats": 14, "settings": pb.Settings(round_limit=1)},
]
ALL_TO_ITSELF = actions.at_seat(0, actions.DEAL_REST)


class Diarist(elf_steine_v1.Policy):
    """It acts by chance, and writes down all that it observes."""

    def __init__(self):
        self.diary = []

    def act(self, observation):
        self.diary.append({key: numbers.tolist() for key, numbers in observation.items()})
        return self.random.choice(np.flatnonzero(observation["action_mask"]))


def play(env, seed):
    env.reset(seed=seed)
    random = Random(seed)
    for agent in env.agent_iter():
        observation, reward, over, _, _ = env.last()
        allowed = np.flatnonzero(observation["action_mask"]).tolist()
        action = None if over else allowed[int(random.random() * len(allowed))]
        yield agent, observation, reward, action
        env.step(action)


def as_floats(record):
    if record.subdtype:
        return np.dtype((as_floats(record.base), record.shape))
    parts = [(name, as_floats(record[name])) for name in record.names or ()]
    return np.dtype(parts or np.float32)


def by_name(observation):
    return observation["observation"].view(as_floats(observation_layout(4).record))[0]


def predicted(seed, others):
    """Four seats have predicted, seat 0 two stones for each. Seat 1 is to deal."""
    env = elf_steine_v1.env(settings=pb.Settings(first_challenger=1))
    env.reset(seed=seed)
    for stones in [2] * 4 + [others] * 12:
        env.step(actions.predicting(4, stones))
    return env


@pytest.mark.parametrize("opponents", [[], ["steady", Diarist()]])
def test_it_passes_pettingzoos_own_tests(opponents):
    api_test(elf_steine_v1.env(settings=SHORT, opponents=opponents), num_cycles=40)
    seed_test(lambda: elf_steine_v1.env(settings=SHORT, opponents=opponents[:1]), num_cycles=20)


def test_it_renders(capsys):
    render_test(elf_steine_v1.env)
    assert "11 in the middle" in capsys.readouterr().out


@pytest.mark.parametrize("table", TABLES)
def test_the_lowest_error_gets_the_win_and_every_observation_is_in_its_space(table):
    env, rewards, errors = elf_steine_v1.env(**table), {}, {}
    for agent, observation, reward, action in play(env, 1):
        assert env.observation_space(agent).contains(observation)
        if action is None:
            rewards[agent], errors[agent] = reward, env.infos[agent]["error"]
        else:
            assert reward == 0
    best = [agent for agent in errors if errors[agent] == min(errors.values())]
    assert rewards == {agent: (agent in best) / len(best) for agent in env.possible_agents}


def test_seats_count_from_the_players_own_and_the_challenger_must_keep_a_card():
    env = elf_steine_v1.env(settings=pb.Settings(first_challenger=1))
    env.reset(seed=1)
    for stones in [5, 6, 7, 8] * 4:
        env.step(actions.predicting(4, stones))
    game = env.unwrapped._game
    assert game.view(1).prediction == [8, 5, 6, 7]
    for _ in range(10):
        env.step(actions.at_seat(3, actions.DEAL_ONE))
    with pytest.raises(ValueError, match=r"action 37 is not allowed now.* allows 22\."):
        env.step(actions.at_seat(3, actions.DEAL_REST))
    env.step(ALL_TO_ITSELF)
    assert [player.hand_size for player in game.view().players] == [10, 1, 0, 0]


@pytest.mark.parametrize(
    ("table", "sentence"),
    [
        ({"seats": 2}, "from 3 to 30"),
        ({"opponents": ["random"] * 4}, "at most 3"),
        ({"opponents": ["best"]}, "no strategy 'best'"),
        ({"render_mode": "rgb_array"}, "'ansi' or 'human'"),
    ],
)
def test_a_table_that_cannot_be_gets_a_sentence(table, sentence):
    with pytest.raises(ValueError, match=sentence):
        elf_steine_v1.env(**table)


def test_what_an_agent_cannot_know_is_in_the_state_and_not_in_its_observation():
    one, other = predicted(1, others=0), predicted(2, others=5)
    one.step(actions.at_seat(0, actions.DEAL_HALF))
    for _ in range(2):  # Amid the deal, and after it.
        seen = [env.observe("player_0")["observation"].tolist() for env in (one, other)]
        assert seen[0] == seen[1]
        if one.unwrapped._game.view().phase == pb.PHASE_DEAL:
            one.step(ALL_TO_ITSELF)
            other.step(ALL_TO_ITSELF)
    state, size = other.state(), len(seen[0])
    assert other.state_space.contains(state)
    assert state[:size].tolist() == other.observe("player_1")["observation"].tolist()
    secrets = state[size:].view(as_floats(secrets_layout(4).record))[0]
    assert (secrets["predictions"] * 11).round().tolist() == [[5] * 4] * 3 + [[2] * 4]
    assert secrets["seats"]["is_ahead"].tolist() == [0, 0, 0, 1]
    assert [hand > 0 for hand in secrets["seats"]["hand_sum"]] == [True, False, False, False]


def test_it_remembers_who_gave_robbed_and_backed_whom_and_the_cards_seen():
    env = predicted(1, others=1)

    def play_lowest(side):
        mask = env.observe(env.agent_selection)["action_mask"]
        env.step(side + (value := mask[side:].argmax()))
        return value

    env.step(actions.at_seat(1, actions.DEAL_HALF))  # To seat 2.
    env.step(ALL_TO_ITSELF)
    env.step(actions.MIDDLE)
    cards = [play_lowest(actions.FOR), play_lowest(actions.FOR)]  # Seat 2 backs seat 1,
    env.step(actions.PASS)
    env.step(actions.at_seat(2, actions.GIVE))  # which gives the stone to seat 3.
    seen = by_name(env.observe("player_0"))
    under = seen["table"]["under_the_deck"] * ([4] * 8 + [16])
    assert under.tolist() == np.bincount(cards, minlength=9).tolist()
    env.step(ALL_TO_ITSELF)
    env.step(actions.at_seat(1, actions.ROB))  # Seat 2 robs seat 3.
    pairs = by_name(env.observe("player_1"))["pairs"]  # From here, seat 1 is the first.
    assert np.argwhere(pairs["gave"]).tolist() == [[0, 2]]
    assert np.argwhere(pairs["robbed"]).tolist() == [[1, 2]]
    assert np.argwhere(pairs["backed"] > 0).tolist() == [[1, 0]]


def test_a_policy_observes_the_same_at_a_table_as_in_the_environment():
    in_training, at_table = ([new_strategy(Diarist, seat) for seat in range(4)] for _ in "ab")
    env = elf_steine_v1.env(settings=SHORT)
    env.reset(seed=1)
    for agent in env.agent_iter():
        observation, _, over, _, _ = env.last()
        env.step(None if over else in_training[env.possible_agents.index(agent)].act(observation))
    play_local_game(SHORT, at_table, env.unwrapped._game.view().result.seed)
    assert [policy.diary for policy in at_table] == [policy.diary for policy in in_training]


def test_one_instance_can_take_several_seats_in_game_after_game():
    class First(Diarist):
        def act(self, observation):
            super().act(observation)
            return observation["action_mask"].argmax()

    shared, own = First(), [First() for _ in range(3)]
    for opponents in [shared] * 3, own:
        env = elf_steine_v1.env(settings=SHORT, opponents=opponents)
        for seed in 1, 2:
            list(play(env, seed))
    assert shared.diary
    assert sorted(map(str, shared.diary)) == sorted(str(x) for each in own for x in each.diary)


def sample_game():
    for agent, observation, reward, action in play(elf_steine_v1.env(3, settings=SHORT), 3):
        numbers = [round(number, 3) for number in observation["observation"].tolist()]
        yield [agent, np.flatnonzero(observation["action_mask"]).tolist(), reward, action], numbers


def test_version_1_never_changes():
    """Trained weights depend on every number. Anything else must be elf_steine_v2."""
    assert (width(TableSeen), width(SeatSeen), width(PairSeen)) == (64, 39, 3)
    lines = (Path(__file__).parent / "v1_game.jsonl").read_text().splitlines()
    for (step, numbers), line in zip(sample_game(), map(json.loads, lines), strict=True):
        assert (step, numbers) == (line[0], pytest.approx(line[1], abs=0.002))


@pytest.mark.slow
class TestBatch:
    """Numba compiles for some seconds on a fresh machine."""

    def steps(self, seed, games=32, count=400):
        env = elf_steine_v1.batch_env(games, settings=SHORT)
        step, lots = env.reset(seed=seed), np.random.default_rng(0)
        for _ in range(count):
            step = env.step((lots.random(step.action_mask.shape) * step.action_mask).argmax(1))
            yield step

    def test_a_seed_repeats_and_later_steps_leave_earlier_ones_alone(self):
        def watched(steps):
            return [step.observation.tobytes() + step.rewards.tobytes() for step in steps]

        assert watched(self.steps(1)) == watched(list(self.steps(1))) != watched(self.steps(2))

    def test_a_finished_game_pays_out_one_win_and_starts_again(self):
        ended = 0
        for step in self.steps(1):
            assert step.rewards.sum(1).tolist() == pytest.approx(list(map(int, step.done)))
            assert step.action_mask[step.done, actions.predicting(4, 0)].all()
            assert abs(step.observation).max() <= 1
            ended += step.done.sum()
        assert ended > 64

    def test_its_lot_and_its_shuffles_are_even(self):
        games = elf_steine_v1.batch_env(13_000)
        games.reset(seed=1)
        lots = np.bincount(games.positions["table"]["first_challenger"])
        assert lots.tolist() == pytest.approx([3250] * 4, rel=0.06)
        for place in 0, 51:
            cards = np.bincount(games.positions["deck"][:, place])[2:]
            assert cards.tolist() == pytest.approx([1000] * 8 + [5000], rel=0.12)

    def test_its_state_is_that_of_the_single_game(self):
        games = elf_steine_v1.batch_env(1, settings=pb.Settings(first_challenger=1))
        games.reset(seed=1)
        for stones in [2] * 4 + [5] * 12:
            games.step([actions.predicting(4, stones)])
        np.testing.assert_allclose(games.state()[0], predicted(1, 5).state(), atol=1e-5)

    def test_it_runs_where_neither_the_install_nor_the_home_can_be_written(self, tmp_path):
        """A file stands in each folder's way, since root may write whatever the mode."""
        unwanted = shutil.ignore_patterns("__pycache__")
        package = shutil.copytree(ROOT / "bots/elf_bots", tmp_path / "elf_bots", ignore=unwanted)
        (package / "simulator/__pycache__").touch()
        (home := tmp_path / "home").touch()
        places = dict.fromkeys(("HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"), str(home))
        script = "import elf_bots.rl.elf_steine_v1 as v; print(v.batch_env(2).reset().seat, v)"
        output = run(sys.executable, "-c", script, cwd=tmp_path, env=os.environ | places)
        assert output.startswith("[0 0]") and str(package) in output

    @pytest.mark.parametrize(
        ("chosen", "sentence"),
        [
            ([40, 0], "action 0 is not allowed now in game 1.* allows 40, 41,"),
            ([40, -1], "action -1 is not allowed"),
            ([999, 40], "action 999 is not allowed"),
            ([40], "takes 2 whole numbers"),
            ([40.0, 40.0], "not an array of float64"),
        ],
    )
    def test_bad_actions_get_a_sentence_and_change_nothing(self, chosen, sentence):
        games = elf_steine_v1.batch_env(2)
        with pytest.raises(RuntimeError, match="reset"):
            games.step([40, 40])
        games.reset(seed=1)
        before = games.state()
        with pytest.raises(ValueError, match=sentence):
            games.step(chosen)
        assert (games.state() == before).all()


@pytest.mark.parametrize(
    ("table", "sentence"), [({"seats": 31}, "from 3 to 30"), ({"games": 0}, "at least 1")]
)
def test_a_batch_that_cannot_be_gets_a_sentence(table, sentence):
    with pytest.raises(ValueError, match=sentence):
        elf_steine_v1.batch_env(**table)
