"""What keeps the server from storing is called by its name, and only damage is called damage."""

import shutil
import sqlite3
import stat
import sys
from contextlib import closing

import pytest

from elf_server.startup_error import StartupError
from elf_server.storage import database
from elf_server.storage.database import FILE_NAME, open_database
from tests.server.rig import refused, writes_fail
from tests.server.sandbox import NOBODY
from tests.server.test_backup import SAMPLE

SERVE = "elf-server --bind 127.0.0.1 --data /mnt/games --until-stdin-closes </dev/null"


@pytest.fixture
def machine(sandbox):
    """With stored games on a disk of their own, which belong to a user who has no home."""
    sandbox.disk("2m")
    sandbox.let_others_run_python()
    sandbox.run(f"mkdir /mnt/games; cp {SAMPLE} /mnt/games/{FILE_NAME}; chown -R 54321 /mnt/games")
    return sandbox


def complaint(machine):
    done = machine.attempt(f"cd /; {NOBODY} {SERVE}")
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    assert "damaged" not in done.stderr and "backup" not in done.stderr
    return done.stderr


@pytest.mark.slow
def test_a_full_disk_is_named_at_every_start_and_costs_nothing(machine):
    machine.fill_disk()
    assert all("the disk is full" in complaint(machine) for _ in range(2))
    done = machine.attempt(f"rm /mnt/filler; cd /; {NOBODY} {SERVE}")
    assert "open tables: 2" in done.stderr


@pytest.mark.parametrize(
    ("harm", "words"),
    [
        ("mount -o remount,ro /mnt", "the disk is read-only"),
        ("touch games/lock; chown 54321 games/lock; mount -o remount,nr_inodes=4 /mnt", "is full"),
        (f"chown 0 games/{FILE_NAME}", f"{FILE_NAME}: permission denied"),
        (f"install -m 600 /dev/null games/{FILE_NAME}-shm", "-shm: permission denied"),
        ("install -m 600 /dev/null games/lock", "lock: permission denied"),
    ],
)
def test_the_system_s_reason_is_named_with_the_file_that_it_is_about(machine, harm, words):
    machine.run(f"(cd /mnt; {harm})")
    assert words in complaint(machine)


def test_it_needs_no_home_and_leaves_other_files_alone(machine):
    machine.run(f"install -m 644 /dev/null /mnt/games/{FILE_NAME}.bak")
    assert machine.run(f"cd /; {NOBODY} {SERVE}").startswith("listening on")
    assert machine.run(f"stat -c %a /mnt/games/{FILE_NAME}{{,.bak}}").split() == ["600", "644"]
    assert "--backup" in machine.run(f"cd /; {NOBODY} elf-server --help")
    done = machine.attempt(f"cd /; {NOBODY} elf-server --bind 127.0.0.1")
    assert done.returncode == 1 and "no home folder" in done.stderr


def test_a_disk_that_fills_during_play_is_named_in_the_log(machine):
    with machine.running("exec elf-server --bind 127.0.0.1 --data /mnt/games 2>&1") as output:
        output.readline()
        machine.fill_disk()
        with machine.running("exec elf-bot --host 127.0.0.1 --count 3 --strategy random"):
            assert "cannot store: the disk is full" in next(x for x in output if "cannot" in x)


async def test_a_lock_during_play_is_not_called_a_full_disk(rig, caplog):
    with writes_fail(rig):
        refusal = await refused(rig.call("CreateTable", table="t"), "UNAVAILABLE", "CANNOT_STORE")
    assert "another program has locked" in refusal.message
    assert "another program has locked" in caplog.text


def test_a_lock_at_the_start_is_not_called_damage(tmp_path, monkeypatch):
    monkeypatch.setattr(database, "_WAIT_SECONDS", 0.01)
    shutil.copy(SAMPLE, tmp_path / FILE_NAME)
    with closing(sqlite3.connect(tmp_path / FILE_NAME, isolation_level=None)) as other:
        other.executescript("PRAGMA locking_mode = EXCLUSIVE; DELETE FROM games")
        with pytest.raises(StartupError, match="another program has"), open_database(tmp_path):
            pass


def test_a_read_error_is_not_called_damage(tmp_path, monkeypatch):
    def fail(*_):
        error = sqlite3.OperationalError("disk I/O error")
        error.sqlite_errorcode = sqlite3.SQLITE_IOERR_READ
        raise error

    shutil.copy(SAMPLE, tmp_path / FILE_NAME)
    monkeypatch.setattr(database, "_check", fail)
    with pytest.raises(StartupError, match=r"I/O error\. Check the disk"), open_database(tmp_path):
        pass


def test_a_new_database_is_private_and_flushed_past_the_disk_s_cache(tmp_path):
    with open_database(tmp_path) as opened:
        assert opened.execute("PRAGMA checkpoint_fullfsync").fetchone() == (1,)
        modes = {stat.S_IMODE(file.stat().st_mode) for file in tmp_path.iterdir()}
    assert sys.platform == "win32" or modes == {0o600}
