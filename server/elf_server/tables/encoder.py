"""Views and events as bytes. `elf_rules.redact` says what is in them, and a test holds both equal.

Protobuf messages that are encoded and joined read as one. So a view is joined from parts. Most
moves are in a duel, and what they change is put together from parts that all tables share.
"""

from collections.abc import Callable
from functools import cache, lru_cache
from typing import TypeVarTuple

from elf import v1 as pb
from elf_rules import facts, legal
from elf_rules.actions import Action, move_message
from elf_rules.cards import Card, card_message
from elf_rules.duel import Duel
from elf_rules.redact import events, views
from elf_rules.redact.tables import Clocks, Table, add_clocks, add_table, table_view
from elf_rules.state import State

Arguments = TypeVarTuple("Arguments")
_VIEW, _EVENTS = pb.WatchResponse.VIEW_FIELD_NUMBER, pb.WatchResponse.EVENTS_FIELD_NUMBER
_DUEL, _PROMPT = pb.View.DUEL_FIELD_NUMBER, pb.View.PROMPT_FIELD_NUMBER
_CHECK = bytes([pb.WatchResponse.EVENTS_CHECK_FIELD_NUMBER << 3 | 5])  # 5 is for four bytes.
_IN_A_DUEL = {facts.Challenged, facts.Played, facts.Passed, facts.DuelEnded}


class ViewEncoder:
    def __init__(self) -> None:
        self.forget()

    def forget(self) -> None:
        """Anything may have changed."""
        self._public = self._game = b""
        self._players: list[bytes] = []

    def after(self, fact: facts.Fact, table: Table, game: State) -> None:
        self._public = b""
        if type(fact) not in _IN_A_DUEL:
            self.forget()
        elif self._players and isinstance(fact, facts.Played):
            seat = fact.seat
            self._players[seat] = _part(views.add_player, game, seat, table.players[seat])

    def encode(self, table: Table, seat: int | None, clocks: Clocks | None) -> bytes:
        """That seat's view, as an encoded `WatchResponse`."""
        if (game := table.game) is None:
            return as_field(_VIEW, table_view(table, seat, clocks).SerializeToString())
        encoded = self._public = self._public or self._encode_public(table, game)
        if seat is not None:
            encoded += _own(seat, game.predictions[seat]) + b"".join(map(_held, game.hands[seat]))
            if game.turn in (None, seat):
                encoded += _prompt(game, seat)
        if clocks is not None:
            add_clocks(view := pb.View.FromString(encoded), clocks)
            encoded = view.SerializeToString()
        return as_field(_VIEW, encoded)

    def _encode_public(self, table: Table, game: State) -> bytes:
        if not self._game:
            self._game = _part(add_table, table) + _part(views.add_game, game)
            self._players = [_part(views.add_player, game, *p) for p in enumerate(table.players)]
        duel = _duel(game.duel) if game.duel else b""
        return b"".join([self._game, *self._players, _turn(game.phase, game.turn), duel])


def _part(add: Callable[[pb.View, *Arguments], None], *arguments: *Arguments) -> bytes:
    add(view := pb.View(), *arguments)
    return view.SerializeToString()


def _duel(duel: Duel) -> bytes:
    sides = _sides(duel.from_seat, duel.defender, duel.total_for, duel.total_against)
    return as_field(_DUEL, sides + b"".join(map(_play, duel.plays)))


def _prompt(game: State, seat: int) -> bytes:
    if not (choices := legal.choices(game, seat)):
        return _part(views.add_prompt, game, seat)
    head = _default(legal.prompt_id(game, seat), legal.default_action(game, seat))
    return as_field(_PROMPT, head + b"".join(map(_choice, choices)))


@cache
def _turn(phase: pb.Phase.ValueType, turn: int | None) -> bytes:
    return pb.View(phase=phase, turn=turn).SerializeToString()


@lru_cache(8192)
def _sides(holder: int | None, defender: int | None, pro: int, con: int) -> bytes:
    sides = pb.Duel(from_seat=holder, defender=defender, total_for=pro, total_against=con)
    return sides.SerializeToString()


@cache
def _play(play: facts.Played) -> bytes:
    message = pb.DuelPlay(seat=play.seat, card=card_message(play.card), side=play.side)
    return pb.Duel(plays=[message]).SerializeToString()


@lru_cache(8192)
def _own(seat: int, prediction: tuple[int, ...]) -> bytes:
    return pb.View(seat=seat, prediction=prediction).SerializeToString()


@cache
def _held(card: Card) -> bytes:
    return pb.View(hand=[card_message(card)]).SerializeToString()


@lru_cache(8192)
def _default(prompt: int, action: Action) -> bytes:
    return pb.Prompt(id=prompt, default_move=move_message(action)).SerializeToString()


@cache
def _choice(action: Action) -> bytes:
    return pb.Prompt(choices=[move_message(action)]).SerializeToString()


@lru_cache(4096, typed=True)
def encode_public_event(fact: facts.Fact, made_by: pb.MadeBy.ValueType) -> bytes:
    return events.what_everyone_learns(fact, made_by).SerializeToString()


def numbered(event: bytes, number: int) -> bytes:
    """An encoded `WatchResponse` with that one event."""
    return as_field(_EVENTS, _head(pb.Event.NUMBER_FIELD_NUMBER << 3, number) + event)


def events_check(check: int) -> bytes:
    return _CHECK + check.to_bytes(4, "little")


def as_field(field: int, message: bytes) -> bytes:
    return _head(field << 3 | 2, len(message)) + message


@lru_cache(8192)
def _head(*numbers: int) -> bytes:
    """Seven bits to a byte, the lowest first. The top bit says that more follow."""
    encoded = bytearray()
    for number in numbers:
        while number >= 0x80:
            encoded.append(number & 0x7F | 0x80)
            number >>= 7
        encoded.append(number)
    return bytes(encoded)
