"""What a move or an offer brought about, secrets and all. Only `redact` makes events of it."""

from typing import NamedTuple, TypeAlias

from elf import v1 as pb
from elf_rules.cards import Card


class Predicted(NamedTuple):
    seat: int
    stones: tuple[int, ...]
    first_challenger: int | None


class Dealt(NamedTuple):
    seat: int
    round: int
    cards: list[Card]
    receivers: tuple[int, ...]
    players: int


class Challenged(NamedTuple):
    seat: int
    from_seat: int | None


class Played(NamedTuple):
    seat: int
    card: Card
    side: pb.Side.ValueType


class Passed(NamedTuple):
    seat: int


class DuelEnded(NamedTuple):
    winner: int
    side: pb.Side.ValueType
    total_for: int
    total_against: int


class Awarded(NamedTuple):
    seat: int
    to_seat: int
    from_seat: int | None


class Offered(NamedTuple):
    offer: pb.Offer  # As it stood then.


class Answered(NamedTuple):
    offer_id: int
    seat: int
    accept: bool


class Settled(NamedTuple):
    offer_id: int
    seat: int
    outcome: pb.Outcome.ValueType


class Finished(NamedTuple):
    result: pb.Result


Fact: TypeAlias = (
    Predicted
    | Dealt
    | Challenged
    | Played
    | Passed
    | DuelEnded
    | Awarded
    | Offered
    | Answered
    | Settled
    | Finished
)
