"""What a pact does to the expert's chance of winning.

The network knows nothing of pacts. So a rough sketch plays the round to its end, with the pact and
without it, and the judge values the places where the stone may then lie.
"""

import math
from typing import TypeAlias

from elf import v1 as pb
from elf_bots.network.judge import typical_cards, win_chances
from elf_bots.simulator import rules
from elf_bots.simulator.arrays import copy_of
from elf_bots.simulator.position import AWARD, CHALLENGE, DEAL, LOWEST, NOBODY, Position
from elf_rules.offers import duties
from elf_rules.pacts import parties

Terms: TypeAlias = list[tuple[int, pb.Term]]  # Each with the seat that it binds.

_USUAL_CARD = 8
_RECEIVERS = 3  # Only the likeliest are judged, for a large table's sake.
_TRUST = 0.85  # That another keeps their word.


def gain(position: Position, view: pb.View, offer: pb.Offer, other: int) -> float:
    """For the view's seat, if that offer became a pact with the other party."""
    honest = [seat for seat, player in enumerate(view.players) if not player.broken]
    bound = [(seat, term) for seat in honest for _, term in duties(view, seat)]
    with_it = _chance(copy_of(position), view, bound + parties(offer, other))
    return with_it - _chance(copy_of(position), view, bound)


def _chance(position: Position, view: pb.View, terms: Terms) -> float:
    _begin_duel(position, view, terms)
    for seat, term in terms:
        if term.HasField("take_side") and position.table.phase != AWARD:
            _play(position, view, seat, term.take_side.side == pb.SIDE_FOR)
    return sum(
        share * _chance_if_won(position, view, terms, winner)
        for winner, share in _winners(position, terms).items()
    )


def _begin_duel(position: Position, view: pb.View, terms: Terms) -> None:
    """A challenger keeps all cards that are not promised, and challenges the middle."""
    table = position.table
    if table.phase == DEAL:
        table.drawn = typical_cards(view.settings)
        for _, term in terms:
            if cards := min(term.deal_to.cards, table.n - 1 - table.parts):
                rules.deal(position, term.deal_to.seat, cards)
        rules.deal(position, table.challenger, table.n - table.parts)
    if table.phase == CHALLENGE:
        rules.challenge(position, NOBODY)
    if not table.plays:
        _play(position, view, table.challenger, True)


def _play(position: Position, view: pb.View, seat: int, is_for: bool) -> None:
    held = [value for value, count in enumerate(position.seats[seat].hand, LOWEST) if count > 0]
    if position.seats[seat].cards:
        value = _USUAL_CARD if seat != view.seat or not held else held[len(held) // 2]
        position.table.turn = seat
        rules.play(position, value, is_for)


def _winners(position: Position, terms: Terms) -> dict[int, float]:
    """Who may get to award the stone, and how likely that is."""
    table, seats, _ = position
    if table.phase == AWARD:
        return {table.turn: 1.0}
    out = {seat for seat, term in terms if term.HasField("stay_out")}
    backers = {seat for seat, term in terms if term.take_side.side == pb.SIDE_FOR}

    def reserve(seat: int) -> float:
        """The points that it is likely still to play."""
        eagerness = 0 if seat in out else (1 + seats[seat].contests) / 2
        return eagerness * min(seats[seat].cards, 4) * _USUAL_CARD

    free = [seat for seat in range(table.seats) if seat not in (table.challenger, *backers)]
    defender = (
        table.defender if table.defender != NOBODY else max(free, key=reserve, default=NOBODY)
    )
    if defender == NOBODY or (table.defender == NOBODY and not reserve(defender)):
        return {table.challenger: 1.0}
    lead = rules.lead(table) + reserve(table.challenger) - reserve(defender)
    share = (1 + math.tanh(lead / 12)) / 2
    return {table.challenger: share, defender: 1 - share}


def _chance_if_won(position: Position, view: pb.View, terms: Terms, winner: int) -> float:
    _, seats, pairs = position
    if winner == view.seat:
        wishes: list[float] = [
            pair.predicted - seat.stones for pair, seat in zip(pairs[winner], seats, strict=True)
        ]
    else:
        wishes = [pair.wants_more**2 + 0.01 for pair in pairs[winner]]
    likely = sorted(range(len(seats)), key=lambda seat: -wishes[seat])[:_RECEIVERS]
    words = [t.award_to.seat for seat, t in terms if seat == winner and t.HasField("award_to")]
    endings = []
    for receiver in likely + words[:1]:
        endings.append(ending := copy_of(position))
        ending.table.turn = winner
        rules.award(ending, receiver)
    chances = win_chances(endings, view.seat)
    if winner == view.seat:
        return chances[-1] if words else max(chances)
    weights = [wishes[seat] for seat in likely]
    unbound = sum(map(math.prod, zip(weights, chances, strict=False))) / sum(weights)
    return _TRUST * chances[-1] + (1 - _TRUST) * unbound if words else unbound
