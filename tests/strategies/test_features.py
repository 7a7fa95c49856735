"""The network must get the same numbers at a real table as in the games that it trained in."""

from random import Random

import pytest

from elf import v1 as pb
from elf_bots.strategies.expert.features import Features
from elf_bots.strategies.expert.moves import as_move
from elf_bots.strategies.expert.notes import Notes
from elf_bots.strategies.expert.position import Position
from elf_bots.strategies.expert.steps import worth_trying
from elf_bots.strategies.expert.tracker import Tracker
from tests.strategies.tables import ODD_TABLES, new_game, real_position


def numbers(position, notes, view):
    features = Features(position, notes, list(view.prediction), view.settings.scoring)
    return features.of_position(), list(map(features.of_step, worth_trying(position)))


@pytest.mark.parametrize("settings", [pb.Settings(seats=4), *ODD_TABLES])
def test_views_and_events_give_the_same_numbers_as_the_whole_truth(settings):
    game, random = new_game(settings, 0), Random(0)
    for seat in range(settings.seats):
        game.apply(seat, game.view(seat).prompt.default_move)
    view, read = game.view(game.waiting_for()[0]), len(game.events())
    tracker, notes = Tracker(view.settings, view.challenger), Notes(real_position(game, view))
    while waiting := game.waiting_for():
        view = game.view(waiting[0])
        truth = real_position(game, view)
        assert numbers(Position.seen_in(view), tracker.notes, view) == numbers(truth, notes, view)
        step = random.choice(worth_trying(truth))
        notes.copy().follow(truth.copy(), random.choice(worth_trying(truth)))  # Changes nothing.
        notes.follow(truth, step)
        game.apply(view.seat, as_move(step, view))
        for event in game.events(after=read):
            read = event.number
            if event.made_by:
                tracker.follow(event)


def test_with_a_sighted_deal_it_keeps_the_highest_cards():
    game = new_game(pb.Settings(seats=4, sighted_deal=True, first_challenger=0), 0)
    for seat in range(4):
        game.apply(seat, game.view(seat).prompt.default_move)
    view = game.view(0)
    step = next(step for step in worth_trying(Position.seen_in(view)) if step.number == 5)
    game.apply(0, as_move(step, view))
    drawn = sorted(card.value for card in view.prompt.drawn)
    assert [card.value for card in game.view(0).hand] == drawn[-5:]
