import asyncio
from itertools import count
from random import Random
from statistics import mode
from types import SimpleNamespace

import pytest

from elf import v1 as pb
from elf_bots.local_game import LocalSeat, play_local_game
from elf_bots.seated import play_seat
from elf_bots.strategies.expert import Expert, race
from elf_bots.strategies.expert.hidden_cards import layouts
from elf_bots.strategies.expert.imagined_game import Stakes
from elf_bots.strategies.expert.lookahead import look_ahead
from elf_bots.strategies.expert.steps import AWARDS, Step
from elf_bots.strategies.pool.held_out import HELD_OUT
from elf_bots.strategies.pool.tuning import TUNING, Fighter, Passive, Planner
from elf_bots.strategies.steady import Steady
from elf_bots.strategy import new_strategy
from elf_process.server import ChildServer
from elf_rules.shuffle import fixed_seed
from elf_sdk import Connection
from tests.strategies.tables import (
    ODD_TABLES,
    QuickExpert,
    moves,
    new_game,
    play,
    told,
    win_share,
)

FOUR = pb.Settings(seats=4, first_challenger=0)


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    """The expert's clock stands still, so a busy machine changes none of its moves."""
    clock = SimpleNamespace(monotonic=lambda: 0)
    monkeypatch.setattr(race, "time", clock)
    return clock


class Instinct(Expert):
    effort = 0


def suspects(game, seat):
    """What seat 0 comes to believe about that seat."""
    expert = told(game, 0, Instinct)
    for event in expert._unread:
        expert._read(event, game.view(0))
    expert._suspects[seat].confront(expert._tracker.deeds[seat])
    return [expert._suspects[seat].draw(10)[0] for _ in range(400)][200:]


def play_until(game, kinds, reached):
    """Gives the first view for which `reached` holds."""
    seats = [LocalSeat(game, seat, new_strategy(kind, seat)) for seat, kind in enumerate(kinds)]
    while not reached(view := game.view(game.waiting_for()[0])):
        game.apply(view.seat, seats[view.seat].decide())
    return view


@pytest.mark.parametrize("settings", ODD_TABLES)
def test_it_plays_legally_at_any_table(settings):
    kinds = [QuickExpert, *Random(0).choices(TUNING, k=settings.seats - 1)]
    assert play(kinds, 0, settings).view().phase == pb.PHASE_FINISHED


@pytest.mark.parametrize("maker", [pb.MADE_BY_CLOCK, pb.MADE_BY_STAND_IN])
def test_it_goes_on_from_moves_that_were_made_for_it(maker):
    game, random = new_game(FOUR, maker), Random(maker)
    seats = [LocalSeat(game, seat, new_strategy(QuickExpert, seat)) for seat in range(4)]
    while waiting := game.waiting_for():
        view, move = game.view(waiting[0]), seats[waiting[0]].decide()
        if view.prompt.id <= 2 or random.random() < 0.5:  # Its answer came too late.
            game.apply(view.seat, view.prompt.default_move, maker)
        else:
            game.apply(view.seat, move)
    assert {step.made_by for step in game.record().moves} == {maker, pb.MADE_BY_PLAYER}


def test_made_in_mid_game_it_decides_as_if_it_had_been_there_all_along():
    game, veteran, read = new_game(FOUR, 3), new_strategy(Instinct), 0
    for view, _ in moves(game, 3):
        if view.seat == 0 and 1 <= view.round <= 3:
            for event in game.events(0, read):
                veteran.observe(event)
                read = event.number
            assert told(game, 0, Instinct).decide(view) == veteran.decide(view)


@pytest.mark.parametrize("retold", [slice(0), slice(5, None), slice(-9, None), slice(-1, None)])
def test_events_told_twice_or_not_at_all_lead_to_no_illegal_move(retold):
    for rounds in (2, 3):
        game = new_game(FOUR, rounds)
        view = play_until(
            game, [Steady] * 4, lambda view, n=rounds: view.round == n and view.duel.plays
        )
        expert = told(game, view.seat) if retold.start else new_strategy(QuickExpert, 0)
        for event in game.events(view.seat)[retold]:
            expert.observe(event)
        assert expert.decide(view) in view.prompt.choices


@pytest.mark.parametrize("favourite", [0, 2, 3])
def test_it_works_out_predictions_from_how_others_play(favourite):
    class Lopsided(Fighter):
        def predict(self, view):
            return [4 if seat == favourite else 1 for seat in range(4)]

    game = new_game(FOUR, 0)
    play_until(game, [Passive, Passive, Passive, Lopsided], lambda view: view.round == 5)
    lopsided = [rival.prediction for rival in suspects(game, 3)]
    assert max(range(4), key=lambda seat: sum(guess[seat] for guess in lopsided)) == favourite
    assert mode(rival.traits["fights"] for rival in suspects(game, 1)) == "never"


def test_it_knows_the_prediction_of_a_player_who_was_absent_for_it():
    game = new_game(FOUR, 0)
    for seat in range(4):
        maker = pb.MADE_BY_STAND_IN if seat == 2 else pb.MADE_BY_PLAYER
        game.apply(seat, game.view(seat).prompt.default_move, maker)
    guesses = [{tuple(rival.prediction) for rival in suspects(game, seat)} for seat in (1, 2)]
    assert len(guesses[0]) > 10
    assert guesses[1] == {(2, 2, 2, 2)}


def test_looking_ahead_overrules_a_favourite_that_would_lose():
    game = new_game(pb.Settings(seats=4, first_challenger=0, round_limit=1), 0)
    game.apply(0, pb.Move(predict=pb.Predict(stones=[0, 0, 1, 0])))
    view = play_until(game, [Passive] * 4, lambda view: view.phase == pb.PHASE_AWARD)
    expert = told(game, 0, Instinct)
    expert.decide(view)
    candidates = {Step(AWARDS, 0): -0.3, Step(AWARDS, 1): -2, Step(AWARDS, 2): -3}
    stakes = Stakes(0, list(view.prediction), view.settings.scoring)
    known = expert._tracker, expert._suspects, layouts(view, ()), Random(0)
    assert look_ahead(candidates, stakes, *known, race.Budget(10, 1)).seat == 0
    assert look_ahead(candidates, stakes, *known, race.Budget(50_000, 1)).seat == 2


@pytest.mark.parametrize(("rounds", "deck"), [(1, pb.DECK_STANDARD), (0, pb.DECK_SKAT)])
def test_for_a_game_that_must_be_short_it_predicts_few_stones(rounds, deck):
    view = new_game(pb.Settings(seats=4, round_limit=rounds, deck=deck), 0).view(0)
    assert sum(new_strategy(Expert, 0).decide(view).predict.stones) <= (rounds or 4)


@pytest.mark.parametrize(("time_left", "most"), [(None, 1), (1, 0.6), (0, 0.4)])
def test_on_a_slow_machine_it_stops_within_a_second_or_well_within_the_move_clock(
    clock, time_left, most
):
    class Brooding(Expert):
        effort = 1e6

    game = new_game(FOUR, 0)
    view = play_until(game, [Steady] * 4, lambda view: view.round == 2)
    if time_left is not None:
        view.prompt.time_left.FromSeconds(time_left)
    ticks = count()
    clock.monotonic = lambda: next(ticks) / 100
    game.apply(view.seat, told(game, view.seat, Brooding).decide(view))
    assert clock.monotonic() < most


async def test_a_seed_gives_the_same_game_in_process_and_through_a_server(tmp_path):
    def strategies():
        return [new_strategy(kind, 7) for kind in (QuickExpert, Planner, QuickExpert)]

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


class HastyExpert(Expert):
    effort = 0.05


@pytest.mark.slow
@pytest.mark.timeout(600)
@pytest.mark.parametrize(
    "field", [HELD_OUT, [Steady], [Planner]], ids=["held out", "steady", "planner"]
)
def test_it_wins_far_more_than_its_share_even_with_a_twentieth_of_its_thinking(field):
    assert win_share(HastyExpert, field, 60) > 0.38


@pytest.mark.slow
def test_tables_of_expert_stay_clear_of_the_round_limit():
    assert max(play([QuickExpert] * 4, number).view().round for number in range(15)) <= 30
