"""The games of training: who sits at each table, what they recall, and what they would do."""

from collections import deque
from typing import Any, NamedTuple

import numpy as np

from elf_bots.network.evening import impressions_after, strangers
from elf_bots.network.layers import FORBIDDEN, Array, Opinion, Weights, habits, think
from elf_bots.rl.training.league import LEARNER, SIMPLE, Fields, Shares, draw_fields
from elf_bots.rl.training.recipes import Tables
from elf_bots.rl.training.simple import play_on
from elf_bots.simulator import kernels
from elf_bots.simulator.actions import action_count
from elf_bots.simulator.compiled import kernel
from elf_bots.simulator.position import NOBODY, OVER
from elf_bots.simulator.table_size import settings_for

BATCH = 1024  # Decisions. More would not fit the processor's cache.
_REVENGE = 0.75  # The chance of a new evening with simple opponents, after losing to them.
_NEWCOMERS = 0.03  # Of the seats in a later game. Nobody recalls them.


class Step(NamedTuple):
    """By game. The arrays are written over at each step."""

    roles: Array  # Of the seat that must act,
    seats: Array  # and which that is.
    masks: Array
    actions: Array  # For the caller to fill in.
    errors: Array  # By seat, of the last game to end,
    rewards: Array  # and likewise.
    plans: Array  # A simple opponent's prediction in the making.


class Ended(NamedTuple):
    """By game that has just ended."""

    rows: Array
    fields: Fields
    rounds: Array
    errors: Array
    rewards: Array


class Decisions(NamedTuple):
    """A network's. Each array has a row for each."""

    observations: Array
    impressions: Array
    habits: Array
    opinion: Opinion
    actions: Array
    log_chances: Array


class Games:
    """At tables of one size and one set of house rules. They go on from turn to turn.

    Simple opponents play by themselves, but for so many `pauses` in a hundred.
    """

    def __init__(self, tables: Tables, random: np.random.Generator, pauses: int = 0) -> None:
        self.tables, [self.random], self._pauses = tables, random.spawn(1), pauses
        settings, count = settings_for(None, tables.settings), tables.games
        self.seats = seats = settings.seats
        self.steps = max(64, 12 * seats)
        """In one turn."""
        self.positions = kernels.new_games(count, settings)
        self.positions["luck"] = kernels.new_luck(count, int(self.random.integers(2**63)))
        self._fields = draw_fields(tables.shares, seats, settings.stones, self.random)
        self.now = Fields._make(each[:count].copy() for each in self._fields)
        self._impressions = strangers(count, seats)
        self._results: deque[tuple[int, bool, float, int]] = deque(maxlen=50_000)
        self.step = Step(
            roles=np.zeros(count, np.int32),
            seats=np.zeros(count, np.int32),
            masks=np.zeros((count, action_count(seats)), np.int8),
            actions=np.full(count, NOBODY, np.int32),
            errors=np.zeros((count, seats), np.int32),
            rewards=np.zeros((count, seats), np.float32),
            plans=np.zeros((count, seats), np.int32),
        )
        self.seen: Array
        """By game: the observation of the seat that must act."""
        self.advance()

    def clockwise(self, by_seat: Array, rows: Array) -> Array:
        """In those games, from the seat that must act."""
        seats = (self.step.seats[rows, None] + np.arange(self.seats)) % self.seats
        return by_seat.reshape(-1, *by_seat.shape[2:]).take(rows[:, None] * self.seats + seats, 0)

    def decide(self, weights: Weights, rows: Array, slips: float = 0) -> Decisions:
        """Fills in those games' actions. That share of `slips` is made by habit alone."""
        seen, impressions = self.seen[rows], self.clockwise(self._impressions, rows)
        usual = habits(seen, self.step.masks[rows], self.seats)
        opinion = think(weights, seen, impressions)
        likings = usual + opinion.likings
        if slips:
            slipping = self.random.random(len(rows)) < slips
            likings[slipping] = usual[slipping]
        actions, logs = np.empty(len(rows), np.int32), np.empty(len(rows), np.float32)
        _draw(likings, self.random.random(len(rows)), actions, logs)
        self.step.actions[rows] = actions
        return Decisions(seen, impressions, usual, opinion, actions, logs)

    def advance(self) -> Ended:
        """Takes the step's actions. A game that ends is followed by the next."""
        ended = again = self._play_on(np.arange(self.tables.games))
        while len(again.rows):  # A game may pass without a network's move.
            self._seat_again(again)
            self.step.actions[again.rows] = NOBODY
            again = self._play_on(again.rows)
        self.seen = kernels.observations_in(self.positions, self.step.seats, with_pairs=False)
        return ended

    def _play_on(self, rows: Array) -> Ended:
        step, table = self.step, self.positions["table"]
        play_on(self.positions, rows, step, self.now.roles, self.now.traits, self._pauses)
        rows = rows[table["phase"][rows] == OVER]
        fields = Fields._make(each[rows] for each in self.now)
        return Ended(rows, fields, table["round"][rows], step.errors[rows], step.rewards[rows])

    def _seat_again(self, ended: Ended) -> None:
        """Some evenings go on. The hardest of the simple opponents get the most new ones."""
        rows, roles, lots = ended.rows, ended.fields.roles, self.random.random
        before, own = self._impressions[rows], (roles == LEARNER).sum(1)
        wins = (ended.rewards * (roles == LEARNER)).sum(1) / own.clip(1)
        results: Array = ended.fields.kinds, before.any((1, 2)), wins, ended.rounds
        self._results += zip(*(each[own > 0].tolist() for each in results), strict=True)
        goes_on = lots(len(rows)) < self.tables.rematches
        recalled = goes_on[:, None] & (lots(roles.shape) >= _NEWCOMERS)
        stones, predictions = (
            self.positions["seats"]["stones"],
            self.positions["pairs"]["predicted"],
        )
        after = impressions_after(before, stones[rows], predictions[rows])
        self._impressions[rows] = after * recalled[:, :, None]
        again = (roles == SIMPLE).sum(1) == self.seats - 1
        again &= lots(len(rows)) < _REVENGE * (1 - wins)
        changing = rows[~(goes_on | again)]
        fields = self.random.integers(len(self._fields.kinds), size=len(changing))
        for now, drawn in zip(self.now, self._fields, strict=True):
            now[changing] = drawn[fields]

    def news(self) -> str:
        """By kind of table: the learner's share of first and later games, and their rounds."""
        kinds, later, wins, rounds = np.array(self._results).reshape(-1, 4).T
        self._results.clear()
        parts = []
        for kind in np.unique(kinds):
            games = [wins[(kinds == kind) & (later == each)] for each in (False, True)]
            shares = "/".join(f"{each.mean():.0%}" for each in games if len(each))
            name, median = Shares._fields[int(kind)], np.median(rounds[kinds == kind])
            parts.append(f"{name} {shares} ({median:.0f})")
        return f"{self.seats} seats: {', '.join(parts) or 'no game has ended'}."


def in_batches(lessons: Any, rows: Array, random: np.random.Generator) -> list[Any]:
    """Those rows of a named tuple of arrays, shuffled. What fills no batch is dropped."""
    batches = random.permutation(rows)[: len(rows) // BATCH * BATCH].reshape(-1, BATCH)
    return [lessons._make(array.take(batch, 0) for array in lessons) for batch in batches]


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
