"""Seeded random games, with random settings, checked after every move."""

import copy
from collections import Counter

import pytest

from elf import v1 as pb
from elf_rules import Refusal, legal, replay
from elf_rules.actions import read_move
from elf_rules.cards import FACES, card_message, new_deck
from tests.rules.positions import PASS, award, challenge, finished_game, random_game

GAMES = range(40)


@pytest.mark.parametrize("number", GAMES)
def test_no_card_or_stone_appears_or_vanishes_and_the_game_ends(number):
    game, steps = random_game(number)
    state = game._state
    deck = Counter(new_deck(state.settings.deck, state.n))
    for _ in steps:
        played = [play.card for play in state.duel.plays] if state.duel else []
        held = [card for hand in state.hands for card in hand]
        assert Counter(state.deck + held + played) == deck
        assert state.middle + sum(state.stones) == state.n
        assert min(state.middle, *state.stones) >= 0
        assert state.round <= state.settings.round_limit
    assert game.view().phase == pb.PHASE_FINISHED


@pytest.mark.parametrize("number", GAMES[:12])
def test_every_listed_choice_is_legal_and_no_other_is(number):
    game, steps = random_game(number)
    seats = range(-1, game._state.players + 1)
    cards = map(card_message, range(len(FACES)))
    candidates = [PASS, challenge(), *map(challenge, seats), *map(award, seats)]
    candidates += [pb.Move(play={"card": c, "side": side}) for c in cards for side in (0, 1, 2)]
    actions = [read_move(move) for move in candidates]

    def allowed(seat, action):
        try:
            legal.check(game._state, seat, action)
        except Refusal:
            return False
        return True

    for _ in steps:
        for seat in game.waiting_for():
            prompt = game.view(seat).prompt
            listed = sorted(map(read_move, prompt.choices))
            assert listed == sorted(action for action in actions if allowed(seat, action))
            assert allowed(seat, read_move(prompt.default_move))
            others = set(seats) - set(game.waiting_for())
            assert not any(allowed(other, read_move(prompt.default_move)) for other in others)


@pytest.mark.parametrize("number", GAMES)
def test_a_record_replays_to_its_result(number):
    record = finished_game(number).record()
    *_, game = replay(record)
    assert game.record() == record


@pytest.mark.parametrize("number", GAMES[:12])
def test_the_events_tell_a_player_their_hand_and_all_the_stones(number):
    game, steps = random_game(number)
    hand, stones, numbers = Counter(), Counter(), []
    for _ in steps:
        for event in game.events(1, len(numbers)):
            numbers.append(event.number)
            hand.update(card.SerializeToString() for card in event.dealt.cards)
            if event.HasField("played") and event.played.seat == 1:
                hand.subtract([event.played.card.SerializeToString()])
            if event.HasField("awarded"):
                stones[event.awarded.to_seat] += 1
                stones[event.awarded.from_seat] -= event.awarded.HasField("from_seat")
        view = game.view(1)
        assert hand == Counter(card.SerializeToString() for card in view.hand)
        assert stones == Counter(dict(enumerate(player.stones for player in view.players)))
    assert numbers == list(range(1, len(numbers) + 1))


def test_a_copy_of_a_game_goes_its_own_way():
    game, steps = random_game(1)
    before = game.view()
    twin = copy.deepcopy(game)
    list(steps)
    assert twin.view() == before != game.view()
