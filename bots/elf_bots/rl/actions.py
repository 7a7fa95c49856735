"""Moves as numbered actions.

Seats are counted clockwise from the player's own, which is 0. A prediction or a deal has too many
forms for one action, so it takes one action for each seat or card.
"""

import operator
from collections.abc import Iterable
from itertools import accumulate, pairwise

from elf import v1 as pb
from elf_rules.legal import dealer_can_open

VALUES = range(2, 11)


class Actions:
    """The numbers of the actions, for a table of this size."""

    def __init__(self, settings: pb.Settings) -> None:
        seats = settings.seats
        sizes = settings.stones + 1, seats, 1 + seats, len(VALUES), len(VALUES), 1, seats
        ranges = [range(*ends) for ends in pairwise(accumulate(sizes, initial=0))]
        self.predict, self.deal, self.challenge, self.play_for, self.play_against = ranges[:5]
        self.pass_turn, self.award = ranges[5:]
        self.count = sum(sizes)


class Draft:
    """A move in the making, for the prompt of one view."""

    def __init__(self, actions: Actions, view: pb.View) -> None:
        self.view = view
        self.parts: list[int] = []  # The predicted stones or the receivers so far.
        self._actions = actions
        self._seats = len(view.players)
        # Suits do not matter, so the first card of each value stands for them all.
        self._choices = {self._number(move): move for move in reversed(view.prompt.choices)}

    def allowed(self) -> Iterable[int]:
        view = self.view
        if not view.HasField("prompt"):
            return ()
        if view.phase == pb.PHASE_PREDICT:
            return self._actions.predict
        if view.phase == pb.PHASE_DEAL:
            last_card = len(self.parts) == view.settings.stones - 1
            needs_a_card = last_card and not dealer_can_open(view.hand, 0, self.parts)
            return self._actions.deal[:1] if needs_a_card else self._actions.deal
        return self._choices

    def take(self, action: int) -> pb.Move | None:
        """Gives the move once it is whole. An action that the mask forbids changes nothing."""
        action = operator.index(action)
        if action not in self.allowed():
            raise ValueError(
                f"The action {action} is not allowed now. The action_mask allows "
                f"{', '.join(map(str, sorted(self.allowed())))}."
            )
        me, seats, parts = self.view.seat, self._seats, self.parts
        if self.view.phase == pb.PHASE_PREDICT:
            parts.append(self._actions.predict.index(action))
            if len(parts) == seats:
                return pb.Move(predict=pb.Predict(stones=parts[-me:] + parts[:-me]))
        elif self.view.phase == pb.PHASE_DEAL:
            parts.append(self._actions.deal.index(action))
            if len(parts) == self.view.settings.stones:
                return pb.Move(deal=pb.Deal(seats=[(me + part) % seats for part in parts]))
        return self._choices.get(action)

    def _number(self, move: pb.Move) -> int:
        actions, me = self._actions, self.view.seat
        match move.WhichOneof("kind"):
            case "play":
                side = actions.play_for if move.play.side == pb.SIDE_FOR else actions.play_against
                return side[VALUES.index(move.play.card.value)]
            case "challenge" if move.challenge.HasField("from_seat"):
                return actions.challenge[1 + (move.challenge.from_seat - me) % self._seats]
            case "challenge":
                return actions.challenge[0]
            case "award":
                return actions.award[(move.award.seat - me) % self._seats]
        return actions.pass_turn[0]
