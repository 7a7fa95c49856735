from collections import Counter
from random import Random

import pytest

from elf import v1 as pb
from elf_bots.strategies.expert.hidden_cards import layouts
from elf_bots.strategies.expert.tracker import Tracker, card_values
from elf_rules.cards import VALUES
from tests.strategies.tables import ODD_TABLES, moves, new_game


def imagined(settings, number):
    """For each decision of a game: the view, a layout for it, the real deck and what went back."""
    game, tracker, read = new_game(settings, number), None, 0
    for view, _ in moves(game, number):
        for event in game.events(after=read):
            read = event.number
            if event.predicted.HasField("first_challenger"):
                tracker = Tracker(view.settings, event.predicted.first_challenger)
            elif tracker and event.made_by:
                assert tracker.expects(event)
                tracker.follow(event)
        if tracker:
            layout = layouts(view, tracker.returned)(Random(read))
            yield view, layout, [VALUES[card] for card in game._state.deck], tracker.returned


@pytest.mark.parametrize("settings", ODD_TABLES)
def test_a_layout_has_every_card_once_and_fits_the_view(settings):
    for view, layout, deck, _ in imagined(settings, 1):
        held = [value for hand in layout.hands for value in hand]
        assert Counter(held + layout.deck + layout.played) == Counter(card_values(view.settings))
        assert list(map(len, layout.hands)) == [player.hand_size for player in view.players]
        assert layout.hands[view.seat] == [card.value for card in view.hand]
        drawn = len(view.prompt.drawn)
        assert layout.deck[:drawn] == sorted(deck[:drawn], reverse=True)


def test_the_cards_of_each_duel_are_known_for_as_long_as_they_lie_in_the_deck():
    known = 0
    for _, layout, deck, returned in imagined(pb.Settings(seats=4), 2):
        bottom = 0
        for batch in reversed(returned):
            bottom += len(batch)
            if bottom <= len(deck):
                assert sorted(layout.deck[-bottom:]) == sorted(deck[-bottom:])
                known = max(known, bottom)
    assert known > 20


def test_a_count_that_cannot_be_true_is_dropped():
    view, *_ = list(imagined(pb.Settings(seats=4), 2))[10]
    layout = layouts(view, [[2] * 5])(Random(0))
    assert (len(layout.deck), layout.deck.count(2) <= 4) == (view.deck_size, True)
