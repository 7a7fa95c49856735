import random
from itertools import product

import pytest

from elf import v1 as pb
from elf_bots.strategies.random_play import RandomPlay
from elf_bots.strategy import Strategy
from elf_client.questions import question_for
from elf_client.ui.text import unstyled
from elf_rules.cards import card_message
from elf_session.errors import Mistake
from elf_session.selection import Selection
from elf_words.language import use_language
from elf_words.status import end_warning
from tests.client.games import asked, game_where, random_game

QUEEN = pb.Card(rank=pb.RANK_QUEEN, suit=pb.SUIT_HEARTS, value=10)
TEN = pb.Card(rank=pb.RANK_TEN, suit=pb.SUIT_DIAMONDS, value=10)


def asking_of(view):
    return question_for(Selection(view))


def question(phase, **settings):
    return asking_of(game_where(asked(phase), **settings).view(0))


def duel():
    view = game_where(lambda view: asked(pb.PHASE_DUEL)(view) and view.challenger).view(0)
    del view.hand[:]
    view.hand.extend([TEN, QUEEN])
    return asking_of(view)


def test_the_default_move_is_selected_first():
    for game in random_game(4, sighted_deal=False, round_limit=12):
        for seat in game.waiting_for():
            view = game.view(seat)
            assert asking_of(view).selection.move == view.prompt.default_move


@pytest.mark.parametrize("sighted", [False, True])
def test_no_keys_select_a_move_that_the_rules_refuse(sighted):
    keys = ["up", "down", "left", "right", "backspace", "space", "middle", "side:2", "side:1"]
    keys += [*"0123456789+-²", "seat:0", "seat:3", "more:1", "less:2", "card:0"]
    chance = random.Random(1)
    game = next(random_game(4, sighted_deal=sighted, round_limit=30))
    while waiting := game.waiting_for():
        asking = asking_of(game.view(waiting[0]))
        for key in chance.choices(keys, k=chance.randrange(6)):
            asking.press(key)
        assert unstyled(asking.preview())
        if not asking.selection.problem:
            game.apply(waiting[0], asking.selection.move)


@pytest.mark.parametrize("text", ["3 4 4", "3,4,4", " 3, 4 , 4", "3;4;4", "[3, 4, 4]", "344"])
def test_a_prediction_may_be_typed_in_many_ways(text):
    predict = question(pb.PHASE_PREDICT)
    assert predict.read(text)
    assert predict.selection.move.predict.stones == [3, 4, 4]


@pytest.mark.parametrize("text", ["3 4", "3 4 4 4", "3 4 12", "3 -4 4", "3.5 4 4", "x", "9" * 5000])
def test_a_wrong_prediction_gets_a_hint(text):
    with pytest.raises(Mistake, match="3 numbers, each from 0 to 11"):
        question(pb.PHASE_PREDICT).read(text)


def test_a_prediction_is_asked_once_more_after_each_change():
    predict = question(pb.PHASE_PREDICT)
    assert not predict.confirm()
    predict.press("right")
    assert not predict.confirm()
    assert predict.confirm() and predict.selection.move.predict.stones == [4, 3, 3]


def test_two_digits_make_one_number_if_it_fits():
    predict = question(pb.PHASE_PREDICT)
    for key in ["1", "0", "down", "3", "4", "space", "0"]:
        predict.press(key)
    assert predict.selection.move.predict.stones == [10, 4, 0]


def test_a_deal_must_use_all_the_cards_and_leave_one_to_open_with():
    deal = question(pb.PHASE_DEAL, first_challenger=0)
    for text, hint in [("4 4 1", "2 cards left"), ("4 4 4", "1 card too many"), ("0 5 6", "open")]:
        deal.read(text)
        assert hint in deal.selection.problem


@pytest.mark.parametrize(
    ("language", "text", "card", "side"),
    [
        ("en", "QH against", QUEEN, pb.SIDE_AGAINST),
        ("en", "for qh", QUEEN, pb.SIDE_FOR),
        ("en", "q♥, f", QUEEN, pb.SIDE_FOR),
        ("en", "qh a", QUEEN, pb.SIDE_AGAINST),
        ("en", "-10d", TEN, pb.SIDE_AGAINST),
        ("en", "10 +", TEN, pb.SIDE_FOR),
        ("de", "DH gegen", QUEEN, pb.SIDE_AGAINST),
        ("de", "10ka dafür", TEN, pb.SIDE_FOR),
        ("de", "qh for", QUEEN, pb.SIDE_FOR),
    ],
)
def test_a_card_may_be_typed_in_many_ways(language, text, card, side):
    use_language(language)
    asking = duel()
    assert asking.read(text)
    assert asking.selection.move.play == pb.Play(card=card, side=side)


@pytest.mark.parametrize(
    ("keys", "value", "side"),
    [("7f", 7, pb.SIDE_FOR), ("A10", 10, pb.SIDE_AGAINST), ("f3", 4, pb.SIDE_FOR)],
)
def test_a_hand_of_forty_is_played_from_with_a_digit_and_a_side(keys, value, side):
    view = duel().view
    del view.hand[:]
    view.hand.extend(card_message(card) for card in [*range(4), *range(8, 44)])  # No threes.
    asking = asking_of(view)
    for key in keys:
        assert not asking.press(key)
    assert (asking.selection.move.play.card.value, asking.selection.move.play.side) == (value, side)


def test_a_card_without_a_side_makes_a_second_question():
    asking = duel()
    assert not asking.read("qh")
    assert asking.read("for")
    assert asking.selection.move.play == pb.Play(card=QUEEN, side=pb.SIDE_FOR)
    with pytest.raises(Mistake, match="not one of your cards"):
        asking.read("2c for")


@pytest.mark.parametrize(("text", "seat"), [("2", 1), ("zo", 1), ("李小龙", 2), ("me", 0)])
def test_a_player_is_named_by_number_or_name(text, seat):
    award = question(pb.PHASE_AWARD)
    award.read(text)
    assert award.selection.move.award.seat == seat


@pytest.mark.parametrize("tie", [pb.TIE_DEFENDER, pb.TIE_CHALLENGER])
def test_the_preview_of_a_card_names_the_winner_if_nobody_answers_it(tie):
    chance, checked = random.Random(2), 0
    game = next(random_game(4, tie=tie, stones=5, round_limit=60))
    while waiting := game.waiting_for():
        view = game.view(waiting[0])
        asking = asking_of(view)
        if view.phase == pb.PHASE_DUEL and view.duel.plays:
            for key in chance.choices(["left", "up"], k=3):
                asking.press(key)
            asking.selection.select(asking.selection.move)  # A pass, in place of staying out.
            preview = unstyled(asking.preview())
            game.apply(view.seat, asking.selection.move)
            while (after := game.view(game.waiting_for()[0])).phase == pb.PHASE_DUEL:
                game.apply(after.seat, after.prompt.default_move)
            name = after.players[after.seat].name
            then = "you would decide" if after.seat == view.seat else f"{name} would award"
            score = f"{after.duel.total_for} : {after.duel.total_against}"
            assert f"{score}, and {then}" in preview
            checked += 1
        else:
            game.apply(view.seat, view.prompt.default_move)
    assert checked > 3


def test_no_game_ends_without_a_warning_and_no_warning_is_empty():
    reasons = set()
    for seed, strategy in product(range(6), [RandomPlay, Strategy]):
        warned = False
        for game in random_game(3, seed, strategy, stones=(4, 13)[seed % 2], round_limit=9):
            view = game.view()
            assert warned == (view.phase == pb.PHASE_FINISHED)
            warned = view.phase == pb.PHASE_AWARD and bool(
                end_warning(view).endswith(("ends with this round.", "the last round."))
            )
        reasons.add(view.result.reason)
    assert len(reasons) == 3
