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
        self._heading = pb.View(
            game_id=game_id, table=table, settings=state.settings, commitment=state.commitment
        ).SerializeToString()
        self._people = people
        self._names = [pb.Player(name=person.name).SerializeToString() for person in people]
        # Most moves change one player and add one card, so the rest is kept from view to view.
        self._known: list[object] = [None] * len(people)
        self._players = [b""] * len(people)
        self._duel: Duel | None = None
        self._plays: list[bytes] = []

    def of(self, seat: int | None) -> bytes:
        """That seat's encoded `View`. A spectator has no seat."""
        return self.what_everyone_knows() + self.what_only_one_seat_knows(seat)

    def what_everyone_knows(self) -> bytes:
        state = self._state
        parts = [
            self._heading,
            _supplies(state.middle, len(state.deck)),
            _round(state.round, state.challenger),
            _step(state.phase, state.turn),
            *self._all_players(),
        ]
        if state.duel is not None:
            parts.append(self._whole_duel(state.duel))
        if state.result is not None:
            parts.append(pb.View(result=state.result).SerializeToString())
        return b"".join(parts)

    def what_only_one_seat_knows(self, seat: int | None) -> bytes:
        if seat is None:
            return b""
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
        return b"".join(parts)

    def _all_players(self) -> list[bytes]:
        state = self._state
        for seat, who in enumerate(self._people):
            known = (
                who.bot,
                who.ready,
                who.connected,
                who.stand_in,
                who.hurried,
                state.stones[seat],
                len(state.hands[seat]),
                bool(state.predictions[seat]),
            )
            if known != self._known[seat]:
                self._known[seat] = known
                self._players[seat] = _as_player(self._names[seat] + _player(*known))
        return self._players

    def _whole_duel(self, duel: Duel) -> bytes:
        if duel is not self._duel:
            self._duel, self._plays = duel, []
        self._plays += map(_duel_play, duel.plays[len(self._plays) :])
        return _as_duel(
            _parties(duel.from_seat, duel.defender)
            + _total_for(duel.total_for)
            + _total_against(duel.total_against)
            + b"".join(self._plays)
        )


# The parts, each encoded once. A cache has a limit where the rules set none that is small.

_as_player = nester(pb.View, "players")
_as_duel = nester(pb.View, "duel")
_as_prompt = nester(pb.View, "prompt")


@cache
def _supplies(middle: int, deck_size: int) -> bytes:
    return pb.View(middle=middle, deck_size=deck_size).SerializeToString()


@lru_cache(4096)
def _round(round: int, challenger: int | None) -> bytes:
    return pb.View(round=round, challenger=challenger).SerializeToString()


@cache
def _step(phase: pb.Phase.ValueType, turn: int | None) -> bytes:
    return pb.View(phase=phase, turn=turn).SerializeToString()


@lru_cache(4096)
def _player(
    bot: bool,
    ready: bool,
    connected: bool,
    stand_in: bool,
    hurried: bool,
    stones: int,
    hand_size: int,
    has_predicted: bool,
) -> bytes:
    player = pb.Player(stones=stones, hand_size=hand_size, has_predicted=has_predicted)
    player.bot, player.ready, player.connected = bot, ready, connected
    player.stand_in, player.hurried = stand_in, hurried
    return player.SerializeToString()


@cache
def _parties(from_seat: int | None, defender: int | None) -> bytes:
    return pb.Duel(from_seat=from_seat, defender=defender).SerializeToString()


@cache
def _total_for(total: int) -> bytes:
    return pb.Duel(total_for=total).SerializeToString()


@cache
def _total_against(total: int) -> bytes:
    return pb.Duel(total_against=total).SerializeToString()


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
