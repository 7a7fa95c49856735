"""States for a bot to try moves on: a copy of one, and one that fits a view."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TypeVar

from elf import v1 as pb
from elf_rules import legal
from elf_rules.actions import PASS
from elf_rules.cards import Card, read_card
from elf_rules.duel import Duel
from elf_rules.facts import Played
from elf_rules.pacts import Pacts
from elf_rules.shuffle import LOT, shuffle
from elf_rules.state import MadeMove, State

T = TypeVar("T")

UNKNOWN_MOVE = MadeMove(-1, PASS, pb.MADE_BY_UNSPECIFIED)  # It only keeps the prompts' ids right.


def shallow_copy(original: T) -> T:
    """As `copy.copy`, but each list in it is a new one."""
    copy = object.__new__(type(original))
    copy.__dict__ = {
        name: value.copy() if type(value) is list else value
        for name, value in vars(original).items()
    }
    return copy


def copy_state(state: State) -> State:
    copy = shallow_copy(state)
    copy.hands = [hand.copy() for hand in state.hands]
    if duel := state.duel:
        totals = duel.total_for, duel.total_against
        copy.duel = Duel(duel.challenger, duel.from_seat, duel.plays.copy(), duel.defender, *totals)
    copy.pacts = state.pacts.copy()
    return copy


def state_that_fits(
    view: pb.View, seed: bytes, events: Iterable[pb.Event], predictions: Sequence[Sequence[int]]
) -> State:
    if not pb.PHASE_PREDICT <= view.phase < pb.PHASE_FINISHED:
        raise ValueError("The view must be of a game that has started and is not over.")
    state = State(view.settings, len(view.players), seed)
    state.commitment = view.commitment
    _set_predictions(state, view, predictions)
    state.phase, state.round, state.middle = view.phase, view.round, view.middle
    state.stones = [player.stones for player in view.players]
    made = sum(map(bool, state.predictions))
    if view.HasField("turn"):
        state.challenger, state.turn = view.challenger, view.turn
        made = max(view.prompt.id - 1, made)
    state.moves = [UNKNOWN_MOVE] * made
    if view.HasField("duel"):
        duel = view.duel
        state.duel = Duel(view.challenger, duel.from_seat if duel.HasField("from_seat") else None)
        for play in duel.plays:
            state.duel.add(Played(play.seat, read_card(play.card), play.side))
    _draw_unseen_cards(state, view, events)
    state.pacts = Pacts.from_view(view)
    return state


def _set_predictions(state: State, view: pb.View, guesses: Sequence[Sequence[int]]) -> None:
    if guesses and len(guesses) != state.players:
        raise ValueError(f"Give {state.players} predictions, one for each seat, or none.")
    for seat, player in enumerate(view.players):
        if player.has_predicted:
            action = legal.default_action(state, seat)
            if view.prediction and seat == view.seat:
                action = action._replace(numbers=tuple(view.prediction))
            elif guesses:
                legal.check(state, seat, action := action._replace(numbers=tuple(guesses[seat])))
            state.predictions[seat] = action.numbers


def _draw_unseen_cards(state: State, view: pb.View, events: Iterable[pb.Event]) -> None:
    hand, top = list(map(read_card, view.hand)), list(map(read_card, view.prompt.drawn))
    unseen = Counter(state.deck)
    unseen.subtract([*hand, *top, *(read_card(play.card) for play in view.duel.plays)])
    bottom: list[Card] = []
    for round, played in reversed(list(enumerate(_played_by_round(events), 1))):
        if len(top) + len(bottom) == view.deck_size:
            break
        for card in shuffle(played, state.seed, round):
            if unseen[card] > 0 and len(top) + len(bottom) < view.deck_size:
                unseen[card] -= 1
                bottom.append(card)
    rest = shuffle(list(unseen.elements()), state.seed, LOT - 1)
    for seat, player in enumerate(view.players):
        if view.HasField("seat") and seat == view.seat:
            state.hands[seat] = hand
        else:
            state.hands[seat], rest = sorted(rest[: player.hand_size]), rest[player.hand_size :]
    state.deck = top + rest + bottom[::-1]
    if len(state.deck) != view.deck_size:
        raise ValueError("The view's cards do not add up to its deck.")


def _played_by_round(events: Iterable[pb.Event]) -> list[list[Card]]:
    """The cards that have gone under the deck."""
    rounds: list[list[Card]] = [[]]
    for event in events:
        if (kind := event.WhichOneof("kind")) == "played":
            rounds[-1].append(read_card(event.played.card))
        elif kind == "awarded":
            rounds.append([])
    return rounds[:-1]
