"""Plays an imagined game to its end, quickly, and says how it went for us."""

from collections.abc import Sequence
from operator import ne, sub
from random import Random
from typing import NamedTuple

from elf import v1 as pb
from elf_bots.strategies.expert.character import Character, Error
from elf_bots.strategies.expert.position import DUEL, OVER, Position

_HORIZON = 16  # Rounds. A game that lasts longer is scored as it stands then.
_MARGIN_WORTH = 0.15  # Next to a win. A wide lead is the safer one if our guesses are off.

_luck = Random(0)
_LUCK = [_luck.random() for _ in range(4096)]

ERRORS: dict[int, Error] = {
    pb.SCORING_ABSOLUTE: lambda prediction, stones: sum(map(abs, map(sub, prediction, stones))),
    pb.SCORING_SQUARED: lambda prediction, stones: sum(
        [d * d for d in map(sub, prediction, stones)]
    ),
    pb.SCORING_EXACT: lambda prediction, stones: sum(map(ne, prediction, stones)),
}


class World(NamedTuple):
    """One guess at all that is hidden. Each candidate move is tried in the same worlds."""

    position: Position
    opponents: list[Character]  # In the order of their seats.
    luck: int  # Where its moves start to read the list of random numbers.


def new_luck(random: Random) -> int:
    return random.randrange(len(_LUCK))


def play_out(position: Position, characters: Sequence[Character], luck: int) -> int:
    """Returns the number of moves made."""
    moves = 0
    last_round = position.round + _HORIZON
    while position.phase != OVER and position.round < last_round:
        # Each round starts at a place of its own, so that it gets the same numbers whatever
        # happened before it. Then two candidates differ by their merit more than by chance.
        place = start = luck + 211 * position.round
        while position.phase <= DUEL and not position.played:
            characters[position.turn].move(position, _LUCK[place & 4095])
            place += 1
        while position.phase == DUEL:
            characters[position.turn].answer(position, _LUCK[place & 4095])
            place += 1
        characters[position.turn].move(position, _LUCK[start - 1 & 4095])
        moves += place - start + 1
    return moves


def worth(stones: Sequence[int], characters: Sequence[Character], seat: int, error: Error) -> float:
    """Our share of the win, and a little for the distance to the best of the others."""
    errors = [error(character.prediction, stones) for character in characters]
    own = errors.pop(seat)
    margin = min(errors) - own
    share = 1 / (1 + errors.count(own)) if margin >= 0 else 0
    return share + _MARGIN_WORTH * margin / (abs(margin) + 2)
