"""Change only what a viewer may not know, and that viewer's views and events stay the same."""

import copy
import itertools
import random

import pytest

from elf import v1 as pb
from elf_rules.cards import read_card
from tests.rules.positions import predict, random_game, seed


def cards_seen(game, viewer):
    for event in game.events(viewer):
        played = [event.played.card] if event.HasField("played") else []
        yield from map(read_card, [*event.dealt.cards, *event.dealt.drawn, *played])
    yield from map(read_card, game.view(viewer).prompt.drawn)


@pytest.mark.parametrize("viewer", [None, 0, 2])
@pytest.mark.parametrize("number", range(15))
def test_other_unseen_cards_and_other_predictions_give_the_same_history(number, viewer):
    game, steps = random_game(number)
    moves, views = [], []
    for move in itertools.islice(steps, game._state.players + 25):
        if not game.waiting_for():
            break  # The end reveals everything.
        moves.append(move)
        views.append(game.view(viewer))
    twin, _ = random_game(number)
    unseen = sorted(set(twin._state.deck) - set(cards_seen(game, viewer)))
    swap = dict(zip(unseen, unseen[1:] + unseen[:1], strict=True))
    twin._state.deck = [swap.get(card, card) for card in twin._state.deck]

    for (seat, move), view in zip(moves, views, strict=True):
        if move.HasField("predict") and seat != viewer:
            move = predict(*((stones + 1) % 4 for stones in move.predict.stones))
        twin.apply(seat, move)
        assert twin.view(viewer) == view
    events = list(twin.events(viewer))
    assert events == game.events(viewer)[: len(events)]
    assert twin.view(1).prediction != game.view(1).prediction


@pytest.mark.parametrize("viewer", [None, 0, 2])
@pytest.mark.parametrize("number", range(6))
def test_other_hands_another_deck_order_and_another_seed_give_the_same_view(number, viewer):
    game, steps = random_game(number)
    rng = random.Random(number)
    for _ in itertools.islice(steps, 40):
        if not game.waiting_for():
            break
        twin = copy.deepcopy(game)
        state = twin._state
        state.seed = seed("other")
        drawn = len(game.view(viewer).prompt.drawn)
        others = [seat for seat in range(state.players) if seat != viewer]
        hidden = state.deck[drawn:] + [card for seat in others for card in state.hands[seat]]
        rng.shuffle(hidden)
        state.hands = [
            sorted(hidden.pop() for _ in hand) if seat in others else hand
            for seat, hand in enumerate(state.hands)
        ]
        state.deck = state.deck[:drawn] + hidden
        assert twin.view(viewer) == game.view(viewer)


def test_the_order_of_a_deal_is_the_challengers_secret():
    def first_deal(seats):
        game, _ = random_game(1)
        while game.view().phase == pb.PHASE_PREDICT:
            seat = game.waiting_for()[0]
            game.apply(seat, game.view(seat).prompt.default_move)
        move = game.view(game.view().turn).prompt.default_move
        game.apply(game.view().turn, pb.Move(deal={"seats": seats(move.deal.seats)}))
        return game

    one, other = first_deal(list), first_deal(sorted)
    assert one.events() == other.events()
    assert (
        one.events(one.view().turn)[-1].dealt.seats != other.events(one.view().turn)[-1].dealt.seats
    )
