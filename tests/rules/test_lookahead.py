"""A copy of a game, and a game that fits a view."""

import copy
from collections import Counter
from random import Random

import pytest

from elf import v1 as pb
from elf_rules import Game, Refusal
from tests.rules.positions import (
    all_views,
    at_first_deal,
    default_move,
    finished_game,
    new_game,
    play_until,
    random_game,
    random_move,
    seed,
    talk_at_random,
)


def game_with_offers(number):
    game, steps = random_game(number)
    rng = Random(number)
    return game, (talk_at_random(game, rng) for _ in steps)


def play_on(game, number, moves):
    rng = Random(number)
    for _ in range(moves):
        if waiting := game.waiting_for():
            talk_at_random(game, rng)
            game.apply(waiting[0], random_move(game.view(waiting[0]), rng))
    return all_views(game), [list(game.events(seat)) for seat in (None, 0, 1)]


@pytest.mark.parametrize("number", range(6))
def test_a_copy_goes_on_as_the_game_would_and_leaves_it_alone(number):
    game, steps = game_with_offers(number)
    for step, _ in enumerate(steps):
        if step % 23 == 0:
            first, second = game.copy(), copy.deepcopy(game)
            first.hear_offers(0)
            second.hear_offers(0)
            assert play_on(first, step, 12) == play_on(second, step, 12)
    undisturbed, steps = game_with_offers(number)
    list(steps)
    assert game.record() == undisturbed.record()


@pytest.mark.parametrize("number", range(12))
def test_a_game_from_a_view_shows_that_view_and_has_every_card_once(number):
    game, steps = game_with_offers(number)
    for step, _ in enumerate(steps):
        if step % 13 == 0 and game.waiting_for():
            for seat in (game.waiting_for()[0], 1, None):
                view = game.view(seat)
                guess = Game.from_view(view, seed(step), game.events(seat) if step % 2 else ())
                assert guess.view(seat) == view
                assert cards_of(guess) == cards_of(game)


def cards_of(game):
    return Counter(game._state.deck + [card for hand in game._state.hands for card in hand])


@pytest.mark.parametrize("number", range(12))
def test_pacts_in_a_game_from_a_view_end_as_the_real_ones_do(number):
    game, steps = game_with_offers(number)
    for _ in steps:
        view = game.view()
        if view.phase in (pb.PHASE_DEAL, pb.PHASE_AWARD):
            view, real = game.view(view.turn), game.copy()
            guess = Game.from_view(view, seed(1))
            for each in (real, guess):
                each.apply(view.seat, view.prompt.default_move)
            assert guess.view().players == real.view().players
            assert guess.view().offers == real.view().offers


def test_unseen_cards_are_drawn_fairly_and_played_ones_lie_under_the_deck():
    game = at_first_deal()
    while game.view().round == 1:
        default_move(game)
    [played] = [event.played.card for event in game.events() if event.HasField("played")]
    view, held, times = game.view(0), Counter(), Counter()
    for number in range(400):
        guess = Game.from_view(view, seed(number), game.events(0))
        held.update(str(card) for card in guess.view(1).hand)
        times[played in Game.from_view(view, seed(number)).view(1).hand] += 1
    unseen = 52 - len(view.hand) - 1
    fair = 400 * view.players[1].hand_size / unseen
    assert len(held) == unseen
    assert str(played) not in held
    assert fair / 2 < min(held.values()) < max(held.values()) < fair * 1.6
    assert times[True]


def test_the_others_have_predicted_what_the_bot_guesses():
    view = at_first_deal(round_limit=1).view(0)
    guess = Game.from_view(view, seed(1), predictions=[[0, 0, 0], [1, 2, 3], [4, 5, 6]])
    play_until(guess, pb.PHASE_FINISHED)
    predicted = [list(each.stones) for each in guess.view().result.predictions]
    assert predicted == [list(view.prediction), [1, 2, 3], [4, 5, 6]]
    with pytest.raises(ValueError, match="has no record"):
        guess.record()
    with pytest.raises(Refusal, match="Predict 3 numbers"):
        Game.from_view(view, seed(1), predictions=[[1]] * 3)


def test_a_view_of_no_running_game_is_refused():
    wrong = new_game().view(0)
    wrong.deck_size += 1
    for view in (pb.View(), finished_game(1).view(0), wrong):
        with pytest.raises(ValueError, match="view"):
            Game.from_view(view, seed(1))
