import asyncio

import grpc
import pytest

from elf_rules import Refusal
from elf_server import limits
from elf_server.transport.handlers import SERVICE
from elf_server.transport.password import Password
from tests.server.clock import HandClock
from tests.server.rig import eventually, play_out, refused


async def over_the_limit(call, reason, limit):
    refusal = await refused(call, "RESOURCE_EXHAUSTED", reason)
    assert refusal.details == {"limit": str(limit)}
    assert str(limit) in refusal.message


async def test_chat_allows_twenty_lines_at_once_then_two_a_second_per_token(rig):
    ann, ben = await rig.table(2)
    for lines in (20, 2):
        for _ in range(lines):
            await ann.call("Say", text="hi")
        await over_the_limit(ann.call("Say", text="hi"), "CHAT_TOO_FAST", 20)
        await ben.call("Say", text="hush")
        rig.clock.advance(1)


async def test_a_member_has_5000_lines(rig):
    (ann,) = await rig.table(1)
    rig.registry.named("t").state.players[0].lines = 4999
    await ann.call("Say", text="the last")
    await over_the_limit(ann.call("Say", text="one more"), "CHAT_FULL", 5000)


async def test_a_token_has_eight_streams(rig):
    (ann,) = await rig.table(1, watch=False)
    watchers = [await ann.watch() for _ in range(8)]
    await over_the_limit(ann.call("Watch").read(), "TOO_MANY_STREAMS", 8)
    await watchers[0].close()
    await eventually(lambda: rig.metrics.streams == 7)
    assert (await ann.watch()).view.table == "t"


async def test_a_table_has_200_spectators_and_each_sees_the_result(rig):
    players = await rig.game(round_limit=1)
    crowd = await asyncio.gather(*(rig.join(f"s{i}", spectator=True) for i in range(200)))
    await over_the_limit(rig.join("late", spectator=True), "TOO_MANY_SPECTATORS", 200)
    watchers = await asyncio.gather(*(spectator.watch() for spectator in crowd))
    result = (await play_out(players)).result
    await asyncio.gather(*(watcher.ended for watcher in watchers))
    assert all(watcher.view.result == result for watcher in watchers)


async def test_open_tables_are_limited_and_finished_ones_do_not_count(rig):
    await rig.start(max_tables=1)
    ann, *_ = await rig.finished_game()
    await rig.call("CreateTable", table="other")
    for call in (rig.call("CreateTable", table="x"), rig.join("eva", ""), ann.call("Rematch")):
        await over_the_limit(call, "TOO_MANY_TABLES", 1)


async def test_changing_ones_mind_is_limited(rig):
    (ann,) = await rig.table(1, watch=False)
    for change in range(200):
        await ann.call("SetReady", ready=change % 2 == 0)
    await over_the_limit(ann.call("SetReady", ready=True), "TOO_MANY_CHANGES", 200)


async def test_a_flapping_link_is_never_refused_and_its_events_come_late(rig, monkeypatch):
    monkeypatch.setattr(limits, "LINK_RATE", (2, 1))
    ann, ben = await rig.table(2, watch=False)
    await ben.watch()
    for _ in range(10):
        await ann.look()
        await eventually(lambda: rig.metrics.streams == 1)
    await ann.watch()
    rig.clock.advance(1)

    def links():
        return [told.connected for told in ben.watcher.told("presence") if told.name == "ann"]

    await eventually(lambda: links() == [True, False, True])


async def test_an_oversized_request_is_refused_by_grpc(rig):
    with pytest.raises(grpc.aio.AioRpcError) as raised:
        await rig.call("JoinTable", name="x" * 65_536)
    assert raised.value.code() == grpc.StatusCode.RESOURCE_EXHAUSTED
    await refused(rig.call("JoinTable", name="x" * 65_000), "INVALID_ARGUMENT", "BAD_NAME")


WITH_TOKEN = {"Watch", "Play", "Say", "LeaveTable", "Rematch", "SetReady", "Hurry", "Act"}
WITH_TOKEN |= {"ChangeSettings", "MakeOffer", "AnswerOffer", "AskForSeat", "Vote"}


@pytest.mark.parametrize("method", sorted(WITH_TOKEN - {"Play"}))
async def test_the_password_does_not_stand_in_for_a_token(rig, method):
    await rig.start(password="sésame")
    call = rig.call(method, token="sésame")
    await refused(call.read() if method == "Watch" else call, "UNAUTHENTICATED", "UNKNOWN_TOKEN")


@pytest.mark.parametrize("method", sorted(set(SERVICE.methods_by_name) - WITH_TOKEN))
async def test_the_password_guards_every_call_without_a_token(rig, method):
    await rig.start(password="sésame")
    for password in ("", "sesame"):
        await refused(rig.call(method, password=password), "UNAUTHENTICATED", "WRONG_PASSWORD")
    joined = await rig.call("JoinTable", name="ann", password="sésame")
    await rig.call("SetReady", token=joined.token)


async def test_wrong_passwords_are_slowed_down_even_over_new_connections(rig):
    await rig.start(password="right")
    for guess in "0123456789":
        await rig.connect(rig.port)
        await refused(rig.call("ListTables", password=guess), "UNAUTHENTICATED", "WRONG_PASSWORD")
    await over_the_limit(rig.call("ListTables", password="right"), "TOO_MANY_GUESSES", 10)
    rig.clock.advance(1)
    await rig.call("ListTables", password="right")


def test_who_repeats_a_wrong_password_slows_nobody_else():
    password = Password("right", HandClock())
    for words in ["is wrong"] * 10 + ["Wait a second"]:
        with pytest.raises(Refusal, match=words):
            password.check("wrong", "ipv4:127.0.0.2:1234")
    password.check("right", "ipv4:127.0.0.3:1234")
    password.check("right", "ipv4:127.0.0.2:5678")
