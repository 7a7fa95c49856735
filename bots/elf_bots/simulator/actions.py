"""Moves as numbered actions. Seats are counted clockwise from the player's own, which is 0."""

from collections.abc import MutableSequence

from elf_bots.simulator import rules
from elf_bots.simulator.position import (
    AWARD,
    CHALLENGE,
    DEAL,
    DUEL,
    LOWEST,
    MOST_STONES,
    NOBODY,
    PREDICT,
    VALUES,
    Position,
    Table,
)

PASS = 0
FOR = 1  # And a card's value, less the lowest.
AGAINST = FOR + VALUES
MIDDLE = AGAINST + VALUES
BY_SEAT = MIDDLE + 1  # These five follow for each seat, and then come the predictions.
DEAL_ONE, DEAL_HALF, DEAL_REST, ROB, GIVE = range(5)
PER_SEAT = 5


def at_seat(steps: int, kind: int) -> int:
    return BY_SEAT + PER_SEAT * steps + kind


def predicting(seats: int, stones: int) -> int:
    return BY_SEAT + PER_SEAT * seats + stones


def action_count(seats: int) -> int:
    return predicting(seats, MOST_STONES + 1)


def cards_dealt(table: Table, kind: int) -> int:
    left = table.n - table.parts
    return 1 if kind == DEAL_ONE else (left + 1) // 2 if kind == DEAL_HALF else left


def allow(position: Position, mask: MutableSequence[int]) -> None:
    """Marks what the seat whose turn it is may do, in a mask of zeros."""
    table, seats, _ = position
    own = seats[table.turn]
    if table.phase == DUEL:
        mask[PASS], may_oppose = table.plays > 0, table.turn != table.challenger
        for value in range(VALUES):
            mask[FOR + value] = own.hand[value] > 0
            mask[AGAINST + value] = (own.hand[value] > 0) & may_oppose
    elif table.phase == PREDICT:
        for stones in range(table.n + 1):
            mask[predicting(len(seats), stones)] = 1
    elif table.phase == DEAL:
        left = table.n - table.parts
        for steps in range(len(seats)):
            # No two actions do the same, and the challenger needs a card to open with.
            mask[at_seat(steps, DEAL_ONE)] = left > 1
            mask[at_seat(steps, DEAL_HALF)] = left > 2
            mask[at_seat(steps, DEAL_REST)] = steps == 0 or own.cards + own.dealt > 0
    elif table.phase == CHALLENGE:
        mask[MIDDLE] = 1
        for steps in range(len(seats)):
            mask[at_seat(steps, ROB)] = (
                seats[rules.clockwise(len(seats), table.turn, steps)].stones > 0
            )
    elif table.phase == AWARD:
        for steps in range(len(seats)):
            mask[at_seat(steps, GIVE)] = 1


def take(position: Position, action: int) -> None:
    """Takes an action that the mask allows."""
    table = position.table
    if action == PASS:
        rules.pass_turn(position)
    elif action < MIDDLE:
        rules.play(position, (action - FOR) % VALUES + LOWEST, action < AGAINST)
    elif action == MIDDLE:
        rules.challenge(position, NOBODY)
    elif table.phase == PREDICT:
        rules.predict(position, action - predicting(len(position.seats), 0))
    else:
        steps, kind = divmod(action - BY_SEAT, PER_SEAT)
        seat = rules.clockwise(len(position.seats), table.turn, steps)
        if kind == ROB:
            rules.challenge(position, seat)
        elif kind == GIVE:
            rules.award(position, seat)
        else:
            rules.deal(position, seat, cards_dealt(table, kind))
