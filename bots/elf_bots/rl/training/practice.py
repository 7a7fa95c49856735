"""Plays games, and turns the learner's decisions into lessons."""

from typing import Any, NamedTuple

import numpy as np

from elf_bots.network.layers import FORBIDDEN, Array, Weights, habits, input_width, think
from elf_bots.rl.training import critic
from elf_bots.rl.training.league import (
    EXPLOITER,
    EXPLORER,
    LEARNER,
    RIVAL,
    SIMPLE,
    Fields,
    draw_fields,
)
from elf_bots.rl.training.recipes import Tables
from elf_bots.rl.training.simple import act_simply
from elf_bots.simulator.arrays import index
from elf_bots.simulator.batch import BatchEnvironment
from elf_bots.simulator.compiled import kernel
from elf_bots.simulator.observation import TableSeen
from elf_bots.simulator.position import Position

PREDICTING = index(TableSeen, "predicting")
BATCH = 1024  # Decisions. More would not fit the processor's cache.
# The lambdas of generalised advantage estimation. A short trace has less noise, and trusts the
# critic more. The critic itself needs a long one, to stay true to the games' results. A judge
# needs the longest, since the critic counts more than the win.
_POLICY_TRACE, _CRITIC_TRACE, _JUDGE_TRACE = 0.6, 0.88, 0.98
_SLIPS = 0.04  # A judge must know bad moves too. So many are made by habit alone.
_REVENGE = 0.75  # The chance of meeting simple opponents again after losing to them.
# What the learner loses when the one outsider at its table wins. Without it, each of its seats
# leaves it to the others to stop an exploiter, and one that has lost does not care who wins.
_SPITE = 0.8
_ENOUGH_ROUNDS = 10


class Players(NamedTuple):
    learner: Weights
    average: Weights  # Of the learner's recent weights.
    rival: Weights
    exploiter: Weights


class Lessons(NamedTuple):
    """Each array has a row for each decision."""

    observations: Array
    secrets: Array
    simple: Array
    habits: Array
    actions: Array
    log_chances: Array
    worths: Array
    advantages: Array
    outcomes: Array  # What it turned out to be worth.
    usual_likings: Array  # For a prediction: those of the average of recent weights.
    afterwards: Array  # For a judge: what the seat observes once it has acted.


class Practice:
    """Games at tables of one size and one set of house rules. They go on from call to call."""

    def __init__(self, tables: Tables, for_judge: bool, random: np.random.Generator) -> None:
        games, self._tables = tables.games, tables
        self._env = BatchEnvironment(games, settings=tables.settings)
        self._step = self._env.reset(int(random.integers(2**63)))
        self._random, self._for_judge = random, for_judge
        self.seats = self._env.seats
        self._fields = draw_fields(tables.shares, self.seats, random)
        self._now = Fields._make(each[:games].copy() for each in self._fields)
        self._plans = np.zeros((games, self.seats), np.int64)
        self._luck = random.integers(2**63, size=games, dtype=np.uint64)
        self.results: list[tuple[int, float, float]] = []
        """Of each game that has ended: its kind of table, the learner's win share, its rounds."""

    def play(self, players: Players, margin_worth: float) -> list[list[Lessons]]:
        """Gives the learner's batches, and the exploiter's.

        A game is worth its share of the win, and `margin_worth` for each point of its margin.
        """
        games, steps, parts, exploits = self._env.games, self._tables.steps, [], []
        lesson_at = np.full((steps, games), -1)
        seats, done = np.zeros((steps, games), np.int32), np.zeros((steps, games), np.bool_)
        payoffs, count = np.zeros((steps, games, self.seats), np.float32), 0
        for time in range(steps):
            before = self._step
            roles = self._now.roles[np.arange(games), before.seat]
            simple = roles == SIMPLE
            simple |= (roles == EXPLORER) & (before.observation[:, PREDICTING] > 0)
            chosen = self._simple_actions(np.flatnonzero(simple))
            if len(rows := np.flatnonzero(roles == RIVAL)):
                chosen[rows] = self._decide(players.rival, rows, None).actions
            secrets, exploiting = self._secrets(), roles == EXPLOITER
            learning = ~(simple | exploiting) & (roles != RIVAL)
            for weights, acts in (players.learner, learning), (players.exploiter, exploiting):
                if len(rows := np.flatnonzero(acts)):
                    parts.append(self._decide(weights, rows, secrets[rows]))
                    exploits.append(exploiting[rows])
                    chosen[rows] = parts[-1].actions
                    lesson_at[time, rows] = np.arange(count, count := count + len(rows))
            rounds = self._env.positions["table"]["round"].copy()
            self._step = self._env.step(chosen)
            seats[time], done[time] = before.seat, self._step.done
            if len(ended := np.flatnonzero(self._step.done)):
                payoffs[time, ended] = self._payoffs(ended, rounds[ended], margin_worth)
                self._finish(ended, rounds[ended])
        lessons = Lessons(*map(np.concatenate, zip(*parts, strict=True)))
        usable = np.zeros(count, np.bool_)
        long_trace = _JUDGE_TRACE if self._for_judge else _CRITIC_TRACE
        for trace, gains in (_POLICY_TRACE, lessons.advantages), (long_trace, lessons.outcomes):
            ahead = np.zeros((games, self.seats, 3), np.float32)
            _look_back(
                lesson_at, seats, done, payoffs, ahead, (lessons.worths, gains, usable), trace
            )
        lessons.outcomes[:] += lessons.worths
        lessons.advantages[:] *= max(self.seats / 4, 1)  # At a large table, any move does little.
        if len(rows := np.flatnonzero(lessons.observations[:, PREDICTING])):
            opinion = think(players.average, lessons.observations[rows], self.seats)
            lessons.usual_likings[rows] = opinion.likings
            lessons.advantages[rows] *= 1 + self._tables.boldness * lessons.simple[rows]
        is_exploit = np.concatenate(exploits)
        return [self._batches(lessons, usable & whose) for whose in (~is_exploit, is_exploit)]

    def _batches(self, lessons: Lessons, wanted: Array) -> list[Lessons]:
        rows = self._random.permutation(np.flatnonzero(wanted))
        batches = rows[: len(rows) // BATCH * BATCH].reshape(-1, BATCH)
        return [Lessons(*(array[batch] for array in lessons)) for batch in batches]

    def _simple_actions(self, rows: Array) -> Array:
        chosen, masks = np.zeros(self._env.games, np.int64), self._step.action_mask
        games = tuple(self._env.positions[part] for part in Position._fields)
        act_simply(games, rows, self._now.traits, masks, self._plans, self._luck, chosen)
        return chosen

    def _secrets(self) -> Array:
        """As the critic takes them."""
        games, seats = self._env.games, self.seats
        known = self._env.secrets()[:, : seats * critic.SECRETS].reshape(games, seats, -1)
        clockwise = (self._step.seat[:, None] + np.arange(seats)) % seats
        outsiders = np.take_along_axis(self._now.outsiders, clockwise, 1)
        return np.concatenate([known, outsiders[:, :, None]], 2)

    def _decide(self, weights: Weights, rows: Array, secrets: Array | None) -> Lessons:
        """Without the secrets, it gives only the actions."""
        seen = self._step.observation[rows, : input_width(self.seats)]
        usual = habits(seen, self._step.action_mask[rows], self.seats)
        opinion = think(weights, seen, self.seats)
        likings = usual + opinion.likings
        if self._for_judge:
            slips = self._random.random(len(rows)) < _SLIPS
            likings[slips] = usual[slips]
        actions, logs = np.empty(len(rows), np.int32), np.empty(len(rows), np.float32)
        _draw(likings, self._random.random(len(rows)), actions, logs)
        if secrets is None:
            return Lessons(seen, None, None, usual, actions, logs, *[None] * 5)
        simple = (self._now.roles[rows] == SIMPLE).sum(1, dtype=np.float32) / (self.seats - 1)
        worths = critic.worth(weights, opinion, secrets, simple)
        after = self._env.preview(rows, actions)[:, : seen.shape[1]] if self._for_judge else rows
        blanks = 0 * worths, 0 * worths, 0 * usual
        return Lessons(seen, secrets, simple, usual, actions, logs, worths, *blanks, after)

    def _payoffs(self, games: Array, rounds: Array, margin_worth: float) -> Array:
        """By game and seat."""
        errors, shares = self._step.errors[games], self._step.rewards[games]
        best, second = np.sort(errors)[:, :2].T[:, :, None]
        margins = (np.where(errors == best, second, best) - errors).clip(-6, 2)
        outsiders = self._now.outsiders[games]
        spite = _SPITE * (outsiders * (shares - 1 / self.seats)).sum(1)
        too_short = (_ENOUGH_ROUNDS - rounds).clip(0) * (self._now.roles[games] != SIMPLE).all(1)
        costs = spite + self._tables.haste * too_short
        return shares + margin_worth * margins - costs[:, None] * ~outsiders

    def _finish(self, games: Array, rounds: Array) -> None:
        """The hardest of the simple opponents get the most practice."""
        roles = self._now.roles[games]
        wins = self._step.rewards[games].mean(1, where=roles == LEARNER)
        self.results += zip(self._now.kinds[games], wins, rounds, strict=True)
        again = (roles == SIMPLE).sum(1) == self.seats - 1
        again &= self._random.random(len(games)) < _REVENGE * (1 - wins)
        fields = self._random.integers(len(self._fields.kinds), size=len(games))
        for now, drawn in zip(self._now, self._fields, strict=True):
            now[games[~again]] = drawn[fields[~again]]


@kernel
def _draw(likings: Any, lots: Any, actions: Any, logs: Any) -> None:
    """An action for each row by its chance, and the logarithm of that. It spoils the likings."""
    for row in range(len(lots)):
        odds, best, total = likings[row], np.float32(FORBIDDEN), 0.0
        for liking in odds:
            best = max(best, liking)
        for action in range(len(odds)):
            odds[action] = np.exp(odds[action] - best) if odds[action] > best - 30 else 0
            total += odds[action]
        left = lots[row] * total
        for action in range(len(odds)):
            if odds[action] > 0 and left >= 0:
                actions[row], left = action, left - odds[action]
        logs[row] = np.log(odds[actions[row]] / total)


@kernel
def _look_back(
    lesson_at: Any, seats: Any, done: Any, payoffs: Any, ahead: Any, lessons: Any, trace: float
) -> None:
    """Compares each decision's worth with what followed for its seat, if anything has yet.

    `ahead` holds, by game and seat: whether anything follows, its worth, and its advantage.
    """
    worths, advantages, usable = lessons
    for time in range(len(done) - 1, -1, -1):
        for game in range(done.shape[1]):
            if done[time, game]:
                for seat in range(payoffs.shape[2]):
                    later = ahead[game, seat]
                    later[0], later[1], later[2] = 1, payoffs[time, game, seat], 0
            lesson = lesson_at[time, game]
            if lesson >= 0:
                later = ahead[game, seats[time, game]]
                usable[lesson] = later[0] > 0
                advantages[lesson] = later[0] * (later[1] - worths[lesson] + trace * later[2])
                later[0], later[1], later[2] = 1, worths[lesson], advantages[lesson]
