import pytest

from elf import v1 as pb
from tests.server.rig import Member, eventually, play_out, refused


async def rematch(member, ready=True):
    again = Member(member.rig, (await member.call("Rematch", ready=ready)).token)
    await again.watch()
    return again


async def test_a_rematch_has_the_same_name_and_the_settings_as_first_given(rig):
    ann, *_ = await rig.finished_game(seats=0, bots=[0], tie=pb.TIE_CHALLENGER)
    view = (await rematch(ann)).watcher.view
    assert view.settings == pb.Settings(first_challenger=0, round_limit=1, tie=pb.TIE_CHALLENGER)
    assert (view.table, view.awaited, view.players[0].bot) == ("t", ["ben", "cem"], True)
    assert view.game_id != ann.watcher.view.game_id


async def test_a_rematch_is_safe_to_resend_also_after_it_started_and_a_restart(rig):
    players = await rig.finished_game()
    first = [await player.call("Rematch", ready=True) for player in players]
    await rig.start()
    assert [await player.call("Rematch", ready=True) for player in players] == first


async def test_there_is_no_rematch_before_the_result(rig):
    ann, *_ = await rig.game()
    await refused(ann.call("Rematch"), "FAILED_PRECONDITION", "GAME_NOT_OVER")


async def test_a_rematch_waits_until_each_earlier_player_has_come_or_declined(rig):
    *keen, dua = await rig.finished_game(4, seats=0)
    *_, cem = [await rematch(player) for player in keen]
    assert (cem.watcher.view.phase, cem.watcher.view.awaited) == (pb.PHASE_WAITING, ["dua"])
    await dua.call("LeaveTable")
    await cem.until(lambda view: view.phase == pb.PHASE_PREDICT)


async def test_who_declined_before_the_first_rematch_call_is_not_awaited(rig):
    ann, ben, _ = await rig.finished_game()
    await ben.call("LeaveTable")
    await rig.start()
    assert (await rematch(ann)).watcher.view.awaited == ["cem"]


async def test_a_rematch_waits_no_longer_than_the_away_time(rig):
    ann, *_ = await rig.finished_game()
    again = await rematch(ann)
    rig.clock.advance(60)
    await again.until(lambda view: not view.awaited)


async def test_a_spectator_who_asks_for_the_rematch_gets_a_seat(rig):
    players = await rig.game(round_limit=1, seats=0)
    sam = await rig.join("sam", spectator=True)
    await play_out(players)
    assert (await rematch(sam)).watcher.view.players[0].name == "sam"


async def test_a_token_answers_for_a_day_and_the_record_stays(rig):
    ann, *_ = await rig.finished_game()
    await rig.start()
    assert (await ann.look()).events == ann.watcher.events
    rig.clock.advance(24 * 3600 + 1)
    await refused(ann.call("Rematch"), "UNAUTHENTICATED", "UNKNOWN_TOKEN")
    await eventually(lambda: not list(rig.registry._journal.changes(1)))
    record = (await rig.call("GetGame", game_id=ann.watcher.view.game_id)).record
    assert record.result == ann.watcher.view.result


async def test_finished_games_are_listed_newest_first(rig):
    for name in "abc":
        await rig.finished_game(table=name)
    first = await rig.call("ListGames", page_size=2)
    last = await rig.call("ListGames", page_size=2, page_token=first.next_page_token)
    assert [game.table for game in [*first.games, *last.games]] == ["c", "b", "a"]
    assert (last.next_page_token, last.games[0].rounds) == ("", 1)


@pytest.mark.parametrize("started", [False, True])
async def test_a_rematch_leaves_a_quick_match_of_strangers_alone(rig, started):
    group = [await rig.join(name, "", ready=True) for name in ("ann", "ben", "cem")]
    for player in group:
        await player.watch()
    await play_out(group)
    await rig.start()
    for name in ("x", "y", "z"):
        assert (await rig.call("JoinTable", name=name, ready=started)).table == "table-1"
    await group[0].call("Rematch", ready=True)
    await rig.start()
    *_, cem = [await rematch(player) for player in group]
    view = await cem.until(lambda view: view.phase == pb.PHASE_PREDICT)
    assert [player.name for player in view.players] == ["ann", "ben", "cem"]


async def test_a_rematch_keeps_its_settings_when_a_stranger_took_the_name(rig):
    ann, ben, cem = await rig.finished_game()
    await rig.table(1, tie=pb.TIE_CHALLENGER)
    await rematch(ann)
    await cem.call("LeaveTable")
    view = (await rematch(ben)).watcher.view
    assert (view.table, len(view.players), view.awaited) == ("t-2", 2, [])
    assert view.settings == pb.Settings(seats=3, first_challenger=0, round_limit=1)


async def test_a_rematch_takes_the_table_that_a_friend_has_made_again(rig):
    ann, *_ = await rig.finished_game(seats=0)
    await rig.call("CreateTable", table="t", settings={"first_challenger": 0, "round_limit": 1})
    await rig.join("eva")
    assert [player.name for player in (await rematch(ann)).watcher.view.players] == ["eva", "ann"]
