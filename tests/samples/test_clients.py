"""Data folders that a released `elf-client` and `elf-web` left. Never write these files again."""

import asyncio
import json
import os
import shutil
import sqlite3
import subprocess
import time
from contextlib import closing
from pathlib import Path

import httpx
import psutil
import pytest
from websockets.asyncio.client import connect

from elf_client.servers.browsers import HostedWeb
from elf_client.servers.hosted import hosted_port, hosted_server
from elf_client.storage import preferences
from elf_client.storage.placings import saved_placings
from elf_client.storage.records import saved_records
from elf_client.storage.seats import claim_seat
from elf_process.files import data_folder
from elf_process.server import ChildServer, ServerProcess
from elf_process.web import ChildWeb
from elf_rules import verify_record
from elf_sdk import Connection
from elf_web.guests import Guests

HERE = Path(__file__).parent
HOST = "127.0.0.1:50051"
GUEST_KEY = "48a68e549e836b19103b237a8feaa52a4f63a1774f367a19ba21c86f04763335"


def put(sample, program="client"):
    """With today's date, since what is old is thrown away."""
    folder = shutil.copytree(HERE / sample, data_folder(program), copy_function=shutil.copy)
    if program == "web":
        with closing(sqlite3.connect(folder / "guests.sqlite3")) as database, database:
            database.execute("UPDATE guests SET saved = ?", [time.time()])
    return folder


def test_the_preferences_a_seat_and_a_game_open():
    put("client_plain")
    assert (preferences.recall("name"), preferences.recall("level")) == ("Jörg", "hard")
    assert preferences.recent_hosts() == [HOST]
    seat = claim_seat(HOST, "Jörg", "kitchen")
    assert seat.token == "723bc9f93d825f0b.69551713553966.e687be459a3a7d85daba7e0aa16928742d89c8d7"
    [record] = saved_records()
    verify_record(record)


def test_a_placing_and_a_seat_with_bots_open():
    put("client_solo")
    assert saved_placings() == {"2026-12-31-1149-8bc1e541.json": (0, 1, 3, 4, "easy")}
    bots = claim_seat("solo-464b77c8", "Jörg").bots
    assert {name: token[-6:] for name, token in bots.items()} == {"Fox": "37ff47", "Owl": "7708c1"}


@pytest.mark.slow
def test_a_solo_game_is_resumed_and_played_to_its_end():
    put("client_solo")
    done = subprocess.run(
        ["elf-client", "--lang=en"],
        input="6\n" + "\n" * 3000,  # Resume, and then the default for every question.
        capture_output=True,
        encoding="utf-8",
        timeout=100,
    )
    assert "predicted 2 2 5" in done.stdout, done.stderr
    assert [placing.opponents for placing in saved_placings().values()] == ["easy", "easy"]


async def test_a_host_who_comes_back_finds_what_was_left_running(monkeypatch):
    folder = put("client_hosting")
    monkeypatch.setattr(ServerProcess, "start", lambda self: pytest.fail("It starts another."))
    pid, started = os.getpid(), psutil.Process().create_time()  # It stands for both processes.
    for name, process in [
        ("hosted-server.json", {"pid": pid, "started": started}),
        ("hosted-web.json", {"process": [pid, started]}),
    ]:
        fields = json.loads((folder / name).read_bytes())
        (folder / name).write_text(json.dumps(fields | process), "utf-8")
    assert hosted_port(HOST) == 50051
    assert claim_seat(HOST, "Jörg").fields["hosted"]
    server = hosted_server(50051, "", "Jörg")
    assert "elf-client --host 127.0.0.1" in await server.start()
    assert "http://127.0.0.1:8011/" in await HostedWeb(server).start()
    server.let_go()


def test_a_guest_opens_with_places_bots_and_past_games():
    guest = Guests(put("web", "web") / "guests.sqlite3", "127.0.0.1").find(GUEST_KEY)
    assert (guest.name, guest.helped) == ("Jörg", [2, 3, 4, 5, 6])
    assert guest.games == [("517dbe23b4e00177", 1798717771, (0, 1, 3, 8, "people"))]
    kitchen, solo = guest.place_at("Küche"), guest.place_at("solo-b363")
    assert (kitchen.name, kitchen.token[-6:], kitchen.settings) == ("Ann", "b3d170", "38004001")
    bots = {name: token[-6:] for name, token in solo.bots.items()}
    assert (bots, solo.level) == ({"Fox": "4cb35e", "Owl": "d9dec6"}, "normal")


@pytest.mark.slow
async def test_a_guest_comes_back_and_so_do_the_bots():
    folder = put("web", "web")
    with ChildServer(folder / "server") as server, ChildWeb(folder / "log", server.address) as web:
        headers = {"cookie": f"elf-guest-{web.port}={GUEST_KEY}"}
        start = httpx.get(f"http://{web.address}/", headers=headers, trust_env=False).text
        assert "/table/solo-b363" in start and "/game/517dbe23b4e00177" in start
        link = f"ws://{web.address}/link?table=solo-b363"
        async with (
            connect(link, additional_headers=headers, proxy=None),
            Connection(server.address) as connection,
            asyncio.timeout(60),
        ):
            present = set()
            while present != {"Jörg", "Fox", "Owl"}:
                await asyncio.sleep(0.05)
                tables = await connection.list_tables()
                present = {each.name for t in tables for each in t.players if each.connected}
