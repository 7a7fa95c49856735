import asyncio
import json
import signal
import socket
import sys
from contextlib import ExitStack

import psutil
import pytest
import trustme

from elf import v1 as pb
from elf_process.server import ChildServer
from elf_rules import parse_record, verify_record
from elf_sdk import Connection
from tests.bots.commands import finish, run, specimen, started, wait_until
from tests.bots.lost_time import play_beside_a_bot_and_go_back


def bot(server, *flags, strategy="Passive"):
    return "elf-bot", "--host", server.address, "--strategy", specimen(strategy), *flags


def games(output):
    return [json.loads(line) for line in output.splitlines()]


def tables(server):
    async def ask():
        async with Connection(server.address) as connection:
            return await connection.list_tables()

    return asyncio.run(ask())


def seated(server):
    return [player for table in tables(server) for player in table.players if player.connected]


def test_five_bots_play_every_game_together_with_fresh_strategies(server, tmp_path):
    flags = "--count", 5, "--games", 3, "--json", "--records", tmp_path / "new" / "records"
    lines = games(run(*bot(server, *flags, strategy="Forgetful")))
    assert len({line["game_id"] for line in lines}) == 3
    for line in lines:
        record = parse_record((tmp_path / f"new/records/{line['game_id']}.json").read_bytes())
        verify_record(record)
        assert sorted(line["players"]) == [f"bot-{number}" for number in range(1, 6)]
        assert line == {
            "game_id": record.game_id,
            "players": [player.name for player in record.players],
            "errors": list(record.result.errors),
            "winners": list(record.result.winners),
        }


def test_each_game_begins_with_the_earlier_ones_recalled_oldest_first(server, tmp_path):
    flags = "--count", 3, "--games", 3, "--json", "--records", tmp_path
    lines = games(run(*bot(server, *flags, strategy="Recalls")))
    records = [parse_record((tmp_path / f"{line['game_id']}.json").read_bytes()) for line in lines]
    said = [[list(each.stones) for each in record.result.predictions] for record in records]
    assert said == [[[0, 0, 0]] * 3, [[1, 0, 0]] * 3, [[2, 1, 0]] * 3]


@pytest.mark.slow
def test_processes_stay_together_and_their_names_step_aside(server):
    flags = "--table", "t", "--seats", 4, "--count", 2, "--games", 3, "--json"
    with ExitStack() as stack:
        pair = [stack.enter_context(started(*bot(server, *flags, strategy="Chatty"))) for _ in "ab"]
        first, second = (games(finish(process)) for process in pair)
    assert first == second
    assert [sorted(line["players"]) for line in first] == [["bot-1", "bot-2", "bot-3", "bot-4"]] * 3


def test_it_is_an_outside_bot_and_nobody_waits_for_its_rematch(tmp_path, monkeypatch):
    with ChildServer(tmp_path, "--password", "pw") as server:
        variables = {"ADDRESS": server.address, "TABLE": "t", "NAME": "Jörg", "PASSWORD": "pw"}
        for name, value in variables.items():
            monkeypatch.setenv(f"ELF_{name}", value)
        others = bot(server, "--seats", 3, "--count", 2, "--name", "pal")

        async def awaited():
            async with Connection(server.address, password="pw") as connection:
                seat = await connection.join("me", "t", ready=True, create=pb.Settings(seats=4))
                with started(*others) as pals, started("elf-bot", "--strategy", "steady") as alone:
                    async for response in seat.follow():
                        if (prompt := response.view.prompt).id:
                            await seat.act(prompt.id, prompt.default_move)
                    finish(pals)
                    assert "Game 1: " in finish(alone)
                names = {player.name for player in response.view.players}
                assert names == {"me", "Jörg", "pal-1", "pal-2"}
                async for response in (await seat.rematch()).follow():
                    return response.view.awaited

        assert not asyncio.run(awaited())


@pytest.mark.slow
def test_it_rides_out_a_crash_of_the_server(server, tmp_path, monkeypatch):
    monkeypatch.setenv("SPECIMEN_FOLDER", str(tmp_path))
    flags = "--count", 3, "--games", 2, "--json"
    with started(*bot(server, *flags, strategy="WaitsForFile")) as process:
        wait_until((tmp_path / "thinking").exists)
        server.kill()
        (tmp_path / "go").touch()
        assert f"{server.address} does not answer. Trying again" in process.stderr.readline()
        server.start()
        assert process.stderr.readline() == "elf-bot: The server is back.\n"
        assert len(games(finish(process))) == 2


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
@pytest.mark.slow
def test_it_leaves_when_told_to_stop_even_while_it_thinks(server, tmp_path, monkeypatch):
    monkeypatch.setenv("SPECIMEN_FOLDER", str(tmp_path))
    with started(*bot(server, "--count", 3, strategy="WaitsForFile")) as process:
        wait_until((tmp_path / "thinking").exists)
        process.send_signal(signal.SIGINT)
        finish(process, 130)
    assert not tables(server)
    with started(*bot(server)) as first, started(*bot(server, "--until-stdin-closes")) as second:
        wait_until(lambda: len(seated(server)) == 2)
        first.terminate()
        finish(first, 143)
        finish(second)  # This closes its standard input.
    assert not any(table.players for table in tables(server))


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
def test_it_leaves_when_told_to_stop_while_a_quick_strategy_loops(server, tmp_path, monkeypatch):
    monkeypatch.setenv("SPECIMEN_FOLDER", str(tmp_path))
    with started(*bot(server, "--count", 3, strategy="Loops")) as process:
        wait_until((tmp_path / "thinking").exists)
        process.terminate()
        assert finish(process, 143) == ""
    assert not tables(server)


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
def test_it_is_killed_when_told_to_stop_in_one_long_call(server, tmp_path, monkeypatch):
    monkeypatch.setenv("SPECIMEN_FOLDER", str(tmp_path))
    with started(*bot(server, "--count", 3, strategy="StuckInC")) as process:
        wait_until((tmp_path / "thinking").exists)
        busy = psutil.Process(process.pid)
        before = busy.cpu_times().user
        wait_until(lambda: busy.cpu_times().user > before + 0.1)
        process.send_signal(signal.SIGINT)
        assert "did not stop within 5 s" in finish(process, -9)


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
@pytest.mark.parametrize("lines_since", [0, 15], ids=["server is behind", "server is ahead"])
async def test_its_strategy_is_made_anew_when_the_server_goes_back(server, lines_since):
    async with Connection(server.address) as connection:
        await connection.create_table("t", pb.Settings(round_limit=2))
        with started(*bot(server, "--table", "t", strategy="Forgetful")) as process:
            await play_beside_a_bot_and_go_back(server, connection, process, lines_since)
            _, errors = process.communicate()
    assert process.returncode == 0, errors
    assert errors.count("gone back to an earlier moment. The strategy is made anew.") == 1


def test_a_strategy_that_raises_is_reported_and_its_bots_leave(server):
    errors = run(*bot(server, "--count", 3, strategy="Raises"), status=1)
    assert "specimens:Raises raised KeyError" in errors
    assert "(specimens.py, line " in errors
    assert not tables(server)


def test_a_name_that_was_asked_for_does_not_step_aside(server):
    with started(*bot(server, "--name", "Ada")):
        wait_until(lambda: seated(server))
        assert "ada" in run(*bot(server, "--name", "ada"), status=1).lower()


@pytest.mark.slow
def test_a_hundred_games_give_a_hundred_results(server):
    flags = "--host", server.address, "--strategy", "steady", "--count", 5, "--games", 100, "--json"
    assert len({line["game_id"] for line in games(run("elf-bot", *flags))}) == 100


@pytest.mark.slow
def test_with_no_strategy_it_plays_a_game_over_tls(tmp_path):
    authority = trustme.CA()
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    both = tmp_path / "server.pem"
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(both)
    with ChildServer(tmp_path / "data", "--tls-cert", str(both), "--tls-key", str(both)) as server:
        flags = "--host", server.address, "--tls-ca", tmp_path / "ca.pem", "--seats", 3
        assert "Game 1: " in run("elf-bot", *flags, "--count", 3)


@pytest.mark.slow
def test_a_server_that_is_not_there_gets_a_sentence():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        port = closed.getsockname()[1]
        errors = run("elf-bot", "--host", "127.0.0.1", "--port", port, status=1)
    assert f"Cannot reach 127.0.0.1:{port}" in errors
