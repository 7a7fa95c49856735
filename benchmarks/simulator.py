"""How fast the batch simulator steps, against a card game of OpenSpiel."""

import random
import time
from collections.abc import Callable
from importlib import import_module
from importlib.util import find_spec

import numpy as np

from benchmarks.figures import Length, judge, show

_GAMES = 1024
_BATCH_STEPS = 300
_SKAT_GAMES = 300


def simulator(length: Length) -> None:
    """Steps per CPU second of batch_env and of OpenSpiel's Skat, with masks and observations."""
    if find_spec("pyspiel") is None:
        print("  It needs OpenSpiel: pip install open_spiel")
        return
    contenders = {"OpenSpiel's Skat": _skat(), "elf_steine_v1.batch_env, 4 seats": _batch()}
    laps = [[lap() for lap in contenders.values()] for _ in range(5 * length.turns + 1)][1:]
    skat, ours = (
        show(name, [lap[column] / 1000 for lap in laps], "thousand steps/s")
        for column, name in enumerate(contenders)
    )
    judge("batch_env / Skat", ours / skat, at_least=10)


def _skat() -> Callable[[], float]:
    """Both sides choose their actions at random, and the time for that counts.

    Dealing a card is a step there too, and a cheap one with no observation. It is counted.
    """
    game, lots = import_module("pyspiel").load_game("skat"), random.Random(1)

    def lap() -> float:
        steps, began = 0, time.process_time()
        for _ in range(_SKAT_GAMES):
            state = game.new_initial_state()
            while not state.is_terminal():
                if not state.is_chance_node():
                    state.observation_tensor()
                state.apply_action(lots.choice(state.legal_actions()))
                steps += 1
        return steps / (time.process_time() - began)

    return lap


def _batch() -> Callable[[], float]:
    from elf_bots.rl import elf_steine_v1

    games, lots = elf_steine_v1.batch_env(_GAMES, seats=4), np.random.default_rng(1)
    step = games.reset(seed=1)
    # Each game takes its allowed action of the highest rank. The ranks are random, but drawing them
    # anew at each step would cost more than the step.
    count = step.action_mask.shape[1]
    ranks = lots.permuted(np.tile(np.arange(1, count + 1, dtype=np.int8), (2 * _GAMES, 1)), axis=1)
    by_rank, rows = ranks.argsort().astype(np.int8), np.arange(2 * _GAMES)

    def lap() -> float:
        nonlocal step
        began = time.process_time()
        for first in lots.integers(_GAMES, size=_BATCH_STEPS):
            some = slice(first, first + _GAMES)
            step = games.step(by_rank[rows[some], (step.action_mask * ranks[some]).max(1) - 1])
        return _GAMES * _BATCH_STEPS / (time.process_time() - began)

    return lap
