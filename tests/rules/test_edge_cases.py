"""One test for each sentence of the original's "Randfälle"."""

from elf import v1 as pb
from tests.rules.positions import (
    AGAINST,
    PASS,
    assert_refused,
    at_first_deal,
    challenge,
    deal,
    default_move,
    duel,
    moves,
    new_game,
    play,
    play_until,
    predict,
)


def test_players_need_not_play_a_card():
    view = moves(duel("2C", "KC", "AC"), play("2C"), PASS, PASS)
    assert (view.phase, view.turn) == (pb.PHASE_AWARD, 0)


def test_players_may_keep_cards_until_the_game_is_over():
    game = play_until(at_first_deal(round_limit=2), pb.PHASE_CHALLENGE)
    first_cards = game.view(2).hand
    last_cards = play_until(game, pb.PHASE_FINISHED).view(2).hand
    assert first_cards and all(card in last_cards for card in first_cards)


def test_after_playing_a_card_another_player_must_play_before_one_plays_again():
    game = duel("2C 3C", "4C", "5C")
    moves(game, play("2C"))
    assert_refused(game, 0, play("3C"), "not your turn", pb.REASON_NO_SUCH_PROMPT)
    assert moves(game, play("4C", AGAINST), PASS, play("3C")).duel.total_for == 5


def test_the_player_who_played_the_last_card_cannot_play_another():
    game = duel("9C", "2C KC", "3C")
    assert moves(game, play("9C"), play("2C", AGAINST), PASS).phase == pb.PHASE_AWARD
    assert_refused(game, 1, play("KC", AGAINST), "not your turn", pb.REASON_NO_SUCH_PROMPT)


def test_the_challenger_may_keep_all_eleven_cards():
    view = moves(at_first_deal(), deal([0] * 11))
    assert [player.hand_size for player in view.players] == [11, 0, 0]


def test_the_challenger_is_unbeatable_if_nobody_has_cards_from_earlier_rounds():
    game = at_first_deal()
    moves(game, deal([0] * 11), challenge())
    default_move(game)
    assert (game.view().phase, game.view().turn) == (pb.PHASE_AWARD, 0)


def test_predictions_need_not_add_up_to_eleven():
    game = new_game()
    game.apply(0, predict(11, 11, 11))
    game.apply(1, predict(0, 0, 0))
    assert (game.view(0).prediction, game.view(1).prediction) == ([11, 11, 11], [0, 0, 0])
