"""What the server adds to the rules of offers: storing, resending, and who is woken."""

import pytest

from elf import v1 as pb
from elf_rules import verify_record
from tests.rules.positions import (
    STAY_OUT,
    award_to,
    deal_to,
)
from tests.server.rig import eventually, play_out, predict_all, refused, writes_fail

REQUEST = "0123456789abcdef"


async def in_round_one(rig, **options):
    await predict_all(players := await rig.game(**options))
    return players


def make(member, round=1, **fields):
    return member.call("MakeOffer", round=round, **{"give": award_to(), "ask": STAY_OUT} | fields)


async def test_offers_are_the_same_for_all_and_after_a_restart_and_end_in_the_record(rig):
    players = ann, ben, cem = await in_round_one(rig, round_limit=1)
    sam = await rig.join("sam", spectator=True)
    assert (await make(ann, to_seat=1)).offer_id == 1
    await make(ann)
    await ben.call("AnswerOffer", offer_id=1, accept=True)
    await cem.call("AnswerOffer", offer_id=2, accept=False)
    before = (await sam.look()).view.offers
    assert [each.state for each in before] == [pb.OFFER_STATE_BINDING, pb.OFFER_STATE_OPEN]
    await rig.start()
    for viewer in (*players, sam):
        assert (await viewer.watch()).view.offers == before
    view = await play_out(players)  # Ben passes, and Ann keeps the stone.
    assert [(p.kept, p.broken) for p in view.players] == [(0, 1), (1, 0), (0, 0)]
    await sam.watcher.ended
    for kind in ("offered", "answered", "settled"):
        assert len(sam.watcher.told(kind)) == 2 and sam.watcher.told(kind) == ann.watcher.told(kind)
    record = (await rig.call("GetGame", game_id=view.game_id)).record
    verify_record(record)
    assert [each.state for each in record.offers] == [pb.OFFER_STATE_BINDING, pb.OFFER_STATE_LAPSED]


async def test_a_resend_is_recognised_before_any_other_check(rig):
    players = ann, ben, _ = await in_round_one(rig, round_limit=1)
    await make(ann)
    await make(ann, request_id=REQUEST)
    await ben.call("AnswerOffer", offer_id=2, accept=True)
    await play_out(players)
    await rig.start()
    assert (await make(ann, request_id=REQUEST)).offer_id == 2
    await ben.call("AnswerOffer", offer_id=2, accept=True)
    await refused(make(ben, request_id=REQUEST), "FAILED_PRECONDITION", "WRONG_ROUND")


async def test_a_refused_offer_changes_nothing(rig):
    ann, ben, cem = await in_round_one(rig)
    sam = await rig.join("sam", spectator=True)
    await make(ann, to_seat=1)
    before = (await ann.look()).responses
    for call, code, reason in [
        (make(ann, round=2), "FAILED_PRECONDITION", "WRONG_ROUND"),
        (make(ann, round=0), "FAILED_PRECONDITION", "WRONG_ROUND"),
        (make(ann, to_seat=0), "INVALID_ARGUMENT", "BAD_OFFER"),
        (make(ann, give=STAY_OUT), "FAILED_PRECONDITION", "TERM_DECIDED"),
        (make(sam), "PERMISSION_DENIED", "PLAYERS_ONLY"),
        (sam.call("AnswerOffer", offer_id=1), "PERMISSION_DENIED", "PLAYERS_ONLY"),
        (cem.call("AnswerOffer", offer_id=1), "PERMISSION_DENIED", "NOT_YOUR_OFFER"),
        (ben.call("AnswerOffer", offer_id=2), "NOT_FOUND", "NO_SUCH_OFFER"),
    ]:
        await refused(call, code, reason)
    with writes_fail(rig):
        await refused(make(ann), "UNAVAILABLE", "CANNOT_STORE")
        await refused(ben.call("AnswerOffer", offer_id=1), "UNAVAILABLE", "CANNOT_STORE")
    assert (await ann.look()).responses == before


async def test_there_is_no_offer_before_the_start(rig):
    (ann,) = await rig.table(1)
    await refused(make(ann, round=0), "FAILED_PRECONDITION", "WRONG_ROUND")
    await refused(ann.call("AnswerOffer", offer_id=1), "NOT_FOUND", "NO_SUCH_OFFER")


async def test_an_offer_carries_nothing_but_its_terms(rig):
    ann, ben, _ = await in_round_one(rig)
    await make(ann, give=pb.Term.FromString(award_to().SerializeToString() + b"\xfa\x01\x05hello"))
    assert b"hello" not in (await ben.look()).responses[0].SerializeToString()


async def test_only_streams_that_hear_offers_are_woken_and_only_by_their_own(rig):
    players = ann, ben, _ = await in_round_one(rig, round_limit=1)
    full = [player.watcher for player in players]
    deaf = await ben.watch(only_prompts=True)
    maker, hearing, other = [await each.watch(only_prompts=True, offers=True) for each in players]
    for player, watcher in zip(players, full, strict=True):
        player.watcher = watcher
    await make(ann, to_seat=1)
    await eventually(lambda: hearing.told("offered"))
    await ben.call("AnswerOffer", offer_id=1, accept=False)
    await eventually(lambda: maker.told("answered"))
    await play_out(players)
    for watcher in deaf, hearing, other:
        await watcher.ended
    # The first response, one turn in the duel and the result.
    assert [len(watcher.responses) for watcher in (deaf, hearing, other)] == [3, 4, 3]


async def test_everyone_sees_who_hears_offers(rig):
    ann, ben, _ = await rig.game()
    hearing = await ben.watch(offers=True)
    await ann.until(lambda view: [p.hears_offers for p in view.players] == [False, True, False])
    await hearing.close()
    assert (await ann.until(lambda view: not view.players[1].hears_offers)).players[1].connected


@pytest.mark.parametrize(
    ("how", "outcome"),
    [("slow", pb.OUTCOME_KEPT), ("left", pb.OUTCOME_KEPT), ("link down", pb.OUTCOME_VOID)],
)
async def test_the_clock_keeps_a_players_word_which_counts_unless_their_link_was_down(
    rig, how, outcome
):
    ann, ben, cem = await in_round_one(rig, move_seconds=10, round_limit=1)
    await make(ann, give=deal_to(9, 1), ask=None)
    if how == "left":
        await ann.call("LeaveTable")
    if how != "slow":
        await ann.watcher.close()
        await ben.until(lambda view: not view.players[0].connected)
    if how != "left":
        rig.clock.advance(10)
    await eventually(lambda: ben.watcher.told("settled"))
    await ann.call("LeaveTable")
    view = await play_out([ben, cem])
    await rig.start()
    assert [each.outcome for each in (await ben.look()).told("settled")] == [outcome]
    verify_record((await rig.call("GetGame", game_id=view.game_id)).record)
