"""Views and events as bytes. The other files here say what is in them; tests hold both equal.

Protobuf messages that are encoded and joined read as one. So a view is joined from parts. Most
moves are in a duel, and what they change is put together from parts that all tables share.
"""

from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from typing import TypeVarTuple

from elf import v1 as pb
from elf_rules import facts, legal
from elf_rules.actions import Action, move_message
from elf_rules.cards import Card, card_message
from elf_rules.redact import events, views
from elf_rules.redact.tables import Clocks, Table, add_clocks, add_table, table_view
from elf_rules.state import State

Arguments = TypeVarTuple("Arguments")
_VIEW, _EVENTS = pb.WatchResponse.VIEW_FIELD_NUMBER, pb.WatchResponse.EVENTS_FIELD_NUMBER
_DUEL, _PROMPT = pb.View.DUEL_FIELD_NUMBER, pb.View.PROMPT_FIELD_NUMBER
_PLAYERS, _ID = pb.View.PLAYERS_FIELD_NUMBER, pb.Prompt.ID_FIELD_NUMBER
_FOR, _AGAINST = pb.Duel.TOTAL_FOR_FIELD_NUMBER, pb.Duel.TOTAL_AGAINST_FIELD_NUMBER
_NUMBER, _HAND_SIZE = pb.Event.NUMBER_FIELD_NUMBER, pb.Player.HAND_SIZE_FIELD_NUMBER
_CHECK = bytes([pb.WatchResponse.EVENTS_CHECK_FIELD_NUMBER << 3 | 5])  # 5 is for four bytes.
_ONLY_THE_TURN = {facts.Challenged, facts.Passed, facts.DuelEnded}


class ViewEncoder:
    def __init__(self) -> None:
        self.forget()

    def forget(self) -> None:
        """Anything may have changed."""
        self._table = self._public = self._game = self._plays = b""
        self._players: list[bytes] = []
        self._without_hand: list[bytes] = []  # Each player, but for the size of the hand.

    def after(self, fact: facts.Fact, game: State) -> None:
        self._public = b""
        if type(fact) is facts.Played and self._game:
            self._plays += _play(fact)
            self._players[fact.seat] = self._player(game, fact.seat)
        elif type(fact) is facts.Dealt:
            self._game = b""
        elif type(fact) not in _ONLY_THE_TURN:
            self.forget()

    def encode(self, table: Table, seat: int | None, clocks: Clocks | None) -> bytes:
        """That seat's view, as an encoded `WatchResponse`."""
        if (game := table.game) is None:
            return as_field(_VIEW, table_view(table, seat, clocks).SerializeToString())
        self._table = self._table or _part(add_table, table)
        encoded = self._table + self.game_view(game, table.players, seat)
        if clocks is not None:
            add_clocks(view := pb.View.FromString(encoded), clocks)
            encoded = view.SerializeToString()
        return as_field(_VIEW, encoded)

    def game_view(self, game: State, people: Sequence[views.Person], seat: int | None) -> bytes:
        """An encoded `View` of the game alone, with no table."""
        encoded = self._public = self._public or self._encode_public(game, people)
        if seat is not None:
            encoded += _own(seat, game.predictions[seat]) + b"".join(map(_held, game.hands[seat]))
            if game.turn in (None, seat):
                encoded += _prompt(game, seat)
        return encoded

    def _encode_public(self, game: State, people: Sequence[views.Person]) -> bytes:
        duel = game.duel
        if not self._game:
            self._game = _part(views.add_game, game)
            self._without_hand = self._without_hand or _players_without_hand(game, people)
            self._players = [self._player(game, seat) for seat in range(game.players)]
            self._plays = b"".join(map(_play, duel.plays)) if duel else b""
        public = self._game + b"".join(self._players) + _turn(game.phase, game.turn)
        if duel is None:
            return public
        totals = _number(_FOR, duel.total_for) + _number(_AGAINST, duel.total_against)
        return public + as_field(
            _DUEL, _sides(duel.from_seat, duel.defender) + totals + self._plays
        )

    def _player(self, game: State, seat: int) -> bytes:
        hand_size = _number(_HAND_SIZE, len(game.hands[seat]))
        return as_field(_PLAYERS, self._without_hand[seat] + hand_size)


def _players_without_hand(game: State, people: Sequence[views.Person]) -> list[bytes]:
    view = pb.View()
    for seat, person in enumerate(people):
        views.add_player(view, game, seat, person)
        view.players[seat].hand_size = 0
    return [player.SerializeToString() for player in view.players]


def _part(add: Callable[[pb.View, *Arguments], None], *arguments: *Arguments) -> bytes:
    add(view := pb.View(), *arguments)
    return view.SerializeToString()


def _prompt(game: State, seat: int) -> bytes:
    if not (choices := legal.choices(game, seat)):
        return _part(views.add_prompt, game, seat)
    head = _number(_ID, legal.prompt_id(game, seat)) + _default(legal.default_action(game, seat))
    return as_field(_PROMPT, head + b"".join(map(_choice, choices)))


@cache
def _turn(phase: pb.Phase.ValueType, turn: int | None) -> bytes:
    return pb.View(phase=phase, turn=turn).SerializeToString()


@cache
def _sides(holder: int | None, defender: int | None) -> bytes:
    return pb.Duel(from_seat=holder, defender=defender).SerializeToString()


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


@cache
def _default(action: Action) -> bytes:
    return pb.Prompt(default_move=move_message(action)).SerializeToString()


@cache
def _choice(action: Action) -> bytes:
    return pb.Prompt(choices=[move_message(action)]).SerializeToString()


@lru_cache(4096, typed=True)
def encode_public_event(fact: facts.Fact, made_by: pb.MadeBy.ValueType) -> bytes:
    return events.what_everyone_learns(fact, made_by).SerializeToString()


def numbered(event: bytes, number: int) -> bytes:
    """An encoded `WatchResponse` with that one event."""
    return as_field(_EVENTS, _number(_NUMBER, number) + event)


def events_check(check: int) -> bytes:
    return _CHECK + check.to_bytes(4, "little")


def as_field(field: int, message: bytes) -> bytes:
    return _head(field, len(message)) + message


@lru_cache(8192)
def _head(field: int, length: int) -> bytes:
    return _varints(field << 3 | 2, length)


@lru_cache(8192)
def _number(field: int, number: int) -> bytes:
    return _varints(field << 3, number) if number else b""


def _varints(*numbers: int) -> bytes:
    """Seven bits to a byte, the lowest first. The top bit says that more follow."""
    encoded = bytearray()
    for number in numbers:
        while number >= 0x80:
            encoded.append(number & 0x7F | 0x80)
            number >>= 7
        encoded.append(number)
    return bytes(encoded)
