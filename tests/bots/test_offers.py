"""A strategy's offers go the same way in this process and at a server's table."""

import asyncio
import threading
from contextlib import aclosing

import pytest

from elf import v1 as pb
from elf_bots import Strategy
from elf_bots.fault import StrategyFault
from elf_bots.local_game import play_local_game
from elf_bots.seated import play_seat
from elf_bots.strategies.steady import Steady
from elf_bots.strategy import new_strategy
from elf_process.server import ChildServer
from elf_rules.offers import duties
from elf_rules.shuffle import fixed_seed
from elf_sdk import Connection
from tests.rules.positions import STAY_OUT, award, award_to, offer
from tests.server.rig import eventually

ONE_ROUND = pb.Settings(seats=3, round_limit=1, first_challenger=0)


class Proposes(Strategy):
    """At the deal it offers anyone the stone for staying out. It takes it unless it is bound."""

    proposal = offer(award_to(), STAY_OUT)

    def make_offer(self, view):
        return self.proposal if view.phase == pb.PHASE_DEAL else None

    def decide(self, view):
        if view.phase == pb.PHASE_AWARD and view.offers and view.offers[0].HasField("accepted_by"):
            return award(view.offers[0].accepted_by)
        return super().decide(view)


class Says(Strategy):
    def __init__(self, word):
        self.word, self.asked = word, 0

    def answer_offer(self, view, offer):
        self.asked += 1
        return self.word


async def sit(connection, settings=ONE_ROUND):
    names = [f"bot-{seat + 1}" for seat in range(settings.seats)]
    return [await connection.join(n, "t", ready=True, bot=True, create=settings) for n in names]


async def on_a_server(address, strategies, settings=ONE_ROUND):
    async with Connection(address) as connection:
        view, *_ = await asyncio.gather(
            *map(play_seat, await sit(connection, settings), strategies)
        )
        return await connection.get_game(view.game_id)


@pytest.fixture(params=["local", "server"])
def play(request):
    async def local(*strategies):
        return play_local_game(ONE_ROUND, strategies, bytes(32)).record()

    if request.param == "local":
        return local
    address = request.getfixturevalue("server").address
    return lambda *strategies: on_a_server(address, strategies)


async def test_the_move_waits_for_the_answer_of_a_seat_that_hears(play):
    record = await play(Proposes(), Strategy(), Says(True))
    (pact,) = record.offers
    assert (pact.accepted_by, pact.accepted_after) == (2, 3)
    assert pact.give_outcome == pact.ask_outcome == pb.OUTCOME_KEPT


async def test_an_open_offer_is_withdrawn_just_before_the_move_that_would_break_it(play):
    record = await play(Proposes(), Strategy(), no := Says(False))
    (open_offer,) = record.offers
    assert (open_offer.state, open_offer.declined_by, no.asked) == (
        pb.OFFER_STATE_WITHDRAWN,
        [2],
        1,
    )
    assert open_offer.closed_after == len(record.moves) - 1


async def test_an_offer_that_the_rules_refuse_just_now_is_dropped(play):
    (strategy := Proposes()).proposal = offer(STAY_OUT)
    assert not (await play(strategy, Strategy(), Strategy())).offers


@pytest.mark.parametrize(
    ("proposal", "words"),
    [(offer(STAY_OUT, to=0), "senseless offer. You"), (STAY_OUT, "returned Term")],
)
def test_a_senseless_offer_is_a_fault(proposal, words):
    (strategy := Proposes()).proposal = proposal
    with pytest.raises(StrategyFault, match=words):
        play_local_game(ONE_ROUND, [strategy, Strategy(), Strategy()], bytes(32))


def test_those_who_hear_an_offer_answer_clockwise_until_one_accepts():
    settings = pb.Settings(seats=4, round_limit=1, first_challenger=2)
    strategies = [Says(True), last := Says(True), Proposes(), Says(False)]
    (pact,) = play_local_game(settings, strategies, bytes(32)).record().offers
    assert (pact.declined_by, pact.accepted_by, last.asked) == ([3], 0, 0)


async def test_it_decides_again_if_its_offer_is_accepted_while_it_thinks(server):
    thinking, accepted = threading.Event(), threading.Event()

    class Dealer(Proposes):
        proposal = offer(pb.Term(deal_to={"cards": 9}), STAY_OUT)

        def decide(self, view):
            if view.phase != pb.PHASE_DEAL:
                return view.prompt.default_move
            if view.offers[0].HasField("accepted_by"):
                return pb.Move(deal={"seats": [2] * 9 + [0] * 2})
            thinking.set()
            assert accepted.wait(60)
            return view.prompt.default_move

    async with Connection(server.address) as connection:
        *_, person = seats = await sit(connection)
        games = asyncio.gather(*map(play_seat, seats, [Dealer(), Strategy(), Strategy()]))
        await eventually(thinking.is_set)
        await person.answer_offer(1, accept=True)
        accepted.set()
        assert (await games)[0].players[0].kept == 1


async def test_a_view_that_is_older_than_its_offer_does_not_make_it_forget(server):
    class Dealer(Proposes):
        proposal = offer(pb.Term(deal_to={"cards": 9}), STAY_OUT, to=2)

        def decide(self, view):
            if view.phase == pb.PHASE_DEAL and duties(view, 0):
                return pb.Move(deal={"seats": [2] * 9 + [0] * 2})
            return view.prompt.default_move

    async with Connection(server.address) as connection:
        dealer, other, _ = seats = await sit(connection)
        make_offer = dealer.make_offer

        async def after_another(*arguments):
            await other.make_offer(1, offer(STAY_OUT, award_to(1), to=0))
            return await make_offer(*arguments)

        dealer.make_offer = after_another
        view, *_ = await asyncio.gather(*map(play_seat, seats, [Dealer(), Strategy(), Says(True)]))
    assert (view.players[0].kept, view.players[0].broken) == (1, 0)


async def test_a_person_gets_an_answer_though_it_is_not_the_bots_turn(server):
    async with Connection(server.address) as connection:
        person, *seats = await sit(connection)
        games = asyncio.gather(*map(play_seat, seats, [Says(True), Strategy()]))
        async with aclosing(person.follow()) as responses:
            async for response in responses:
                view = response.view
                if view.phase == pb.PHASE_DEAL and not view.offers:
                    await person.make_offer(view.round, Proposes.proposal)
                elif view.prompt.id and (not view.offers or view.offers[0].HasField("accepted_by")):
                    await person.act(view.prompt.id, view.prompt.default_move)
        await games
    assert (view.players[0].broken, view.players[1].kept) == (1, 1)


async def test_steady_plays_and_deals_at_a_server_as_in_this_process(tmp_path):
    def strategies():
        return [new_strategy(Steady, seat) for seat in range(4)]

    settings = pb.Settings(seats=4)
    with ChildServer(tmp_path, "--seed=5") as server:
        served = await on_a_server(server.address, strategies(), settings)
    local = play_local_game(settings, strategies(), fixed_seed(5, "t")).record()
    assert served.offers == local.offers and any(each.ask_outcome for each in local.offers)
    assert served.moves[4:] == local.moves[4:]  # Predictions come in any order.
