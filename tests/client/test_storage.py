import sys
from pathlib import Path

import pytest

from elf_client.storage import preferences
from elf_client.storage.folder import data_folder
from elf_client.storage.records import save_record, saved_records
from elf_client.storage.seats import claim_seat, save_seat
from tests.client.games import finished_record

SAMPLES = Path(__file__).parent / "samples"
HOST = "192.168.1.20:50051"


def put(name, data):
    path = data_folder() / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)
    return path


def test_a_seat_of_format_1_opens():
    put("seats/old.json", (SAMPLES / "seat-format-1.json").read_bytes())
    assert claim_seat(HOST, "Zoë", "attic") is None
    assert claim_seat("192.168.1.21:50051", "Zoë") is None
    seat = claim_seat(HOST, "ZOË", "Kitchen")
    assert (seat.table, seat.token) == ("kitchen", "a-token-of-no-server")


def test_preferences_of_format_1_open():
    put("preferences.json", (SAMPLES / "preferences-format-1.json").read_bytes())
    assert (preferences.recall("name"), preferences.recall("level")) == ("Zoë", "hard")
    preferences.remember_host("anna:1")
    assert preferences.recent_hosts() == ["anna:1", HOST]


def test_a_seat_in_use_cannot_be_claimed():
    first = save_seat(HOST, "ann", "kitchen", "token")
    assert claim_seat(HOST, "ann") is None
    first.release()
    second = claim_seat(HOST, "ann")
    assert second.token == "token"
    assert claim_seat(HOST, "ann") is None
    second.forget()
    assert list((data_folder() / "seats").iterdir()) == []


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such modes")
def test_only_its_owner_can_read_a_seat():
    save_seat(HOST, "ann", "kitchen", "token")
    assert [path.stat().st_mode & 0o077 for path in data_folder().rglob("*.json")] == [0]


@pytest.mark.parametrize("data", [b"", b"[1]", b"\xff{", b'{"format_version": 1, "hosts": 5}'])
def test_damaged_files_count_as_missing(data):
    put("seats/bad.json", data)
    put("preferences.json", data)
    assert claim_seat(HOST, "ann") is None
    preferences.remember_host(HOST)
    assert preferences.recent_hosts() == [HOST]
    if b"format_version" not in data:
        assert (data_folder() / "preferences.damaged").read_bytes() == data


def test_a_value_that_no_request_could_carry_is_set_aside():
    for name, sample in [("seats/bad.json", "seat"), ("preferences.json", "preferences")]:
        data = (SAMPLES / f"{sample}-format-1.json").read_bytes()
        put(name, data.replace(b"a-token", rb"\ud800").replace(b"hard", rb"\ud800"))
    assert claim_seat(HOST, "Zoë") is None
    assert (preferences.recall("name"), preferences.recall("level")) == ("Zoë", "")


def test_without_a_home_folder_nothing_is_stored_and_the_player_is_told(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("elf_process.files.user_data_path", lambda *_, **__: Path("~/.local/share"))
    preferences.remember("name", "ann")
    assert (preferences.recall("name"), saved_records(), claim_seat(HOST, "ann")) == ("", [], None)
    assert "no home folder" in save_record(finished_record(round_limit=1))
    assert list(tmp_path.iterdir()) == []


def test_files_of_a_later_version_are_left_alone():
    data = (SAMPLES / "seat-format-1.json").read_bytes().replace(b": 1,", b": 2,")
    paths = put("seats/new.json", data), put("preferences.json", data)
    assert claim_seat(HOST, "Zoë") is None
    preferences.remember("name", "ann")
    assert [path.read_bytes() for path in paths] == [data, data]
