"""Imagined players who would have done what a real opponent did, found by trial and error."""

from collections.abc import Sequence
from random import Random

from elf_bots.strategies.expert.position import Position
from elf_bots.strategies.expert.rival import Rival
from elf_bots.strategies.expert.steps import DEALS, PLAYS_AGAINST, PLAYS_FOR
from elf_bots.strategies.expert.tracker import Deed
from elf_bots.strategies.expert.traits import PREDICTING, TRAITS, Traits, draw_trait, draw_traits

_SUSPECTS = 8
_DEEDS = 40  # Older ones are forgotten.
_SLIP = 0.15  # How much less likely each move that a suspect would not have made makes them.
_CHANGES = (*TRAITS, *PREDICTING, *["prediction"] * 6)


class Suspects:
    """For one opponent. Each suspect is a Metropolis chain over traits and predictions."""

    def __init__(
        self, seat: int, position: Position, known_prediction: list[int] | None, random: Random
    ) -> None:
        self._seat = seat
        self._known_prediction = known_prediction
        self._position = position
        self._random = random
        self._suspects = [self._new(draw_traits(random)) for _ in range(_SUSPECTS)]
        self._deeds: Sequence[Deed] = ()
        self._misses: dict[int, float] = {}  # By suspect, as far as they are counted.

    def confront(self, deeds: Sequence[Deed]) -> None:
        self._deeds, self._misses = deeds[-_DEEDS:], {}

    def draw(self, tries: int) -> tuple[Rival, int]:
        """A suspect, after so many tries to make it fit better. Also, how many moves that took."""
        random, moves = self._random, tries * len(self._deeds)
        number = random.randrange(_SUSPECTS)
        suspect = self._suspects[number]
        if number not in self._misses:
            self._misses[number] = self._count_misses(suspect)
            moves += len(self._deeds)
        for _ in range(tries):
            changed = self._changed(suspect)
            misses = self._count_misses(changed)
            if random.random() < _SLIP ** (misses - self._misses[number]):
                suspect = self._suspects[number] = changed
                self._misses[number] = misses
        return suspect, moves

    def _changed(self, suspect: Rival) -> Rival:
        random, traits = self._random, suspect.traits
        if (trait := random.choice(_CHANGES)) in traits:
            traits = traits | {trait: draw_trait(trait, random)}
            if trait not in PREDICTING:
                return Rival(traits, suspect.prediction, random)
        return self._new(traits)

    def _new(self, traits: Traits) -> Rival:
        if self._known_prediction:
            return Rival(traits, self._known_prediction, self._random)
        return Rival.at(self._position, self._seat, traits, self._random)

    def _count_misses(self, suspect: Rival) -> float:
        misses = 0.0
        for position, done in self._deeds:
            step = suspect.decide(position)
            if step.kind != done.kind or step.seat != done.seat:
                misses += 1
            elif step.kind == DEALS:
                misses += abs(step.number - done.number) > 1
            elif step.kind in (PLAYS_FOR, PLAYS_AGAINST):  # We only guess at their hand.
                hand = position.hands[self._seat]
                misses += 0.5 * (abs(hand[step.number] - hand[done.number]) > 2)
        return misses
