import asyncio
from unittest.mock import AsyncMock, Mock

import grpc
import pytest

from elf import v1 as pb
from elf_rules import Refusal
from elf_server import limits
from elf_server.transport import password
from elf_server.transport.handlers import SERVICE
from elf_server.transport.peers import peer_of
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
    for word in ("", "sesame"):
        await refused(rig.call(method, password=word), "UNAUTHENTICATED", "WRONG_PASSWORD")
    joined = await rig.call("JoinTable", name="ann", password="sésame")
    await rig.call("SetReady", token=joined.token)


@pytest.fixture
def delays(monkeypatch):
    """The seconds for which each check of a password was to wait."""
    monkeypatch.setattr(password, "asyncio", Mock(sleep=(sleep := AsyncMock())))
    return lambda: [call.args[0] for call in sleep.await_args_list]


async def test_guesses_on_ever_new_connections_slow_an_address_and_lock_nobody_out(rig, delays):
    await rig.start(password="right")
    for guess in "abcdefghijklmno":
        await rig.connect(rig.port)
        await refused(rig.call("ListTables", password=guess), "UNAUTHENTICATED", "WRONG_PASSWORD")
    await rig.call("ListTables", password="right")
    assert delays() == [1, 2, 3, 3, 3, 3]


async def test_who_repeats_a_wrong_password_slows_nobody_else(delays):
    door = password.Password("right", HandClock())
    for words in ["is wrong"] * 10 + ["Wait a second"]:
        with pytest.raises(Refusal, match=words):
            await door.check("wrong", "ipv4:127.0.0.2:1234")
    await door.check("right", "ipv4:127.0.0.2:5678")
    assert delays() == []


async def test_the_clients_of_a_proxy_share_its_connection_but_not_its_limits(rig, delays):
    def ask(word, forwarded, port):
        said = ("x-forwarded-for", forwarded), ("x-client-port", port)
        return rig.stub.ListTables(pb.ListTablesRequest(password=word), metadata=said)

    await rig.start(password="right")
    for guess in "0123456789":  # The client makes up the first address.
        wrong = ask(guess, f"10.0.0.{guess}, 192.0.2.1", "1")
        await refused(wrong, "UNAUTHENTICATED", "WRONG_PASSWORD")
    await over_the_limit(ask("right", "192.0.2.1", "1"), "TOO_MANY_GUESSES", 10)
    await ask("right", "192.0.2.2", "1")
    assert delays() == []
    await ask("right", "192.0.2.1", "2")
    assert delays() == [1]


def test_only_a_proxy_on_this_machine_is_believed():
    said = [("x-forwarded-for", "192.0.2.1")]
    call = Mock(peer=lambda: "ipv4:192.168.1.7:9", invocation_metadata=lambda: said)
    assert peer_of(call) == "ipv4:192.168.1.7:9"
