"""What a viewer may know of a game right now."""

from collections.abc import Sequence
from dataclasses import dataclass

from elf import v1 as pb
from elf_rules import legal
from elf_rules.actions import move_message
from elf_rules.cards import card_message
from elf_rules.state import State


@dataclass(slots=True, eq=False)
class Person:
    """What everyone knows about whoever has a seat or watches."""

    name: str
    bot: bool = False
    ready: bool = True
    connected: bool = True
    stand_in: bool = False
    hurried: bool = False
    has_left: bool = False
    hears_offers: bool = False
    wants_seat: bool = False  # Of a spectator.
    is_claim: bool = False  # A spectator who came under the name of a player.
    # In a rated game, `name` only stands for the seat. These two are secret until the result.
    entrant: str = ""
    version: str = ""
    forfeit: pb.Forfeit.ValueType = pb.FORFEIT_UNSPECIFIED


def game_view(state: State, people: Sequence[Person], seat: int | None) -> pb.View:
    """That seat's view. A spectator has no seat."""
    view = pb.View()
    add_game(view, state)
    add_turn(view, state)
    for number, person in enumerate(people):
        add_player(view, state, number, person)
    if seat is not None:
        add_own(view, state, seat)
        add_prompt(view, state, seat)
    return view


# What everyone knows


def add_game(view: pb.View, state: State) -> None:
    view.settings.CopyFrom(state.settings)
    view.commitment = state.commitment
    view.round, view.middle, view.deck_size = state.round, state.middle, len(state.deck)
    if state.challenger is not None:  # The lot is not drawn until all have predicted.
        view.challenger = state.challenger
    view.offers.extend(state.pacts.this_round)
    if state.result is not None:  # It holds the predictions and the seed.
        view.result.CopyFrom(state.result)


def add_turn(view: pb.View, state: State) -> None:
    view.MergeFrom(pb.View(phase=state.phase, turn=state.turn))
    if duel := state.duel:
        view.duel.CopyFrom(pb.Duel(from_seat=duel.from_seat, defender=duel.defender))
        view.duel.total_for, view.duel.total_against = duel.total_for, duel.total_against
        for seat, card, side in duel.plays:
            view.duel.plays.add(seat=seat, card=card_message(card), side=side)


def add_person(view: pb.View, person: Person) -> pb.Player:
    player = view.players.add(name=person.name)
    player.bot, player.ready, player.connected = person.bot, person.ready, person.connected
    player.stand_in, player.hurried = person.stand_in, person.hurried
    player.hears_offers, player.forfeit = person.hears_offers, person.forfeit
    return player


def add_player(view: pb.View, state: State, seat: int, person: Person) -> None:
    player = add_person(view, person)
    if person.entrant and state.result is not None:
        player.name = person.entrant
    player.stones = state.stones[seat]
    player.hand_size = len(state.hands[seat])
    player.has_predicted = bool(state.predictions[seat])
    player.kept, player.broken = state.pacts.kept[seat], state.pacts.broken[seat]


# What only one seat knows


def add_own(view: pb.View, state: State, seat: int) -> None:
    view.seat = seat
    view.prediction.extend(state.predictions[seat])
    view.hand.extend(map(card_message, state.hands[seat]))


def add_prompt(view: pb.View, state: State, seat: int) -> None:
    """The default move and the choices show the hand."""
    if prompt_id := legal.prompt_id(state, seat):
        prompt = view.prompt
        prompt.id = prompt_id
        prompt.default_move.CopyFrom(move_message(legal.default_action(state, seat)))
        prompt.choices.extend(map(move_message, legal.choices(state, seat)))
        if state.phase == pb.PHASE_DEAL and state.settings.sighted_deal:
            prompt.drawn.extend(map(card_message, state.deck[: state.n]))
