"""All that a simulated game consists of. A card is its value."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from elf import v1 as pb
from elf_rules.cards import new_deck

PREDICT, DEAL, CHALLENGE = int(pb.PHASE_PREDICT), int(pb.PHASE_DEAL), int(pb.PHASE_CHALLENGE)
DUEL, AWARD, OVER = int(pb.PHASE_DUEL), int(pb.PHASE_AWARD), int(pb.PHASE_FINISHED)
SQUARED, EXACT = int(pb.SCORING_SQUARED), int(pb.SCORING_EXACT)
NOBODY = -1
LOWEST, VALUES = 2, 9  # A card counts 2 to 10. Lists by value begin with the lowest.
MOST_STONES = 31
RING = 256  # More than any deck. Places in the deck are counted through the game, modulo this.
GUESSES = 7  # Predictions from 0 to 6 are told apart. 6 stands for more, too.


def numbers(count: int, zero: float = 0) -> Any:
    """A field that holds so many numbers."""
    return field(default_factory=lambda: [zero] * count)


@dataclass(slots=True)
class Table:
    # The settings
    seats: int = 0
    n: int = 0
    cards: int = 0
    scoring: int = 0
    wins_ties: int = 0  # The challenger does.
    sighted: int = 0
    round_limit: int = 0
    first_challenger: int = 0
    # What everyone sees
    phase: int = 0
    turn: int = 0
    round: int = 0
    challenger: int = 0
    middle: int = 0  # A contested stone is neither here nor with its holder.
    deck_size: int = 0
    holder: int = 0
    defender: int = 0
    total_for: int = 0
    total_against: int = 0
    plays: int = 0
    last_player: int = 0
    top: int = 0  # The place of the deck's top card.
    # What everyone can remember
    under: list[int] = numbers(VALUES)  # By value: played cards that are surely still in the deck.
    counted_from: int = 0  # The place of the first of them.
    # Secrets
    parts: int = 0  # The numbers predicted, or cards dealt, of the move in the making.
    receivers: list[int] = numbers(MOST_STONES)
    drawn: list[int] = numbers(MOST_STONES)  # The cards to deal. If sighted, the highest first.
    # What everyone can remember, by place. These come last, since a step seldom needs them.
    played: list[int] = numbers(RING)  # As if played cards were not shuffled.
    pile: list[int] = numbers(RING)  # Where the cards of that duel begin.


@dataclass(slots=True)
class Seat:
    stones: int = 0
    cards: int = 0
    # This round
    dealt: int = 0
    sum_for: int = 0
    sum_against: int = 0
    plays: int = 0
    passes: int = 0
    # Habits. Each is a running average that leans toward the latest, from -1 for never to 1.
    kept: float = 0.0  # The share of its deals.
    robs: float = 0.0  # Challenges a held stone, and not the middle.
    contests: float = 0.0  # Plays for a stone that it would get to award.
    meddles: float = 0.0  # Plays at other times.
    takes: float = 0.0  # Awards to itself.
    spends: float = 0.0  # Cards in a round, from 0 up.
    awards: int = 0
    # Secrets
    has_predicted: int = 0
    hand: list[int] = numbers(VALUES)  # How many of each value.


@dataclass(slots=True)
class Pair:
    """What one seat has to do with another, or with itself."""

    gave: int = 0  # Stones.
    robbed: int = 0  # Challenges.
    backed: int = 0  # Cards for the other's side, less those against it.
    # A guess at what the one predicted for the other, and how that stands to the stones held.
    chances: list[float] = numbers(GUESSES, 0.0)
    wants_more: float = 0.0
    wants_fewer: float = 0.0
    missing: float = 0.0
    surplus: float = 0.0
    # A secret
    predicted: int = 0


class Position(NamedTuple):
    table: Table
    seats: list[Seat]
    pairs: list[list[Pair]]


def table_for(settings: pb.Settings) -> Table:
    """Takes the settings in force."""
    return Table(
        seats=settings.seats,
        n=settings.stones,
        cards=len(new_deck(settings.deck, settings.stones)),
        scoring=settings.scoring,
        wins_ties=settings.tie == pb.TIE_CHALLENGER,
        sighted=settings.sighted_deal,
        round_limit=settings.round_limit,
    )
