"""Turns the games of all kinds of players into lessons for the judge."""

from typing import NamedTuple

import numpy as np

from elf_bots.network.evening import strangers
from elf_bots.network.layers import Array, Weights
from elf_bots.rl.training.games import Ended, Games, in_batches
from elf_bots.rl.training.league import SIMPLE
from elf_bots.rl.training.recipes import Tables
from elf_bots.simulator.kernels import observations_in, take_all

_SLIPS = 0.02  # A judge must know bad moves too. So many are made by habit alone.
_NOTED = 10  # Decisions in a hundred. Those of one game all teach much the same.


class Cases(NamedTuple):
    """Each array has a row for each position, before a decision or after it."""

    observations: Array
    impressions: Array  # A review knows of no evening.
    outcomes: Array  # The share that the seat won, or NaN while its game goes on.
    games: Array
    seats: Array


class Watcher:
    def __init__(self, tables: Tables, random: np.random.Generator) -> None:
        self._games = Games(tables, random, pauses=_NOTED)
        self._open: list[Cases] = []

    def watch(self, player: Weights) -> list[Cases]:
        """Plays one turn. Gives batches from the games that have ended."""
        games, parts = self._games, self._open
        endings: list[Ended | None] = [None] * len(parts)
        for _ in range(games.steps):
            if len(rows := np.flatnonzero(games.step.roles != SIMPLE)):
                games.decide(player, rows, _SLIPS)
            parts.append(self._note())
            endings.append(games.advance())
        coming = np.full((games.tables.games, games.seats), np.nan, np.float32)
        for part, ended in zip(parts[::-1], endings[::-1], strict=True):
            if ended:
                coming[ended.rows] = ended.rewards
            part.outcomes[:] = coming[part.games, part.seats]
        cases = Cases(*map(np.concatenate, zip(*parts, strict=True)))
        is_open = np.isnan(cases.outcomes)
        self._open = [Cases._make(array[is_open] for array in cases)]
        return in_batches(cases, np.flatnonzero(~is_open), games.random)

    def _note(self) -> Cases:
        games, step = self._games, self._games.step
        lots = games.random.integers(100, size=games.tables.games)
        rows = np.flatnonzero((step.roles == SIMPLE) | (lots < _NOTED))
        take_all(copies := games.positions.take(rows), step.actions[rows])
        afterwards = observations_in(copies, step.seats[rows], with_pairs=False)
        seen = np.concatenate([games.seen[rows], afterwards])
        rows = np.tile(rows, 2)
        outcomes = np.empty(len(rows), np.float32)
        return Cases(seen, strangers(len(rows), games.seats), outcomes, rows, step.seats[rows])
