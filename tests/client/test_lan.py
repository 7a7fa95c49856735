"""Hosting and finding a game, between two machines that reach nothing else."""

import re

import psutil
import pytest

from drivers.screens import DOWN, ENTER, ESC, in_terminal
from tests.client.test_full_screen import RESULT
from tests.client.test_real_terminal import alive

pytestmark = pytest.mark.slow


async def test_a_friend_finds_the_game_and_plays_on_when_the_host_quits(lan, tmp_path):
    here, there = lan
    async with (
        in_terminal(*there.command("elf-client", "--host"), XDG_DATA_HOME=str(tmp_path)) as bob,
        in_terminal(*here.command("elf-client")) as ann,
    ):
        await bob.see("Join a game(.|\n)*Host a game")
        await ann.answer("Host a game", "3" + ENTER)
        await ann.answer(r"\[On this network\]")
        await ann.answer("What is your name", "ann" + ENTER)
        await ann.see(rf"--host[\s▀▄█]+{here.address}(.|\n)*\[Quick match\]")
        server, web = psutil.Process(ann.process.pid).children()
        try:
            ann.press(ENTER)
            await ann.see("Press Enter when")
            await bob.answer(rf"\[Game of ann\] +{here.address}:50051")
            await bob.answer("What is your name", "bob" + ENTER)
            await bob.answer(r"\[Join table-1\] +ann")
            await ann.answer("bob +not ready", "q")
            await ann.answer("Others are still playing on your server: bob")
            assert await ann.exit_status() == 0
            assert f"kill {server.pid}" in ann.text

            await bob.answer("ann leaves", "bb")
            await bob.see(RESULT, pressing=ENTER)
            async with in_terminal(*here.command("elf-client", "--host", "--name", "ann")) as ann:
                await ann.answer(r"\[Game of ann\]")
                await ann.answer("Tables at", "q")
                await ann.see("Others are still playing on your server: bob")
                bob.press(ESC)
                await bob.answer("Tables at", ESC)
                await bob.see("Game of")
                ann.press(DOWN + ENTER)
                assert await ann.exit_status() == 0
                await ann.until(lambda: not alive([server, web]))
        finally:
            for process in alive([server, web]):
                process.terminate()
        await bob.until(lambda: "Game of" not in bob.text)
        assert re.search(f"{here.address}:50051.? +played here before", bob.text)


async def test_a_host_who_is_alone_takes_the_server_along_and_an_address_can_be_typed(lan):
    here, there = lan
    async with in_terminal(*here.command("elf-client", "--host", "--name", "ann")) as ann:
        await ann.answer(r"\[Host a game\]")
        await ann.answer(r"\[On this network\]")
        await ann.see("Tables at")
        server, web = psutil.Process(ann.process.pid).children()
        async with in_terminal(*there.command("elf-client", "--host", "--name", "bob")) as bob:
            await bob.answer("Address:", "not one" + ENTER)
            await bob.answer("is not an address", "\x15" + here.address + ENTER)
            await bob.see(f"Tables at {here.address}")
        ann.press("q")
        assert await ann.exit_status() == 0
    assert not alive([server, web])


async def test_without_a_network_the_page_still_works(lan):
    here, _there = lan
    here.set_link("down")
    async with in_terminal(*here.command("elf-client", "--host", "--name", "ann")) as ann:
        await ann.answer(r"\[Host a game\]")
        await ann.answer(r"\[On this network\]")
        await ann.answer("Tables at", "q")
        assert await ann.exit_status() == 0
    assert "Traceback" not in ann.written


async def test_a_host_gets_a_link_for_anywhere_and_a_new_one_when_the_tunnel_ends(lan, cloudflared):
    here, _there = lan
    link = r"(https://127.0.0.1:\d+/in#\w+/)"
    async with in_terminal(*here.command("elf-client", "--name", "ann")) as ann:
        await ann.answer("Host a game", "3" + ENTER)
        await ann.answer("Where are your friends", DOWN + ENTER)
        await ann.see(rf"Cloudflare(.|\n)*{link}(.|\n)*\[Quick match\]")
        old = re.search(link, ann.text)[1]
        cloudflared.process_of(ann.process.pid).kill()
        await ann.see(f"The link has stopped working(.|\n)*{link}")
        assert old not in ann.text
        tunnel = cloudflared.process_of(ann.process.pid)
        ann.press("q")
        assert await ann.exit_status() == 0
    assert not alive([tunnel])
