"""A move in a `Position`, and the few that are worth a thought."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import cache
from typing import Final, TypeAlias

from elf_bots.strategies.expert.position import CHALLENGE, DEAL, DUEL, NOBODY, Position
from elf_bots.strategies.tactics import spread

Shares: TypeAlias = tuple[tuple[int, int], ...]

DEALS: Final = 0
CHALLENGES: Final = 1
PASSES: Final = 2
PLAYS_FOR: Final = 3
PLAYS_AGAINST: Final = 4
AWARDS: Final = 5


class Step:
    def __init__(self, kind: int, seat: int = NOBODY, number: int = 0) -> None:
        self.kind = kind
        self.seat = seat  # It holds the stone, or gets it, or gets all cards that are not kept.
        self.number = number  # The cards kept, or the card's place in the hand.

    def make(self, position: Position) -> None:
        if self.kind == PASSES:
            position.pass_turn()
        elif self.kind == DEALS:
            position.deal(self.shares(position))
        elif self.kind == CHALLENGES:
            position.challenge(self.seat)
        elif self.kind == AWARDS:
            position.award(self.seat)
        else:
            position.play(self.number, self.kind == PLAYS_FOR)

    def shares(self, position: Position) -> Shares:
        if self.seat != NOBODY:
            return (position.turn, self.number), (self.seat, position.n - self.number)
        return _spread(self.number, position.turn, position.seats, position.n)


@cache
def _spread(kept: int, dealer: int, seats: int, cards: int) -> Shares:
    counts = enumerate(spread(cards - kept, range(seats - 1)), dealer + 1)
    return ((dealer, kept), *[(seat % seats, count) for seat, count in counts if count])


def worth_trying(position: Position) -> list[Step]:
    """Most legal moves are too like one of these to deserve the time."""
    if position.phase == DUEL:
        return _duel_steps(position)
    if position.phase == DEAL:
        return _deals(position)
    if position.phase == CHALLENGE:
        # Once a game has gone on for long, only taking from the middle is sure to end it.
        hurry = position.round > position.n + 8
        holders = [seat for seat, held in enumerate(position.stones) if held and not hurry]
        return [Step(CHALLENGES, holder) for holder in [NOBODY, *holders]]
    return [Step(AWARDS, seat) for seat in range(position.seats)]


def _deals(position: Position) -> list[Step]:
    """Cards in other hands may get played, which keeps the game going, or make an ally strong."""
    cards = position.n
    kept = {max(1, cards * quarters // 4) for quarters in range(5)}
    steps = [Step(DEALS, NOBODY, number) for number in sorted(kept, reverse=True)]
    for seat in range(position.seats):
        if seat != position.turn:
            steps += [Step(DEALS, seat, cards * 2 // 3), Step(DEALS, seat, cards // 4)]
    return steps


def _duel_steps(position: Position) -> list[Step]:
    hand = position.hands[position.turn]
    if not position.played:
        return _plays(PLAYS_FOR, hand, [0, 7, 10])
    steps = [Step(PASSES)]
    may_oppose = position.turn != position.challenger
    if position.lead > 0:
        steps += _plays(PLAYS_FOR, hand, [0, 10])
        if may_oppose:
            steps += _plays(PLAYS_AGAINST, hand, [0, position.needed(), 10])
    else:
        steps += _plays(PLAYS_FOR, hand, [0, position.needed(), 10])
        if may_oppose:
            steps += _plays(PLAYS_AGAINST, hand, [0, 10])
    return steps


def _plays(kind: int, hand: list[int], wanted: Sequence[int]) -> list[Step]:
    """For each wanted value, the lowest card that reaches it, or else the highest."""
    steps: list[Step] = []
    for value in wanted:
        place = bisect_left(hand, min(value, hand[-1]))
        if not steps or place != steps[-1].number:
            steps.append(Step(kind, NOBODY, place))
    return steps
