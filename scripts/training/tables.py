"""The tables that the network trains at."""

from random import Random
from typing import NamedTuple

from elf import v1 as pb
from elf_bots.strategies.expert.hidden_cards import shuffled
from elf_bots.strategies.expert.imagined_game import ImaginedGame, Stakes
from elf_bots.strategies.expert.notes import Notes
from elf_bots.strategies.expert.opening import rotated
from elf_bots.strategies.expert.position import Position
from elf_bots.strategies.expert.rival import Rival
from elf_bots.strategies.expert.tracker import card_values
from elf_bots.strategies.expert.traits import Traits, draw_traits
from elf_rules.settings import in_force
from training.openings import Lots, Opening

Odds = dict[int, Lots]  # By table size.

SIZES = {3: 120, 4: 680, 5: 100, 6: 40, 7: 20, 8: 15, 9: 8, 10: 8, 14: 3}  # How common each is.
_ODD = 0.12  # The share of fields with other settings than the default.
_ALIKE = 0.25  # The share of fields where all opponents have the same traits.
# The chance to meet a field again after losing to it, so that hard ones get the most practice.
_REMATCH, _REMATCH_ALIKE = 0.7, 0.92


class Field(NamedTuple):
    settings: pb.Settings
    odd: bool
    alike: bool
    traits: list[Traits]  # Of each opponent.


class Outcome(NamedTuple):
    opening: Opening
    odd: bool
    alike: bool
    share: float


def draw_field(random: Random) -> Field:
    (seats,) = random.choices(list(SIZES), list(SIZES.values()))
    settings = pb.Settings()
    if odd := random.random() < _ODD:
        settings.deck = random.choice(pb.Deck.values()[1:])
        settings.scoring = random.choice(pb.Scoring.values()[1:])
        settings.tie = random.choice(pb.Tie.values()[1:])
        if random.random() < 0.3:
            settings.stones = random.randint(seats + 1, 31)
    alike, shared = random.random() < _ALIKE, draw_traits(random)
    traits = [shared if alike else draw_traits(random) for _ in range(seats - 1)]
    return Field(in_force(settings, seats), odd, alike, traits)


class Table:
    def __init__(self, field: Field, odds: Odds, random: Random) -> None:
        self._field, settings = field, field.settings
        seats, lots = settings.seats, odds[settings.seats]
        values = card_values(settings)
        if len(values) < 4 * settings.stones:  # The game will be short.
            self._opening = random.choice([each for each in lots.openings if sum(each) <= 4])
        else:
            (self._opening,) = random.choices(lots.openings, cum_weights=lots.sums)
        position = Position(settings, shuffled(values, random), random.randrange(seats))
        own = random.randrange(seats)
        others = [seat for seat in range(seats) if seat != own]
        rivals = {
            seat: Rival.at(position, seat, traits, random)
            for seat, traits in zip(others, field.traits, strict=True)
        }
        stakes = Stakes(own, rotated(self._opening, own), settings.scoring)
        self.game = ImaginedGame(position, Notes(position), stakes, rivals)
        self.game.play_on()

    def describe(self, positions: list[float], steps: list[float]) -> None:
        """Adds the numbers of the learner's decision to both lists."""
        features = self.game.features()
        positions += features.of_position()
        positions += self.game.secrets()
        for step in self.game.steps:
            steps += features.of_step(step)

    def finish(self) -> tuple[float, Outcome]:
        share, worth = self.game.result()
        return worth, Outcome(self._opening, self._field.odd, self._field.alike, share)

    def rematch(self, random: Random) -> Field | None:
        field, loss = self._field, 1 - self.game.result()[0]
        if field.odd or field.settings.seats > 5:
            return None  # There, losing is usual.
        chance = loss * (_REMATCH_ALIKE if field.alike else _REMATCH)
        return field if random.random() < chance else None
