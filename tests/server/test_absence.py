import asyncio

from elf import v1 as pb
from tests.server.rig import eventually, play_out, predict_all, refused

AWAY = 0.3


async def game_with_short_absence(rig, **options):
    """Seats everyone first, so that a slow machine does not lose them their seats."""
    players = await rig.game(watch=False, **options)
    await rig.start(away_seconds=AWAY)
    return players


async def connect(*players):
    await asyncio.gather(*(player.watch() for player in players))


async def let_a_countdown_run_out(rig):
    """Waits until a spectator who never connects has lost the place."""
    table = rig.registry.named("t").state
    await rig.join("ghost", spectator=True)
    await eventually(lambda: not table.named("ghost"))


def makers(watcher, kind, seat):
    events = [event for event in watcher.events if event.HasField(kind)]
    return [event.made_by for event in events if getattr(event, kind).seat == seat]


async def test_everyone_sees_who_is_away_and_the_time_left(rig):
    ann, _, cem = await rig.game()
    await cem.watcher.close()
    away = (await ann.until(lambda view: not view.players[2].connected)).players[2]
    assert 0 < away.time_left.ToMilliseconds() <= 60_000
    assert not away.stand_in
    await cem.watch()
    await ann.until(lambda view: not view.players[2].HasField("time_left"))


async def test_a_seat_that_stays_away_gets_a_stand_in_which_plays_default_moves(rig):
    ann, ben, _ = await game_with_short_absence(rig)
    await connect(ann, ben)
    view = await play_out([ann, ben])
    assert view.players[2].stand_in
    assert view.result.predictions[2].stones == [3, 3, 3]
    assert set(makers(ann.watcher, "passed", 2)) == {pb.MADE_BY_STAND_IN}
    assert set(makers(ann.watcher, "passed", 1)) == {pb.MADE_BY_PLAYER}


async def test_a_new_stream_gets_the_seat_back(rig):
    ann, ben, cem = await game_with_short_absence(rig)
    await connect(ann, ben)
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
    ann, *_ = await game_with_short_absence(rig, bots=(0, 1, 2), move_seconds=1)
    sam = await rig.join("sam", spectator=True)
    assert (await sam.watch()).view.paused
    await let_a_countdown_run_out(rig)
    view = (await sam.look()).view
    assert view.time_left.ToMilliseconds() == 1000
    assert not any(player.stand_in for player in view.players)
    await ann.watch()
    await sam.until(lambda view: not view.paused and view.players[1].stand_in)


async def test_bots_do_not_finish_a_game_while_its_people_are_disconnected(rig):
    ann, bot, other_bot = await game_with_short_absence(rig, bots=(1, 2))
    await connect(bot, other_bot)
    await let_a_countdown_run_out(rig)
    view = (await bot.look()).view
    assert view.paused and not view.players[0].stand_in
    await ann.call("LeaveTable")
    assert (await play_out([bot, other_bot])).HasField("result")


async def test_a_game_that_stays_paused_is_dropped(rig):
    ann, *_ = await rig.game()
    await rig.start(pause_seconds=0.1)
    await eventually(lambda: not rig.registry.open)
    await refused(ann.call("Watch").read(), "UNAUTHENTICATED", "UNKNOWN_TOKEN")


async def test_a_vanished_player_frees_the_seat_and_the_name(rig):
    await rig.start(away_seconds=AWAY)
    await rig.table(1, watch=False)
    table = rig.registry.named("t").state
    await eventually(lambda: not table.players)
    watcher = await (await rig.join("ann")).watch()
    assert watcher.told("left") == [pb.Left(name="ann", seat=0, timed_out=True)]


async def test_hurry_shows_to_all_and_ends_with_the_move(rig):
    ann, ben, cem = await rig.game()
    await cem.answer()
    await ann.call("Hurry")
    view = await ben.until(lambda view: view.players[1].hurried)
    assert [player.hurried for player in view.players] == [False, True, False]
    assert 0 < view.prompt.time_left.ToMilliseconds() <= 60_000
    await ben.answer()
    view = await ann.until(lambda view: view.players[1].has_predicted)
    assert not view.players[1].hurried and not view.players[1].HasField("time_left")


async def test_a_hurried_player_counts_as_away_even_if_connected(rig):
    players = ann, ben, _ = await game_with_short_absence(rig)
    await connect(*players)
    await predict_all(players)
    await ben.call("Hurry")
    view = await ben.until(lambda view: view.phase == pb.PHASE_DUEL)
    assert view.players[0].stand_in and view.players[0].connected
    await ann.call("SetReady")
    await ben.until(lambda view: not view.players[0].stand_in)


async def test_hurry_at_a_waiting_table_frees_the_seat_of_who_is_not_ready(rig):
    await rig.start(away_seconds=1)
    *ready, slow = await rig.table(4)
    for player in ready:
        await player.call("SetReady", ready=True)
    await ready[0].call("Hurry")
    await refused(slow.watcher.ended, "UNAUTHENTICATED", "SEAT_FREED")
    await ready[0].until(lambda view: view.phase == pb.PHASE_PREDICT)


async def test_the_move_clock_plays_the_default_move_also_after_a_restart(rig):
    ann, ben, _ = await rig.game(move_seconds=1, watch=False)
    await rig.start()
    prompt = (await ann.watch()).view.prompt
    assert 0 < prompt.time_left.ToMilliseconds() <= 1000
    await ben.call("Act", prompt_id=2, move=pb.Move(predict={"stones": [0, 0, 0]}))
    view = await ann.until(lambda view: view.phase == pb.PHASE_CHALLENGE)
    assert view.prediction == [3, 3, 3]
    assert makers(ann.watcher, "predicted", 0) == [pb.MADE_BY_CLOCK]
    assert makers(ann.watcher, "predicted", 1) == [pb.MADE_BY_PLAYER]
    assert makers(ann.watcher, "dealt", 0) == [pb.MADE_BY_CLOCK]
    late = ann.call("Act", prompt_id=prompt.id, move=pb.Move(predict={"stones": [1, 1, 1]}))
    await refused(late, "FAILED_PRECONDITION", "ALREADY_DECIDED")


async def test_each_decision_gets_the_full_time(rig):
    players = ann, *_ = await rig.game(move_seconds=3600)
    await predict_all(players)
    await ann.answer()
    challenge = ann.watcher.view.time_left.ToMilliseconds()
    await ann.call("Say", text="thinking")
    await eventually(lambda: ann.watcher.told("said"))
    assert 3_590_000 < ann.watcher.view.time_left.ToMilliseconds() <= challenge <= 3_600_000
