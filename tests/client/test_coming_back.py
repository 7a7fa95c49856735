"""No break in the connection, and no absence, costs a player the game."""

import asyncio
import shutil
import subprocess

import pytest
import trustme

from drivers.screens import CTRL_C, ENTER, client
from elf import v1 as pb
from elf_client.storage.folder import data_folder
from elf_client.storage.records import saved_records
from elf_process.server import ChildServer
from elf_sdk import link
from elf_session.errors import Failure
from elf_session.evening import Evening
from tests.client.games import friends
from tests.client.test_full_screen import RESULT, joining, start_and_predict
from tests.games.proxy import Proxy


@pytest.mark.slow
async def test_a_move_made_while_the_server_is_down_arrives_when_it_is_back(server):
    async with friends(server, "bob", "cy") as (bob, _cy), joining(server) as ann:
        await start_and_predict(ann)
        await ann.see("Deal 11 cards")
        server.kill()
        await ann.answer(f"Reconnecting to {server.address}", "k" + ENTER)
        await asyncio.to_thread(server.start)
        await ann.see("Which stone")
        assert "Reconnecting" not in ann.text
        await ann.until(lambda: bob.view.players[2].hand_size == 11)
        assert ann.text.count("You keep all 11 cards") == 1


@pytest.mark.slow
async def test_a_stream_that_dies_silently_is_noticed(server):
    async with Proxy(server.port) as proxy, friends(server, "bob", "cy"), joining(proxy) as ann:
        await start_and_predict(ann)
        await ann.see("Deal 11 cards")
        for pipe in proxy.pipes:
            pipe.freeze()
        ann.press(ENTER)
        await ann.see("Which stone")
        assert "Reconnecting" in ann.written


@pytest.mark.slow
async def test_after_a_restore_the_client_starts_afresh_and_accuses_nobody(server, tmp_path):
    def restore():
        server.kill()
        shutil.rmtree(server.data)
        shutil.copytree(tmp_path / "backup", server.data)
        server.start()

    async with (
        Proxy(server.port) as proxy,
        friends(server, "bob", "cy") as (bob, _cy),
        joining(proxy, rows=40) as ann,
    ):
        await start_and_predict(ann)
        await ann.see("Deal 11 cards")
        (tmp_path / "backup").mkdir()
        backup = [f"--data={server.data}", f"--backup={tmp_path}/backup/elf-steine.sqlite3"]
        await asyncio.to_thread(subprocess.run, ["elf-server", *backup], check=True)
        await ann.answer("Deal 11 cards", "k" + ENTER)
        await ann.see("all 11 cards(.|\n)*Which stone|Which stone(.|\n)*all 11 cards")
        for pipe in proxy.pipes:
            pipe.freeze()
        await asyncio.to_thread(restore)
        for number in range(15):  # The server gets past the last event that the client has.
            await bob.seat.say(f"line {number}")
        for pipe in list(proxy.pipes):
            pipe.cut()
        await ann.see(r"\[ 4\](.|\n)*Deal 11 cards(.|\n)*gone back to an earlier moment")
        assert "all 11 cards" not in ann.text
        await ann.see("The shuffle checked out", pressing=ENTER)


@pytest.mark.slow
async def test_after_a_quit_the_same_host_and_name_return_to_the_game(server):
    async with friends(server, "bob", "cy", bot=True) as (bob, _cy):
        async with joining(server) as ann:
            await start_and_predict(ann)
            await ann.answer("Deal 11 cards", "q")
            await ann.answer("Quit this game", "uestion")
            await ann.answer("Deal 11 cards", CTRL_C)
            await ann.task
            assert "Your seat is kept" in ann.terminal.exit_messages[0]
        await ann.until(lambda: bob.view.paused)
        async with client("--host", server.address, "--name", "ann") as ann:
            await ann.see("Deal 11 cards")
            with pytest.raises(Failure, match="The name ann is taken"):
                async with joining(server) as twin:
                    await twin.answer("Watch kitchen, and join the next game")
                    await twin.task
            await ann.see(RESULT, pressing=ENTER)
    assert list((data_folder() / "seats").iterdir()) == []


async def test_a_finished_game_is_forgotten_before_the_client_waits_for_the_server(
    server, monkeypatch
):
    kept = []

    async def leave(_evening):  # The window may be closed meanwhile.
        kept.append(list((data_folder() / "seats").glob("*.json")))

    monkeypatch.setattr(Evening, "leave", leave)
    async with friends(server, "bob", "cy", round_limit=1), joining(server) as ann:
        await ann.see(RESULT, pressing=ENTER)
        ann.press("q")
        await ann.task
    assert kept[0] == []


async def test_hurry_the_stand_in_and_a_game_that_ended_meanwhile(tmp_path):
    with ChildServer(tmp_path, "--away-seconds=2") as server:
        async with friends(server, "bob", "cy") as (bob, cy):
            bob.playing.clear()
            cy.playing.clear()
            async with joining(server) as ann:
                await ann.answer("Press Enter when")
                await ann.see("Predict in secret")
                await bob.seat.hurry()
                await ann.answer("The stand-in is playing for you", "z")
                await ann.see("You are back")
                assert "hurried, " in ann.written
                ann.press("h")
                await ann.see(r"bob .*stand-in plays")
            await ann.until(lambda: bob.view.phase == pb.PHASE_FINISHED)
        async with joining(server) as ann:
            await ann.see("The shuffle checked out")
    assert [record.result for record in saved_records()] == [bob.view.result]


async def test_a_password_is_asked_for_and_never_shown(tmp_path):
    with ChildServer(tmp_path, "--password=?sesame") as server:
        async with joining(server) as ann:
            await ann.answer("Password:", "barley" + ENTER)
            await ann.answer("not the password", "?sesame" + ENTER)
            await ann.answer("Press Enter when", "b")
            await ann.see("Fox +ready")
            assert "sesame" not in ann.written
        with pytest.raises(Failure, match="Passwort fehlt oder ist falsch"):
            async with joining(server, "ann", "--password=barley", "--lang=de") as ann:
                await ann.task


async def test_whoever_gets_tls_or_the_address_wrong_is_told_what_to_check(tmp_path, monkeypatch):
    authority, ca, both = trustme.CA(), tmp_path / "ca.pem", tmp_path / "server.pem"
    authority.cert_pem.write_to_path(ca)
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(both)

    async def fails(advice, *flags):
        with pytest.raises(Failure, match=advice):
            async with joining(server, "ann", *flags) as ann:
                await ann.task

    with ChildServer(tmp_path, f"--tls-cert={both}", f"--tls-key={both}") as server:
        async with joining(server, "ann", f"--tls-ca={ca}") as ann:
            await ann.see("Press Enter when")
        await fails("certificate was not accepted", "--tls")
        await fails("Cannot read a TLS certificate", "--tls-ca=missing.pem")
        monkeypatch.setattr(link, "FIRST_CONTACT_SECONDS", 0.3)
        await fails("add --tls")
    await fails(f"Cannot reach {server.address}. Check that elf-server runs there")
