from elf import v1 as pb
from tests.server.rig import eventually, play_out, predict_all, refused

AWAY = 60


async def goes_away(player, witness):
    seat = player.watcher.view.seat
    await player.watcher.close()
    return (await witness.until(lambda view: not view.players[seat].connected)).players[seat]


def makers(watcher, kind, seat):
    events = [event for event in watcher.events if event.HasField(kind)]
    return [event.made_by for event in events if getattr(event, kind).seat == seat]


async def test_everyone_sees_who_is_away_and_the_time_left(rig):
    ann, _, cem = await rig.game()
    away = await goes_away(cem, ann)
    assert away.time_left.ToMilliseconds() == 60_000
    assert not away.stand_in
    await cem.watch()
    await ann.until(lambda view: not view.players[2].HasField("time_left"))


async def test_a_seat_that_stays_away_gets_a_stand_in_which_plays_default_moves(rig):
    ann, ben, cem = await rig.game()
    await goes_away(cem, ann)
    rig.clock.advance(AWAY - 1)
    assert not (await ann.look()).view.players[2].stand_in
    rig.clock.advance(1)
    view = await play_out([ann, ben])
    assert view.players[2].stand_in
    assert set(makers(ann.watcher, "passed", 2)) == {pb.MADE_BY_STAND_IN}
    assert set(makers(ann.watcher, "passed", 1)) == {pb.MADE_BY_PLAYER}


async def test_a_new_stream_gets_the_seat_back(rig):
    ann, ben, cem = await rig.game()
    await goes_away(cem, ann)
    rig.clock.advance(AWAY)
    await ann.until(lambda view: view.players[2].has_predicted)
    assert not (await cem.watch()).view.players[2].stand_in
    await play_out([ann, ben, cem])
    assert set(makers(ann.watcher, "passed", 2)) == {pb.MADE_BY_PLAYER}


async def test_who_leaves_a_game_gets_the_stand_in_at_once_and_can_come_back(rig):
    ann, _, cem = await rig.game()
    await cem.call("LeaveTable")
    await ann.until(lambda view: view.players[2].stand_in and view.players[2].has_predicted)
    await cem.call("SetReady")
    await ann.until(lambda view: not view.players[2].stand_in)


async def test_the_game_and_its_clocks_pause_while_no_seat_is_connected(rig):
    ann, *_ = await rig.game(watch=False, bots=(0, 1, 2), move_seconds=1)
    sam = await rig.join("sam", spectator=True)
    assert (await sam.watch()).view.paused
    rig.clock.advance(AWAY)
    view = (await sam.look()).view
    assert view.time_left.ToMilliseconds() == 1000
    assert not any(player.stand_in for player in view.players)
    await ann.watch()
    rig.clock.advance(AWAY)
    await sam.until(lambda view: not view.paused and view.players[1].stand_in)


async def test_bots_do_not_finish_a_game_while_its_people_are_disconnected(rig):
    ann, bot, other_bot = await rig.game(bots=(1, 2))
    await goes_away(ann, bot)
    rig.clock.advance(AWAY)
    view = (await bot.look()).view
    assert view.paused and not view.players[0].stand_in
    await ann.call("LeaveTable")
    assert (await play_out([bot, other_bot])).HasField("result")


async def test_a_game_that_stays_paused_is_dropped(rig):
    ann, *_ = await rig.game(watch=False)
    rig.clock.advance(24 * 3600 - 1)
    assert await rig.listed()
    rig.clock.advance(1)
    await eventually(lambda: not rig.registry.open)
    await refused(ann.call("Watch").read(), "UNAUTHENTICATED", "UNKNOWN_TOKEN")


async def test_a_vanished_player_frees_the_seat_and_the_name(rig):
    await rig.table(1, watch=False)
    rig.clock.advance(AWAY)
    watcher = await (await rig.join("ann")).watch()
    assert watcher.told("left") == [pb.Left(name="ann", seat=0, timed_out=True)]


async def test_hurry_shows_to_all_and_ends_with_the_move(rig):
    ann, ben, cem = await rig.game()
    await cem.answer()
    await ann.call("Hurry")
    view = await ben.until(lambda view: view.players[1].hurried)
    assert [player.hurried for player in view.players] == [False, True, False]
    assert view.prompt.time_left.ToMilliseconds() == 60_000
    await ben.answer()
    view = await ann.until(lambda view: view.players[1].has_predicted)
    assert not view.players[1].hurried and not view.players[1].HasField("time_left")


async def test_a_hurried_player_counts_as_away_even_if_connected(rig):
    players = ann, ben, _ = await rig.game()
    await predict_all(players)
    await ben.call("Hurry")
    rig.clock.advance(AWAY)
    view = await ben.until(lambda view: view.phase == pb.PHASE_DUEL)
    assert view.players[0].stand_in and view.players[0].connected
    await ann.call("SetReady")
    await ben.until(lambda view: not view.players[0].stand_in)


async def test_hurry_at_a_waiting_table_frees_the_seat_of_who_is_not_ready(rig):
    *ready, slow = await rig.table(4)
    for player in ready:
        await player.call("SetReady", ready=True)
    await ready[0].call("Hurry")
    rig.clock.advance(AWAY)
    await refused(slow.watcher.ended, "UNAUTHENTICATED", "SEAT_FREED")
    await ready[0].until(lambda view: view.phase == pb.PHASE_PREDICT)


async def test_the_move_clock_plays_the_default_move_also_after_a_restart(rig):
    ann, ben, _ = await rig.game(move_seconds=1, watch=False)
    await rig.start()
    prompt = (await ann.watch()).view.prompt
    assert prompt.time_left.ToMilliseconds() == 1000
    await ben.call("Act", prompt_id=2, move=pb.Move(predict={"stones": [0, 0, 0]}))
    rig.clock.advance(1)
    await ann.until(lambda view: view.phase == pb.PHASE_DEAL)
    rig.clock.advance(1)
    await ann.until(lambda view: view.phase == pb.PHASE_CHALLENGE)
    assert makers(ann.watcher, "predicted", 0) == [pb.MADE_BY_CLOCK]
    assert makers(ann.watcher, "predicted", 1) == [pb.MADE_BY_PLAYER]
    assert makers(ann.watcher, "dealt", 0) == [pb.MADE_BY_CLOCK]
    late = ann.call("Act", prompt_id=prompt.id, move=pb.Move(predict={"stones": [9, 9, 9]}))
    await refused(late, "FAILED_PRECONDITION", "ALREADY_DECIDED")


async def test_each_decision_gets_the_full_time(rig):
    players = ann, *_ = await rig.game(move_seconds=3600)
    await predict_all(players)
    rig.clock.advance(100)
    await ann.answer()
    assert ann.watcher.view.time_left.ToSeconds() == 3600
    rig.clock.advance(10)
    await ann.call("Say", text="thinking")
    await eventually(lambda: ann.watcher.told("said"))
    assert ann.watcher.view.time_left.ToSeconds() == 3590


async def test_a_missed_prediction_is_a_likely_one_that_nobody_can_work_out(rig):
    missed = []
    for table in "abcdefgh":
        ann, *_ = await rig.game(table=table, move_seconds=1)
        rig.clock.advance(1)
        missed.append(tuple((await ann.until(lambda view: view.prediction)).prediction))
    assert len(set(missed)) > 2 and set(sum(missed, ())) == {1, 2, 3}
