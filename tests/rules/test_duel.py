import pytest

from elf import v1 as pb
from tests.rules.positions import AGAINST, FOR, PASS, assert_refused, duel, moves, play


def test_the_opening_card_is_compulsory():
    assert_refused(duel("2C", "3C", "4C"), 0, PASS, "cannot pass")


def test_the_challengers_cards_always_count_for():
    game = duel("2C 5C", "3C", "")
    assert_refused(game, 0, play("2C", AGAINST), "always count for")
    moves(game, play("2C"), play("3C"))
    assert_refused(game, 0, play("5C", AGAINST), "always count for")


@pytest.mark.parametrize(
    ("move", "words"),
    [
        (play("9D"), "not in your hand"),
        (play("2C", pb.SIDE_UNSPECIFIED), "needs a side"),
        (play("2C", 99), "needs a side"),
        (pb.Move(play={"side": FOR}), "no such card"),
        (pb.Move(play={"card": {"rank": pb.RANK_JOKER, "suit": 1}, "side": FOR}), "no such card"),
    ],
)
def test_a_card_comes_from_the_hand_and_has_a_side(move, words):
    assert_refused(duel("2C", "9D", ""), 0, move, words)


def test_number_cards_count_their_number_and_all_others_ten_whatever_the_move_claims():
    for text, value in {"2C": 2, "9H": 9, "10S": 10, "JD": 10, "AC": 10, "joker": 10}.items():
        move = play(text)
        move.play.card.value = 99
        assert moves(duel(text, "", ""), move).duel.total_for == value


def test_the_first_player_to_play_against_is_the_defender():
    view = moves(
        duel("5C", "2C", "2S", "KH"),
        *(play("5C"), play("2C"), play("2S", AGAINST), play("KH", AGAINST)),
    )
    assert (view.phase, view.duel.defender, view.turn) == (pb.PHASE_AWARD, 2, 2)


def test_a_player_who_passed_may_play_later_and_on_both_sides():
    view = moves(
        duel("5C", "2C 3C", "4C 6C"),
        *(play("5C"), PASS, play("4C"), play("2C", FOR), play("6C"), play("3C", AGAINST)),
    )
    assert (view.duel.total_for, view.duel.total_against) == (17, 3)


def test_a_player_with_no_cards_is_skipped():
    assert moves(duel("5C", "", "", "2C"), play("5C")).turn == 3


def test_the_duel_ends_when_every_other_player_has_passed_since_the_last_card():
    game = duel("5C 6C", "2C 3C", "4C")
    assert moves(game, play("5C"), play("2C", AGAINST), PASS).phase == pb.PHASE_DUEL
    assert moves(game, PASS).phase == pb.PHASE_AWARD
    assert game.events()[-1].duel_ended == pb.DuelEnded(
        winner=0, side=FOR, total_for=5, total_against=2
    )


@pytest.mark.parametrize(("tie", "winner"), [(pb.TIE_UNSPECIFIED, 1), (pb.TIE_CHALLENGER, 0)])
def test_a_tie_goes_to_the_defender_unless_the_table_says_otherwise(tie, winner):
    assert moves(duel("KC", "10H", "", tie=tie), play("KC"), play("10H", AGAINST)).turn == winner


def test_two_equal_cards_are_one_choice():
    assert len(duel("5C 5C 6C", "", "").view(0).prompt.choices) == 2
