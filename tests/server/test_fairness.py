"""One careless client, and who pays for it."""

import asyncio
from types import SimpleNamespace

import pytest

from elf import v1 as pb
from elf_server import limits
from elf_server.transport import fair_share
from tests.rules.positions import PASS
from tests.server.rig import eventually, play_out, predict_all, refused


async def another_connection(rig):
    await rig.connect(rig.port)


async def test_a_flood_of_reads_does_not_go_before_another_connection(rig, monkeypatch):
    resting, rested = asyncio.Event(), asyncio.Event()

    async def rest(_):  # Only the first rest takes time, and it is the flood's.
        if not resting.is_set():
            resting.set()
            await rested.wait()

    monkeypatch.setattr(fair_share, "SHARE", 1e-6)
    monkeypatch.setattr(fair_share, "asyncio", SimpleNamespace(sleep=rest, shield=asyncio.shield))
    flood = [asyncio.ensure_future(rig.call("ListTables")) for _ in range(300)]
    await eventually(resting.is_set)
    await another_connection(rig)
    await rig.finished_game()
    assert sum(call.done() for call in flood) == 1
    rested.set()
    await asyncio.gather(*flood)


async def test_a_game_goes_on_beside_idle_streams_and_a_flood_of_resent_moves(rig):
    players = ann, *_ = await rig.game(round_limit=1)
    prompt = await ann.answer()
    idle = [rig.stub.Play() for _ in range(300)]

    def resends():
        yield pb.PlayRequest(watch={"token": ann.token})
        while not ann.watcher.view.HasField("result"):
            yield pb.PlayRequest(act={"prompt_id": prompt.id, "move": prompt.default_move})

    rig.read(rig.stub.Play(resends()))
    assert (await play_out(players)).HasField("result")
    for call in idle:
        call.cancel()


@pytest.fixture
def out_of_share(monkeypatch):
    """Whoever is charged for a call in vain waits until the test sets `free`."""

    class Held(list):
        free = asyncio.Event()

    async def hold(_, peer):
        held.append(peer)
        await held.free.wait()

    monkeypatch.setattr(fair_share.FairShare, "charge", hold)
    return (held := Held())


async def test_moves_in_vain_wait_for_their_answer_and_real_ones_do_not(rig, out_of_share):
    players = ann, *_ = await rig.game(round_limit=1)
    prompt = await ann.answer()
    wrong, resent = (
        ann.call("Act", prompt_id=1, move=move) for move in (PASS, prompt.default_move)
    )
    await eventually(lambda: len(out_of_share) == 2)
    await play_out(players)  # Over the same connection, even.
    assert not wrong.done() and not resent.done()
    out_of_share.free.set()
    await resent
    await refused(wrong, "FAILED_PRECONDITION", "ALREADY_DECIDED")


async def test_a_connection_has_only_so_many_calls_in_the_server(rig, out_of_share):
    await rig.start(max_streams=4)
    await rig.finished_game()  # By now the client knows the limit.
    flood = asyncio.gather(*(rig.call("Act") for _ in range(300)), return_exceptions=True)
    await eventually(lambda: len(out_of_share) >= 100)
    await another_connection(rig)
    await rig.finished_game()
    assert len(out_of_share) == 100
    out_of_share.free.set()
    # gRPC may turn a call away unread while the one before it is being cleared up.
    assert {error.code().name for error in await flood} - {"UNAVAILABLE"} == {"UNAUTHENTICATED"}


async def test_a_connection_rests_three_times_as_long_as_it_works(monkeypatch):
    class Time:
        now = 0.0
        monotonic = thread_time = lambda self: self.now

        async def sleep(self, seconds):
            self.now += seconds

        def work(self):
            self.now += 0.01

    monkeypatch.setattr(fair_share, "time", time := Time())
    monkeypatch.setattr(fair_share.asyncio, "sleep", time.sleep)
    share = fair_share.FairShare(1)
    for _ in range(100):
        await share.run("flood", time.work)
    assert time.now == pytest.approx(4, abs=0.1)
    before = time.now
    await share.run("other", time.work)
    assert time.now == pytest.approx(before + 0.01)


async def test_streams_leave_a_connection_room_for_its_moves(rig):
    await rig.start(max_streams=3)
    players = await rig.game(round_limit=1)
    refusal = await refused(
        players[0].call("Watch").read(), "RESOURCE_EXHAUSTED", "TOO_MANY_STREAMS"
    )
    assert "another connection" in refusal.message
    assert (await play_out(players)).HasField("result")


async def hoard(rig, kind, name):
    if kind == "empty":
        await rig.call("CreateTable", table=name)
    elif kind == "waiting":
        await rig.table(1, name, watch=False)
    elif kind == "started":
        await rig.game(table=name, watch=False)
    else:
        await predict_all(await rig.game(table=name, bots=(0, 1, 2)))


@pytest.mark.parametrize("restart", [False, True])
@pytest.mark.parametrize("kind", ["empty", "waiting", "started", "idle bots"])
async def test_a_hoarders_table_gives_way_and_not_an_older_one_of_others(rig, kind, restart):
    await rig.start(max_tables=5)
    await predict_all(await rig.game(table="people"))
    await rig.call("CreateTable", table="for tonight")
    await another_connection(rig)
    for name in "abc":
        await hoard(rig, kind, name)
    if kind != "idle bots":
        await refused(rig.call("CreateTable", table="d"), "RESOURCE_EXHAUSTED", "TOO_MANY_TABLES")
    if restart:
        await rig.start(max_tables=5)
    rig.clock.advance(60 if kind == "idle bots" else 0)
    await another_connection(rig)
    await rig.join("eva", "")
    assert list(await rig.listed()) == ["people", "for tonight", "b", "c", "table-1"]


@pytest.mark.parametrize("connected", [False, True])
async def test_games_of_people_and_busy_bots_do_not_give_way(rig, connected):
    await rig.start(max_tables=4)
    for name in "ab":
        await predict_all(await rig.game(table=name))
    if not connected:
        await rig.start(max_tables=4)
    rig.clock.advance(3600)
    for name in "cd":
        await hoard(rig, "idle bots", name)
    await another_connection(rig)
    await refused(rig.call("CreateTable", table="e"), "RESOURCE_EXHAUSTED", "TOO_MANY_TABLES")


@pytest.mark.parametrize(("connected", "first"), [(True, "t0"), (False, "t1")])
async def test_of_twenty_idle_games_one_gives_way_if_nobody_is_there(rig, connected, first):
    await rig.start(max_tables=20)
    for number in range(20):
        await predict_all(await rig.game(table=f"t{number}"))
    if not connected:
        await rig.start(max_tables=20)
    rig.clock.advance(3600)
    await another_connection(rig)
    await asyncio.gather(rig.call("CreateTable", table="new"), return_exceptions=True)
    assert next(iter(await rig.listed())) == first


async def test_who_joins_and_leaves_in_a_loop_uses_up_only_their_own_joins(rig, monkeypatch):
    monkeypatch.setattr(limits, "JOINS_PER_CONNECTION", 5)
    for _ in range(5):
        await (await rig.join("bot", "")).call("LeaveTable")
    await refused(rig.join("bot", "table-1"), "RESOURCE_EXHAUSTED", "TOO_MANY_CHANGES")
    assert (await rig.call("JoinTable", name="bot")).table == "table-2"
    await another_connection(rig)
    assert (await rig.call("JoinTable", name="ann")).table == "table-1"


async def test_nobody_can_spend_anothers_chat_lines(rig, monkeypatch):
    monkeypatch.setattr(limits, "LINES_PER_MEMBER", 4)
    ann, ben = await rig.table(2)
    for _ in range(2):
        sam = await rig.join("sam", spectator=True)
        await sam.call("Say", text="spam")
        await sam.call("Say", text="spam")
        await sam.call("LeaveTable")
    sam = await rig.join("sam", spectator=True)
    await refused(sam.call("Say", text="spam"), "RESOURCE_EXHAUSTED", "CHAT_FULL")
    for _ in range(4):
        await ben.call("Say", text="spam")
    await refused(ben.call("Say", text="spam"), "RESOURCE_EXHAUSTED", "CHAT_FULL")
    await (await rig.join("cem")).call("Say", text="hello")
    await ann.call("Say", text="psst", to=["ben"])
    await another_connection(rig)
    await (await rig.join("tom", spectator=True)).call("Say", text="hello")


async def test_who_holds_all_the_spectators_places_gives_one_up(rig, monkeypatch):
    monkeypatch.setattr(limits, "SPECTATORS_PER_TABLE", 3)
    (ann,) = await rig.table(1)
    await (await rig.join("watching", spectator=True)).watch()
    await rig.join("a", spectator=True)
    await rig.join("b", spectator=True)
    await another_connection(rig)
    await rig.join("sam", spectator=True)
    await ann.until(lambda view: view.spectators == ["watching", "b", "sam"])
    await refused(rig.join("tom", spectator=True), "RESOURCE_EXHAUSTED", "TOO_MANY_SPECTATORS")
