import asyncio
import subprocess
import sys
from collections import Counter
from random import Random
from statistics import median

import pytest

from elf import v1 as pb
from elf_bots.local_game import LocalSeat, play_local_game
from elf_bots.seated import play_seat
from elf_bots.strategies.expert import Expert
from elf_bots.strategies.pool.tuning import TUNING, Passive, Planner
from elf_bots.strategies.steady import Steady
from elf_bots.strategy import new_strategy
from elf_process.server import ChildServer
from elf_rules.shuffle import fixed_seed
from elf_sdk import Connection
from tests.rules.positions import FOR, STAY_OUT, award_to, offer, take_side
from tests.strategies.dealers import Chatterbox
from tests.strategies.tables import ODD_TABLES, moves, new_game, play, told, win_share

FOUR = pb.Settings(seats=4, first_challenger=0)


def play_until(game, kinds, reached):
    """Gives the first view for which `reached` holds."""
    seats = [LocalSeat(game, seat, new_strategy(kind, seat)) for seat, kind in enumerate(kinds)]
    while not reached(view := game.view(game.waiting_for()[0])):
        game.apply(view.seat, seats[view.seat].decide())
    return view


@pytest.mark.parametrize("settings", ODD_TABLES)
def test_it_plays_legally_at_any_table(settings):
    kinds = [Expert, *Random(0).choices(TUNING, k=settings.seats - 1)]
    assert play(kinds, 0, settings).view().phase == pb.PHASE_FINISHED


@pytest.mark.parametrize("maker", [pb.MADE_BY_CLOCK, pb.MADE_BY_STAND_IN])
def test_it_goes_on_from_moves_that_were_made_for_it(maker):
    game, random = new_game(FOUR, maker), Random(maker)
    seats = [LocalSeat(game, seat, new_strategy(Expert, seat)) for seat in range(4)]
    while waiting := game.waiting_for():
        view, move = game.view(waiting[0]), seats[waiting[0]].decide()
        if view.prompt.id <= 2 or random.random() < 0.5:  # Its answer came too late.
            game.apply(view.seat, view.prompt.default_move, maker)
        else:
            game.apply(view.seat, move)
    assert {step.made_by for step in game.record().moves} == {maker, pb.MADE_BY_PLAYER}


@pytest.mark.parametrize("retold", [slice(0), slice(5, None), slice(-9, None), slice(-1, None)])
def test_events_told_twice_or_not_at_all_lead_to_no_illegal_move(retold):
    for rounds in (2, 3):
        game = new_game(FOUR, rounds)
        view = play_until(
            game, [Steady] * 4, lambda view, n=rounds: view.round == n and view.duel.plays
        )
        expert = told(game, view.seat) if retold.start else new_strategy(Expert, 0)
        for event in game.events(view.seat)[retold]:
            expert.observe(event)
        assert expert.decide(view) in view.prompt.choices


async def test_a_seed_gives_the_same_game_in_process_and_through_a_server(tmp_path):
    def strategies():
        return [new_strategy(kind, 7) for kind in (Expert, Planner, Expert)]

    settings = pb.Settings(seats=3, round_limit=4)
    with ChildServer(tmp_path, "--seed", "5") as server:
        async with Connection(server.address) as connection:
            seats = [
                await connection.join(name, "t", ready=True, create=settings) for name in "abc"
            ]
            await seats[1].say("Chat shifts the numbers of the events.")
            view, *_ = await asyncio.gather(*map(play_seat, seats, strategies()))
            record = await connection.get_game(view.game_id)
    local = play_local_game(settings, strategies(), fixed_seed(5, "t")).record()
    assert (record.moves[3:], record.result) == (local.moves[3:], local.result)


def test_made_in_mid_game_it_decides_as_if_it_had_been_there_all_along():
    game, veteran, read = new_game(FOUR, 3), new_strategy(Expert), 0
    for view, _ in moves(game, 3):
        if view.seat == 0 and 1 <= view.round <= 3:
            for event in game.events(0, read):
                veteran.observe(event)
                read = event.number
            veteran.random.seed(read)
            assert told(game, 0, seed=read).decide(view) == veteran.decide(view)


@pytest.mark.parametrize("seats", [3, 4])
def test_its_prediction_is_a_real_mixture(seats):
    view = new_game(pb.Settings(seats=seats), 0).view(0)
    drawn = Counter(str(new_strategy(Expert, seed).decide(view)) for seed in range(100))
    assert len(drawn) > 8
    assert max(drawn.values()) < 35


def test_it_plays_without_the_extras():
    code = """
import sys
sys.modules.update(dict.fromkeys(["numba", "jax", "optax", "gymnasium", "pettingzoo"]))
from elf import v1 as pb
from elf_bots.catalog import load_strategy
from elf_bots.local_game import play_local_game
from elf_bots.review.reviewer import review_game
from elf_bots.strategy import new_strategy
experts = [new_strategy(load_strategy("expert")) for _ in range(3)]
review_game(play_local_game(pb.Settings(round_limit=1), experts, bytes(32)).record())
"""
    subprocess.run([sys.executable, "-c", code], check=True)


def answer_in_the_last_round(proposal):
    """Seat 1's answer to seat 0. It wins if the only stone goes to seat 2."""
    game = new_game(pb.Settings(seats=3, first_challenger=0, round_limit=1), 0)
    game.apply(1, pb.Move(predict=pb.Predict(stones=[0, 0, 1])))
    play_until(game, [Passive] * 3, lambda view: view.duel.plays)
    game.make_offer(0, proposal)
    return told(game, 1).answer_offer(game.view(1), game.view(1).offers[-1])


@pytest.mark.parametrize("ask", [take_side(FOR), STAY_OUT])
def test_it_accepts_what_raises_its_chances_and_no_gift_that_lowers_them(ask):
    assert answer_in_the_last_round(offer(award_to(2), ask))
    assert not answer_in_the_last_round(offer(award_to(1), ask))


@pytest.mark.parametrize("settings", [FOUR, *ODD_TABLES[:5]], ids=range(6))
def test_it_keeps_its_word_whatever_it_has_agreed_to(settings):
    kinds = [Chatterbox, Expert] * settings.seats
    assert not any(p.broken for p in play(kinds[: settings.seats], 0, settings).view().players)


@pytest.mark.slow
def test_it_wins_far_more_than_its_share_against_the_kind_that_it_trained_with():
    assert win_share(Expert, TUNING, 200) > 0.5


@pytest.mark.slow
def test_tables_of_experts_make_pacts_and_end_their_games():
    views = [play([Expert] * 4, number).view() for number in range(40)]
    assert 8 <= median(view.round for view in views) <= 20
    assert max(view.round for view in views) <= 30
    assert sum(any(player.kept for player in view.players) for view in views) > 10
