"""Tries candidates in imagined games."""

from collections.abc import Callable, Mapping, Sequence
from random import Random

from elf import v1 as pb
from elf_bots.strategies.expert.belief import Belief
from elf_bots.strategies.expert.character import OwnCharacter
from elf_bots.strategies.expert.playout import (
    ERRORS,
    World,
    new_luck,
    play_out,
    worth,
)
from elf_bots.strategies.expert.position import Position
from elf_bots.strategies.expert.race import Budget

_RIVALS = 30


class Lookahead:
    """For one decision. Its work is counted in imagined moves, or in what takes as long."""

    def __init__(
        self,
        settings: pb.Settings,
        seat: int,
        beliefs: Mapping[int, Belief],
        random: Random,
        budget: Budget,
    ) -> None:
        self._seat = seat
        self._beliefs = beliefs
        self._random = random
        self._budget = budget
        self._error = ERRORS[settings.scoring]
        self._rivals = [
            belief.draw(random).prediction
            for belief in beliefs.values()
            for _ in range(_RIVALS // len(beliefs))
        ]

    def own_character(self, prediction: Sequence[int]) -> OwnCharacter:
        return OwnCharacter(prediction, self._rivals, self._error)

    def imagine(self, lay_out: Callable[[Random], Position]) -> World:
        position = lay_out(self._random)
        opponents = [belief.draw(self._random) for belief in self._beliefs.values()]
        self._budget.spent += 4 + position.n + position.seats
        return World(position, opponents, new_luck(self._random))

    def score(
        self, world: World, own: OwnCharacter, first: Callable[[Position], None] | None = None
    ) -> float:
        position = world.position.copy()
        characters = [*world.opponents[: self._seat], own, *world.opponents[self._seat :]]
        if first is not None:
            first(position)
        self._budget.spent += play_out(position, characters, world.luck) + 2 * position.seats
        return worth(position.stones, characters, self._seat, self._error)
