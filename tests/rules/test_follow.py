import pytest

from elf import v1 as pb
from elf_rules.follow import advance
from tests.rules.positions import random_game


def without_prompt_and_turn(view):
    copy = pb.View()
    copy.CopyFrom(view)
    copy.ClearField("prompt")
    copy.ClearField("turn")
    return copy


@pytest.mark.parametrize("number", range(24))
def test_the_events_lead_to_the_views_that_the_game_gives(number):
    game, moves = random_game(number)
    seat = [None, 0, 2][number % 3]
    shown, seen = pb.View(), 0
    for _ in moves:
        true = game.view(seat)
        for event in game.events(seat, seen):
            advance(shown, event, true)
            seen = event.number
        if true.phase != pb.PHASE_FINISHED:
            assert without_prompt_and_turn(shown) == without_prompt_and_turn(true)
