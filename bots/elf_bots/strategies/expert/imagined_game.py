"""A game against imagined opponents. The network trains in these, and we look ahead in them."""

from collections.abc import Sequence
from typing import Final

from elf import v1 as pb
from elf_bots.strategies.expert.features import Features
from elf_bots.strategies.expert.notes import Notes
from elf_bots.strategies.expert.position import OVER, Position
from elf_bots.strategies.expert.rival import Rival
from elf_bots.strategies.expert.steps import Step, worth_trying
from elf_rules import prediction_error

SECRETS: Final = 30  # The length of `ImaginedGame.secrets()`.


class Stakes:
    """Our seat and prediction, and how the game is scored."""

    def __init__(self, seat: int, prediction: list[int], scoring: "pb.Scoring.ValueType") -> None:
        self.seat = seat
        self.prediction = prediction
        self.scoring = scoring

    def result(self, end: Position, others: Sequence[list[int]]) -> tuple[float, float]:
        """Our share of the win, and its worth: that, and a little for a wide lead, soon."""
        errors = [prediction_error(each, end.stones, self.scoring) for each in others]
        own = prediction_error(self.prediction, end.stones, self.scoring)
        margin = min(errors) - own
        share = 1 / (1 + errors.count(own)) if margin >= 0 else 0.0
        return share, share + 0.2 * margin / (abs(margin) + 2) - 0.002 * end.round


class ImaginedGame:
    def __init__(
        self, position: Position, notes: Notes, stakes: Stakes, rivals: dict[int, Rival]
    ) -> None:
        self.position = position
        self.steps: list[Step] = []  # Our choices after `play_on`. None are left at the end.
        self.moves = 0
        self._notes = notes
        self._stakes = stakes
        self._rivals = rivals  # By seat.

    def take(self, step: Step) -> None:
        self._notes.follow(self.position, step)
        self.play_on()

    def play_on(self) -> None:
        """Until we have a choice, or the game is over."""
        position = self.position
        while position.phase != OVER:
            self.moves += 1
            if position.turn != self._stakes.seat:
                self._notes.follow(position, self._rivals[position.turn].decide(position))
                continue
            self.steps = worth_trying(position)
            if len(self.steps) > 1:
                return
            self._notes.follow(position, self.steps[0])
        self.steps = []

    def features(self) -> Features:
        return Features(self.position, self._notes, self._stakes.prediction, self._stakes.scoring)

    def secrets(self) -> list[float]:
        """What we could not see in a real game. The network's critic gets to know it."""
        position, prediction = self.position, self._stakes.prediction
        own = prediction_error(prediction, position.stones)
        numbers: list[float] = []
        for step in (1, 2, position.seats - 1):
            seat = (position.turn + step) % position.seats
            theirs, traits = self._rivals[seat].prediction, self._rivals[seat].traits
            numbers += [
                min(prediction_error(theirs, position.stones) - own, 6),
                min(sum(theirs), 14),
                min(prediction_error(theirs, prediction), 8),
                min(sum(position.hands[seat]), 80),
                traits["fights"] == "never",
                traits["spends"] == "all",
                traits["keeps"] == "all",
                traits["challenges"] == "the middle",
                traits["awards"] == "itself",
            ]
        best = min(
            [prediction_error(each.prediction, position.stones) for each in self._rivals.values()]
        )
        return [*numbers, min(best - own, 6), best > own, best < own]

    def result(self) -> tuple[float, float]:
        others = [rival.prediction for rival in self._rivals.values()]
        return self._stakes.result(self.position, others)
