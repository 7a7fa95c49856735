import pytest

from elf import v1 as pb
from elf_rules import Refusal, prediction_error
from tests.rules.positions import PASS, assert_refused, new_game, play_until, predict


def result(**settings):
    return play_until(new_game(first_challenger=0, **settings), pb.PHASE_FINISHED).view().result


def test_the_game_ends_when_the_middle_is_empty_even_in_the_last_round():
    ended = result(stones=4, round_limit=4)
    assert (ended.reason, ended.stones) == (pb.END_REASON_MIDDLE_EMPTY, [2, 1, 1])


def test_the_game_ends_when_the_deck_is_short_even_in_the_last_round():
    ended = result(round_limit=5)
    assert (ended.reason, ended.stones) == (pb.END_REASON_DECK_SHORT, [2, 2, 1])


def test_the_game_ends_at_the_round_limit():
    ended = result(round_limit=2)
    assert (ended.reason, ended.stones) == (pb.END_REASON_ROUND_LIMIT, [1, 1, 0])


def test_a_deck_of_exactly_n_cards_is_enough():
    game = play_until(new_game(), pb.PHASE_AWARD)
    del game._state.deck[10:]  # The played card makes it eleven.
    assert play_until(game, pb.PHASE_DEAL).view().deck_size == 11


@pytest.mark.parametrize(
    ("scoring", "error"),
    [(pb.SCORING_ABSOLUTE, 4), (pb.SCORING_SQUARED, 10), (pb.SCORING_EXACT, 2)],
)
def test_the_error_follows_the_scoring(scoring, error):
    assert prediction_error([5, 1, 3], [2, 2, 3], scoring) == error
    game = new_game(first_challenger=0, round_limit=1, scoring=scoring)
    game.apply(0, predict(4, 1, 0))
    assert play_until(game, pb.PHASE_FINISHED).view().result.errors[0] == error


def test_the_lowest_error_wins_and_equal_errors_share_the_win():
    game = new_game(first_challenger=0, round_limit=1)
    for seat, stones in enumerate([(0, 0, 0), (3, 0, 0), (1, 0, 1)]):
        game.apply(seat, predict(*stones))
    ended = play_until(game, pb.PHASE_FINISHED).view().result
    assert (ended.errors, ended.winners) == ([1, 2, 1], [0, 2])


def test_nobody_moves_after_the_end():
    game = play_until(new_game(), pb.PHASE_FINISHED)
    for seat in range(3):
        assert_refused(game, seat, PASS, "not your turn", pb.REASON_NO_SUCH_PROMPT)


def test_there_is_no_record_before_the_end():
    with pytest.raises(Refusal, match="not over"):
        new_game().record()
