"""A long game is put away, read again and deleted in parts. Here the parts are made small."""

import asyncio

import pytest

from elf_rules import verify_record
from elf_server.lobby import archive, long_jobs
from elf_server.storage import journal
from tests.server.rig import eventually, play_out


@pytest.fixture(autouse=True)
def small_parts(monkeypatch):
    monkeypatch.setattr(archive, "_PART", 4)
    monkeypatch.setattr(journal, "_PART", 4)


@pytest.fixture
def hold(monkeypatch):
    """Stops each long job after its first parts, until it is set."""
    go_on, finish = asyncio.Event(), long_jobs.LongJobs._finish

    async def held(self, key, parts):
        await go_on.wait()
        await finish(self, key, parts)

    monkeypatch.setattr(long_jobs.LongJobs, "_finish", held)
    return go_on


async def test_the_event_loop_turns_between_the_parts_of_a_job():
    done, seen = [], set()
    long_jobs.LongJobs().start("job", (done.append(part) for part in range(4)))
    while len(done) < 4:
        seen.add(len(done))
        await asyncio.sleep(0)
    assert seen == {1, 2, 3}


async def test_a_record_is_waited_for_and_whole_while_other_tables_go_on(rig, hold):
    view = await play_out(await rig.game())
    calls = rig.call("GetGame", game_id=view.game_id), rig.call("ListGames")
    await rig.game(table="other")
    assert not any(call.done() for call in calls)
    hold.set()
    fetched, listed = await asyncio.gather(*calls)
    verify_record(fetched.record)
    assert (fetched.record.result, len(listed.games)) == (view.result, 1)


async def test_a_record_that_was_not_ready_at_a_stop_is_made_at_the_next_start(rig, hold):
    view = await play_out(await rig.game())
    await rig.start()
    hold.set()
    verify_record((await rig.call("GetGame", game_id=view.game_id)).record)


async def test_a_token_waits_for_its_game_to_be_read_while_other_tables_go_on(rig, hold):
    hold.set()
    ann, *_ = players = await rig.game()
    prompt = await ann.answer()
    await play_out(players)
    await rig.call("ListGames")
    await rig.start()
    hold.clear()
    resend = ann.call("Act", prompt_id=prompt.id, move=prompt.default_move)
    calls = [asyncio.ensure_future(each) for each in (ann.look(), ann.call("Rematch"), resend)]
    await rig.game(table="other")
    assert not any(call.done() for call in calls)
    hold.set()
    assert (await asyncio.gather(*calls))[0].events == ann.watcher.events


async def test_a_dropped_game_is_deleted_part_by_part(rig):
    players = await rig.game()
    for _ in range(18):
        await players[0].call("Say", text="a secret")
    for player in players:
        await player.call("LeaveTable")
    await eventually(lambda: not rig.registry.open)
    stored, sizes = rig.registry._journal, []
    while stored.tables_finished_before(1, limit=1):
        sizes.append(sum(map(len, stored.changes(1))))
        rig.clock.advance(1)
    assert len(sizes) > 1 and sizes == sorted(set(sizes), reverse=True)
    assert not list(stored.changes(1))
