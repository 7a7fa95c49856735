import pytest

from elf import v1 as pb
from elf_bots.strategies import tactics


def duel(seat, total_for, total_against, hand, tie=pb.TIE_DEFENDER):
    """Seat 0 challenges, and seat 1 defends."""
    return pb.View(
        settings=pb.Settings(tie=tie),
        seat=seat,
        challenger=0,
        hand=[pb.Card(value=value) for value in hand],
        duel=pb.Duel(defender=1, total_for=total_for, total_against=total_against),
    )


@pytest.mark.parametrize(
    ("view", "value", "side"),
    [
        (duel(1, 9, 4, [4, 5, 6]), 5, pb.SIDE_AGAINST),
        (duel(1, 9, 4, [4, 5, 6], pb.TIE_CHALLENGER), 6, pb.SIDE_AGAINST),
        (duel(0, 4, 9, [4, 5, 6]), 6, pb.SIDE_FOR),
        (duel(0, 4, 9, [4, 5, 6], pb.TIE_CHALLENGER), 5, pb.SIDE_FOR),
    ],
)
def test_overtaking_takes_the_lowest_card_that_turns_the_duel(view, value, side):
    assert tactics.overtake(view) == pb.Play(card=pb.Card(value=value), side=side)


def test_no_card_is_spent_on_a_duel_that_is_won_or_out_of_reach():
    assert tactics.overtake(duel(1, 4, 9, [10])) is None
    assert tactics.overtake(duel(1, 20, 4, [9, 10])) is None
    assert tactics.overtake(duel(1, 20, 4, [9, 10]), cards=2).card.value == 10
