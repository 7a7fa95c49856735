"""Opponents who follow the rules of thumb that their traits name, compiled for the simulator."""

from typing import Any

from elf_bots.rl.training.league import EXPLORER, LEARNER, SIMPLE
from elf_bots.rl.training.traits import Awards, Card, Cares, Deals, Fights, Predicts, Prefers, Robs
from elf_bots.simulator import rules
from elf_bots.simulator.actions import (
    AGAINST,
    DEAL_HALF,
    DEAL_ONE,
    DEAL_REST,
    FOR,
    GIVE,
    MIDDLE,
    PASS,
    ROB,
    allow,
    at_seat,
    cards_dealt,
    predicting,
)
from elf_bots.simulator.compiled import callable_from_kernels, kernel
from elf_bots.simulator.kernels import act, begin, below, position_of, score
from elf_bots.simulator.position import (
    CHALLENGE,
    DEAL,
    DUEL,
    LOWEST,
    NOBODY,
    OVER,
    PREDICT,
    VALUES,
    Position,
)

_PATIENCE = 12  # Rounds, for which it tries to keep a game going.


@kernel
def play_on(games: Any, rows: Any, step: Any, roles: Any, traits: Any, pauses: int) -> None:
    """Takes each of those games' action in `step`, and then those of its simple opponents.

    It stops where a network must act, or the game has ended. No action begins a game anew. So many
    times in a hundred it stops at a simple opponent too, and puts what they would do into `step`.
    """
    for row in rows:
        game, action, mask = games[row], step.actions[row], step.masks[row]
        position, table = position_of(game), game.table
        if action == NOBODY:
            begin(game)
        while True:
            if action != NOBODY:
                act(game, action)
            if table.phase == OVER:
                score(position, step.errors[row], step.rewards[row])
                break
            role = roles[row, table.turn]
            if role == EXPLORER:
                role = SIMPLE if table.phase == PREDICT else LEARNER
            if role == SIMPLE:
                action = _choose(
                    position, traits[row, table.turn], step.plans[row], mask, game.luck
                )
            if role != SIMPLE or below(game.luck, 100) < pauses:
                step.roles[row], step.seats[row], step.actions[row] = role, table.turn, action
                _fill_mask(position, mask)
                break


@callable_from_kernels
def _choose(position: Position, traits: Any, plan: Any, mask: Any, dice: Any) -> int:
    """`plan` keeps a prediction in the making."""
    table = position.table
    if table.phase == PREDICT:
        if table.parts == 0:
            _plan(position, traits, plan, dice)
        return predicting(table.seats, min(plan[table.parts], table.n))
    if below(dice, 100) < traits.errs:
        _fill_mask(position, mask)
        return _by_lot(mask, dice)
    if table.phase == DEAL:
        return _deal(position, traits)
    if table.phase == CHALLENGE:
        return _challenge(position, traits, dice)
    if table.phase != DUEL:
        return _award(position, traits, dice)
    if table.plays:
        return _answer(position, traits, dice)
    return FOR + _card(position, traits.opens, 0, dice)


@callable_from_kernels
def _fill_mask(position: Position, mask: Any) -> None:
    for action in range(len(mask)):
        mask[action] = 0
    allow(position, mask)


@callable_from_kernels
def _by_lot(mask: Any, dice: Any) -> int:
    action = below(dice, len(mask))
    while not mask[action]:
        action = below(dice, len(mask))
    return action


@callable_from_kernels
def _plan(position: Position, traits: Any, plan: Any, dice: Any) -> None:
    """A prediction, clockwise from its own seat."""
    table, style = position.table, traits.predicts
    seats, total = table.seats, (min(table.n, traits.of_at_most) * traits.expects + 5) // 11
    if total:
        total = max(0, total + below(dice, traits.wavers) - traits.wavers // 2)
    favours = style == Predicts.MUCH_FOR_ITSELF or style == Predicts.MUCH_FOR_ANY
    if style == Predicts.THE_DEFAULT:
        total = table.n // seats * seats
    elif style == Predicts.THE_SAME_FOR_ALL:
        total = (2 * total + seats) // (2 * seats) * seats
    elif favours:
        total = max(0, total - traits.favours_by)
    each, rest = (0, total) if style == Predicts.ANYHOW else divmod(total, seats)
    for steps in range(seats):
        plan[steps] = below(dice, table.n + 1) if traits.errs == 100 else each
    for stone in range(rest):
        if style == Predicts.MORE_FOR_THE_NEXT:
            steps = stone
        elif style == Predicts.MORE_FOR_THE_FIRST:
            steps = (stone - table.turn) % seats
        elif style == Predicts.MORE_FOR_THE_LAST:
            steps = seats - 1 - stone
        else:
            steps = below(dice, seats)
            while plan[steps] > each and style != Predicts.ANYHOW and traits.errs < 100:
                steps = below(dice, seats)
        plan[steps] += 1
    if favours:
        plan[below(dice, seats) if style == Predicts.MUCH_FOR_ANY else 0] += traits.favours_by
    elif style == Predicts.NONE_FOR_ITSELF:
        plan[0] = 0


@callable_from_kernels
def _short(position: Position, seat: int) -> int:
    return position.pairs[position.table.turn][seat].predicted - position.seats[seat].stones


@callable_from_kernels
def _shortfall(position: Position) -> tuple[int, int]:
    """In all, and at the seat that lacks most."""
    total, most = 0, -100
    for seat in range(position.table.seats):
        total, most = total + _short(position, seat), max(most, _short(position, seat))
    return total, most


@callable_from_kernels
def _wants_more_rounds(position: Position) -> bool:
    return position.table.round <= _PATIENCE and _shortfall(position)[0] > 1


@callable_from_kernels
def _deal(position: Position, traits: Any) -> int:
    table = position.table
    kept = max(1, (table.n * traits.keeps + 50) // 100)
    if traits.keeps < 0:  # So many even parts.
        kept = min(-(traits.keeps * table.n // table.seats), (table.n + 1) // 2)
    if kept == table.n or (traits.deals == Deals.WHILE_SHORT and not _wants_more_rounds(position)):
        return at_seat(0, DEAL_REST)
    owed = kept - position.seats[table.turn].dealt
    one = DEAL_ONE if table.parts < table.n - 1 else DEAL_REST
    if owed > 0:
        return at_seat(0, DEAL_HALF if 1 < cards_dealt(table, DEAL_HALF) <= owed else one)
    if traits.deals == Deals.TO_THE_NEXT:
        return at_seat(1, DEAL_REST)
    best, least = 1, 1_000_000
    for steps in range(1, table.seats):
        seat = position.seats[rules.clockwise(table.seats, table.turn, steps)]
        has = 1000 * seat.dealt + seat.cards * (traits.deals == Deals.WHILE_SHORT)
        if has < least:
            best, least = steps, has
    return at_seat(best, one)


@callable_from_kernels
def _challenge(position: Position, traits: Any, dice: Any) -> int:
    table, seats, _ = position
    aim, enough = traits.robs, _shortfall(position)[0] <= 0
    if aim == Robs.ITSELF and seats[table.turn].stones and table.round <= 2 * _PATIENCE:
        return at_seat(0, ROB)
    if (
        aim == Robs.NOBODY
        or table.round > 2 * _PATIENCE
        or (aim == Robs.THE_OVERFULL_AT_LAST and not enough)
        or (aim == Robs.THE_OVERFULL_AT_TIMES and (below(dice, 2) or table.round > _PATIENCE))
    ):
        return MIDDLE
    action, most = MIDDLE, -100 if aim == Robs.ANYONE_AT_LAST and enough else 0
    for steps in range(table.seats):
        seat = rules.clockwise(table.seats, table.turn, steps)
        richer = seats[seat].stones - seats[table.turn].stones
        excess = richer if aim == Robs.THE_RICHEST else -_short(position, seat)
        if seats[seat].stones and excess > most:
            action, most = at_seat(steps, ROB), excess
    return action


@callable_from_kernels
def _card(position: Position, which: int, needed: int, dice: Any) -> int:
    """The lowest card that is high enough, or else the highest. It counts from the lowest value."""
    least = needed if which == Card.ENOUGH else 10 if which == Card.HIGH else 0
    least = below(dice, 13) if which == Card.ANY else least
    card = 0
    for index in range(VALUES):
        if position.seats[position.table.turn].hand[index]:
            card = index
            if index + LOWEST >= least:
                break
    return card


@callable_from_kernels
def _answer(position: Position, traits: Any, dice: Any) -> int:
    table, needed = position.table, rules.needed(position.table)
    ahead, behind = (FOR, AGAINST) if rules.lead(table) > 0 else (AGAINST, FOR)
    if rules.leader(table) == table.turn:
        return PASS if traits.stops_when_ahead else ahead + _card(position, traits.plays, 0, dice)
    if traits.fights == Fights.FOR_THE_CHALLENGER:
        return FOR + _card(position, traits.plays, needed if behind == FOR else 0, dice)
    if traits.prolongs and rules.spare_cards(table) < table.n and _wants_more_rounds(position):
        turns = _best_sum(position, 1) >= needed
        return behind + _card(position, Card.ENOUGH.value, needed if turns else 0, dice)
    in_reach = traits.spends == 100 or _best_sum(position, traits.spends) >= needed
    if in_reach and _wants_to_fight(position, traits, dice):
        return behind + _card(position, traits.plays, needed, dice)
    return PASS


@callable_from_kernels
def _best_sum(position: Position, cards: int) -> int:
    total = 0
    for index in range(VALUES - 1, -1, -1):
        count = min(cards, position.seats[position.table.turn].hand[index])
        total, cards = total + count * (index + LOWEST), cards - count
    return total


@callable_from_kernels
def _wants_to_fight(position: Position, traits: Any, dice: Any) -> bool:
    table, fights, leader = position.table, traits.fights, rules.leader(position.table)
    if fights == Fights.AT_THE_END:
        return rules.spare_cards(table) < 0 or table.middle == 0
    if fights == Fights.ITS_ATTACKERS:
        return position.pairs[leader][table.turn].backed < 0
    if fights == Fights.AT_TIMES:
        return below(dice, 5) < 2
    if (
        fights == Fights.NEVER
        or (fights == Fights.THE_CHALLENGER and table.challenger not in (leader, table.turn))
        or (fights == Fights.TO_AWARD and not rules.could_take_lead(table, table.turn))
    ):
        return False
    most = _shortfall(position)[1]
    if traits.cares == Cares.AT_TIMES:
        return below(dice, 2) == 0
    if traits.cares == Cares.WHILE_SHORT:
        return most > 0
    if traits.cares == Cares.UNLESS_THE_LEADER_IS_SHORT:
        return _short(position, leader) <= 0 < most
    return bool(traits.cares == Cares.ALWAYS) or _short(position, leader) < most


@callable_from_kernels
def _award(position: Position, traits: Any, dice: Any) -> int:
    table, awards = position.table, traits.awards
    if awards == Awards.ITSELF or (
        awards == Awards.ITSELF_IF_SHORT and _short(position, table.turn) > 0
    ):
        return at_seat(0, GIVE)
    best, most = 0, -1_000_000
    for steps in range(table.seats):
        seat = rules.clockwise(table.seats, table.turn, steps)
        need = _short(position, seat)
        if awards == Awards.ANY_SHORT:
            need = int(need > 0)
        elif awards == Awards.THE_POOREST:
            need = -position.seats[seat].stones
        place = seat if traits.prefers == Prefers.THE_FIRST else steps
        place = below(dice, 100) if traits.prefers == Prefers.ANY else place
        if 100 * need - place > most:
            best, most = steps, 100 * need - place
    return at_seat(best, GIVE)
