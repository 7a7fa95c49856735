"""How `expert` pictures a player: a prediction, and habits.

Every decision falls into one of a fixed list of situations, each with a few options. A habit says
how likely each option is in one situation. It is kept as running sums of counts, so that one
bisection draws an option, and a move that is seen just adds to a count.
"""

from collections.abc import Sequence
from functools import cache
from operator import gt, sub
from typing import TypeAlias

from elf_bots.strategies.expert.position import NOBODY, Position

Habit: TypeAlias = tuple[float, ...]
Shares: TypeAlias = tuple[tuple[int, int], ...]

# The options.
KEPT_SHARES = (1.0, 0.72, 0.48, 0.25, 0.0)  # To deal: keep so much and spread the rest,
EVENLY = len(KEPT_SHARES)  # or make the default move.
MIDDLE, OVERFULL, RICHEST, ANY_STONE = range(4)  # To challenge.
PASS, OPPOSE, BACK = range(3)  # To answer in a duel: against or with the side that leads.
LOWEST, ENOUGH, HIGHEST, ANY_CARD = range(4)  # To pick the card.
MIDDLING = 7  # What counts as ENOUGH for an opening card.
SELF, NEEDIEST, FIRST_NEEDIEST, SELF_IF_SHORT, FIRST_SHORT, ANY_SEAT = range(6)  # To award.

# An answer's situation is made of a role, a stake and a reach.
ROLES = (
    "challenger ahead",
    "challenger behind",
    "no defender yet",
    "defender behind",
    "defender ahead",
    "bystander, for ahead",
    "bystander, against ahead",
)
STAKES = ("holder is short", "leader is short", "another is short", "nobody is short")
REACHES = ("one card turns it", "the hand turns it", "out of reach")

# Each situation's name, and how many options it has.
SITUATIONS = {
    **{f"{role}; {stake}; {reach}": 3 for role in ROLES for stake in STAKES for reach in REACHES},
    "deal": EVENLY + 1,
    "opening card": 4,
    "later card": 4,
    "award; somebody is short": 6,
    "award; nobody is short": 6,
    "challenge; too few are out, nobody is over": 4,
    "challenge; enough are out, nobody is over": 4,
    "challenge; too few are out, somebody is over": 4,
    "challenge; enough are out, somebody is over": 4,
}
DEALING = list(SITUATIONS).index("deal")
OPENING_CARD, LATER_CARD, _AWARDING, _, _CHALLENGING = range(DEALING + 1, DEALING + 6)


def answer_situation(position: Position, prediction: Sequence[int]) -> int:
    """The situation if one card turns the duel. The other two reaches follow it."""
    seat, stones, holder = position.turn, position.stones, position.holder
    challenger, defender = position.challenger, position.defender
    if position.lead > 0:
        leader = challenger
        role = (
            0 if seat == challenger else 2 if defender == NOBODY else 3 if seat == defender else 5
        )
    else:
        leader = defender
        role = 1 if seat == challenger else 4 if seat == defender else 6
    if holder != NOBODY and prediction[holder] > stones[holder]:
        stake = 0
    elif prediction[leader] > stones[leader]:
        stake = 1
    else:
        stake = 2 if any(map(gt, prediction, stones)) else 3
    return 12 * role + 3 * stake


def challenge_situation(position: Position, prediction: Sequence[int]) -> int:
    stones = position.stones
    return _CHALLENGING + (sum(stones) >= sum(prediction)) + 2 * any(map(gt, stones, prediction))


def award_situation(position: Position, prediction: Sequence[int]) -> int:
    return _AWARDING + (not any(map(gt, prediction, position.stones)))


@cache
def shares(option: int, dealer: int, seats: int, cards: int, first: int = 0) -> Shares:
    """The deal for an option. `first` picks the other seat at which the spreading starts."""
    kept = -(-cards // seats) if option == EVENLY else max(1, round(KEPT_SHARES[option] * cards))
    each, rest = divmod(cards - kept, seats - 1)
    start = 0 if option == EVENLY else first
    others = [
        ((dealer + 1 + (start + step) % (seats - 1)) % seats, each + (step < rest))
        for step in range(seats - 1)
    ]
    return ((dealer, kept), *[share for share in others if share[1]])


def holders(option: int, position: Position, prediction: Sequence[int]) -> Sequence[int]:
    """Whom that option may challenge, all equally likely."""
    stones = position.stones
    if option == ANY_STONE:
        return [NOBODY, *[seat for seat, held in enumerate(stones) if held]]
    if option == MIDDLE:
        return (NOBODY,)
    if option == OVERFULL:  # Or just full: a stone that stays there does the prediction no harm.
        excess = [held and held - prediction[seat] + 1 for seat, held in enumerate(stones)]
    else:
        excess = stones[:]
        excess[position.turn] = 0
    most = max(excess)
    return [seat for seat, over in enumerate(excess) if over == most] if most > 0 else (NOBODY,)


def receivers(option: int, position: Position, prediction: Sequence[int]) -> Sequence[int]:
    """Whom that option may give the stone to, all equally likely."""
    if option == ANY_SEAT:
        return range(position.seats)
    own = position.turn
    if option == SELF or (option == SELF_IF_SHORT and prediction[own] > position.stones[own]):
        return (own,)
    short = list(map(sub, prediction, position.stones))
    if option == FIRST_SHORT:
        return (next((seat for seat, missing in enumerate(short) if missing > 0), 0),)
    most = max(short)
    if option == FIRST_NEEDIEST:
        return (short.index(most),)
    return [seat for seat, missing in enumerate(short) if missing == most]
