"""A table that lasts several games: its tally, its house rules, and talk between the games."""

import pytest

from elf import v1 as pb
from tests.rules.positions import predict
from tests.server.rig import Member, eventually, play_out, refused


async def follow(member, **fields):
    again = Member(member.rig, (await member.call("Rematch", **fields)).token)
    await again.watch()
    return again


async def won_by(players, *winners):
    """Seat 0 takes the only stone of a game of one round."""
    for player in players:
        right = [1] + [0] * (len(players) - 1)
        await player.answer(predict(*(right if player in winners else [5] * len(players))))
    return await play_out(players)


def tally(view):
    return [(line.name, line.games) for line in view.wins]


async def test_the_tally_is_the_same_for_all_through_restarts_and_changes_of_seat(rig):
    first = await rig.game(round_limit=1)
    assert tally(await won_by(first, first[1])) == [("ben", 1)]
    await rig.start()
    second = [await follow(player, ready=True) for player in reversed(first)]
    assert tally(await won_by(second, *second[:2])) == [("ben", 2), ("cem", 1)]
    await follow(second[0])
    await rig.start()
    assert tally((await (await rig.join("sam", spectator=True)).look()).view) == [
        ("ben", 2),
        ("cem", 1),
    ]


async def test_a_new_table_of_the_same_name_has_no_tally(rig):
    await rig.finished_game()
    assert not (await rig.table(1))[0].watcher.view.wins


async def test_those_at_the_result_talk_and_see_the_rematch_fill_and_then_take_their_seat(rig):
    old_ann, old_ben, old_cem = await rig.finished_game()
    ann, ben = await follow(old_ann, spectator=True), await follow(old_ben, spectator=True)
    await ann.call("Say", text="good game")
    cem = await follow(old_cem, ready=True)
    view = await ben.until(lambda view: len(view.players) == 1)
    assert (view.awaited, view.HasField("seat")) == (["ann", "ben"], False)
    assert [said.text for said in ben.watcher.told("said")] == ["good game"]
    assert (await old_ben.call("Rematch", ready=True)).token == ben.token
    assert (await ben.until(lambda view: view.seat == 1)).spectators == ["ann"]
    await rig.start()
    assert (await old_ben.call("Rematch", spectator=True)).token == ben.token
    await old_ann.call("Rematch", ready=True)
    await ben.watch()
    await cem.watch()
    view = (await ann.watch()).view
    assert (view.phase, view.seat, view.prompt.id) == (pb.PHASE_PREDICT, 2, 3)


async def three_are_ready_and_one_looks_on(rig):
    *keen, dua = await rig.finished_game(4, seats=0)
    slow = await follow(dua, spectator=True)
    return [await follow(player, ready=True) for player in keen][-1], slow


async def test_a_player_who_looks_on_stays_awaited_until_someone_hurries(rig):
    cem, dua = await three_are_ready_and_one_looks_on(rig)
    rig.clock.advance(3600)
    assert (await cem.look()).view.awaited == ["dua"]
    await cem.call("Hurry")
    await dua.until(lambda view: view.time_left.seconds == 60)
    rig.clock.advance(60)
    assert len((await dua.until(lambda view: view.phase == pb.PHASE_PREDICT)).players) == 3


@pytest.mark.parametrize("how", ["leaves", "vanishes"])
async def test_nobody_waits_for_one_who_looked_on_and_is_gone(rig, how):
    cem, dua = await three_are_ready_and_one_looks_on(rig)
    if how == "leaves":
        await dua.call("LeaveTable")
    else:
        await dua.watcher.close()
        await eventually(lambda: not rig.registry.named("t").state.followers())
        rig.clock.advance(60)
    await cem.until(lambda view: view.phase == pb.PHASE_PREDICT)


async def test_a_table_at_which_all_only_talk_is_not_dropped_as_empty(rig):
    old, *_ = await rig.finished_game()
    ann = await follow(old, spectator=True)
    rig.clock.advance(3600)
    await ann.until(lambda view: view.awaited == ["ann"])
    rig.clock.advance(3600)
    assert (await old.call("Rematch")).token == ann.token


async def test_house_rules_change_for_all_leave_bots_ready_and_last_into_the_rematch(rig):
    players = ann, *bots = await rig.table(3, bots=(1, 2), tie=pb.TIE_CHALLENGER)
    for bot in bots:
        await bot.call("SetReady", ready=True)
    settings = pb.Settings(round_limit=1, no_offers=True)
    for _ in range(2):
        await ann.call("ChangeSettings", settings=settings)
    await rig.start()
    for player in players:
        assert (await player.watch()).told("settings_changed") == [
            pb.SettingsChanged(name="ann", settings=settings)
        ]
    await ann.call("SetReady", ready=True)
    assert (await play_out(players)).round == 1
    assert (await follow(ann)).watcher.view.settings == settings


async def test_house_rules_stay_when_a_change_would_be_unfair_or_would_not_fit(rig):
    ann, *_ = await rig.table(4)
    quick, (playing, *_) = await rig.join("eva", ""), await rig.game(table="on")
    for who, settings, code, reason in [
        (ann, {"seats": 3}, "FAILED_PRECONDITION", "TOO_MANY_SEATED"),
        (ann, {"stones": 4}, "FAILED_PRECONDITION", "TOO_MANY_SEATED"),
        (ann, {"seats": 31}, "INVALID_ARGUMENT", "BAD_SETTING"),
        (quick, {"seats": 3}, "FAILED_PRECONDITION", "QUICK_MATCH"),
        (playing, {"seats": 4}, "FAILED_PRECONDITION", "GAME_STARTED"),
    ]:
        await refused(who.call("ChangeSettings", settings=settings), code, reason)
    assert not (await ann.look()).told("settings_changed")


async def test_new_house_rules_take_back_the_readiness_of_people(rig):
    ann, ben, bot, _ = await rig.table(4, bots=[2])
    for player in (ben, bot):
        await player.call("SetReady", ready=True)
    await ann.call("ChangeSettings", settings={"seats": 5})
    view = await ben.until(lambda view: view.settings.seats == 5)
    assert [player.ready for player in view.players] == [False, False, True, False]


async def test_a_game_does_not_start_while_a_person_whose_stream_has_closed_is_away(rig):
    ann, ben, cem = await rig.table(3)
    await cem.call("SetReady", ready=True)
    await cem.watcher.close()
    await ann.until(lambda view: not view.players[2].connected)
    for player in (ann, ben):
        await player.call("SetReady", ready=True)
    assert (await ann.look()).view.phase == pb.PHASE_WAITING
    assert (await cem.watch()).view.phase == pb.PHASE_PREDICT


async def test_those_who_played_have_the_first_right_and_who_asked_the_next(rig):
    players = await rig.game(round_limit=1)
    lea, sam = [await rig.join(name, spectator=True) for name in ("lea", "sam")]
    await lea.call("AskForSeat")
    await play_out(players)
    await refused(lea.call("Rematch"), "FAILED_PRECONDITION", "TABLE_FULL")
    lea, sam = await follow(lea, spectator=True), await follow(sam, spectator=True)
    for watcher in (sam, lea):
        await watcher.call("AskForSeat")
    assert (await lea.look()).view.awaited == ["ann", "ben", "cem", "lea"]
    assert [each.name for each in (await rig.listed())["t"].expected][:3] == ["ann", "ben", "cem"]
    await refused(rig.join("eva"), "FAILED_PRECONDITION", "TABLE_FULL")
    await players[1].call("LeaveTable")
    view = await lea.until(lambda view: view.HasField("seat"))
    assert (view.awaited, view.wanting_seats) == (["ann", "cem"], ["sam"])


async def test_nobody_waits_for_one_whom_the_stand_in_had_replaced(rig):
    ann, ben, cem = await rig.game(round_limit=1)
    await cem.watcher.close()
    await ann.until(lambda view: not view.players[2].connected)
    rig.clock.advance(60)
    await play_out([ann, ben])
    view = (await follow(ann)).watcher.view
    assert (view.awaited, view.expected[0].time_left.seconds) == (["ben"], 60)


async def test_an_evening_outlasts_a_break_of_twelve_hours(rig):
    first = await rig.game(round_limit=1, tie=pb.TIE_CHALLENGER)
    await won_by(first, first[1])
    second = [
        await follow(first[0]),
        await follow(first[1]),
        await follow(first[2], spectator=True),
    ]
    for member in second:
        await member.watcher.close()
    await eventually(lambda: not rig.metrics.streams)
    for _hour in range(12):
        rig.clock.advance(3600)
        await rig.listed()
    await rig.start()
    view = (await second[1].watch()).view
    assert ([player.name for player in view.players], view.awaited) == (["ann", "ben"], ["cem"])
    assert (view.table, tally(view), view.settings.tie) == ("t", [("ben", 1)], pb.TIE_CHALLENGER)
    assert (await first[2].call("Rematch")).token == second[2].token


async def test_a_game_whose_people_are_gone_frees_its_name_and_can_be_resumed(rig):
    ann, bot, _ = await rig.game(bots=(1, 2))
    await ann.watcher.close()
    await bot.until(lambda view: view.paused)
    waiting = await (await rig.join("sam", spectator=True)).watch()
    rig.clock.advance(60)
    await refused(waiting.ended, "UNAUTHENTICATED", "TABLE_DROPPED")
    await rig.start()
    assert await rig.listed(with_abandoned=False) == {} and (await rig.listed())["t"].abandoned
    await rig.table(1)
    view = (await ann.watch()).view
    assert (view.table, view.prompt.id) == ("t-2", 1)
    await rig.start()
    assert {name: len(t.players) for name, t in (await rig.listed(False)).items()} == {
        "t-2": 3,
        "t": 1,
    }
