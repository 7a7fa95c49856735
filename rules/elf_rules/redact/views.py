"""What a viewer may know of a game right now."""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Protocol

from elf import v1 as pb
from elf_rules import facts, legal
from elf_rules.actions import Action, move_message
from elf_rules.cards import Card, card_message
from elf_rules.duel import Duel
from elf_rules.redact.wire import nester
from elf_rules.state import State


class Person(Protocol):
    """What everyone knows about whoever has a seat or watches."""

    name: str
    bot: bool
    ready: bool
    connected: bool
    stand_in: bool
    hurried: bool
    has_left: bool


class Views:
    """The views of one game."""

    def __init__(self, state: State, people: Sequence[Person], game_id: str, table: str) -> None:
        self._state = state
        self._people = people
        self._names = [pb.Player(name=person.name).SerializeToString() for person in people]
        self._heading = pb.View(
            game_id=game_id, table=table, settings=state.settings, commitment=state.commitment
        ).SerializeToString()

    def of(self, seat: int | None) -> bytes:
        """That seat's encoded `View`. A spectator has no seat."""
        parts = self._what_everyone_knows()
        if seat is not None:
            parts += self._what_only_one_seat_knows(seat)
        return b"".join(parts)

    def _what_everyone_knows(self) -> list[bytes]:
        state = self._state
        parts = [
            self._heading,
            _supplies(state.middle, len(state.deck)),
            _progress(state.round, state.challenger, state.phase, state.turn),
        ]
        for seat, who in enumerate(self._people):
            presence = who.bot, who.ready, who.connected, who.stand_in, who.hurried
            cards, predicted = len(state.hands[seat]), bool(state.predictions[seat])
            player = _player(presence, state.stones[seat], cards, predicted)
            parts.append(_as_player(self._names[seat] + player))
        if state.duel is not None:
            parts.append(_duel(state.duel))
        if state.result is not None:
            parts.append(pb.View(result=state.result).SerializeToString())
        return parts

    def _what_only_one_seat_knows(self, seat: int) -> list[bytes]:
        state = self._state
        parts = [_own(seat, state.predictions[seat]), *map(_in_hand, state.hands[seat])]
        if prompt_id := legal.prompt_id(state, seat):
            prompt = [
                _prompt_id(prompt_id),
                _default(legal.default_action(state, seat)),
                *map(_choice, legal.choices(state, seat)),
            ]
            if state.phase == pb.PHASE_DEAL and state.settings.sighted_deal:
                drawn = map(card_message, state.deck[: state.n])
                prompt.append(pb.Prompt(drawn=drawn).SerializeToString())
            parts.append(_as_prompt(b"".join(prompt)))
        return parts


def _duel(duel: Duel) -> bytes:
    score = _score(duel.from_seat, duel.defender, duel.total_for, duel.total_against)
    return _as_duel(score + b"".join(map(_duel_play, duel.plays)))


# The parts, each encoded once.

_as_player = nester(pb.View, "players")
_as_duel = nester(pb.View, "duel")
_as_prompt = nester(pb.View, "prompt")


@cache
def _supplies(middle: int, deck_size: int) -> bytes:
    return pb.View(middle=middle, deck_size=deck_size).SerializeToString()


@lru_cache(4096)
def _progress(
    round: int, challenger: int | None, phase: pb.Phase.ValueType, turn: int | None
) -> bytes:
    return pb.View(round=round, challenger=challenger, phase=phase, turn=turn).SerializeToString()


@lru_cache(4096)
def _player(presence: tuple[bool, ...], stones: int, cards: int, predicted: bool) -> bytes:
    player = pb.Player(stones=stones, hand_size=cards, has_predicted=predicted)
    player.bot, player.ready, player.connected, player.stand_in, player.hurried = presence
    return player.SerializeToString()


@lru_cache(8192)
def _score(from_seat: int | None, defender: int | None, pro: int, against: int) -> bytes:
    duel = pb.Duel(from_seat=from_seat, defender=defender, total_for=pro, total_against=against)
    return duel.SerializeToString()


@cache
def _duel_play(play: facts.Played) -> bytes:
    message = pb.DuelPlay(seat=play.seat, card=card_message(play.card), side=play.side)
    return pb.Duel(plays=[message]).SerializeToString()


@lru_cache(8192)
def _own(seat: int, prediction: tuple[int, ...]) -> bytes:
    return pb.View(seat=seat, prediction=prediction).SerializeToString()


@cache
def _in_hand(card: Card) -> bytes:
    return pb.View(hand=[card_message(card)]).SerializeToString()


@lru_cache(4096)
def _prompt_id(number: int) -> bytes:
    return pb.Prompt(id=number).SerializeToString()


@lru_cache(4096)
def _default(action: Action) -> bytes:
    return pb.Prompt(default_move=move_message(action)).SerializeToString()


@cache
def _choice(action: Action) -> bytes:
    return pb.Prompt(choices=[move_message(action)]).SerializeToString()
