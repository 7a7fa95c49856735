"""What a view is said to lead to, against what seeded games then really did."""

import random
from collections import Counter
from functools import cache
from itertools import groupby, pairwise

import pytest

from elf import v1 as pb
from elf_rules import Refusal, outlook
from elf_rules.legal import dealer_can_open
from tests.rules.positions import (
    AGAINST,
    FOR,
    at_first_deal,
    deal,
    duel,
    moves,
    new_game,
    play,
    play_until,
    random_game,
    random_move,
)


def game_with_four_stones(number):
    """With more stones, random players seldom get to the last of the middle."""
    game, rng = new_game(3, number, stones=4), random.Random(number)

    def made():
        while waiting := game.waiting_for():
            move = random_move(game.view(waiting[0]), rng)
            game.apply(waiting[0], move)
            yield waiting[0], move

    return game, made()


@cache
def games():
    """Each game as the views of seat 0, one after each move, and the move that led to each."""
    played = [*map(random_game, range(40)), *map(game_with_four_stones, range(10))]
    return [[(game.view(0), seat, move) for seat, move in made] for game, made in played]


def rounds():
    """The views of each round up to its award, and the view after the award."""
    for game in games():
        *views, last = [view for view, _seat, _move in game if view.round]
        grouped = [list(group) for _round, group in groupby(views, lambda view: view.round)]
        yield from zip(grouped, [*(group[0] for group in grouped[1:]), last], strict=True)


def test_whoever_leads_after_the_last_card_awards_the_stone():
    ties = set()
    for views, _after in rounds():
        award = views[-1]
        for view in views:
            if view.duel.plays == award.duel.plays:
                assert outlook.leader(view) == award.turn
            if view.phase == pb.PHASE_DUEL and award.turn == 0:
                assert outlook.could_award(view)
        if award.duel.HasField("defender"):
            assert outlook.could_award(award) == (0 in (award.challenger, award.duel.defender))
        if award.duel.total_for == award.duel.total_against:
            ties.add((award.settings.tie, award.turn == award.challenger))
    assert ties == {(pb.TIE_DEFENDER, False), (pb.TIE_CHALLENGER, True)}


@pytest.mark.parametrize(
    ("tie", "side", "needed"),
    [
        (pb.TIE_DEFENDER, AGAINST, 4),
        (pb.TIE_CHALLENGER, AGAINST, 5),
        (pb.TIE_DEFENDER, FOR, 5),
        (pb.TIE_CHALLENGER, FOR, 4),
    ],
)
def test_what_is_needed_turns_the_duel_and_one_less_does_not(tie, side, needed):
    first, second = ("9C", "5S") if side == AGAINST else ("5C", "9S")
    ahead, behind = (0, 1) if side == AGAINST else (1, 0)
    for value, winner in [(needed, behind), (needed - 1, ahead)]:
        game = duel(first, second, f"{value}H", tie=tie)
        assert outlook.needed(moves(game, play(first), play(second, AGAINST))) == needed
        assert moves(game, play(f"{value}H", side)).turn == winner


def test_a_card_and_an_award_lead_where_they_were_said_to():
    for game in games():
        for (before, _seat, _move), (after, seat, move) in pairwise(game):
            if move.HasField("play"):
                said, real = outlook.duel_after(before, seat, move.play), after.duel
                assert (said.total_for, said.total_against) == (real.total_for, real.total_against)
                assert said.defender == (real.defender if real.HasField("defender") else None)
            if move.HasField("award"):
                stones = outlook.stones_after(before, move.award.seat)
                assert stones == [player.stones for player in after.players]
        assert outlook.own_error(before, stones) == after.result.errors[0]


def test_a_sure_ending_comes_and_no_other_does():
    reasons = Counter()
    for views, after in rounds():
        for view in views:
            assert set(outlook.sure_endings(view)) <= set(outlook.sure_endings(views[-1]))
        assert [*outlook.sure_endings(views[-1]), 0][0] == after.result.reason
        reasons[after.result.reason] += 1
    assert set(reasons) == set(pb.EndReason.values())


def test_the_deck_lasts_if_the_missing_cards_are_played():
    for views, after in rounds():
        for view in views:
            played_since = len(views[-1].duel.plays) - len(view.duel.plays)
            assert outlook.deck_after(view) + played_since == after.deck_size
            for deals in (1, 2):
                lasts = after.deck_size >= deals * view.settings.stones
                assert (played_since >= outlook.cards_missing(view, deals)) == lasts


def test_only_a_dealer_without_a_card_must_keep_one():
    game = at_first_deal()
    assert not dealer_can_open(game.view(0).hand, 0, [1] * 11)
    with pytest.raises(Refusal):
        game.apply(0, deal([1] * 11))
    assert dealer_can_open(game.view(0).hand, 0, [1] * 10 + [0])
    game.apply(0, deal([1] * 10 + [0]))
    assert dealer_can_open(play_until(game, pb.PHASE_DEAL).view(1).hand, 1, [0] * 11)
    game.apply(1, deal([0] * 11))
