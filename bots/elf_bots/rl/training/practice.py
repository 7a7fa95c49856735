"""Turns the learner's decisions into lessons."""

from typing import Any, NamedTuple

import numpy as np

from elf_bots.network.layers import Array, Weights, think
from elf_bots.rl.training import critic
from elf_bots.rl.training.games import Ended, Games, in_batches
from elf_bots.rl.training.league import EXPLOITER, LEARNER, RIVAL, SIMPLE
from elf_bots.simulator.arrays import index
from elf_bots.simulator.compiled import kernel
from elf_bots.simulator.kernels import secrets_in
from elf_bots.simulator.observation import TableSeen

PREDICTING = index(TableSeen, "predicting")
# The lambdas of generalised advantage estimation. A short trace has less noise, and trusts the
# critic more. The critic itself needs a long one, to stay true to the games' results.
_POLICY_TRACE, _CRITIC_TRACE = 0.6, 0.88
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
    impressions: Array
    habits: Array
    actions: Array
    log_chances: Array
    secrets: Array
    simple: Array  # The share of simple opponents at the table.
    worths: Array
    advantages: Array
    outcomes: Array  # What it turned out to be worth.
    usual_likings: Array  # For a prediction: those of the average of recent weights.


def practise(games: Games, players: Players, margin_worth: float) -> list[list[Lessons]]:
    """Plays one turn. Gives the learner's batches, and the exploiter's.

    A game is worth its share of the win, and `margin_worth` for each point of its margin.
    """
    shape, parts, exploits, count = (games.steps, games.tables.games), [], [], 0
    lesson_at, seats, done = np.full(shape, -1), np.zeros(shape, np.int32), np.zeros(shape, bool)
    payoffs = np.zeros((*shape, games.seats), np.float32)
    for time in range(games.steps):
        roles, seats[time], secrets = games.step.roles, games.step.seats, _secrets(games)
        if len(rows := np.flatnonzero(roles == RIVAL)):
            games.decide(players.rival, rows)
        for weights, role in (players.learner, LEARNER), (players.exploiter, EXPLOITER):
            if len(rows := np.flatnonzero(roles == role)):
                parts.append(_decide(games, weights, rows, secrets[rows]))
                exploits.append(np.full(len(rows), role == EXPLOITER))
                lesson_at[time, rows] = np.arange(count, count := count + len(rows))
        if len((ended := games.advance()).rows):
            done[time, ended.rows] = True
            payoffs[time, ended.rows] = _payoffs(ended, games.tables.haste, margin_worth)
    lessons = Lessons(*map(np.concatenate, zip(*parts, strict=True)))
    usable = np.zeros(count, np.bool_)
    for trace, gains in (_POLICY_TRACE, lessons.advantages), (_CRITIC_TRACE, lessons.outcomes):
        ahead = np.zeros((games.tables.games, games.seats, 3), np.float32)
        _look_back(lesson_at, seats, done, payoffs, ahead, (lessons.worths, gains, usable), trace)
    lessons.outcomes[:] += lessons.worths
    lessons.advantages[:] *= max(games.seats / 4, 1)  # At a large table, any move does little.
    if len(rows := np.flatnonzero(lessons.observations[:, PREDICTING])):
        opinion = think(players.average, lessons.observations[rows], lessons.impressions[rows])
        lessons.usual_likings[rows] = opinion.likings
        lessons.advantages[rows] *= 1 + games.tables.boldness * lessons.simple[rows]
    is_exploit = np.concatenate(exploits)
    return [
        in_batches(lessons, np.flatnonzero(usable & whose), games.random)
        for whose in (~is_exploit, is_exploit)
    ]


def _secrets(games: Games) -> Array:
    """As the critic takes them."""
    count, seats = games.tables.games, games.seats
    known = secrets_in(games.positions)[:, : seats * critic.SECRETS].reshape(count, seats, -1)
    outsiders = games.clockwise(games.now.outsiders, np.arange(count))
    return np.concatenate([known, outsiders[:, :, None]], 2)


def _decide(games: Games, weights: Weights, rows: Array, secrets: Array) -> Lessons:
    """What is known only later is left at zero."""
    seen, impressions, habits, opinion, actions, logs = games.decide(weights, rows)
    simple = (games.now.roles[rows] == SIMPLE).sum(1, dtype=np.float32) / (games.seats - 1)
    worths = critic.worth(weights, opinion, secrets, simple)
    blanks = map(np.zeros_like, (worths, worths, habits))
    return Lessons(seen, impressions, habits, actions, logs, secrets, simple, worths, *blanks)


def _payoffs(ended: Ended, haste: float, margin_worth: float) -> Array:
    """By game and seat."""
    _, fields, rounds, errors, shares = ended
    best, second = np.sort(errors)[:, :2].T[:, :, None]
    margins = (np.where(errors == best, second, best) - errors).clip(-6, 2)
    spite = _SPITE * (fields.outsiders * (shares - 1 / shares.shape[1])).sum(1)
    too_short = (_ENOUGH_ROUNDS - rounds).clip(0) * (fields.roles != SIMPLE).all(1)
    costs = spite + haste * too_short
    return shares + margin_worth * margins - costs[:, None] * ~fields.outsiders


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
