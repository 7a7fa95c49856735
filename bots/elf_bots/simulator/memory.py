"""What a careful player notes down. Each move is noted before it is made, and all of it is public.

The guesses at others' predictions follow Bayes' rule, with rough figures for how likely each
challenge and award is. They only sum the evidence up: a network learns how far to trust them.
"""

from elf_bots.simulator.position import GUESSES, LOWEST, NOBODY, RING, VALUES, Pair, Position


def forget_all(position: Position) -> None:
    table, seats, pairs = position
    table.counted_from = table.cards
    for value in range(VALUES):
        table.under[value] = 0
    usual = 0.55 * min(table.n, 14) / len(seats)
    for one in range(len(seats)):
        seat = seats[one]
        seat.kept = seat.robs = seat.contests = seat.meddles = seat.takes = 0.0
        seat.spends, seat.awards = 1.0, 0
        for other in range(len(seats)):
            pair = pairs[one][other]
            pair.gave = pair.robbed = pair.backed = 0
            for number in range(GUESSES):
                pair.chances[number] = 1 / (1.5 + (number - usual) * (number - usual)) ** 2
            _compare(pair, 0)


def note_deal(position: Position) -> None:
    table, seats, _ = position
    dealer = seats[table.turn]
    dealer.kept += 0.7 * (2 * dealer.dealt / table.n - 1 - dealer.kept)
    # Once the deal reaches into the cards of a duel, nobody knows which of them are left.
    while (
        table.counted_from < table.top + table.deck_size
        and table.pile[table.counted_from % RING] < table.top + table.n
    ):
        table.under[table.played[table.counted_from % RING] - LOWEST] -= 1
        table.counted_from += 1


def note_challenge(position: Position, holder: int) -> None:
    table, seats, pairs = position
    challenger = seats[table.turn]
    if table.round > 1:
        challenger.robs += 0.5 * (2 * (holder != NOBODY) - 1 - challenger.robs)
    for other in range(len(seats)):
        pair, held = pairs[table.turn][other], seats[other].stones
        if other == holder:
            pair.robbed += 1
            _weigh(pair, held, 1.0, 0.4, 0.2, 0.2)
        elif holder == NOBODY:
            _weigh(pair, held, 0.6, 1.0, 1.0, 1.0)


def note_answer(position: Position, plays: bool, could_win: bool) -> None:
    """A card or a pass in a duel that is under way. With `could_win` the stone could be its own."""
    seat = position.seats[position.table.turn]
    seat.contests += 0.3 * could_win * (2 * plays - 1 - seat.contests)
    seat.meddles += 0.25 * (not could_win) * (2 * plays - 1 - seat.meddles)


def note_card(position: Position, value: int, is_for: bool) -> None:
    table, _, pairs = position
    bottom = table.top + table.deck_size
    table.played[(bottom + table.plays) % RING] = value
    table.pile[(bottom + table.plays) % RING] = bottom
    own, side = pairs[table.turn], (2 * is_for - 1) * (table.turn != table.challenger)
    own[table.challenger].backed += side
    own[table.defender].backed -= side * (table.defender != NOBODY) * (table.defender != table.turn)


def note_award(position: Position, receiver: int) -> None:
    table, seats, pairs = position
    giver = seats[table.turn]
    giver.awards += 1
    giver.takes += (2 * (receiver == table.turn) - 1 - giver.takes) / (giver.awards + 0.7)
    pairs[table.turn][receiver].gave += 1
    for other in range(len(seats)):
        seats[other].spends += 0.5 * (seats[other].plays - seats[other].spends)
        pair, held = pairs[table.turn][other], seats[other].stones
        if other == receiver:
            _weigh(pair, held, 0.15, 0.25, 0.8, 1.0)
        else:
            _weigh(pair, held, 1.0, 1.0, 0.8, 0.55)
    for card in range(table.plays):
        table.under[table.played[(table.top + table.deck_size + card) % RING] - LOWEST] += 1


def note_stones(position: Position, holder: int) -> None:
    """After that seat has won or lost a stone."""
    for one in range(len(position.seats)):
        _compare(position.pairs[one][holder], position.seats[holder].stones)


def _weigh(pair: Pair, held: int, fewer: float, same: float, one_more: float, more: float) -> None:
    """Takes how likely a move was, by how the prediction compares with the stones held."""
    for number in range(GUESSES):
        gap = number - held
        pair.chances[number] *= (
            fewer if gap < 0 else same if gap == 0 else one_more if gap == 1 else more
        )
    _compare(pair, held)


def _compare(pair: Pair, held: int) -> None:
    total = more = fewer = missing = surplus = 0.0
    for number in range(GUESSES):
        total += pair.chances[number]
    scale = 0.993 / total
    for number in range(GUESSES):
        chance = pair.chances[number] * scale + 0.001  # People bluff: nothing is ever ruled out.
        pair.chances[number] = chance
        if number > held:
            more += chance
            missing += chance * (number - held)
        elif number < held:
            fewer += chance
            surplus += chance * (held - number)
    pair.wants_more, pair.wants_fewer = more, fewer
    pair.missing, pair.surplus = missing, surplus
