"""Views and events as bytes. `elf_rules.redact` says what is in them; here they are only reused.

Protobuf messages that are encoded and joined read as one. So a view is joined from parts, and a
part is encoded again only if it may have changed. A test holds the result equal to `table_view`.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import TypeVarTuple

from elf import v1 as pb
from elf_rules import facts
from elf_rules.redact import events, views
from elf_rules.redact.tables import Clocks, Table, add_clocks, add_table, table_view
from elf_rules.state import State

Arguments = TypeVarTuple("Arguments")
_VIEW, _EVENTS = pb.WatchResponse.VIEW_FIELD_NUMBER, pb.WatchResponse.EVENTS_FIELD_NUMBER


class ViewEncoder:
    def __init__(self) -> None:
        self.forget()

    def forget(self) -> None:
        """Anything may have changed."""
        self._public = self._table = b""
        self._players: dict[int, bytes] = {}
        self._own: dict[int, bytes] = {}

    def forget_after(self, fact: facts.Fact) -> None:
        """Most moves are in a duel, and change at most one player."""
        self._public = b""
        if isinstance(fact, facts.Played):
            self._players.pop(fact.seat, None)
            self._own.pop(fact.seat, None)
        elif not isinstance(fact, (facts.Passed, facts.DuelEnded, facts.Challenged)):
            self.forget()

    def encode(self, table: Table, seat: int | None, clocks: Clocks | None) -> bytes:
        """That seat's view, as an encoded `WatchResponse`."""
        if (game := table.game) is None:
            return _as_field(_VIEW, table_view(table, seat, clocks).SerializeToString())
        encoded = self._public = self._public or self._encode_public(table, game)
        if seat is not None:
            if seat not in self._own:
                self._own[seat] = _part(views.add_own, game, seat)
            encoded += self._own[seat]
            if game.turn in (None, seat):
                encoded += _part(views.add_prompt, game, seat)
        if clocks is not None:
            add_clocks(view := pb.View.FromString(encoded), clocks)
            encoded = view.SerializeToString()
        return _as_field(_VIEW, encoded)

    def _encode_public(self, table: Table, game: State) -> bytes:
        self._table = self._table or _part(add_table, table)
        parts = [self._table, _part(views.add_game, game)]
        for seat, person in enumerate(table.players):
            if seat not in self._players:
                self._players[seat] = _part(views.add_player, game, seat, person)
            parts.append(self._players[seat])
        return b"".join(parts)


def _part(add: Callable[[pb.View, *Arguments], None], *arguments: *Arguments) -> bytes:
    add(view := pb.View(), *arguments)
    return view.SerializeToString()


@lru_cache(4096, typed=True)
def encode_public_event(fact: facts.Fact, made_by: pb.MadeBy.ValueType) -> bytes:
    return events.what_everyone_learns(fact, made_by).SerializeToString()


def numbered(event: bytes, number: int) -> bytes:
    """An encoded `WatchResponse` with that one event."""
    return _as_field(_EVENTS, _varint(pb.Event.NUMBER_FIELD_NUMBER << 3) + _varint(number) + event)


def _as_field(field: int, message: bytes) -> bytes:
    return _varint(field << 3 | 2) + _varint(len(message)) + message


@lru_cache(4096)
def _varint(number: int) -> bytes:
    """Seven bits to a byte, the lowest first. The top bit says that more follow."""
    if number < 0x80:
        return bytes([number])
    return bytes([number & 0x7F | 0x80]) + _varint(number >> 7)
