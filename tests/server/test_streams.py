import pytest

from elf import v1 as pb
from elf_server import limits
from tests.rules.positions import PASS, predict
from tests.server.rig import eventually, play_out, predict_all, refused


async def open_play(member, **watch):
    call = member.rig.stub.Play()
    await call.write(pb.PlayRequest(watch={"token": member.token, **watch}))
    member.watcher = member.rig.read(call)
    await member.until(lambda view: True)
    return call


def act(prompt_id, move, token=""):
    return pb.PlayRequest(act={"prompt_id": prompt_id, "move": move, "token": token})


async def test_events_are_numbered_alike_for_all_with_none_skipped_or_repeated(rig):
    players = await rig.game()
    sam = await (await rig.join("sam", spectator=True)).watch()
    await play_out(players)
    await sam.ended
    told = [(event.number, event.WhichOneof("kind")) for event in sam.events]
    assert [number for number, _ in told] == list(range(1, len(told) + 1))
    assert told[-1][1] == "finished"
    for player in players:
        assert [(e.number, e.WhichOneof("kind")) for e in player.watcher.events] == told


async def test_a_stream_resumes_after_a_given_event(rig):
    ann, *_ = await rig.finished_game()
    events = ann.watcher.events
    assert (await ann.watch(after_event=5)).events == events[5:]
    assert (await ann.watch(after_event=len(events))).events == []
    for after in (len(events) + 1, -1):
        past = ann.call("Watch", after_event=after).read()
        refusal = await refused(past, "INVALID_ARGUMENT", "BAD_AFTER_EVENT")
        assert refusal.details == {"last": str(len(events))}


async def test_only_prompts_writes_once_for_each_prompt_and_at_the_end(rig):
    players = _, ben, _ = await rig.game()
    everything, sparse = ben.watcher, await ben.watch(only_prompts=True)
    ben.watcher = everything
    await ben.call("Say", text="no reason to write")
    await play_out(players)
    await sparse.ended
    prompts = [response.view.prompt.id for response in everything.responses]
    assert [r.view.prompt.id for r in sparse.responses] == [
        *dict.fromkeys(filter(None, prompts)),
        0,
    ]
    assert sparse.events == everything.events


async def test_a_long_backlog_comes_in_parts_and_only_the_last_has_a_view(rig, monkeypatch):
    monkeypatch.setattr(limits, "CHAT_RATE", (1000, 1))
    (ann,) = await rig.table(1, watch=False)
    for _ in range(300):
        await ann.call("Say", text="🂡" * 500)
    *parts, last = (await ann.look()).responses
    assert parts and all(part.more and not part.HasField("view") for part in parts)
    assert last.HasField("view") and not last.more
    assert max(part.ByteSize() for part in parts) < 2**20
    assert sum(event.HasField("said") for part in [*parts, last] for event in part.events) == 300


async def test_a_reader_that_stalls_delays_nobody_and_later_gets_every_event(rig, monkeypatch):
    monkeypatch.setattr(limits, "CHAT_RATE", (1000, 1))
    players = ann, *_ = await rig.game()
    sam = await rig.join("sam", spectator=True)
    small_window = ("grpc.http2.bdp_probe", 0), ("grpc.http2.lookahead_bytes", 1024)
    channel = await rig.new_channel(rig.port, *small_window)
    stalled = type(rig.stub)(channel).Watch(pb.WatchRequest(token=sam.token))
    first = await stalled.read()
    for _ in range(200):
        await ann.call("Say", text="🂡" * 500)
    await play_out(players)
    rest = []
    while isinstance(response := await stalled.read(), pb.WatchResponse):
        rest.append(response)
    assert len(rest) < 100
    numbers = [event.number for response in [first, *rest] for event in response.events]
    assert numbers == [event.number for event in ann.watcher.events]


async def test_an_old_stream_that_ends_late_does_not_undo_a_new_one(rig):
    ann, *_ = await rig.game()
    old = ann.watcher
    await ann.watch()
    await old.close()
    await eventually(lambda: rig.metrics.streams == 3)
    assert (await rig.listed())["t"].players[0].connected


async def test_play_takes_moves_and_ignores_one_for_a_decided_prompt(rig):
    ann, ben, cem = await rig.game()
    call = await open_play(ann)
    await call.write(act(1, predict(1, 2, 3)))
    await call.write(act(1, predict(3, 2, 1)))
    await ben.answer()
    await cem.answer()
    prompt = (await ann.until(lambda view: view.phase == pb.PHASE_DEAL)).prompt
    await call.write(act(prompt.id, prompt.default_move, ann.token))
    assert (await ann.until(lambda view: view.hand)).prediction == [1, 2, 3]


async def test_play_goes_on_streaming_after_the_client_has_stopped_writing(rig):
    players = await rig.game()
    call = await open_play(players[0])
    await call.done_writing()
    assert (await play_out(players)).HasField("result")
    await players[0].watcher.ended


@pytest.mark.parametrize(
    ("message", "code", "reason"),
    [
        (act(1, PASS), "INVALID_ARGUMENT", "ILLEGAL_MOVE"),
        (act(9, PASS), "FAILED_PRECONDITION", "NO_SUCH_PROMPT"),
        (act(1, predict(1, 1, 1), "wrong"), "UNAUTHENTICATED", "UNKNOWN_TOKEN"),
        (pb.PlayRequest(), "INVALID_ARGUMENT", "MALFORMED_REQUEST"),
        (pb.PlayRequest(watch={}), "INVALID_ARGUMENT", "MALFORMED_REQUEST"),
    ],
)
async def test_any_other_refusal_ends_play_with_its_status(rig, message, code, reason):
    ann, *_ = await rig.game()
    await (await open_play(ann)).write(message)
    await refused(ann.watcher.ended, code, reason)


@pytest.mark.parametrize("first", [[], [act(1, PASS)]])
async def test_play_begins_with_a_watch(rig, first):
    await refused(rig.stub.Play(iter(first)).read(), "INVALID_ARGUMENT", "MALFORMED_REQUEST")


async def test_a_play_stream_that_says_nothing_is_ended(rig):
    timers, call = len(rig.clock.timers), rig.stub.Play()
    await eventually(lambda: len(rig.clock.timers) > timers)
    rig.clock.advance(10)
    await refused(call.read(), "INVALID_ARGUMENT", "MALFORMED_REQUEST")


async def test_a_spectator_can_join_in_the_middle_and_leave_again(rig):
    players = ann, *_ = await rig.game()
    await predict_all(players)
    sam = await rig.join("sam", spectator=True)
    view = (await sam.watch()).view
    assert (view.phase, view.HasField("seat")) == (pb.PHASE_DEAL, False)
    await ann.until(lambda view: view.spectators == ["sam"])
    await sam.call("LeaveTable")
    await refused(sam.watcher.ended, "UNAUTHENTICATED", "SEAT_FREED")
    await ann.until(lambda view: not view.spectators)


async def test_a_resumed_stream_is_refused_only_if_its_events_are_not_the_tables(rig):
    players = ann, ben, _ = await rig.game()
    await predict_all(players)
    await ann.answer()
    last, after = ann.watcher.responses[-1], len(ann.watcher.events)
    await rig.start()
    await ben.call("Say", text="later")
    resumed = await ann.watch(after_event=after, events_check=last.events_check)
    assert resumed.events[0].number == after + 1
    assert resumed.responses[-1].events_check == (await ann.look()).responses[-1].events_check
    for who, number in (ann, after - 1), (ann, after + 1), (ben, after):
        call = who.call("Watch", after_event=number, events_check=last.events_check)
        await refused(call.read(), "INVALID_ARGUMENT", "BAD_AFTER_EVENT")
