from elf import v1 as pb
from tests.rules.positions import (
    PASS,
    award,
    card,
    challenge,
    deal,
    default_move,
    duel,
    new_game,
    play_until,
    predict,
)


def test_each_decision_has_its_default():
    game = new_game(4, first_challenger=2)

    def default(seat):
        return game.view(seat).prompt.default_move

    assert default(0) == predict(2, 2, 2, 2)
    play_until(game, pb.PHASE_DEAL)
    assert default(2) == deal([2, 3, 0, 1, 2, 3, 0, 1, 2, 3, 0])
    default_move(game)
    assert default(2) == challenge()
    default_move(game)
    default_move(game)
    assert default(3) == PASS
    play_until(game, pb.PHASE_AWARD)
    assert default(2) == award(2)


def test_a_hand_is_sorted_by_value_then_deck_order_and_the_first_card_opens():
    view = duel("joker 10D AC 10S JC KD", "", "").view(0)
    expected = [card(text) for text in ("JC", "AC", "10S", "10D", "KD", "joker")]
    assert [(c.rank, c.suit) for c in view.hand] == [(c.rank, c.suit) for c in expected]
    assert view.prompt.default_move.play == pb.Play(card=view.hand[0], side=pb.SIDE_FOR)
