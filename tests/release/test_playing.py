"""Programs of the release and of today play together."""

import json
from contextlib import ExitStack

import pytest

from tests.release.versions import ENTERS, finish

pytestmark = [pytest.mark.slow, pytest.mark.timeout(300)]


def test_a_client_and_bots_play_on_the_other_versions_server(both_ways, tmp_path, monkeypatch):
    host, guest = both_ways
    monkeypatch.setenv("ELF_PASSWORD", "sesame")
    with host.server(tmp_path / "data") as address, ExitStack() as stack:
        table = "--host", address, "--table", "kitchen"
        flags = *table, "--seats=4", "--json", "--records", tmp_path / "records"
        bots = [stack.enter_context(guest.start("elf-bot", *flags, "--strategy=steady"))]
        monkeypatch.setenv("ELF_NAME", "own")
        bots.append(stack.enter_context(host.start("elf-bot", *table, "--seats=4", "--json")))
        monkeypatch.delenv("ELF_NAME")
        bots.append(stack.enter_context(guest.start("elf-bot", *flags, "--strategy=random")))
        guest.probe("wait_for_players", address, "kitchen", 3)
        said = guest.run("elf-client", *table, "--name=Jörg", typed="/say hello all\n" + ENTERS)
        one, *others = (json.loads(finish(bot)) for bot in bots)
    assert others == [one, one]
    assert sorted(one["players"]) == ["Jörg", "bot-1", "bot-2", "own"]
    assert "hello all" in said
    assert "checked out" in said
    [record] = (tmp_path / "records").iterdir()
    moves = json.loads(record.read_text("utf-8"))["moves"]
    assert {move["made_by"] for move in moves} == {"MADE_BY_PLAYER"}
    for version in both_ways:
        assert f"all {len(moves)} moves" in version.run("elf-client", "--verify", record)
        replay = version.run("elf-client", "--replay", record)
        assert f"an error of {min(one['errors'])}." in replay


def test_bots_find_each_other_by_quick_match_and_stay_for_rematches(both_ways, tmp_path):
    host, guest = both_ways
    with host.server(tmp_path) as address:
        flags = "--host", address, "--strategy=steady", "--count=3", "--games=3", "--json"
        lines = guest.run("elf-bot", *flags).splitlines()
    assert len({json.loads(line)["game_id"] for line in lines}) == 3


def test_the_new_client_takes_the_old_ones_seat_and_preferences(old, new, tmp_path):
    with old.server(tmp_path) as address:
        table = "--host", address, "--table", "kitchen"
        with old.start("elf-bot", *table, "--count=2", "--strategy=steady", "--json") as bots:
            old.probe("wait_for_players", address, "kitchen", 2)
            # It types a name, gets ready, predicts and confirms. Then its input ends.
            left = old.run("elf-client", *table, typed="Jörg\n\n2 2 5\ny\n", status=1)
            assert "Your seat is kept" in left
            # The name is the one it remembers, and without the token that name would be taken.
            back = new.run("elf-client", *table, typed=ENTERS)
            assert json.loads(finish(bots))["players"] == ["bot-1", "bot-2", "Jörg"]
    assert "predicted 2 2 5" in back
    assert "checked out" in back
