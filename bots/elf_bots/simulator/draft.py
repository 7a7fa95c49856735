"""From actions to a move at a real table."""

import operator
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from elf import v1 as pb
from elf_bots.simulator import actions
from elf_bots.simulator.arrays import Floats, observation_of
from elf_bots.simulator.notebook import Notebook
from elf_bots.simulator.position import LOWEST, Position

Observation: TypeAlias = dict[str, Floats | NDArray[np.int8]]


class Draft:
    """A move in the making, for the prompt of one view."""

    def __init__(self, notebook: Notebook, view: pb.View) -> None:
        self.view = view
        self._notebook = notebook
        self._taken: tuple[int, ...] = ()
        self._allowed: list[int] | None = None

    def position(self) -> Position:
        position = self._notebook.position(self.view)
        for action in self._taken:
            actions.take(position, action)
        return position

    def observation(self, with_pairs: bool = True) -> Floats:
        position = self.position()
        self._allow(position)
        return observation_of(position, self.view.seat, with_pairs)

    def mask(self) -> NDArray[np.int8]:
        return np.array(self._allowed or self._allow(self.position()), np.int8)

    def observation_and_mask(self) -> Observation:
        return {"observation": self.observation(), "action_mask": self.mask()}

    def _allow(self, position: Position) -> list[int]:
        """Keeps the mask until the next action, for the position is slow to make."""
        self._allowed = [0] * actions.action_count(len(self.view.players))
        if self.view.HasField("prompt"):
            actions.allow(position, self._allowed)
        return self._allowed

    def take(self, action: int) -> pb.Move | None:
        """Gives the move once it is whole. An action that the mask forbids changes nothing."""
        action, allowed = operator.index(action), np.flatnonzero(self.mask()).tolist()
        if action not in allowed:
            raise ValueError(
                f"The action {action} is not allowed now. The action_mask allows "
                f"{', '.join(map(str, allowed))}."
            )
        if (move := self._move(action)) is None:
            self._taken, self._allowed = (*self._taken, action), None
        return move

    def _move(self, action: int) -> pb.Move | None:
        view, seats = self.view, len(self.view.players)
        steps, kind = divmod(action - actions.BY_SEAT, actions.PER_SEAT)
        seat = (view.seat + steps) % seats
        if view.phase == pb.PHASE_PREDICT:
            stones = [each - actions.predicting(seats, 0) for each in (*self._taken, action)]
            by_seat = stones[-view.seat :] + stones[: -view.seat]
            return pb.Move(predict=pb.Predict(stones=by_seat)) if len(stones) == seats else None
        if view.phase == pb.PHASE_DEAL:
            return self._deal(seat) if kind == actions.DEAL_REST else None
        if view.phase == pb.PHASE_CHALLENGE:
            holder = None if action == actions.MIDDLE else seat
            return pb.Move(challenge=pb.Challenge(from_seat=holder))
        if view.phase == pb.PHASE_AWARD:
            return pb.Move(award=pb.Award(seat=seat))
        if action == actions.PASS:
            return pb.Move(pass_turn=pb.PassTurn())
        is_for = action < actions.AGAINST
        value = LOWEST + action - (actions.FOR if is_for else actions.AGAINST)
        card = next(card for card in view.hand if card.value == value)
        return pb.Move(play=pb.Play(card=card, side=pb.SIDE_FOR if is_for else pb.SIDE_AGAINST))

    def _deal(self, last_receiver: int) -> pb.Move:
        table = self.position().table
        receivers = table.receivers[: table.parts] + [last_receiver] * (table.n - table.parts)
        if drawn := self.view.prompt.drawn:  # The actions went through them from the highest.
            places = sorted(range(table.n), key=lambda place: -drawn[place].value)
            receivers = [seat for _, seat in sorted(zip(places, receivers, strict=True))]
        return pb.Move(deal=pb.Deal(seats=receivers))
