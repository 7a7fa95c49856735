"""Many games at once, compiled."""

import operator
from dataclasses import astuple
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from elf import v1 as pb
from elf_bots.rl.compiled import callable_from_kernels, inlined, kernel
from elf_bots.rl.table_size import settings_for
from elf_bots.simulator import rules
from elf_bots.simulator.actions import action_count, allow, take
from elf_bots.simulator.observation import observe, observe_pairs
from elf_bots.simulator.position import (
    AWARD,
    DEAL,
    NOBODY,
    OVER,
    RING,
    Pair,
    Position,
    Seat,
    Table,
    table_for,
)
from elf_bots.simulator.records import (
    Floats,
    observation_scales,
    observation_type,
    record_type,
    secrets_scales,
    secrets_type,
)
from elf_bots.simulator.secrets import reveal
from elf_rules.cards import VALUES, new_deck


class Step(NamedTuple):
    """Each array has a row for each game, and is the caller's to keep."""

    observation: Floats
    action_mask: NDArray[np.int8]
    seat: NDArray[np.int32]
    """Who must act. The observation and the mask are this seat's."""
    rewards: Floats
    """By seat: its share of the win, if the game has just ended."""
    done: NDArray[np.bool_]
    """The game has just ended. The observation, the mask and the seat are of the next one."""
    errors: NDArray[np.int32]
    """By seat, if the game has just ended."""


class Games(NamedTuple):
    """The positions as arrays of records, and the chance that the rules leave to their caller."""

    tables: Any
    seats: Any
    pairs: Any
    decks: Any  # By place.
    luck: Any  # The state of each game's own generator.
    new_deck: Any
    first_challenger: int  # Nobody, for a lot.


class BatchEnvironment:
    """Steps many games of one size and one set of house rules. A finished game starts again."""

    def __init__(
        self, games: int = 1024, seats: int | None = None, settings: pb.Settings | None = None
    ) -> None:
        if operator.index(games) < 1:
            raise ValueError(f"games must be at least 1, not {games}.")
        settings = settings_for(seats, settings)
        self.games, self.seats = games, settings.seats
        cards = [VALUES[card] for card in new_deck(settings.deck, settings.stones)]
        by_lot = not settings.HasField("first_challenger")
        self.positions = Games(
            np.array([astuple(table_for(settings))], record_type(Table)).repeat(games),
            np.zeros((games, self.seats), record_type(Seat)),
            np.zeros((games, self.seats, self.seats), record_type(Pair)),
            np.zeros((games, RING), np.int8),
            np.random.SeedSequence().generate_state(games, np.uint64),
            np.array(cards, np.int8),
            NOBODY if by_lot else settings.first_challenger % self.seats,
        )
        self._allowed: NDArray[np.int8] | None = None

    def reset(self, seed: int | None = None) -> Step:
        """Starts every game anew. A seed fixes these games and all that follow without one."""
        if seed is not None:
            entropy = operator.index(seed) % 2**64
            self.positions.luck[:] = np.random.SeedSequence(entropy).generate_state(
                self.games, "u8"
            )
        return self._advance(np.full(self.games, NOBODY, np.int64))

    def step(self, actions: ArrayLike) -> Step:
        """Takes an action for each game. Raises ValueError, and changes nothing, if one is bad."""
        allowed, chosen = self._last_mask(), np.asarray(actions)
        if chosen.shape != (self.games,) or chosen.dtype.kind not in "iu":
            raise ValueError(
                f"step takes {self.games} whole numbers, one for each game, not an array of "
                f"{chosen.dtype} with the shape {chosen.shape}."
            )
        chosen = chosen.astype(np.int64)
        if (game := _first_forbidden(allowed, chosen)) != NOBODY:
            raise ValueError(
                f"The action {chosen[game]} is not allowed now in game {game}. Its action_mask "
                f"allows {', '.join(map(str, np.flatnonzero(allowed[game])))}."
            )
        return self._advance(chosen)

    def state(self) -> Floats:
        """For a critic: the observation of each game, followed by its secrets."""
        self._last_mask()
        viewers = self.positions.tables["turn"].copy()
        return np.hstack([self._observe(self.positions, viewers), self.secrets()])

    def secrets(self) -> Floats:
        """The end of `state`, for whoever has the observation already."""
        self._last_mask()
        known = np.empty(self.games, secrets_type(self.seats))
        scales = secrets_scales(self.seats)
        _reveal_all(self.positions, known["seats"], known["predictions"], _as_rows(known), scales)
        return _as_rows(known)

    def preview(self, rows: NDArray[np.int64], actions: NDArray[np.int32]) -> Floats:
        """What the seats that must act in these games would observe after these allowed actions."""
        tables, seats, pairs = (each[rows] for each in self.positions[:3])
        copies = self.positions._replace(tables=tables, seats=seats, pairs=pairs)
        viewers = tables["turn"].copy()
        _take_all(copies, actions)
        return self._observe(copies, viewers)

    def _observe(self, games: Games, viewers: NDArray[np.int32]) -> Floats:
        seen = np.empty(len(viewers), observation_type(self.seats))
        parts = seen["table"], seen["seats"], seen["pairs"]
        _observe_all(games, viewers, *parts, _as_rows(seen), observation_scales(self.seats))
        return _as_rows(seen)

    def _last_mask(self) -> NDArray[np.int8]:
        if self._allowed is None:
            raise RuntimeError("Call reset() first.")
        return self._allowed

    def _advance(self, actions: NDArray[np.int64]) -> Step:
        by_seat = self.games, self.seats
        step = Step(
            observation=np.empty((0, 0), np.float32),
            action_mask=np.zeros((self.games, action_count(self.seats)), np.int8),
            seat=np.empty(self.games, np.int32),
            rewards=np.zeros(by_seat, np.float32),
            done=np.zeros(self.games, np.bool_),
            errors=np.zeros(by_seat, np.int32),
        )
        _advance_all(self.positions, actions, step)
        self._allowed = step.action_mask.copy()
        return step._replace(observation=self._observe(self.positions, step.seat))


def _as_rows(records: NDArray[np.void]) -> Floats:
    return records.view(np.float32).reshape(len(records), -1)


@inlined
def position_of(games: Games, game: int) -> Position:
    return Position(games.tables[game], games.seats[game], games.pairs[game])


@kernel
def _first_forbidden(allowed: Any, actions: Any) -> int:
    for game in range(len(actions)):
        if not 0 <= actions[game] < allowed.shape[1] or not allowed[game, actions[game]]:
            return game
    return NOBODY


@kernel
def _advance_all(games: Games, actions: Any, step: Step) -> None:
    """No action starts a game anew."""
    for game in range(len(actions)):
        position = position_of(games, game)
        table = position.table
        awarding, returning = table.phase == AWARD, table.plays
        if actions[game] != NOBODY:
            take(position, actions[game])
            if awarding:
                _return_cards(games, game, returning)
            if table.phase == DEAL and table.parts == 0:
                _draw_cards(games, game)
            if table.phase == OVER:
                step.done[game] = True
                _score(position, step.errors[game], step.rewards[game])
        if actions[game] == NOBODY or table.phase == OVER:
            rules.start(position)
            _shuffle_and_draw_lot(games, game)
        step.seat[game] = table.turn
        allow(position, step.action_mask[game])


@kernel
def _take_all(games: Games, actions: Any) -> None:
    for game in range(len(actions)):
        take(position_of(games, game), actions[game])


@kernel
def _observe_all(
    games: Games, viewers: Any, tables: Any, seats: Any, pairs: Any, rows: Any, scales: Any
) -> None:
    for game in range(len(viewers)):
        position = position_of(games, game)
        observe(position, viewers[game], tables[game], seats[game])
        observe_pairs(position, viewers[game], pairs[game])
        _scale(rows[game], scales)


@kernel
def _reveal_all(games: Games, seats: Any, predictions: Any, rows: Any, scales: Any) -> None:
    for game in range(len(seats)):
        reveal(position_of(games, game), games.tables[game].turn, seats[game], predictions[game])
        _scale(rows[game], scales)


@callable_from_kernels
def _scale(row: Any, scales: Any) -> None:
    for place in range(len(row)):
        row[place] = max(np.float32(-1), min(row[place] * scales[place], np.float32(1)))


@callable_from_kernels
def _score(position: Position, errors: Any, rewards: Any) -> None:
    least, winners = 1_000_000, 0
    for seat in range(len(errors)):
        errors[seat] = rules.error(position, seat)
        if errors[seat] < least:
            least, winners = errors[seat], 0
        winners += errors[seat] == least
    for seat in range(len(errors)):
        rewards[seat] = (errors[seat] == least) / winners


@callable_from_kernels
def _shuffle_and_draw_lot(games: Games, game: int) -> None:
    table = games.tables[game]
    for place in range(table.cards):
        _put_at_random(games, game, 0, place, games.new_deck[place])
    lot = below(games.luck, game, table.seats)
    table.first_challenger = lot if games.first_challenger == NOBODY else games.first_challenger


@callable_from_kernels
def _return_cards(games: Games, game: int, count: int) -> None:
    table = games.tables[game]
    first = table.top + table.deck_size - count
    for place in range(first, first + count):
        _put_at_random(games, game, first, place, table.played[place % RING])


@callable_from_kernels
def _put_at_random(games: Games, game: int, first: int, place: int, card: int) -> None:
    """One step of Fisher and Yates's shuffle, from the inside out."""
    deck, other = games.decks[game], first + below(games.luck, game, place - first + 1)
    deck[place % RING] = deck[other % RING]
    deck[other % RING] = card


@callable_from_kernels
def _draw_cards(games: Games, game: int) -> None:
    table = games.tables[game]
    for count in range(table.n):
        card, place = games.decks[game, (table.top + count) % RING], count
        while table.sighted and place > 0 and table.drawn[place - 1] < card:
            table.drawn[place] = table.drawn[place - 1]
            place -= 1
        table.drawn[place] = card


@callable_from_kernels
def below(luck: Any, game: int, limit: int) -> int:
    """A random number from SplitMix64, whose whole state is one number for each game."""
    luck[game] += np.uint64(0x9E3779B97F4A7C15)
    bits = luck[game]
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return (np.int64(bits >> np.uint64(33)) * limit) >> 31  # type: ignore[return-value]
