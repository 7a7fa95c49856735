from elf import v1 as pb
from tests.server.rig import eventually, refused


async def heard(member):
    return [(said.name, said.text, list(said.to)) for said in (await member.look()).told("said")]


async def test_everyone_hears_a_line_as_it_was_typed(rig):
    ann, _ = await rig.table(2)
    sam = await rig.join("sam", spectator=True)
    await sam.call("Say", text=" <b>R&D</b> ")
    await eventually(lambda: ann.watcher.told("said"))
    assert await heard(ann) == await heard(sam) == [("sam", " <b>R&D</b> ", [])]


async def test_all_see_a_whisper_happen_and_only_sender_and_receivers_get_its_text(rig):
    ann, ben, cem = await rig.game()
    sam = await rig.join("sam", spectator=True)
    await ann.call("Say", text="help me", to=["BEN", "ben"])
    assert await heard(ann) == await heard(ben) == [("ann", "help me", ["ben"])]
    assert await heard(cem) == await heard(sam) == [("ann", "", ["ben"])]


async def test_a_whisper_does_not_pass_to_whoever_takes_the_seat_or_the_name(rig):
    ann, ben, cem = await rig.table(3)
    await ann.call("Say", text="help me", to=["ben"])
    await ben.call("LeaveTable")
    new_ben = await rig.join("ben")
    await rig.start()
    assert await heard(cem) == await heard(new_ben) == [("ann", "", ["ben"])]


async def test_a_whisper_goes_to_players_only(rig):
    (ann,) = await rig.table(1)
    await rig.join("sam", spectator=True)
    for to in (["sam"], ["ann", "nobody"], [""], ["x" * 50_000], ["ann"] * 31):
        await refused(ann.call("Say", text="hi", to=to), "INVALID_ARGUMENT", "BAD_RECEIVER")
    await refused(ann.call("Say", text="\x1b[2J"), "INVALID_ARGUMENT", "BAD_TEXT")
    assert await heard(ann) == []


async def test_a_resent_line_is_said_once_also_across_a_restart(rig):
    (ann,) = await rig.table(1)
    for _ in range(2):
        await ann.call("Say", text="hi", request_id="0123456789abcdef")
        await rig.start()
    assert await heard(ann) == [("ann", "hi", [])]


async def test_the_result_is_the_last_word(rig):
    ann, *_ = await rig.finished_game()
    await refused(ann.call("Say", text="gg"), "FAILED_PRECONDITION", "GAME_OVER")


async def test_a_remark_goes_where_its_text_goes_also_across_a_restart(rig):
    ann, ben, cem = await rig.game()
    await ann.call("Say", text="thanks", remark=pb.REMARK_THANKS, to=["ben"])
    await rig.start()
    remarks = [(await each.look()).told("said")[0].remark for each in (ann, ben, cem)]
    assert remarks == [pb.REMARK_THANKS, pb.REMARK_THANKS, pb.REMARK_UNSPECIFIED]
