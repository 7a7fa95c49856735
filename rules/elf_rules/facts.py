"""What a move brought about, secrets and all. Only `redact` turns a fact into an event."""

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


class Finished(NamedTuple):
    result: pb.Result


Fact: TypeAlias = Predicted | Dealt | Challenged | Played | Passed | DuelEnded | Awarded | Finished
