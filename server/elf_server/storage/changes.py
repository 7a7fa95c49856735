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


class Seated(NamedTuple):
    """A spectator who followed the table to its rematch takes a seat."""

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
    """After the result: this player wants no rematch."""

    member: int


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
