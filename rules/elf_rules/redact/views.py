"""What a viewer may know right now."""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple, Protocol

from elf import v1 as pb
from elf_rules import facts, legal
from elf_rules.actions import Action, move_message
from elf_rules.cards import FACES, card_message
from elf_rules.duel import Duel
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


class Table(Protocol):
    """A table on a server."""

    game_id: str
    name: str
    quick_match: bool
    settings: pb.Settings
    awaited: list[str]
    game: State | None

    @property
    def players(self) -> Sequence[Person]: ...

    @property
    def spectators(self) -> Sequence[Person]: ...


class Clocks(NamedTuple):
    """The seconds that are left. All of it is public."""

    paused: bool
    decision: float | None
    away: dict[int, float]  # By seat.
    hurried: dict[int, float]


def table_listing(table: Table) -> pb.Table:
    listing = pb.Table(
        name=table.name,
        phase=table.game.phase if table.game else pb.PHASE_WAITING,
        settings=table.game.settings if table.game else table.settings,
        quick_match=table.quick_match,
    )
    add_players(listing, table.players, table.game)
    return listing


def table_view(table: Table, clocks: Clocks | None, seat: int | None) -> bytes:
    """That seat's view, as an encoded `WatchResponse`. A spectator has no seat."""
    response = pb.WatchResponse()
    view = response.view
    view.game_id = table.game_id
    view.table = table.name
    add_players(view, table.players, table.game)
    if table.spectators:
        view.spectators.extend([spectator.name for spectator in table.spectators])
    if table.game is not None:
        add_game(view, table.game, seat)
    else:
        waiting = pb.View(
            phase=pb.PHASE_WAITING, settings=table.settings, seat=seat, awaited=table.awaited
        )
        view.MergeFrom(waiting)
    if clocks is not None:
        _add_clocks(view, clocks, seat)
    return response.SerializeToString()


def _add_clocks(view: pb.View, clocks: Clocks, seat: int | None) -> None:
    def show(on: pb.View | pb.Player | pb.Prompt, *seconds: float | None) -> None:
        if running := [left for left in seconds if left is not None]:
            on.time_left.FromMilliseconds(round(min(running) * 1000))

    view.paused = clocks.paused
    show(view, clocks.decision)
    for other in clocks.away.keys() | clocks.hurried.keys():
        show(view.players[other], clocks.away.get(other), clocks.hurried.get(other))
    if seat is not None and view.HasField("prompt"):
        show(view.prompt, clocks.decision, clocks.hurried.get(seat))


def add_players(to: pb.View | pb.Table, people: Sequence[Person], state: State | None) -> None:
    add = to.players.add
    for seat, who in enumerate(people):
        known = _flags(who.bot, who.ready, who.connected, who.stand_in, who.hurried)
        if state is not None:
            predicted = bool(state.predictions[seat])
            known += _holdings(state.stones[seat], len(state.hands[seat]), predicted)
        player = add()
        player.MergeFromString(known)
        player.name = who.name


def add_game(view: pb.View, state: State, seat: int | None) -> None:
    """Adds the game as that seat sees it. A spectator has no seat."""
    _add_what_everyone_knows(view, state)
    if seat is not None:
        _add_what_one_seat_knows(view, state, seat)


def _add_what_everyone_knows(view: pb.View, state: State) -> None:
    view.settings.CopyFrom(state.settings)
    view.commitment = state.commitment
    view.phase = state.phase
    view.middle = state.middle
    view.deck_size = len(state.deck)
    view.round = state.round
    if state.challenger is not None:
        view.challenger = state.challenger
    if state.turn is not None:
        view.turn = state.turn
    if state.duel is not None:
        _add_duel(view.duel, state.duel)
    if state.result is not None:
        view.result.CopyFrom(state.result)


def _add_duel(to: pb.Duel, duel: Duel) -> None:
    to.SetInParent()
    to.MergeFromString(b"".join(map(_duel_play, duel.plays)))
    to.total_for = duel.total_for
    to.total_against = duel.total_against
    if duel.from_seat is not None:
        to.from_seat = duel.from_seat
    if duel.defender is not None:
        to.defender = duel.defender


def _add_what_one_seat_knows(view: pb.View, state: State, seat: int) -> None:
    hand = b"".join([_IN_HAND[card] for card in state.hands[seat]])
    view.MergeFromString(_own(seat, state.predictions[seat]) + hand)
    if prompt_id := legal.prompt_id(state, seat):
        prompt = view.prompt
        prompt.id = prompt_id
        choices = b"".join(map(_choice, legal.choices(state, seat)))
        prompt.MergeFromString(_default(legal.default_action(state, seat)) + choices)
        if state.phase == pb.PHASE_DEAL and state.settings.sighted_deal:
            prompt.drawn.extend(map(card_message, state.deck[: state.n]))


_IN_HAND = [pb.View(hand=[card_message(card)]).SerializeToString() for card in range(len(FACES))]


@cache
def _flags(bot: bool, ready: bool, connected: bool, stand_in: bool, hurried: bool) -> bytes:
    return pb.Player(
        bot=bot, ready=ready, connected=connected, stand_in=stand_in, hurried=hurried
    ).SerializeToString()


@cache
def _holdings(stones: int, cards: int, predicted: bool) -> bytes:
    return pb.Player(stones=stones, hand_size=cards, has_predicted=predicted).SerializeToString()


@cache
def _duel_play(play: facts.Played) -> bytes:
    message = pb.DuelPlay(seat=play.seat, card=card_message(play.card), side=play.side)
    return pb.Duel(plays=[message]).SerializeToString()


@lru_cache(4096)
def _own(seat: int, prediction: tuple[int, ...]) -> bytes:
    return pb.View(seat=seat, prediction=prediction).SerializeToString()


@lru_cache(4096)
def _default(action: Action) -> bytes:
    return pb.Prompt(default_move=move_message(action)).SerializeToString()


@cache
def _choice(action: Action) -> bytes:
    return pb.Prompt(choices=[move_message(action)]).SerializeToString()
