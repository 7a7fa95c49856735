"""What a review finds, and what the expert advises. It loads without NumPy."""

from typing import NamedTuple

from elf import v1 as pb
from elf_words.review import Reason


class Advice(NamedTuple):
    move: pb.Move
    win_chance: float  # After that move. A shared win counts as its share.
    reason: Reason


class Verdict(NamedTuple):
    """On one decision."""

    number: int  # Of the move in the record, from 1.
    view: pb.View  # The mover's, before it.
    played: pb.Move
    win_chance: float  # After it.
    better: Advice | None

    @property
    def cost(self) -> float:
        return self.better.win_chance - self.win_chance if self.better else 0.0


class MoveChance(NamedTuple):
    seat: int
    win_chance: float  # The mover's, before the move.


class Review(NamedTuple):
    moves: list[MoveChance]  # One for each move of the record.
    predictions: dict[int, Verdict]  # By seat.
    costliest: dict[int, list[Verdict]]  # By seat: at most three, the worst first.

    def chances(self, seat: int) -> dict[int, float]:
        """By the numbers of that seat's moves."""
        moves = enumerate(self.moves, 1)
        return {number: move.win_chance for number, move in moves if move.seat == seat}

    def verdicts(self, seat: int) -> list[Verdict]:
        return [self.predictions[seat], *self.costliest[seat]]
