"""The commands, installed as a user installs them and run outside the checkout."""

import json
import os
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import httpx
import pytest

CHECKOUT = Path(__file__).resolve().parents[2]


def wheel(folder):
    build = [sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", folder, CHECKOUT]
    subprocess.run(build, check=True)
    return next(folder.glob("*.whl"))


def git_url(folder):
    return f"git+{CHECKOUT.as_uri()}"


@pytest.mark.slow
@pytest.mark.timeout(900)
@pytest.mark.parametrize("source", [wheel, git_url])
def test_a_client_and_two_bots_play_a_game(tmp_path, monkeypatch, source):
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "venv"], check=True)
    commands = tmp_path / "venv" / "bin"
    subprocess.run([commands / "pip", "install", "-q", source(tmp_path)], check=True)
    monkeypatch.setenv("PATH", f"{commands}{os.pathsep}{os.defpath}")
    monkeypatch.chdir(tmp_path)

    with ExitStack() as stack:

        def start(*command, **options):
            process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **options)
            stack.enter_context(process)
            stack.callback(process.kill)
            return process

        server = start("elf-server", "--bind", "127.0.0.1", "--port", "0")
        host = ["--host", server.stdout.readline().split()[-1]]
        bots = [
            start("elf-bot", *host, "--table", "t", "--strategy", strategy, "--json")
            for strategy in ("steady", "expert")
        ]
        german = ["--plain", "--lang", "de", "--name", "Jörg", "--table", "t"]
        client = start("elf-client", *host, *german, stdin=subprocess.PIPE)
        assert "Vorhersage" in client.communicate("\n" * 5000)[0]
        assert client.returncode == 0
        one, other = (json.loads(bot.communicate()[0]) for bot in bots)
        assert one == other and "Jörg" in one["players"]

        web = start("elf-web", *host, "--bind", "127.0.0.1", "--web-port", "0")
        site = f"http://{web.stdout.readline().split()[-1]}"
        for path in (f"/game/{one['game_id']}", "/static/elf/look.css", "/static/table.js"):
            assert httpx.get(site + path, trust_env=False, timeout=30).status_code == 200

        many = start("elf-bot", *host, "--strategy=steady", "--count=5", "--games=100", "--json")
        assert len({json.loads(line)["game_id"] for line in many.stdout}) == 100
        assert many.wait() == 0

    for command in ("elf-server", "elf-client", "elf-web", "elf-bot", "elf-check", "elf-arena"):
        assert subprocess.check_output([command, "--version"], text=True).startswith(command)
