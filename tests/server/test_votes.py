"""The table decides: to go on, to admit a claim, to remove a player."""

import pytest

from elf import v1 as pb
from tests.rules.positions import predict
from tests.server.rig import Member, play_out, predict_all, refused
from tests.server.test_absence import goes_away

GO_ON, ADMIT, REMOVE = pb.MOTION_GO_ON, pb.MOTION_ADMIT, pb.MOTION_REMOVE


def vote(voter, name, motion, yes=True):
    return voter.call("Vote", name=name, motion=motion, yes=yes)


async def claim(rig, name):
    member = await rig.join(name, claim=True)
    await member.watch()
    return member


async def test_one_tap_goes_on_without_a_player_who_can_still_come_back(rig):
    ann, ben, cem = await rig.game()
    await refused(vote(ann, "cem", GO_ON), "FAILED_PRECONDITION", "NOT_AWAY")
    await goes_away(cem, ann)
    await refused(vote(ann, "cem", GO_ON), "FAILED_PRECONDITION", "NOT_AWAY")
    rig.clock.advance(5)
    for voter in (ann, ann, ben):
        await vote(voter, "CEM", GO_ON)
    await ben.until(lambda view: view.players[2].stand_in and view.players[2].has_predicted)
    assert ben.watcher.told("voted") == [pb.Voted(voter="ann", motion=GO_ON, name="cem", yes=True)]
    assert not (await cem.watch()).view.players[2].stand_in


async def test_one_tap_starts_a_table_that_waits_for_the_absent(rig):
    *keen, dua, _eva = await rig.finished_game(5, seats=0)
    again = [Member(rig, (await p.call("Rematch", ready=True)).token) for p in (*keen, dua)]
    for member in again:
        await member.watch()
    await goes_away(again[3], again[0])
    rig.clock.advance(5)
    for name in ("eva", "dua"):
        assert (await again[0].look()).view.phase == pb.PHASE_WAITING
        await vote(again[0], name, GO_ON)
    assert len((await again[0].until(lambda view: view.prompt.id)).players) == 3


async def test_only_people_who_are_seated_and_connected_vote_and_not_on_themselves(rig):
    ann, ben, bot, dua = await rig.game(4, bots=[2])
    await goes_away(dua, ann)
    for voter in (ben, bot, dua):
        await refused(vote(voter, "ben", REMOVE), "PERMISSION_DENIED", "MAY_NOT_VOTE")
    sam = await rig.join("sam", spectator=True)
    await refused(vote(sam, "ben", REMOVE), "PERMISSION_DENIED", "PLAYERS_ONLY")
    for name, motion in (("zed", REMOVE), ("sam", REMOVE), ("dua", ADMIT)):
        await refused(vote(ann, name, motion), "NOT_FOUND", "NO_SUCH_PLAYER")
    await refused(vote(ann, "ben", 99), "INVALID_ARGUMENT", "MALFORMED_REQUEST")
    await vote(ann, "ben", REMOVE)
    [ballot] = (await ben.until(lambda view: view.ballots)).ballots
    assert (ballot.yes, ballot.needed, ballot.time_left.seconds) == (["ann"], 2, 60)
    rig.clock.advance(60)
    await ben.until(lambda view: not view.ballots)
    assert ben.watcher.told("decided") == [pb.Decided(motion=REMOVE, name="ben")]


@pytest.mark.parametrize("started", [False, True])
async def test_more_than_half_remove_a_bot_for_good_also_across_a_restart(rig, started):
    make = rig.game(5, bots=[4], round_limit=1) if started else rig.table(5, bots=[4])
    *people, bot = await make
    for voter in people[:2]:
        await vote(voter, "eva", REMOVE)
    await rig.start()
    for member in (*people, bot):
        await member.watch()
    assert people[3].watcher.view.ballots[0].yes == ["ann", "ben"]
    await vote(people[2], "eva", REMOVE)
    await refused(bot.watcher.ended, "UNAUTHENTICATED", "REMOVED")
    await rig.start()
    for call in (bot.call("Watch").read(), bot.call("SetReady"), bot.call("Rematch")):
        await refused(call, "UNAUTHENTICATED", "REMOVED")
    for member in people:
        await member.watch()
    if started:
        await play_out(people)
        await people[0].call("Rematch")
    table = (await rig.listed())["t"]
    assert [each.name for each in (*table.players, *table.expected)] == ["ann", "ben", "cem", "dua"]


async def test_a_claim_watches_until_it_is_admitted_and_the_first_token_always_wins(rig):
    players = ann, ben, cem = await rig.game()
    await predict_all(players)
    await ann.answer()
    taken = await refused(rig.join("cem", claim=True), "ALREADY_EXISTS", "NAME_TAKEN")
    assert "claimable" not in taken.details
    hand = (await cem.until(lambda view: view.hand)).hand
    await goes_away(cem, ann)
    taken = await refused(rig.join("cem", spectator=True), "ALREADY_EXISTS", "NAME_TAKEN")
    assert taken.details["claimable"] == "true"
    other = await claim(rig, "Cem")
    await refused(other.call("Say", text="hi"), "PERMISSION_DENIED", "PLAYERS_ONLY")
    await vote(ann, "cem", ADMIT)
    await rig.start()
    for member in (ann, ben, other):
        await member.watch()
    view = other.watcher.view
    assert (view.claims, view.HasField("seat"), view.hand) == (["cem"], False, [])

    await vote(ben, "cem", ADMIT)
    view = await other.until(lambda view: view.HasField("seat"))
    assert (view.seat, view.hand, view.prediction, view.claims) == (2, hand, [3, 3, 3], [])
    for player in (ann, ann, ben, other):
        await player.answer()

    assert (await cem.watch()).view.seat == 2
    assert cem.watcher.told("returned") == [pb.Returned(name="cem", admitted_by=["ann", "ben"])]
    assert not (await other.until(lambda view: not view.HasField("seat"))).hand
    await refused(other.call("SetReady"), "PERMISSION_DENIED", "PLAYERS_ONLY")
    await play_out(players)
    await refused(other.call("Rematch"), "ALREADY_EXISTS", "NAME_TAKEN")


async def test_an_admitted_claim_has_the_wins_and_goes_on_to_the_rematch(rig):
    ann, ben, cem = await rig.game(round_limit=1)
    await cem.answer(predict(1, 0, 0))
    await goes_away(cem, ann)
    other = await claim(rig, "cem")
    for voter in (ann, ben):
        await vote(voter, "cem", ADMIT)
    await play_out([ann, ben, other])
    again = await Member(rig, (await other.call("Rematch")).token).watch()
    assert (again.view.players[0].name, again.view.wins[0].name) == ("cem", "cem")


async def test_a_claim_ends_when_the_table_says_no_or_the_player_is_back(rig):
    ann, _, cem = await rig.game()
    await goes_away(cem, ann)
    thief = await claim(rig, "cem")
    await refused(rig.join("cem", claim=True), "ALREADY_EXISTS", "NAME_TAKEN")
    await vote(ann, "cem", ADMIT, yes=False)
    await refused(thief.watcher.ended, "UNAUTHENTICATED", "REMOVED")
    await claim(rig, "cem")
    await vote(ann, "cem", ADMIT)
    view = (await cem.watch()).view
    assert (view.claims, view.ballots) == ([], [])


async def test_a_claim_that_nobody_can_admit_gets_the_seat_when_it_is_freed(rig):
    players = await rig.finished_game()
    await players[2].call("Rematch", spectator=True)
    other = await claim(rig, "cem")
    assert other.watcher.view.claims == ["cem"]
    rig.clock.advance(60)
    assert [p.name for p in (await other.until(lambda v: v.HasField("seat"))).players] == ["cem"]
