"""The moves worth trying. Most legal moves are too like one of these to deserve the time."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from operator import methodcaller
from typing import NamedTuple

from elf import v1 as pb
from elf_bots.strategies.expert import habits
from elf_bots.strategies.expert.character import OwnCharacter
from elf_bots.strategies.expert.habits import Shares
from elf_bots.strategies.expert.position import NOBODY, Position

_MOST_SEATS = 5  # To deal to, to take from or to give to.


class Candidate(NamedTuple):
    move: pb.Move
    make: Callable[[Position], None]  # The same move in an imagined game.


def ranked_candidates(view: pb.View, position: Position, own: OwnCharacter) -> list[Candidate]:
    """The one that our own rules would pick comes first. `position` must hold our real hand."""

    def after(make: Callable[[Position], None]) -> tuple[int, int, list[int], list[int]]:
        trial = position.copy()
        make(trial)
        return trial.lead, trial.holder, trial.stones, list(map(len, trial.hands))

    usual = after(lambda trial: own.move(trial, 0))
    return sorted(_worth_trying(view, position, own), key=lambda each: after(each.make) != usual)


def _worth_trying(view: pb.View, position: Position, own: OwnCharacter) -> list[Candidate]:
    if view.phase == pb.PHASE_DEAL:
        return [_deal(view, shares) for shares in _deals(position)]
    if view.phase == pb.PHASE_CHALLENGE:
        return [_challenge(holder) for holder in _holders(position, own)]
    if view.phase == pb.PHASE_DUEL:
        return _duel_moves(view, position)
    gains = own.gains(position.stones)
    return [
        Candidate(pb.Move(award=pb.Award(seat=seat)), methodcaller("award", seat))
        for seat in sorted(range(position.seats), key=lambda seat: -gains[seat])[:_MOST_SEATS]
    ]


def _deals(position: Position) -> list[Shares]:
    """Cards in other hands may get played, which keeps the game going, or make an ally strong."""
    dealer, seats, cards = position.turn, position.seats, position.n
    deals = [habits.shares(option, dealer, seats, cards) for option in range(habits.EVENLY)]
    for step in range(1, min(seats, _MOST_SEATS)):
        other = (dealer + step) % seats
        deals += [((dealer, kept), (other, cards - kept)) for kept in (cards * 2 // 3, cards // 4)]
    return list(dict.fromkeys(deals))


def _deal(view: pb.View, shares: Shares) -> Candidate:
    receivers = [seat for seat, count in shares for _ in range(count)]
    if drawn := view.prompt.drawn:  # Our share comes first, so it gets the highest cards.
        places = sorted(range(len(drawn)), key=lambda place: -drawn[place].value)
        receivers = [seat for _, seat in sorted(zip(places, receivers, strict=True))]
        shares = tuple((seat, 1) for seat in receivers)
    return Candidate(pb.Move(deal=pb.Deal(seats=receivers)), methodcaller("deal", shares))


def _holders(position: Position, own: OwnCharacter) -> list[int]:
    # Once a game has gone on for long, only taking from the middle is sure to end it.
    if position.round > position.n + 8:
        return [NOBODY]
    losses = own.gains([held - 1 for held in position.stones])
    holders = [seat for seat, held in enumerate(position.stones) if held]
    return [NOBODY, *sorted(holders, key=losses.__getitem__)[:_MOST_SEATS]]


def _challenge(holder: int) -> Candidate:
    challenge = pb.Challenge(from_seat=None if holder == NOBODY else holder)
    return Candidate(pb.Move(challenge=challenge), methodcaller("challenge", holder))


def _duel_moves(view: pb.View, position: Position) -> list[Candidate]:
    values = [card.value for card in view.hand]

    def plays(wanted: Sequence[int], for_challenger: bool) -> list[Candidate]:
        """For each wanted value, the lowest card that reaches it, or else the highest."""
        indexes = dict.fromkeys(bisect_left(values, min(value, values[-1])) for value in wanted)
        side = pb.SIDE_FOR if for_challenger else pb.SIDE_AGAINST
        return [
            Candidate(
                pb.Move(play=pb.Play(card=view.hand[index], side=side)),
                methodcaller("play", index, for_challenger),
            )
            for index in indexes
        ]

    if not position.played:
        return plays((10, habits.MIDDLING, 0), True)
    moves = [Candidate(pb.Move(pass_turn=pb.PassTurn()), Position.pass_turn)]
    for_ahead = position.lead > 0
    if not (for_ahead and position.turn == position.challenger):
        moves += plays((position.needed(), 10, 0), not for_ahead)
    if for_ahead or position.turn != position.challenger:
        moves += plays((10, 0), for_ahead)
    return moves
