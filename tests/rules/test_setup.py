import pytest

from elf import v1 as pb
from elf_rules import Game, Refusal
from tests.rules.positions import assert_refused, deal, new_game, play_until, predict


@pytest.mark.parametrize(
    ("fewest", "most", "stones"),
    [(3, 10, 11), (11, 12, 13), (13, 16, 17), (17, 22, 23), (23, 28, 29), (29, 30, 31)],
)
def test_the_stones_follow_the_number_of_players(fewest, most, stones):
    for players in range(fewest, most + 1):
        view = new_game(players).view()
        assert (view.middle, view.settings.round_limit) == (stones, 10 * stones)


@pytest.mark.parametrize(
    ("deck", "stones", "cards"),
    [
        (pb.DECK_UNSPECIFIED, 11, 52),
        (pb.DECK_SKAT, 13, 32),
        (pb.DECK_JOKERS, 13, 55),
        (pb.DECK_STANDARD, 14, 104),
        (pb.DECK_SKAT, 16, 64),
        (pb.DECK_SKAT, 17, 96),
        (pb.DECK_STANDARD, 26, 104),
        (pb.DECK_JOKERS, 31, 165),
    ],
)
def test_a_large_table_shuffles_several_copies_together(deck, stones, cards):
    assert new_game(deck=deck, stones=stones).view().deck_size == cards


def test_the_view_shows_the_settings_in_force_and_the_first_challenger_as_given():
    assert new_game(4, first_challenger=9).view().settings == pb.Settings(
        seats=4,
        stones=11,
        deck=pb.DECK_STANDARD,
        tie=pb.TIE_DEFENDER,
        scoring=pb.SCORING_ABSOLUTE,
        first_challenger=9,
        round_limit=110,
    )


@pytest.mark.parametrize(
    ("players", "settings", "named"),
    [
        (2, {}, "seats"),
        (31, {}, "seats"),
        (3, {"seats": 4}, "seats"),
        (5, {"stones": 5}, "seats"),
        (5, {"seats": 5, "stones": 5}, "stones"),
        (3, {"stones": 32}, "stones"),
        (3, {"deck": 99}, "deck"),
        (3, {"tie": -1}, "tie"),
        (3, {"scoring": 4}, "scoring"),
        (3, {"first_challenger": -1}, "first_challenger"),
        (3, {"round_limit": 1001}, "round_limit"),
        (3, {"move_seconds": 3601}, "move_seconds"),
    ],
)
def test_a_setting_out_of_range_is_refused_by_name(players, settings, named):
    with pytest.raises(Refusal, match=named) as refused:
        new_game(players, **settings)
    assert refused.value.details["setting"] == named


def test_a_seed_has_32_bytes():
    with pytest.raises(ValueError, match="32 bytes"):
        Game(pb.Settings(), ["a", "b", "c"], b"short")


def test_everyone_predicts_at_the_same_time_and_a_prediction_is_final():
    game = new_game()
    prompt = game.view(0).prompt
    game.apply(2, predict(0, 11, 0))
    assert game.waiting_for() == [0, 1]
    assert game.view(0).prompt == prompt
    assert_refused(game, 2, predict(1, 1, 1), "not your turn", pb.REASON_NO_SUCH_PROMPT)


@pytest.mark.parametrize(
    ("move", "words"),
    [
        (predict(1, 2), "3 numbers"),
        (predict(), "3 numbers"),
        (predict(1, 2, 12), "0 to 11"),
        (predict(-1, 2, 3), "0 to 11"),
        (deal([0] * 11), "must be predict"),
    ],
)
def test_a_prediction_has_a_number_from_0_to_n_for_each_seat(move, words):
    assert_refused(new_game(), 0, move, words)


def test_an_empty_move_is_refused():
    assert_refused(new_game(), 0, pb.Move(), "empty", pb.REASON_EMPTY_MOVE)


def test_the_first_challenger_is_shown_only_once_all_have_predicted():
    game = new_game(first_challenger=4)
    for seat in range(3):
        view = game.view(seat)
        assert (view.HasField("challenger"), view.HasField("turn"), view.round) == (False, False, 0)
        game.apply(seat, predict(3, 3, 3))
    assert (game.view().challenger, game.view().turn, game.view().round) == (1, 1, 1)


def test_the_lot_can_fall_on_any_seat():
    games = (play_until(new_game(4, number), pb.PHASE_DEAL) for number in range(30))
    assert {game.view().challenger for game in games} == {0, 1, 2, 3}
