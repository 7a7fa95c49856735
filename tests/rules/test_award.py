from elf import v1 as pb
from tests.rules.positions import (
    assert_refused,
    at_first_deal,
    award,
    challenge,
    default_move,
    moves,
    play_until,
)


def stones(view):
    return view.middle, [player.stones for player in view.players]


def second_challenge(holder):
    game = play_until(at_first_deal(), pb.PHASE_AWARD)
    moves(game, award(holder))
    return play_until(game, pb.PHASE_CHALLENGE)


def test_the_winner_gives_the_stone_to_any_player_and_the_next_seat_challenges():
    game = play_until(at_first_deal(), pb.PHASE_AWARD)
    assert_refused(game, 0, award(3), "no seat 3")
    assert_refused(game, 0, award(-1), "no seat -1")
    view = moves(game, award(2))
    assert stones(view) == (10, [0, 0, 1])
    assert (view.challenger, view.round, view.HasField("duel")) == (1, 2, False)


def test_only_a_stone_that_is_there_can_be_challenged():
    assert_refused(second_challenge(holder=2), 1, challenge(0), "no stone")


def test_a_held_stone_changes_hands_and_never_goes_back_to_the_middle():
    game = second_challenge(holder=0)
    assert stones(moves(game, challenge(0))) == (10, [1, 0, 0])
    assert stones(moves(play_until(game, pb.PHASE_AWARD), award(2))) == (10, [0, 0, 1])


def test_the_challenger_may_challenge_their_own_stone_and_keep_it():
    game = second_challenge(holder=1)
    moves(game, challenge(1))
    assert stones(moves(play_until(game, pb.PHASE_AWARD), award(1))) == (10, [0, 1, 0])


def test_played_cards_go_under_the_deck_and_the_others_stay_in_hand():
    game = play_until(at_first_deal(), pb.PHASE_AWARD)
    played = game._state.duel.plays[0].card
    default_move(game)
    assert (game.view().deck_size, game._state.deck[-1]) == (42, played)
    assert [player.hand_size for player in game.view().players] == [3, 4, 3]
