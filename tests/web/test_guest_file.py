"""Trouble with the guests' file stops no game, and names its remedy."""

import asyncio
import sqlite3
import threading
from contextlib import closing

import pytest

from elf_session.errors import Failure
from elf_web import guest_file
from elf_web.guest_file import GuestFile
from elf_web.guests import Guests
from elf_web.web.guard import AfterFlush
from tests.server.rig import eventually


@pytest.fixture
async def file(tmp_path, monkeypatch):
    monkeypatch.setattr(guest_file, "RETRY_SECONDS", 0.01)
    file = GuestFile(tmp_path / "guests")
    file.put("ann", "hers")
    await file.flushed()
    yield file
    await file.close()


def damage_index(path):
    with path.open("r+b") as opened:
        opened.seek(2 * 4096)
        opened.write(b"\xff" * 4096)


@pytest.mark.own_site
async def test_while_it_is_locked_games_go_on_and_a_newcomer_is_told_and_keeps_the_name(rig):
    ann, *_ = await rig.game()
    [path] = rig.site.log.parent.rglob("guests.sqlite3")
    with closing(sqlite3.connect(path, isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        assert await ann.move() == ""  # Her first prediction is noted in the file.
        assert await ann.do("say", text="still here") == ""
        page = await (ben := rig.guest()).post("/table/other", name="Ben")
        assert "another program has locked the database. Close that program" in page.text
    await eventually(lambda: "stored again" in rig.site.log.read_text())
    await ben.post("/table/other", name="Ben")
    await (await ben.open("other")).see("Ben")


async def test_nothing_is_sent_before_the_commit_which_is_flushed(file, tmp_path):
    async def page(_scope, _receive, send):
        file.put("ben", "his")
        await send("Sit down")

    async def send(_message):
        seen.extend(other.execute("SELECT fields FROM guests WHERE id = 'ben'"))

    with closing(sqlite3.connect(tmp_path / "guests")) as other:
        seen = []
        await AfterFlush(page, file)({}, None, send)
    assert seen == [("his",)]
    asked = (file._database.execute(f"PRAGMA {name}") for name in ("synchronous", "fullfsync"))
    assert [each.fetchone() for each in asked] == [(2,), (1,)]


async def test_what_did_not_fit_is_stored_when_there_is_room(file, tmp_path):
    file._database.execute("PRAGMA max_page_count = 3")  # Until it is opened again.
    file.put("ben", "his" * 9000)
    await file.flushed()
    assert "the disk is full. Make room" in file.trouble
    await eventually(lambda: not file.trouble)
    assert GuestFile(tmp_path / "guests").get("ben") == "his" * 9000


async def test_a_disk_that_hangs_is_not_waited_for(file, monkeypatch):
    monkeypatch.setattr(guest_file, "PATIENCE_SECONDS", 0.01)
    file._database.set_trace_callback(lambda _statement: answers.wait(30))
    answers = threading.Event()
    file.put("ben", "his")
    await file.flushed()
    assert "the disk does not answer" in file.trouble
    answers.set()
    await eventually(lambda: not file.trouble)


async def test_one_that_is_damaged_meanwhile_is_written_anew_once_it_is_moved_away(file, tmp_path):
    await file.close()
    damage_index(path := tmp_path / "guests")
    file.put("ben", "his")
    await file.flushed()
    assert "it is damaged. Move it away" in file.trouble and file.get("ann") == "hers"
    path.rename(tmp_path / "damaged")
    await eventually(lambda: not file.trouble)
    assert [GuestFile(path).get(name) for name in ("ann", "ben")] == ["hers", "his"]


@pytest.mark.parametrize(
    ("harm", "words"),
    [
        (damage_index, "damaged. Move it away"),
        (lambda path: path.write_text("no database" * 20), "damaged. Move it away"),
        (lambda path: sqlite3.connect(path).execute("PRAGMA user_version = 9"), "newer.*Upgrade"),
    ],
)
async def test_at_the_start_a_fault_is_named_with_its_remedy(file, tmp_path, harm, words):
    await file.close()
    harm(tmp_path / "guests")
    with pytest.raises(Failure, match=words):
        await asyncio.to_thread(GuestFile, tmp_path / "guests")


@pytest.mark.parametrize(
    "fields",
    ["[" * 100_000, '{"id": "", "places": [], "games": [], "name": "%s"}' % ("x" * 2**20)],
    ids=["deep", "long"],
)
async def test_a_guest_past_the_limits_starts_afresh(tmp_path, fields):
    guests = Guests(tmp_path / "guests", "server")
    guests.file.put(guests.find("key").id, fields)
    await guests.file.close()
    assert Guests(tmp_path / "guests", "server").find("key").name == ""
