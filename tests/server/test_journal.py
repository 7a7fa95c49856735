import asyncio
import gc
import json
import shutil
import sqlite3
import weakref
from contextlib import closing
from pathlib import Path

import pytest
from google.protobuf import json_format

from elf import v1 as pb
from elf_rules import verify_record
from elf_server.lobby import registry
from elf_server.startup_error import StartupError
from elf_server.storage import migrations
from elf_server.storage.database import FILE_NAME
from tests.rules.positions import predict
from tests.server.rig import Member, eventually, play_out, predict_all, refused, writes_fail

HERE = Path(__file__).parent


def sql(rig, script):
    with closing(sqlite3.connect(rig.data / FILE_NAME)) as database:
        database.executescript(script)


@pytest.mark.parametrize("sample", ["format-1", "format-2"])
async def test_a_database_of_each_format_still_opens_whole(rig, sample):
    """Each has a waiting table, a game under way with chat, and a finished game.

    From format 2 on, there are also offers, changed settings, and a rematch with a tally.
    """
    await rig.stop()
    shutil.copy(HERE / f"{sample}.sqlite3", rig.data / FILE_NAME)
    rig.clock.date = lambda: 0  # Or the tokens of its finished game would have expired.
    await rig.start()
    stored = json.loads((HERE / f"{sample}.json").read_text("utf-8"))
    members = {name: Member(rig, token) for name, token in stored["tokens"].items()}
    for name, response in stored["responses"].items():
        then = json_format.ParseDict(response, pb.WatchResponse())
        now = await members[name].watch()
        assert now.events[: len(then.events)] == list(then.events)
        assert (now.view.hand, now.view.prompt) == (then.view.hand, then.view.prompt)
        assert now.view.offers == then.view.offers
        assert now.view.wins == then.view.wins or sample == "format-1"
    (game,) = (await rig.call("ListGames")).games
    verify_record((await rig.call("GetGame", game_id=game.game_id)).record)
    view = await play_out([members[f"playing/{name}"] for name in ("ann", "ben", "cem")])
    assert view.HasField("result")


async def test_events_and_prompt_ids_are_the_same_after_a_restart(rig):
    players = ann, *_ = await rig.game()
    await predict_all(players)
    await ann.answer()
    await ann.call("Say", text="psst", to=["cem"])
    before = [(await player.look()).responses for player in players]
    await rig.start()
    for player in players:
        await player.watch()
    assert [(await player.look()).responses for player in players] == before


async def test_a_move_that_cannot_be_stored_is_refused_unseen_and_play_goes_on_later(rig):
    players = ann, ben, _ = await rig.game()
    before = (await ben.look()).responses
    with writes_fail(rig):
        for call in (
            ann.call("Act", prompt_id=1, move=predict(1, 1, 1)),
            ann.call("Say", text="hello?"),
            ann.call("Hurry"),
            ann.call("LeaveTable"),
            rig.join("sam", spectator=True),
            rig.call("CreateTable", table="new"),
        ):
            await refused(call, "UNAVAILABLE", "CANNOT_STORE")
        assert (await ben.look()).responses == before
    assert (await play_out(players)).result.predictions[0].stones == [3, 3, 3]


async def test_what_happens_by_itself_waits_until_writes_work(rig, caplog):
    ann, _, cem = await rig.game()
    await cem.call("LeaveTable")
    await ann.until(lambda view: view.players[2].has_predicted)
    with writes_fail(rig):
        assert (await cem.watch()).view.players[2].stand_in
        await eventually(lambda: "cannot store" in caplog.text)
    rig.clock.advance(1)
    await ann.until(lambda view: not view.players[2].stand_in)


@pytest.mark.parametrize("restart", [False, True])
async def test_a_record_that_could_not_be_stored_is_stored_later(rig, restart):
    players = await rig.game(round_limit=1)
    sql(rig, "CREATE TRIGGER full BEFORE INSERT ON games BEGIN SELECT RAISE(FAIL, 'full'); END")
    view = await play_out(players)
    await refused(rig.call("GetGame", game_id=view.game_id), "UNAVAILABLE", "CANNOT_STORE")
    if restart:
        await rig.stop()
    sql(rig, "DROP TRIGGER full")
    if restart:
        await rig.start()
    assert (await rig.call("GetGame", game_id=view.game_id)).record.result == view.result


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE changes SET data = x'ff00ff' WHERE table_id = 1 AND kind = 'move'",
        "UPDATE changes SET data = x'08021202' || x'2a00' WHERE table_id = 1 AND kind = 'move'",
        "DELETE FROM changes WHERE table_id = 1 AND number = 1",
        "UPDATE tables SET settings = 'nonsense' WHERE id = 1",
    ],
)
async def test_one_unreadable_game_does_not_stop_the_others(rig, caplog, damage):
    await predict_all(await rig.game(table="bad"))
    good = await rig.game(table="good", round_limit=1)
    await rig.stop()
    sql(rig, damage)
    await rig.start()
    assert list(await rig.listed()) == ["good"]
    assert "table 'bad'" in caplog.text
    await asyncio.gather(*(player.watch() for player in good))
    assert (await play_out(good)).HasField("result")


async def test_one_unreadable_record_does_not_hide_the_others(rig):
    bad, *_ = await rig.finished_game(table="bad")
    await rig.finished_game(table="good")
    sql(rig, "UPDATE games SET summary = x'ff', record = x'ff' WHERE id = 1")
    assert [game.table for game in (await rig.call("ListGames")).games] == ["good"]
    await refused(
        rig.call("GetGame", game_id=bad.watcher.view.game_id), "NOT_FOUND", "NO_SUCH_GAME"
    )


def overwrite(rig, offset, data):
    with (rig.data / FILE_NAME).open("r+b") as file:
        file.seek(offset)
        file.write(data)


def cut_in_half(rig):
    file = rig.data / FILE_NAME
    file.write_bytes(file.read_bytes()[: file.stat().st_size // 2])


@pytest.mark.parametrize(
    ("harm", "words"),
    [
        (lambda rig: sql(rig, "PRAGMA user_version = 99"), "format 99, from a newer"),
        (lambda rig: sql(rig, "PRAGMA application_id = 0"), "not a database of Elf Steine"),
        (lambda rig: sql(rig, "DROP TABLE changes"), "damaged"),
        (lambda rig: sql(rig, "DELETE FROM server"), "damaged"),
        (lambda rig: overwrite(rig, 0, b"not a database at all"), "damaged"),
        (lambda rig: overwrite(rig, 1024 * 6, b"\xff" * 1024), "damaged"),
        (cut_in_half, "damaged"),
    ],
)
async def test_a_newer_or_damaged_database_is_refused_and_left_untouched(rig, harm, words):
    await rig.game()
    await rig.stop()
    harm(rig)
    before = {file.name: file.read_bytes() for file in rig.data.iterdir()}
    with pytest.raises(StartupError, match=words):
        await rig.start()
    assert {file.name: file.read_bytes() for file in rig.data.iterdir()} == before


async def test_finished_games_are_not_kept_in_memory_and_still_answer(rig, monkeypatch):
    monkeypatch.setattr(registry, "FINISHED_IN_MEMORY", 1)
    ann, *_ = await rig.finished_game(table="first")
    await rig.finished_game(table="second")
    assert [table.state.name for table in rig.registry._finished.values()] == ["second"]
    assert (await ann.look()).events == ann.watcher.events
    await rig.start()
    assert not rig.registry.open and not rig.registry._finished


@pytest.mark.parametrize("end", ["finished", "dropped"])
async def test_a_table_is_freed_without_waiting_for_the_garbage_collector(rig, end):
    gc.disable()
    try:
        players = await rig.game(round_limit=1)
        call = rig.stub.Play()
        await call.write(pb.PlayRequest(watch={"token": players[0].token}))
        await call.read()
        table = weakref.ref(rig.registry.named("t").state)
        if end == "finished":
            await play_out(players)
            rig.registry._finished.clear()
        else:
            rig.registry.named("t").drop("of this test")
        await eventually(lambda: table() is None)
    finally:
        gc.enable()


def version_and_tables(rig):
    with closing(sqlite3.connect(rig.data / FILE_NAME)) as database:
        tables = {name for (name,) in database.execute("SELECT name FROM sqlite_master")}
        return database.execute("PRAGMA user_version").fetchone()[0], tables


async def test_an_older_format_is_migrated_whole_or_not_at_all(rig):
    players = await rig.game(round_limit=1)
    await rig.stop()
    version, tables = version_and_tables(rig)
    migrations.SCRIPTS += "CREATE TABLE one (a);", "CREATE TABLE one (a);"
    try:
        with pytest.raises(StartupError, match="already exists"):
            await rig.start()
        assert version_and_tables(rig) == (version, tables)
        migrations.SCRIPTS[-1] = "ALTER TABLE one RENAME TO two;"
        await rig.start()
    finally:
        del migrations.SCRIPTS[-2:]
    assert version_and_tables(rig) == (version + 2, tables | {"two"})
    await asyncio.gather(*(player.watch() for player in players))
    assert (await play_out(players)).HasField("result")
