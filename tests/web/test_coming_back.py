import json
import sqlite3
from contextlib import closing

import pytest

from drivers.friends import default
from elf import v1 as pb
from elf_session.errors import Failure
from elf_web.guests import Guests


async def test_a_seat_is_connected_only_while_a_tab_is_and_tabs_share_it(rig):
    ann, bob, _cy = await rig.game(default)
    second = await ann.guest.open(rig.table)
    await second.move()
    await ann.see("Deal 11 cards")
    await ann.socket.close()
    await second.turn()
    assert second.prompt == ann.prompt and bob.view.players[0].connected
    await second.socket.close()
    await bob.until(lambda view: not view.players[0].connected)
    assert (await ann.guest.open(rig.table)).prompt == ann.prompt


@pytest.mark.slow
@pytest.mark.own_site
async def test_a_crash_of_either_process_costs_no_seat_move_or_bot(rig):
    await rig.make_table(round_limit=2)
    ann = await rig.seat("Ann")
    for name in ("Fox", "Owl"):
        await ann.do("add_bot", value=name)
    await ann.do("ready")
    await ann.move(n=[1, 2, 3])
    await ann.turn()

    rig.site.crash(rig.site.web)
    back = await ann.guest.open(rig.table)
    assert back.prompt == ann.prompt and "You predict 1 2 3." in back.text

    rig.site.server.kill()
    await back.see("Reconnecting")
    await back.select(preset="keep")
    await back.send("move", value=back.value("move"))
    rig.site.server.start()
    await back.see("You keep all 11 cards")
    await back.play_on()
    assert "stand-in" not in back.text


@pytest.mark.own_site("--away-seconds=1")
async def test_a_phone_that_slept_at_a_waiting_table_is_seated_again_or_finds_its_game(rig):
    ann = await rig.seat("Ann")
    bob = await rig.friend("Bob")
    await ann.socket.close()
    await bob.until(lambda view: len(view.players) == 1)
    woken = await ann.guest.open(rig.table)
    assert 'id="ready"' in woken.markup
    await bob.until(lambda view: [player.name for player in view.players] == ["Bob", "Ann"])

    await woken.do("ready")
    await rig.friend("Cy")
    await bob.until(lambda view: view.phase == pb.PHASE_PREDICT)
    await woken.socket.close()
    await bob.until(lambda view: view.players[1].stand_in)
    await (await ann.guest.open(rig.table)).see(r"You predict \d \d \d.*You are back")
    await bob.until(lambda view: not view.players[1].stand_in)


# Format 1. Never change this sample: it stands for what hosts have stored.
KEY_HASH = "1aa088d7e9f2e1a45e9b484973b4beab0b5cd3a0a9502b7d4317807a6e767129"
STORED = {
    "id": KEY_HASH,
    "name": "Jörg",
    "admission": "ab",
    "helped": [2],
    "places": [
        {"table": "elf", "name": "Jörg", "token": "t", "watch": False, "settings": ""}
        | {"bots": {"Fox": "f"}, "level": "hard"}
    ],
    "games": [["g", 1_800_000_000, [0, 2, 3, 5, "hard"]]],
}


def store(file, version):
    with closing(sqlite3.connect(file)) as database, database:
        database.execute(f"PRAGMA user_version = {version}")
        database.execute("CREATE TABLE guests (id TEXT PRIMARY KEY, saved REAL, fields TEXT)")
        database.execute("INSERT INTO guests VALUES (?, 9e9, ?)", [KEY_HASH, json.dumps(STORED)])


def test_stored_guests_open_whole_and_only_for_their_own_server(tmp_path):
    store(file := tmp_path / "guests.sqlite3", version=1)
    guest = Guests(file, "kitchen").find("key")
    assert (guest.name, guest.place_at("ELF").bots) == ("Jörg", {"Fox": "f"})
    assert (guest.games[0].placing.place, guest.games[0].placing.opponents) == (2, "hard")
    assert Guests(file, "other").find("key").places == []


def test_a_newer_format_is_refused(tmp_path):
    store(file := tmp_path / "guests.sqlite3", version=2)
    with pytest.raises(Failure, match="from a newer Elf Steine"):
        Guests(file, "kitchen")
