"""The compiled loops over a batch's games, and the chance that the rules leave to their caller.

A game is one record, whose type holds the number of seats. So each loop is compiled for one table
size, and knows where every number lies.
"""

from dataclasses import astuple
from typing import Any

import numpy as np
from numpy.typing import NDArray

from elf import v1 as pb
from elf_bots.simulator import rules
from elf_bots.simulator.actions import allow, take
from elf_bots.simulator.arrays import Floats, blank, observation_layout, record_type, secrets_layout
from elf_bots.simulator.compiled import callable_from_kernels, fetch_soon, inlined, kernel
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
from elf_bots.simulator.secrets import reveal
from elf_rules.cards import VALUES, new_deck

# A batch outgrows the processor's near caches, so each game is fetched ahead of its step. At four
# seats, a step seldom reads more than the first three parts. Fetched all at once, they stall it.
_PART_BYTES, _CACHE_LINE = 768, 64


def new_games(count: int, settings: pb.Settings) -> NDArray[np.void]:
    seats = settings.seats
    parts = [
        ("seats", record_type(Seat, float), seats),
        ("pairs", record_type(Pair, float), (seats, seats)),
        ("table", record_type(Table)),
        ("deck", np.int8, RING),  # By place.
        ("new_deck", np.int8, RING),
        ("first_challenger", np.int32),  # Nobody, for a lot.
        ("luck", np.uint64, (1,)),  # The state of the game's own generator.
    ]
    games = np.zeros(count, np.dtype(parts, align=True))
    cards = [VALUES[card] for card in new_deck(settings.deck, settings.stones)]
    by_lot = not settings.HasField("first_challenger")
    games["table"] = astuple(table_for(settings))
    games["new_deck"][:, : len(cards)] = cards
    games["first_challenger"] = NOBODY if by_lot else settings.first_challenger % seats
    games["luck"] = new_luck(count, None)
    return games


def new_luck(count: int, seed: int | None) -> NDArray[Any]:
    return np.random.SeedSequence(seed).generate_state(count, np.uint64)[:, None]


@inlined
def position_of(game: Any) -> Position:
    return Position(game.table, game.seats, game.pairs)


@kernel
def first_forbidden(allowed: Any, actions: Any) -> int:
    for game in range(len(actions)):
        if not 0 <= actions[game] < allowed.shape[1] or not allowed[game, actions[game]]:
            return game
    return NOBODY


@kernel
def advance_all(games: Any, actions: Any, step: Any, seen: Any, scales: Any, whole: Any) -> None:
    """No action starts a game anew. `seen` is the step's observations, as records."""
    for row in range(len(actions)):
        game, following = games[row], games[min(row + 1, len(actions) - 1)]
        _fetch_part(following, 0)
        position, table = position_of(game), game.table
        if actions[row] != NOBODY:
            act(game, actions[row])
            if table.phase == OVER:
                step.done[row] = True
                score(position, step.errors[row], step.rewards[row])
        if actions[row] == NOBODY or table.phase == OVER:
            begin(game)
        step.seat[row] = table.turn
        allow(position, step.action_mask[row])
        _fetch_part(following, 1)
        _observe(position, table.turn, seen[row])
        _fetch_part(following, 2)
        _scale(step.observation[row], scales, whole)


@kernel
def take_all(games: Any, actions: Any) -> None:
    for row in range(len(actions)):
        take(position_of(games[row]), actions[row])


def observations_in(games: NDArray[np.void], viewers: Any, with_pairs: bool = True) -> Floats:
    layout = observation_layout(games["seats"].shape[1], with_pairs)
    rows, seen = blank(len(games), layout)
    _observe_all(games, viewers, rows, seen, layout.scales, layout.whole)
    return rows


@kernel
def _observe_all(games: Any, viewers: Any, rows: Any, seen: Any, scales: Any, whole: Any) -> None:
    for row in range(len(viewers)):
        _observe(position_of(games[row]), viewers[row], seen[row])
        _scale(rows[row], scales, whole)


def secrets_in(games: NDArray[np.void]) -> Floats:
    """From the seats that must act."""
    layout = secrets_layout(games["seats"].shape[1])
    rows, known = blank(len(games), layout)
    _reveal_all(games, rows, known, layout.scales, layout.whole)
    return rows


@kernel
def _reveal_all(games: Any, rows: Any, known: Any, scales: Any, whole: Any) -> None:
    for row in range(len(games)):
        position = position_of(games[row])
        reveal(position, position.table.turn, known[row].seats, known[row].predictions)
        _scale(rows[row], scales, whole)


@callable_from_kernels
def _fetch_part(game: Any, part: int) -> None:
    for offset in range(0, _PART_BYTES, _CACHE_LINE):
        fetch_soon(game, part * _PART_BYTES + offset)


@callable_from_kernels
def _observe(position: Position, viewer: int, seen: Any) -> None:
    observe(position, viewer, seen.table, seen.seats)
    observe_pairs(position, viewer, seen.pairs)


@callable_from_kernels
def _scale(row: Any, scales: Any, whole: Any) -> None:
    """Whole numbers become floats only here, where the processor takes many at once."""
    for place in range(len(row)):
        number = np.float32(row[place])
        number = np.float32(number.view(np.int32)) if whole[place] < 0 else number
        row[place] = max(np.float32(-1), min(number * scales[place], np.float32(1)))


@callable_from_kernels
def score(position: Position, errors: Any, rewards: Any) -> None:
    least, winners = 1_000_000, 0
    for seat in range(len(errors)):
        errors[seat] = rules.error(position, seat)
        if errors[seat] < least:
            least, winners = errors[seat], 0
        winners += errors[seat] == least
    for seat in range(len(errors)):
        rewards[seat] = (errors[seat] == least) / winners


@callable_from_kernels
def act(game: Any, action: int) -> None:
    """Takes the action, and whatever chance follows it."""
    table = game.table
    awarding, returning = table.phase == AWARD, table.plays
    take(position_of(game), action)
    if awarding:
        _return_cards(game, returning)
    if table.phase == DEAL and table.parts == 0:
        _draw_cards(game)


@callable_from_kernels
def begin(game: Any) -> None:
    rules.start(position_of(game))
    for place in range(game.table.cards):
        _put_at_random(game, 0, place, game.new_deck[place])
    lot = below(game.luck, len(game.seats))
    game.table.first_challenger = lot if game.first_challenger == NOBODY else game.first_challenger


@callable_from_kernels
def _return_cards(game: Any, count: int) -> None:
    first = game.table.top + game.table.deck_size - count
    for place in range(first, first + count):
        _put_at_random(game, first, place, game.table.played[place % RING])


@callable_from_kernels
def _put_at_random(game: Any, first: int, place: int, card: int) -> None:
    """One step of Fisher and Yates's shuffle, from the inside out."""
    other = first + below(game.luck, place - first + 1)
    game.deck[place % RING] = game.deck[other % RING]
    game.deck[other % RING] = card


@callable_from_kernels
def _draw_cards(game: Any) -> None:
    table = game.table
    for count in range(table.n):
        card, place = game.deck[(table.top + count) % RING], count
        while table.sighted and place > 0 and table.drawn[place - 1] < card:
            table.drawn[place] = table.drawn[place - 1]
            place -= 1
        table.drawn[place] = card


@callable_from_kernels
def below(luck: Any, limit: int) -> int:
    """A random number from SplitMix64, whose whole state is the one number in `luck`."""
    luck[0] += np.uint64(0x9E3779B97F4A7C15)
    bits = luck[0]
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return (np.int64(bits >> np.uint64(33)) * limit) >> 31  # type: ignore[return-value]
