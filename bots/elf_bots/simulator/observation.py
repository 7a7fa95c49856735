"""What one seat knows, as numbers from -1 to 1.

An observation is a `TableSeen`, then a `SeatSeen` for each seat clockwise from the viewer's, then a
`PairSeen` for each pair of seats. A number marked `up_to` is divided by that much, which suits a
usual game, and all are cut off at -1 and 1. `arrays.py` does both, for a whole row at once.
"""

from dataclasses import dataclass, field
from typing import Any

from elf_bots.simulator import rules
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
)


def up_to(most: int | list[int]) -> Any:
    if isinstance(most, list):
        return field(default_factory=lambda: [0] * len(most), metadata={"most": most})
    return field(default=0, metadata={"most": most})


@dataclass(slots=True)
class TableSeen:
    # The phase
    predicting: bool = False
    dealing: bool = False
    challenging: bool = False
    duelling: bool = False
    awarding: bool = False
    over: bool = False
    # The settings
    three_seats: bool = False
    seats: int = up_to(6)  # Beyond four.
    stones: int = up_to(20)  # Beyond eleven.
    squared: bool = False
    exact: bool = False
    challenger_wins_ties: bool = False
    # How near the end is. Spare cards are those that the deck has beyond the next round's deal.
    round: int = up_to(20)
    late: bool = False  # After round N + 8.
    middle: int = up_to(11)
    middle_empty: bool = False
    middle_nearly_empty: bool = False
    spare_cards: float = 0
    last_round: bool = False  # Unless more cards are played.
    cards_short: float = 0
    few_cards_short: int = up_to(4)
    spare_for_a_round: float = 0
    last_but_one: bool = False
    few_cards_short_next_round: int = up_to(4)
    last_but_two: bool = False
    # The duel
    opening: bool = False
    challenger_leads: bool = False
    needed: int = up_to(20)  # By the side that is behind.
    one_card_would_do: bool = False
    two_cards_would_do: bool = False
    the_hand_would_do: bool = False
    plays: int = up_to(12)
    undefended: bool = False
    from_the_middle: bool = False
    could_take_lead: bool = False
    pass_ends_duel: bool = False
    # The viewer's prediction, as the stones lie
    error: int = up_to(10)
    missing: int = up_to(10)
    surplus: int = up_to(5)
    none_missing: bool = False
    predicted: int = up_to(12)
    margin: float = up_to(4)  # Over the best of the others, by the guesses at their predictions.
    # Cards
    left_to_deal: float = 0
    next_card: int = up_to(10)  # In a sighted deal,
    sum_to_deal: float = 0  # and this too.
    hand_sum: int = up_to(100)
    hand: list[int] = up_to([2] * 8 + [8])  # By value. Four ranks count ten.
    under_the_deck: list[int] = up_to([4] * 8 + [16])  # Seen, and not yet dealt again.


@dataclass(slots=True)
class SeatSeen:
    is_viewer: bool = False
    has_turn: bool = False  # While predicting: its stones are to be predicted now.
    is_challenger: bool = False
    is_defender: bool = False
    is_holder: bool = False
    is_leader: bool = False
    deals_in: int = up_to(5)  # Rounds.
    deals_again: bool = False  # Even if no more cards are played.
    stones: int = up_to(5)
    cards: int = up_to(20)
    few_cards: int = up_to(3)
    # By the viewer's prediction
    is_predicted: bool = False
    predicted: int = up_to(5)
    short: int = up_to(3)
    has_too_few: bool = False
    has_too_many: bool = False
    # This round
    dealt: float = 0
    sum_for: int = up_to(25)
    sum_against: int = up_to(25)
    has_passed: bool = False
    # Its habits, as in `position.Seat`
    kept: float = 0
    robs: float = 0
    contests: float = 0
    meddles: float = 0
    takes: float = 0
    spends: float = up_to(3)
    awards: int = up_to(4)
    backed_viewer: int = up_to(6)
    # By the guesses at its prediction
    error_gap: float = up_to(4)  # Its error less the viewer's.
    missing: float = up_to(8)
    surplus: float = up_to(4)
    wants_a_stone: float = 0
    wants_viewer_to_have_one: float = 0
    would_award_well: float = 0  # The chance that it gives a stone where the viewer misses one.
    # By the guesses at the predictions of the viewer's opponents
    others_want_more: float = 0
    others_want_fewer: float = 0
    leader_wants_more: float = 0
    margin_if_given: float = up_to(4)  # The viewer's, if this seat got a stone,
    margin_if_robbed: float = up_to(4)  # or lost one.


@dataclass(slots=True)
class PairSeen:
    gave: int = up_to(4)
    robbed: int = up_to(4)
    backed: int = up_to(8)


# Much of what follows is written without branches, with `&` for `and`. In a batch, every game would
# take them differently, and the processor's wrong guesses would cost more than all the rest.


def observe(position: Position, viewer: int, table: TableSeen, seats: list[SeatSeen]) -> None:
    """Fills in every number. Of the secrets it reads only the viewer's own."""
    _see_progress(position, table)
    _see_cards(position, viewer, table)
    _see_seats(position, viewer, seats)
    _see_guesses(position, viewer, _see_prediction(position, viewer, table), table, seats)


def observe_pairs(position: Position, viewer: int, pairs: list[list[PairSeen]]) -> None:
    seats = len(position.seats)
    for steps in range(len(pairs)):
        row, seen_row = position.pairs[rules.clockwise(seats, viewer, steps)], pairs[steps]
        for more_steps in range(seats):
            pair, seen = row[rules.clockwise(seats, viewer, more_steps)], seen_row[more_steps]
            seen.gave, seen.robbed, seen.backed = pair.gave, pair.robbed, pair.backed


def _see_progress(position: Position, seen: TableSeen) -> None:
    table = position.table
    n, phase, spare = table.n, table.phase, rules.spare_cards(table)
    seen.predicting, seen.dealing = phase == PREDICT, phase == DEAL
    seen.challenging, seen.duelling = phase == CHALLENGE, phase == DUEL
    seen.awarding, seen.over = phase == AWARD, phase == OVER
    seen.three_seats, seen.seats, seen.stones = table.seats == 3, table.seats - 4, n - 11
    seen.squared, seen.exact = table.scoring == SQUARED, table.scoring == EXACT
    seen.challenger_wins_ties = table.wins_ties > 0
    seen.round, seen.late = table.round, table.round > n + 8
    seen.middle = table.middle
    seen.middle_empty, seen.middle_nearly_empty = table.middle == 0, table.middle == 1
    seen.spare_cards = spare / (3 * n)
    seen.last_round = spare < 0
    seen.cards_short, seen.few_cards_short = max(-spare, 0) / n, max(-spare, 0)
    seen.spare_for_a_round = max(spare, 0) / n
    seen.last_but_one = spare < n - 1  # A round returns at least its opening card.
    seen.few_cards_short_next_round = max(n - 1 - spare, 0)
    seen.last_but_two = spare < 2 * n - 2


def _see_cards(position: Position, viewer: int, seen: TableSeen) -> None:
    table, hand = position.table, position.seats[viewer].hand
    held = best = second = hand_sum = 0
    for value in range(LOWEST + VALUES - 1, 0, -1):
        if value >= LOWEST:
            seen.hand[value - LOWEST] = hand[value - LOWEST]
            seen.under_the_deck[value - LOWEST] = table.under[value - LOWEST]
            held += hand[value - LOWEST]
        # Each card that is worth this much or more adds one.
        best, second, hand_sum = best + (held > 0), second + (held > 1), hand_sum + held
    seen.hand_sum = hand_sum

    phase, opened = table.phase, table.plays > 0
    under_way, needed = (phase == DUEL) & opened, rules.needed(table)
    seen.opening = (phase == DUEL) & (not opened)
    seen.challenger_leads = opened & (rules.lead(table) > 0)
    seen.needed = under_way * needed
    seen.one_card_would_do = under_way & (best >= needed)
    seen.two_cards_would_do = under_way & (best + second >= needed)
    seen.the_hand_would_do = under_way & (hand_sum >= needed)
    seen.plays = table.plays
    seen.undefended = opened & (table.defender == NOBODY)
    seen.from_the_middle = ((phase == DUEL) | (phase == AWARD)) & (table.holder == NOBODY)
    seen.could_take_lead = under_way & rules.could_take_lead(table, viewer)
    seen.pass_ends_duel = under_way & (rules.next_in_duel(position, table.turn) == NOBODY)

    dealing = (phase == DEAL) & (table.turn == viewer)
    seen.left_to_deal = seen.sum_to_deal = seen.next_card = 0
    if dealing:
        seen.left_to_deal = (table.n - table.parts) / table.n
    if dealing and table.sighted:
        seen.next_card = table.drawn[table.parts]
        for card in range(table.parts, table.n):
            seen.sum_to_deal += table.drawn[card] / (11 * table.n)


def _see_prediction(position: Position, viewer: int, seen: TableSeen) -> int:
    missing = surplus = predicted = 0
    for other in range(len(position.seats)):
        stones, held = position.pairs[viewer][other].predicted, position.seats[other].stones
        missing += max(stones - held, 0)
        surplus += max(held - stones, 0)
        predicted += stones
    seen.error, seen.missing, seen.surplus = missing + surplus, missing, surplus
    seen.predicted, seen.none_missing = predicted, missing == 0
    return missing + surplus


def _see_seats(position: Position, viewer: int, all_seen: list[SeatSeen]) -> None:
    table, seats, pairs = position
    turn, challenger, begun = table.turn, table.challenger, table.round > 0
    leader = rules.leader(table) if table.plays else NOBODY
    predicting = table.parts if (table.phase == PREDICT) & (turn == viewer) else NOBODY
    predicted_seats = len(seats) * seats[viewer].has_predicted + max(predicting, 0)
    per_card = ((table.phase != DEAL) | (turn == viewer)) / table.n
    spare, per_round = rules.spare_cards(table), table.n - 1
    for steps in range(len(seats)):
        one = rules.clockwise(len(seats), viewer, steps)
        seat, seen = seats[one], all_seen[steps]
        seen.is_viewer = steps == 0
        seen.has_turn = (steps == predicting) | (begun & (one == turn))
        seen.is_challenger, seen.is_defender = one == challenger, one == table.defender
        seen.is_holder, seen.is_leader = one == table.holder, one == leader
        deals_in = begun * (one - challenger + len(seats) * (one <= challenger))
        seen.deals_in, seen.deals_again = deals_in, begun & (spare >= (deals_in - 1) * per_round)
        seen.cards = seen.few_cards = seat.cards

        predicted, stones = pairs[viewer][one].predicted, seat.stones
        seen.stones, seen.predicted, seen.short = stones, predicted, predicted - stones
        seen.is_predicted = steps < predicted_seats
        seen.has_too_few, seen.has_too_many = predicted > stones, predicted < stones

        seen.dealt, seen.has_passed = seat.dealt * per_card, seat.passes > 0
        seen.sum_for, seen.sum_against = seat.sum_for, seat.sum_against
        seen.kept, seen.robs, seen.takes = seat.kept, seat.robs, seat.takes
        seen.contests, seen.meddles = seat.contests, seat.meddles
        seen.spends, seen.awards = seat.spends, seat.awards
        seen.backed_viewer = pairs[one][viewer].backed


def _see_guesses(
    position: Position, viewer: int, own_error: int, table_seen: TableSeen, seen: list[SeatSeen]
) -> None:
    """It builds on what `_see_seats` has filled in."""
    table, seats, pairs = position
    count, least = len(seats), 1000.0
    for steps in range(count):
        one = rules.clockwise(count, viewer, steps)
        missing = surplus = wishes = shared_wishes = 0.0
        row = pairs[one]
        for other in range(count):  # No calls here: uncompiled, they slow a large table down.
            pair = row[other]
            missing += pair.missing
            surplus += pair.surplus
            wish = pair.wants_more * pair.wants_more + 0.01
            wishes += wish
            shared_wishes += wish * seen[(other - viewer) % count].has_too_few
        about, gap = seen[steps], missing + surplus - own_error
        about.error_gap, about.missing, about.surplus = gap, missing, surplus
        about.wants_a_stone = row[one].wants_more
        about.wants_viewer_to_have_one = row[viewer].wants_more
        about.would_award_well = shared_wishes / wishes
        if steps:
            least = gap if gap < least else least
    table_seen.margin = least

    leader, opened, per_rival = pairs[rules.leader(table)], min(table.plays, 1), 1 / (count - 1)
    for steps in range(count):
        other = rules.clockwise(count, viewer, steps)
        more = fewer = 0.0
        if_given = if_robbed = 1000.0
        for rival in range(1, count):
            pair, gap = pairs[(viewer + rival) % count][other], seen[rival].error_gap
            more += pair.wants_more
            fewer += pair.wants_fewer
            given, robbed = gap - 2.0 * pair.wants_more, gap - 2.0 * pair.wants_fewer
            if_given = given if given < if_given else if_given
            if_robbed = robbed if robbed < if_robbed else if_robbed
        about = seen[steps]
        about.others_want_more, about.others_want_fewer = more * per_rival, fewer * per_rival
        about.leader_wants_more = opened * leader[other].wants_more
        about.margin_if_given = if_given + 2 * about.has_too_few
        about.margin_if_robbed = min(about.stones, 1) * (if_robbed + 2 * about.has_too_many)
