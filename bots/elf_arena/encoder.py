"""A seat's view as bytes. `elf_rules.redact` says what is in it, and a test holds both equal.

Protobuf messages that are encoded and joined read as one. So a view is joined from parts, and a
move, which changes few of them, finds the others encoded already.
"""

from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cache, lru_cache
from typing import TypeVarTuple

from elf import v1 as pb
from elf_rules import legal
from elf_rules.actions import Action, move_message
from elf_rules.cards import Card, card_message
from elf_rules.facts import Played
from elf_rules.redact import views
from elf_rules.state import State

Arguments = TypeVarTuple("Arguments")


class ViewEncoder:
    """For one game."""

    def __init__(self) -> None:
        self._parts: dict[Hashable, bytes] = {}  # By all that can change in each.

    def encode(self, state: State, people: Sequence[views.Person], seat: int) -> bytes:
        parts = [self._game(state), *self._players(state, people), _turn(state.phase, state.turn)]
        if duel := state.duel:
            parts.append(_duel(duel.from_seat, duel.defender, duel.total_for, duel.total_against))
            parts += map(_play, duel.plays)
        parts.append(_own(seat, state.predictions[seat]))
        parts += map(_held, state.hands[seat])
        if seat == state.turn and (choices := legal.choices(state, seat)):
            parts += _id(legal.prompt_id(state, seat)), _default(legal.default_action(state, seat))
            parts += map(_choice, choices)
        else:
            parts.append(_part(views.add_prompt, state, seat))
        return b"".join(parts)

    def _game(self, state: State) -> bytes:
        if state.pacts.this_round or state.result:
            return _part(views.add_game, state)
        key = state.round, state.middle, len(state.deck), state.challenger
        if key not in self._parts:
            self._parts[key] = _part(views.add_game, state)
        return self._parts[key]

    def _players(self, state: State, people: Sequence[views.Person]) -> Iterator[bytes]:
        has = state.stones, map(len, state.hands), state.predictions
        keys = zip(people, *has, state.pacts.kept, state.pacts.broken, strict=True)
        for seat, key in enumerate(keys):
            if key not in self._parts:
                self._parts[key] = _part(views.add_player, state, seat, people[seat])
            yield self._parts[key]


def _part(add: Callable[[pb.View, *Arguments], None], *arguments: *Arguments) -> bytes:
    add(view := pb.View(), *arguments)
    return view.SerializeToString()


@cache
def _turn(phase: pb.Phase.ValueType, turn: int | None) -> bytes:
    return pb.View(phase=phase, turn=turn).SerializeToString()


@lru_cache(8192)
def _duel(holder: int | None, defender: int | None, for_: int, against: int) -> bytes:
    duel = pb.Duel(from_seat=holder, defender=defender, total_for=for_, total_against=against)
    return pb.View(duel=duel).SerializeToString()


@cache
def _play(play: Played) -> bytes:
    message = pb.DuelPlay(seat=play.seat, card=card_message(play.card), side=play.side)
    return pb.View(duel=pb.Duel(plays=[message])).SerializeToString()


@lru_cache(1024)
def _own(seat: int, prediction: tuple[int, ...]) -> bytes:
    return pb.View(seat=seat, prediction=prediction).SerializeToString()


@cache
def _held(card: Card) -> bytes:
    return pb.View(hand=[card_message(card)]).SerializeToString()


@lru_cache(1024)
def _id(prompt: int) -> bytes:
    return pb.View(prompt=pb.Prompt(id=prompt)).SerializeToString()


@cache
def _default(action: Action) -> bytes:
    return pb.View(prompt=pb.Prompt(default_move=move_message(action))).SerializeToString()


@cache
def _choice(action: Action) -> bytes:
    return pb.View(prompt=pb.Prompt(choices=[move_message(action)])).SerializeToString()
