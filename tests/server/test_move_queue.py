"""Moves that arrive together are stored together, and each still gets its own answer."""

import asyncio

import pytest

from elf import v1 as pb
from elf_server.tables.move_queue import LARGEST_BATCH, Order
from tests.rules.positions import predict
from tests.server.rig import writes_fail


class Moment:
    """Hands in moves with no turn of the event loop between them."""

    def __init__(self, rig):
        self._registry = rig.registry
        self._answers = []

    def submit(self, member, prompt_id, move):
        self._answers.append(answer := asyncio.get_running_loop().create_future())
        table, member = self._registry.find(member.token)
        table.submit(Order(member, prompt_id, move, pb.MADE_BY_PLAYER, answer.set_result))

    async def reasons(self):
        return [getattr(each, "reason", None) for each in await asyncio.gather(*self._answers)]


async def predictions(rig, members):
    await rig.start()  # Only what was stored is left.
    return [list((await member.look()).view.prediction) for member in members]


async def test_a_refusal_in_a_batch_does_not_touch_its_other_moves(rig):
    players = [(await rig.game(table=name, watch=False))[0] for name in "abc"]
    moment = Moment(rig)
    for player, move in zip(players, [(1, 1, 1), (1, 1), (2, 2, 2)], strict=True):
        moment.submit(player, 1, predict(*move))
    assert await moment.reasons() == [None, pb.REASON_ILLEGAL_MOVE, None]
    assert await predictions(rig, players) == [[1, 1, 1], [], [2, 2, 2]]


async def test_a_second_move_at_one_table_is_checked_after_the_first_is_applied(rig):
    ann, ben, _ = await rig.game(watch=False)
    moment = Moment(rig)
    moment.submit(ann, 1, predict(1, 1, 1))
    moment.submit(ann, 1, predict(1, 1, 1))
    moment.submit(ann, 1, predict(2, 2, 2))
    moment.submit(ben, 2, predict(3, 3, 3))
    assert await moment.reasons() == [None, None, pb.REASON_ALREADY_DECIDED, None]
    assert rig.metrics.moves == 2
    assert await predictions(rig, [ann, ben]) == [[1, 1, 1], [3, 3, 3]]


async def test_more_moves_than_fit_in_one_batch_are_all_stored(rig):
    tables = range(LARGEST_BATCH + 2)
    players = [(await rig.game(table=f"t{number}", watch=False))[0] for number in tables]
    moment = Moment(rig)
    for player in players:
        moment.submit(player, 1, predict(1, 2, 3))
    assert not any(await moment.reasons())
    assert await predictions(rig, players) == [[1, 2, 3]] * len(tables)


async def test_a_batch_that_cannot_be_stored_is_refused_whole_and_unseen(rig):
    players = [(await rig.game(table=name, watch=False))[0] for name in "ab"]
    moment = Moment(rig)
    with writes_fail(rig):
        for player in players:
            moment.submit(player, 1, predict(1, 1, 1))
        assert await moment.reasons() == [pb.REASON_CANNOT_STORE] * 2
    assert [(await player.look()).view.prompt.id for player in players] == [1, 1]


@pytest.mark.parametrize("gone", ["seat", "table"])
async def test_a_move_whose_place_went_while_it_waited_is_refused(rig, gone):
    """Ann is not ready, so the game starts when she goes, and Ben then has her seat's number."""
    ann, ben, *others = await rig.table(4, watch=False)
    for player in (ben, *others):
        await player.call("SetReady", ready=True)
    moment = Moment(rig)
    moment.submit(ann if gone == "seat" else ben, 1, predict(1, 1, 1))
    table, member = rig.registry.find(ann.token)
    table.leave(member)
    if gone == "table":
        table.drop("of this test")
    reason = pb.REASON_UNKNOWN_TOKEN if gone == "seat" else pb.REASON_TABLE_DROPPED
    assert await moment.reasons() == [reason]
    assert not table.state.game.moves


async def test_a_move_that_has_arrived_goes_before_the_clocks(rig):
    ann, *_ = players = await rig.game(move_seconds=5)
    moment = Moment(rig)
    moment.submit(ann, 1, predict(1, 1, 1))
    rig.clock.advance(5)
    assert await moment.reasons() == [None]
    assert (await predictions(rig, players))[0] == [1, 1, 1]
    assert rig.registry.named("t").state.game.moves[1].made_by == pb.MADE_BY_CLOCK
