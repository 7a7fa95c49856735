"""elf-server --backup, and putting a backup back."""

import asyncio
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from elf import v1 as pb
from elf_sdk import Connection
from elf_server.startup_error import StartupError
from elf_server.storage import backup, migrations
from elf_server.storage.backup import back_up
from elf_server.storage.database import FILE_NAME, open_database
from tests.server.rig import play_out, predict_all
from tests.server.test_command import run

SAMPLE = Path(__file__).parent / "format-1.sqlite3"


@pytest.fixture
def data(tmp_path):
    (tmp_path / "games").mkdir()
    shutil.copy(SAMPLE, tmp_path / "games" / FILE_NAME)
    return tmp_path / "games"


def files(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def content(file):
    with closing(sqlite3.connect(f"{file.as_uri()}?immutable=1", uri=True)) as database:
        return database.execute("PRAGMA user_version").fetchone(), sorted(database.iterdump())


async def test_a_running_game_goes_on_from_its_backup(rig, tmp_path):
    players = ann, *_ = await rig.game(round_limit=1)
    await predict_all(players)
    before, file = (await ann.look()).events, tmp_path / "Sicherung #1 ü?%41"
    done = await asyncio.to_thread(run, rig.data, f"--port={rig.port}", f"--backup={file}")
    assert (done.returncode, done.stderr) == (0, "")
    assert sys.platform == "win32" or file.stat().st_mode & 0o777 == 0o600
    await ann.answer()
    await rig.stop()
    rig.data = tmp_path / "restored"
    rig.data.mkdir()
    shutil.copy(file, rig.data / FILE_NAME)
    await rig.start()
    assert (await ann.look()).events[: len(before)] == before
    await asyncio.gather(*(player.watch() for player in players))
    assert ann.watcher.view.phase == pb.PHASE_DEAL
    assert (await play_out(players)).HasField("result")


def test_without_a_server_it_copies_all_and_changes_nothing(data, tmp_path, monkeypatch):
    monkeypatch.setattr(migrations, "SCRIPTS", [*migrations.SCRIPTS, "CREATE TABLE later (a);"])
    before = files(data)
    back_up(data, tmp_path / "copy")
    assert content(tmp_path / "copy") == content(SAMPLE)
    assert files(data) == before
    assert {path.name for path in tmp_path.iterdir()} == {"games", "copy"}


def test_it_replaces_an_empty_file_and_an_earlier_backup(data, tmp_path):
    (file := tmp_path / "copy").touch(0o644)
    back_up(data, file)
    with open_database(data) as database:
        database.execute("INSERT INTO games VALUES (99, 'later', x'', x'')")
        back_up(data, file)
    assert content(file) == content(data / FILE_NAME) != content(SAMPLE)


def test_a_server_that_starts_during_the_copy_makes_it_begin_again(data, tmp_path, monkeypatch):
    reading, readings = backup.reading, []

    def server_comes_and_goes(file, with_log):
        opened = reading(file, with_log)
        readings.append(file)
        if len(readings) == 2:  # The first only asks for the key.
            opened.thing.execute("SELECT * FROM games").fetchall()
            with open_database(data) as database:
                database.execute("DELETE FROM games")
        return opened

    monkeypatch.setattr(backup, "reading", server_comes_and_goes)
    os.utime(data / FILE_NAME, (0, 0))
    back_up(data, tmp_path / "copy")
    assert content(tmp_path / "copy") == content(data / FILE_NAME)


@pytest.mark.parametrize(
    ("target", "words"),
    [
        ("games", "is a folder"),
        ("nowhere/copy", "folder that does not exist"),
        ("letter.txt/copy", "folder that does not exist"),
        (f"games/{FILE_NAME}", "server's own files"),
        (f"games/../games/{FILE_NAME}-wal", "server's own files"),
        ("games/lock", "server's own files"),
        ("hard-link", "server's own files"),
        ("letter.txt", "not a backup"),
        ("recipes.sqlite3", "not a backup"),
        (f"set-aside/{FILE_NAME}", "a server's database"),
        ("other.backup", "another server"),
        ("open.backup", "log beside it"),
    ],
)
def test_it_overwrites_nothing_else(data, tmp_path, target, words):
    (tmp_path / "letter.txt").write_text("Dear Ann")
    (tmp_path / "hard-link").hardlink_to(data / FILE_NAME)
    with closing(sqlite3.connect(tmp_path / "recipes.sqlite3")) as database:
        database.execute("CREATE TABLE recipes (name)")
    shutil.copytree(data, tmp_path / "set-aside")
    with open_database(tmp_path / "other"):
        back_up(tmp_path / "other", tmp_path / "other.backup")
    back_up(data, tmp_path / "open.backup")
    (tmp_path / "open.backup-wal").write_text("changes")
    before = files(tmp_path)
    with pytest.raises(StartupError, match=words):
        back_up(data, tmp_path / target)
    assert files(tmp_path) == before


@pytest.mark.parametrize("folder", ["missing", "."])
def test_a_wrong_data_folder_is_named_and_not_made(tmp_path, folder):
    done = run(tmp_path / folder, f"--backup={tmp_path / 'copy'}")
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    assert f"No games are stored in {tmp_path / folder}" in done.stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("checked_at_first", [2**30, 0])
def test_a_damaged_database_does_not_replace_a_sound_backup(
    data, tmp_path, monkeypatch, checked_at_first
):
    monkeypatch.setattr("elf_server.storage.database._CHECK_WHOLE_BYTES", checked_at_first)
    back_up(data, tmp_path / "copy")
    with (data / FILE_NAME).open("r+b") as file:
        file.seek(-1024, os.SEEK_END)
        file.write(b"\xff" * 1024)
    before = files(tmp_path)
    with pytest.raises(StartupError, match="damaged"):
        back_up(data, tmp_path / "copy")
    assert files(tmp_path) == before


def test_the_copy_is_flushed_before_it_gets_its_name(data, tmp_path, monkeypatch):
    flushed, file = [], tmp_path / "copy"
    monkeypatch.setattr(
        "elf_process.files.flush_file",
        lambda fd: flushed.append((os.fstat(fd).st_ino, file.exists())),
    )
    back_up(data, file)
    assert flushed[0] == (file.stat().st_ino, False)
    assert sys.platform == "win32" or flushed[1] == (tmp_path.stat().st_ino, True)


@pytest.mark.parametrize("mistake", ["copied over", "moved away"])
async def test_a_log_beside_another_database_is_neither_applied_nor_deleted(
    server, tmp_path, mistake
):
    back_up(server.data, tmp_path / "copy")
    async with Connection(server.address) as connection:
        await connection.create_table("only in the log")
    server.kill()
    (server.data / FILE_NAME).unlink()
    if mistake == "copied over":
        shutil.copy(tmp_path / "copy", server.data / FILE_NAME)
    before = files(server.data)
    with pytest.raises(StartupError, match="-wal belongs to another"), open_database(server.data):
        pass
    assert files(server.data) == before


def test_a_full_disk_keeps_the_earlier_backup(sandbox, data):
    sandbox.disk("1m")
    sandbox.run("elf-server --data games --backup /mnt/copy; cp /mnt/copy earlier")
    sandbox.fill_disk()
    done = sandbox.attempt("elf-server --data games --backup /mnt/copy")
    assert done.returncode == 1 and "backup /mnt/copy: the disk is full" in done.stderr
    assert sandbox.run("cmp earlier /mnt/copy; ls -A /mnt").split() == ["copy", "filler"]


def test_games_can_be_saved_from_a_full_and_read_only_disk(sandbox, data, tmp_path):
    sandbox.disk("1m")
    sandbox.run("cp -r games /mnt")
    sandbox.fill_disk()
    sandbox.run("mount -o remount,ro /mnt; elf-server --data /mnt/games --backup copy")
    assert content(tmp_path / "copy") == content(SAMPLE)


@pytest.mark.parametrize("options", ["rw", "ro"])
def test_the_log_of_a_crashed_server_is_in_the_backup(sandbox, server, tmp_path, options):
    server.kill()  # Even its tables and its key are still only in the log.
    sandbox.disk("1m")
    sandbox.run(f"cp -r {server.data} /mnt/games")
    sandbox.fill_disk()
    sandbox.run(f"mount -o remount,{options} /mnt; elf-server --data /mnt/games --backup copy")
    with open_database(server.data):
        pass
    assert content(tmp_path / "copy") == content(server.data / FILE_NAME)


@pytest.mark.slow
def test_a_large_backup_ends_while_bots_play(server, tmp_path):
    with closing(sqlite3.connect(server.data / FILE_NAME)) as database, database:
        rows = ((-number, f"old-{number}", bytes(30_000)) for number in range(1, 1001))
        database.executemany("INSERT INTO games VALUES (?, ?, x'', ?)", rows)
    play = ["elf-bot", "--host", server.address, "--count=4", "--games=99999", "--json"]
    with subprocess.Popen([*play, "--strategy=random"], stdout=subprocess.PIPE) as bots:
        try:
            games = [1000]
            for _ in range(3):
                bots.stdout.readline()
                assert run(server.data, f"--backup={tmp_path / 'copy'}").returncode == 0
                with closing(sqlite3.connect(tmp_path / "copy")) as copy:
                    assert copy.execute("PRAGMA integrity_check").fetchone() == ("ok",)
                    games += copy.execute("SELECT count(*) FROM games").fetchone()
        finally:
            bots.kill()
    assert games == sorted(games) and games[0] < games[1] < games[3]
    assert "cannot store" not in (server.data / "server.log").read_text()
