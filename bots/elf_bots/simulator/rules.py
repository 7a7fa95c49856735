"""The only other copy of the rules. A seeded test holds it equal to `elf_rules`.

It leaves chance to its caller, who draws the first challenger and lays out `Table.drawn`.
"""

from elf_bots.simulator import memory
from elf_bots.simulator.position import (
    AWARD,
    CHALLENGE,
    DEAL,
    DUEL,
    EXACT,
    LOWEST,
    NOBODY,
    OVER,
    PREDICT,
    SQUARED,
    VALUES,
    Position,
    Table,
)


def start(position: Position) -> None:
    table, seats, pairs = position
    table.phase, table.turn, table.challenger = PREDICT, 0, NOBODY
    table.round = table.top = table.parts = 0
    table.middle, table.deck_size = table.n, table.cards
    for one in range(len(seats)):
        seat = seats[one]
        seat.stones = seat.cards = seat.has_predicted = 0
        for value in range(VALUES):
            seat.hand[value] = 0
        for other in range(len(seats)):
            pairs[one][other].predicted = 0
    _clear_round(position)
    memory.forget_all(position)


def predict(position: Position, stones: int) -> None:
    """For one seat after another, the player's own first. Here the players take turns."""
    table, seats, pairs = position
    pairs[table.turn][clockwise(len(seats), table.turn, table.parts)].predicted = stones
    table.parts += 1
    if table.parts == len(seats):
        seats[table.turn].has_predicted = 1
        table.parts = 0
        table.turn += 1
        if table.turn == len(seats):
            begin_round(table, table.first_challenger)


def begin_round(table: Table, challenger: int) -> None:
    table.round += 1
    table.challenger = table.turn = challenger
    table.phase = DEAL


def deal(position: Position, receiver: int, count: int) -> None:
    """The next few cards. Nobody picks theirs up until all are dealt."""
    table, seats, _ = position
    for card in range(table.parts, table.parts + count):
        table.receivers[card] = receiver
    table.parts += count
    seats[receiver].dealt += count
    if table.parts < table.n:
        return
    memory.note_deal(position)
    for card in range(table.n):
        seat = seats[table.receivers[card]]
        seat.cards += 1
        seat.hand[table.drawn[card] - LOWEST] += 1
    table.top += table.n
    table.deck_size -= table.n
    table.phase, table.parts = CHALLENGE, 0


def challenge(position: Position, holder: int) -> None:
    table, seats, _ = position
    memory.note_challenge(position, holder)
    if holder == NOBODY:
        table.middle -= 1
    else:
        seats[holder].stones -= 1
        memory.note_stones(position, holder)
    table.phase, table.holder = DUEL, holder


def play(position: Position, value: int, is_for: bool) -> None:
    table, seat = position.table, position.seats[position.table.turn]
    if table.plays:
        memory.note_answer(position, True, could_take_lead(table, table.turn))
    memory.note_card(position, value, is_for)
    seat.hand[value - LOWEST] -= 1
    seat.cards -= 1
    seat.plays += 1
    in_favour = value * is_for
    seat.sum_for += in_favour
    table.total_for += in_favour
    seat.sum_against += value - in_favour
    table.total_against += value - in_favour
    if (table.defender == NOBODY) & (not is_for):
        table.defender = table.turn
    table.plays += 1
    table.last_player = table.turn
    _move_on(position)


def pass_turn(position: Position) -> None:
    table = position.table
    memory.note_answer(position, False, could_take_lead(table, table.turn))
    position.seats[table.turn].passes += 1
    _move_on(position)


def _move_on(position: Position) -> None:
    table = position.table
    table.turn = next_in_duel(position, table.turn)
    if table.turn == NOBODY:
        table.phase, table.turn = AWARD, leader(table)


def award(position: Position, receiver: int) -> None:
    table, seats, _ = position
    memory.note_award(position, receiver)
    seats[receiver].stones += 1
    memory.note_stones(position, receiver)
    table.deck_size += table.plays
    _clear_round(position)
    if table.middle == 0 or table.deck_size < table.n or table.round >= table.round_limit:
        table.phase, table.turn = OVER, NOBODY
    else:
        begin_round(table, clockwise(len(seats), table.challenger, 1))


def _clear_round(position: Position) -> None:
    table = position.table
    table.holder = table.defender = table.last_player = NOBODY
    table.total_for = table.total_against = table.plays = 0
    for one in range(len(position.seats)):
        seat = position.seats[one]
        seat.dealt = seat.sum_for = seat.sum_against = seat.plays = seat.passes = 0


# What follows from a position


def clockwise(seats: int, seat: int, steps: int) -> int:
    return (seat + steps) % seats


def next_in_duel(position: Position, seat: int) -> int:
    """The next seat with a card, or nobody once it is back with whoever played last."""
    table, seats, _ = position
    found = NOBODY
    for steps in range(len(seats) - 1, 0, -1):
        other = clockwise(len(seats), seat, steps)
        found = other if seats[other].cards > 0 else found
        found = NOBODY if other == table.last_player else found
    return found


def lead(table: Table) -> int:
    """Above zero if the challenger is ahead."""
    return table.total_for + table.wins_ties - table.total_against


def leader(table: Table) -> int:
    return table.challenger if (table.defender == NOBODY) | (lead(table) > 0) else table.defender


def needed(table: Table) -> int:
    """What the side that is behind must add to take the lead."""
    return max(lead(table), 1 - lead(table))


def could_take_lead(table: Table, seat: int) -> bool:
    """Whether the seat is behind, and would award the stone if its side won."""
    is_party = (seat == table.challenger) | (seat == table.defender) | (table.defender == NOBODY)
    return is_party & (seat != leader(table))


def spare_cards(table: Table) -> int:
    """Below zero, the game ends with this round unless so many more cards are played."""
    to_deal = table.n if table.phase <= DEAL else 0
    by_deck = table.deck_size - to_deal + table.plays - table.n
    return min(by_deck, (table.round_limit - max(table.round, 1)) * table.n - 1)


def miss(table: Table, gap: int) -> int:
    """What it costs to be so many stones off for one seat."""
    if table.scoring == SQUARED:
        return gap * gap
    return min(abs(gap), 1) if table.scoring == EXACT else abs(gap)


def error(position: Position, seat: int) -> int:
    table, seats, pairs = position
    total = 0
    for other in range(len(seats)):
        total += miss(table, pairs[seat][other].predicted - seats[other].stones)
    return total
