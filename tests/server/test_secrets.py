import logging
import stat

from elf import v1 as pb
from tests.rules.positions import deal, predict
from tests.server.rig import play_out, refused


async def all_that_others_get(rig, prediction, whisper):
    """Ann has a prediction, eleven cards and a whisper. What can Cem and a spectator learn?"""
    ann, ben, cem = await rig.game()
    sam = await rig.join("sam", spectator=True)
    await ann.answer(prediction)
    await ben.answer()
    await cem.answer()
    await ann.answer(deal([0] * 11))
    await ann.call("Say", text=whisper, to=["ben"])
    await ann.answer()
    got = [await rig.call("ListTables")]
    for viewer in (cem, sam):
        for after in (0, 9):
            response = (await viewer.watch(after_event=after)).responses[0]
            response.view.game_id, response.view.commitment = "", b""
            for event in response.events:
                if event.HasField("started"):
                    event.started.commitment = b""
            got.append(response)
    act = cem.call("Act", prompt_id=1, move=predict(0, 0, 0))
    got.append(str(await refused(act, "FAILED_PRECONDITION", "NO_SUCH_PROMPT")))
    await refused(
        rig.call("GetGame", game_id=ann.watcher.view.game_id), "NOT_FOUND", "NO_SUCH_GAME"
    )
    hand = list(ann.watcher.view.hand)
    await play_out([ann, ben, cem])
    return got, hand


async def test_games_that_differ_only_in_secrets_give_the_same_responses(rig):
    one, hand = await all_that_others_get(rig, predict(0, 0, 0), "trust me")
    other, other_hand = await all_that_others_get(rig, predict(11, 5, 7), "I lied to cem")
    assert hand != other_hand
    assert one == other


async def test_the_log_tells_tables_joins_absences_and_results_and_no_secret(rig, caplog):
    caplog.set_level(logging.INFO)
    ann, ben, cem = await rig.game(round_limit=1)
    await ann.call("Say", text="a whisper", to=["ben"])
    await cem.watcher.close()
    await ann.until(lambda view: not view.players[2].connected)
    await cem.call("LeaveTable")
    game = (await play_out([ann, ben])).game_id
    assert [line for line in caplog.messages if line.startswith("table")] == [
        "table 't': opened",
        "table 't': 'ann' joined",
        "table 't': 'ben' joined",
        "table 't': 'cem' joined",
        f"table 't': game {game} started",
        "table 't': 'cem' disconnected",
        "table 't': 'cem' left; the stand-in plays",
        f"table 't': game {game} won by 'ann', 'ben', 'cem'",
    ]


async def test_only_its_owner_can_read_the_data_and_no_token_is_in_it(rig):
    await rig.call("CreateTable", table="t")
    ann = await rig.join("ann", request_id="my-secret-request-id")
    stored = b"".join(file.read_bytes() for file in rig.data.iterdir())
    assert b'"ann"' in stored
    assert ann.token.rpartition(".")[2].encode() not in stored
    assert b"my-secret-request-id" not in stored
    for path in [rig.data, *rig.data.iterdir()]:
        assert stat.S_IMODE(path.stat().st_mode) & 0o077 == 0


async def test_fields_from_a_later_version_are_not_passed_on(rig):
    settings = pb.Settings.FromString(b"\xfa\x01\x05hello")
    await rig.call("CreateTable", table="t", settings=settings)
    assert b"hello" not in (await rig.call("ListTables")).SerializeToString()
