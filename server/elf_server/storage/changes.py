"""All that can change at a table. The journal stores these, so their names and fields are a format.

A member is a player or a spectator, known by a random number.
"""

import json
from functools import lru_cache
from typing import NamedTuple, TypeAlias, get_args

from elf import v1 as pb
from elf_rules.actions import read_move
from elf_rules.state import MadeMove


class Joined(NamedTuple):
    member: int
    name: str
    spectator: bool
    bot: bool
    ready: bool
    request: str
    claim: bool = False  # They watch, and ask for the seat of the player with that name.


class Left(NamedTuple):
    member: int
    timed_out: bool


class Presence(NamedTuple):
    member: int
    ready: bool
    connected: bool
    stand_in: bool
    hurried: bool
    has_left: bool


class Awaiting(NamedTuple):
    """The players of an earlier game for whom this table still waits."""

    earlier_game: str
    names: list[str]
    series: str = ""  # The first game of this chain of rematches.
    wins: tuple[tuple[str, int], ...] = ()  # In that chain so far, by name.


class Started(NamedTuple):
    seed: str  # In hexadecimal.


class Said(NamedTuple):
    member: int
    text: str
    to: list[int]
    request: str
    remark: pb.Remark.ValueType = pb.REMARK_UNSPECIFIED


class Seated(NamedTuple):
    """A spectator takes a seat."""

    member: int
    ready: bool


class NewSettings(NamedTuple):
    member: int
    settings: str  # An encoded `Settings`, in hexadecimal.


class Offered(NamedTuple):
    member: int
    offer: str  # An encoded `Offer`, in hexadecimal.
    request: str


class Answered(NamedTuple):
    member: int
    offer_id: int
    accept: bool


class Declined(NamedTuple):
    """After the result: this member wants no rematch."""

    member: int


class Asked(NamedTuple):
    """A spectator wants a seat. Or a claim no longer does, because its player is back."""

    member: int
    wants_seat: bool


class Voted(NamedTuple):
    member: int
    motion: pb.Motion.ValueType
    name: str
    yes: bool


class Decided(NamedTuple):
    """Closes a motion. What follows from it is a change of its own."""

    motion: pb.Motion.ValueType
    name: str
    carried: bool


class Admitted(NamedTuple):
    """A claim gets its seat."""

    member: int
    by: list[str]


class Returned(NamedTuple):
    """A seat's first member takes it back from a claim."""

    member: int


class Removed(NamedTuple):
    """Their token is refused from now on."""

    member: int


class Abandoned(NamedTuple):
    """The game's people are gone, and its name is free."""


class Resumed(NamedTuple):
    name: str  # Another, if newcomers have taken its own.


class Entered(NamedTuple):
    """For whom a member of the ladder's table plays."""

    member: int
    entrant: int
    name: str
    version: str
    key_hash: str  # Empty for a house bot.
    ticket: str  # The game id in their token: that of the table where they waited.


class Forfeited(NamedTuple):
    member: int
    why: pb.Forfeit.ValueType


Change: TypeAlias = (
    MadeMove
    | Joined
    | Left
    | Presence
    | Awaiting
    | Started
    | Said
    | Seated
    | NewSettings
    | Offered
    | Answered
    | Declined
    | Asked
    | Voted
    | Decided
    | Admitted
    | Returned
    | Removed
    | Abandoned
    | Resumed
    | Entered
    | Forfeited
)

_KINDS: dict[str, type[Change]] = {kind.__name__.lower(): kind for kind in get_args(Change)}


def encode(change: Change) -> tuple[str, bytes]:
    """A move is stored as a `RecordedMove`, and all else as JSON."""
    if isinstance(change, MadeMove):
        return _encode_move(change)
    return type(change).__name__.lower(), json.dumps(change._asdict(), ensure_ascii=False).encode()


def decode(kind: str, data: bytes) -> Change:
    return _decode_move(data) if kind == "move" else _KINDS[kind](**json.loads(data))


@lru_cache(4096)
def _encode_move(move: MadeMove) -> tuple[str, bytes]:
    return "move", move.message().SerializeToString()


@lru_cache(4096)
def _decode_move(data: bytes) -> MadeMove:
    move = pb.RecordedMove.FromString(data)
    return MadeMove(move.seat, read_move(move.move), move.made_by, move.link_down)
