import json
from pathlib import Path
from random import Random

import numpy as np
import pytest
from pettingzoo.test import api_test, render_test, seed_test

from elf import v1 as pb
from elf_bots.local_game import new_game
from elf_bots.rl import elf_steine_v0
from elf_bots.rl.actions import Actions, Draft
from elf_bots.rl.observation import observe

# PettingZoo frowns on an observation with a mask in it, except in its own games.
pytestmark = pytest.mark.filterwarnings("ignore:Observation (is not a NumPy|space for each agent)")

TABLES = [
    {},
    {"seats": 3, "settings": pb.Settings(stones=4, sighted_deal=True, deck=pb.DECK_JOKERS)},
    {"seats": 14, "settings": pb.Settings(round_limit=1)},
    {"opponents": ["steady", "random"]},
]


def steps(env, seed):
    """Plays one game at random. Yields each agent, what it is told, and its action."""
    env.reset(seed=seed)
    random = Random(seed)
    for agent in env.agent_iter():
        observation, reward, over, _, info = env.last()
        allowed = np.flatnonzero(observation["action_mask"]).tolist()
        action = None if over else allowed[int(random.random() * len(allowed))]
        yield agent, observation, reward, info, action
        env.step(action)


@pytest.mark.parametrize("table", TABLES)
def test_it_passes_pettingzoos_own_tests(table):
    api_test(elf_steine_v0.env(**table), num_cycles=200)
    seed_test(lambda: elf_steine_v0.env(**table), num_cycles=100)


def test_it_renders(capsys):
    render_test(elf_steine_v0.env)
    assert "11 in the middle" in capsys.readouterr().out


@pytest.mark.parametrize("table", TABLES[:3])
def test_the_lowest_error_gets_the_win_and_every_observation_is_in_its_space(table):
    env, rewards, errors = elf_steine_v0.env(**table), {}, {}
    for agent, observation, reward, info, action in steps(env, 1):
        assert env.observation_space(agent).contains(observation)
        if action is None:
            rewards[agent], errors[agent] = reward, info["error"]
        else:
            assert reward == 0
    best = [agent for agent in errors if errors[agent] == min(errors.values())]
    assert rewards == {agent: (agent in best) / len(best) for agent in env.possible_agents}


def test_what_an_agent_cannot_know_changes_nothing_that_it_observes():
    def seen(seed, prediction):
        env = elf_steine_v0.env(settings=pb.Settings(first_challenger=1))
        env.reset(seed=seed)
        for action in [2] * 4 + [prediction] * 12 + [12] * 11:  # Seat 1 keeps all the cards.
            env.step(action)
        return [env.observe(agent)["observation"].tolist() for agent in ("player_0", "player_1")]

    (one, other), (same, different) = seen(1, 0), seen(2, 5)
    assert one == same
    assert other != different


def test_the_mask_allows_every_legal_move_but_for_suits_and_nothing_else():
    def suitless(move):
        play = move.play
        return (play.card.value, play.side) if move.HasField("play") else move.SerializeToString()

    game, random = new_game(pb.Settings(), 5, bytes(32)), Random(1)
    actions = Actions(game.view().settings)
    while waiting := game.waiting_for():
        view = game.view(waiting[0])
        if choices := view.prompt.choices:
            mask = observe(actions, Draft(actions, view))["action_mask"]
            moves = [Draft(actions, view).take(action) for action in np.flatnonzero(mask)]
            assert set(map(suitless, moves)) == set(map(suitless, choices))
        game.apply(waiting[0], random.choice(choices or [view.prompt.default_move]))


def test_seats_count_from_the_players_own_and_the_challenger_must_keep_a_card():
    game = new_game(pb.Settings(first_challenger=1), 4, bytes(32))
    actions = Actions(game.view().settings)
    draft = Draft(actions, game.view(1))
    assert [draft.take(stones) for stones in (5, 6, 7, 8)][-1].predict.stones == [8, 5, 6, 7]
    for seat in range(4):
        game.apply(seat, game.view(seat).prompt.default_move)
    draft = Draft(actions, game.view(1))
    for _ in range(10):
        draft.take(actions.deal[3])
    with pytest.raises(ValueError, match=r"action 15 is not allowed now.* allows 12\."):
        draft.take(actions.deal[3])
    assert draft.take(actions.deal[0]).deal.seats == [0] * 10 + [1]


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
        elf_steine_v0.env(**table)


def sample_game():
    settings = pb.Settings(stones=4, sighted_deal=True, round_limit=2)
    for agent, observation, reward, _, action in steps(elf_steine_v0.env(3, settings=settings), 3):
        numbers = [round(number, 4) for number in observation["observation"].tolist()]
        yield [agent, numbers, np.flatnonzero(observation["action_mask"]).tolist(), reward, action]


def test_version_0_never_changes():
    """Trained weights depend on every number. Anything else must be elf_steine_v1."""
    lines = (Path(__file__).parent / "v0_game.jsonl").read_text().splitlines()
    assert list(sample_game()) == list(map(json.loads, lines))
