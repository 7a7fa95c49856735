"""The recipes of docs/hosting.md, run as they are written. The page lists the stand-ins."""

import json
import os
import re
import shutil
import sys
from collections import defaultdict

import pytest

from tests.server.sandbox import ROOT

pytestmark = [pytest.mark.slow, pytest.mark.timeout(300)]

BOTS = "elf-bot --host 192.168.1.20 --strategy random --count 3 --json"
LIST = """
import asyncio, elf_sdk, sys

async def main(password="", tls_ca=None):
    async with elf_sdk.Connection("192.168.1.20", password=password, tls_ca=tls_ca) as server:
        print(*[game.game_id for game in await server.list_games(10**6)])

asyncio.run(main(*sys.argv[1:]))
"""
STATUS = """
import httpx, ssl, sys

trust = ssl.create_default_context(cafile="fullchain.pem")
print(httpx.get(sys.argv[1], verify=trust, trust_env=False).status_code)
"""


def recipes():
    """The code blocks of the page, by heading."""
    found, heading = defaultdict(list), None
    page = (ROOT / "docs" / "hosting.md").read_text("utf-8")
    for title, code in re.findall(r"^#+ ([^\n]*)|^```\w+\n(.*?)^```", page, re.M | re.S):
        heading = title or heading
        found[heading] += [code] if code else []
    return {heading: blocks for heading, blocks in found.items() if blocks}


@pytest.fixture
def host(sandbox, tmp_path, monkeypatch):
    for folder in ("/etc", "/opt", "/var"):
        sandbox.overlay(folder)
    sandbox.let_others_run_python()
    sandbox.run("""
        ip link add eth0 type veth peer name eth1
        ip address add 192.168.1.20/24 dev eth0; ip link set eth0 up; ip link set eth1 up
        mkdir -p /etc/systemd/system
    """)
    (tools := tmp_path / "tools").mkdir()
    for name, script in {
        "sudo": 'exec "$@"',
        "systemctl": f'exec {sys.executable} -P {ROOT}/tests/server/systemctl.py "$@"',
        "python3": f'mkdir -p "$3/bin"; ln -s /bin/true "$3/bin/pip"; '
        f'ln -s {shutil.which("elf-server")} "$3/bin"',
    }.items():
        (tools / name).write_text(f"#!/bin/sh -e\n{script}\n")
        (tools / name).chmod(0o755)
    monkeypatch.setenv("PATH", str(tools), prepend=os.pathsep)
    (tmp_path / "list.py").write_text(LIST)
    return sandbox


def games(host, *access):
    return set(host.run(f"{sys.executable} list.py {' '.join(access)}").split())


def game_id(line):
    return json.loads(line)["game_id"]


def joins(host, recipe):
    return "Tables at 192.168.1.20" in host.run(recipe, input="ann\n")


def test_no_recipe_is_left_out():
    assert {heading: len(blocks) for heading, blocks in recipes().items()} == {
        **{"Hosting": 1, "Firewall": 1, "Backup": 1, "Restore": 1, "Password": 2, "TLS": 2},
        **{"As a service": 3, "The service's password and TLS": 2, "The service's backup": 2},
        **{"Upgrade": 1, "Distant friends": 2},
    }


def test_the_recipes_for_a_terminal(host):
    page = recipes()
    with host.running(page["Hosting"][0]) as server:
        server.readline()
        with host.running(f"{BOTS} --games 99999") as bots:
            saved = game_id(bots.readline())
            host.run(page["Backup"][0])
        later = game_id(host.run(f"{BOTS} --table later"))
    with host.running(page["Restore"][0]) as server:
        server.readline()
        assert games(host) & {saved, later} == {saved}
    for serve, join in (page["Password"], page["TLS"]):
        with host.running(serve) as server:
            server.readline()
            assert joins(host, join)
            assert host.attempt(BOTS).returncode == 1


def test_the_recipes_for_distant_friends(host):
    page = recipes()
    https, tunnel = page["Distant friends"]
    host.run(page["TLS"][0].rpartition("elf-server")[0])
    host.run("mv cert.pem fullchain.pem; mv key.pem privkey.pem")
    for recipe, url in (https, "https://192.168.1.20"), (tunnel, "http://127.0.0.1"):
        with host.running(recipe.partition("cloudflared")[0]) as web:
            web.readline()
            assert host.run(f"{sys.executable} - {url}:8011", input=STATUS) == "401\n"


def test_the_recipes_for_a_service_work_together(host):
    page = recipes()
    install, unit, start = page["As a service"]
    host.run(install)
    host.run("cat >/etc/systemd/system/elf-steine.service", input=unit)
    if shutil.which("systemd-analyze"):
        verified = host.attempt("systemd-analyze verify /etc/systemd/system/elf-steine.service")
        assert verified.returncode == 0 and "elf-steine" not in verified.stderr
    host.run(start)
    first = game_id(host.run(BOTS))

    host.attempt(page["TLS"][0])  # It makes the two files, and then finds the port taken.
    secure, join = page["The service's password and TLS"]
    host.run(secure)
    assert joins(host, join)
    assert "password" in host.attempt(f"{BOTS} --tls-ca cert.pem").stderr
    bots, access = f"{BOTS} --tls-ca cert.pem --password 'tea kettle'", "'tea kettle' cert.pem"

    back_up, restore = page["The service's backup"]
    assert host.attempt(restore).returncode == 1  # There is no backup yet.
    assert games(host, access) == {first}
    with host.running(f"{bots} --games 99999") as playing:
        saved = game_id(playing.readline())
        host.run(back_up)
        host.run(back_up)
    assert host.run("stat -c %a /var/backups/elf-steine.backup") == "600\n"
    later = game_id(host.run(f"{bots} --table later"))
    host.run("kill -9 $(cat /var/service.pid); rm /var/service.pid")  # It leaves its -wal file.
    host.run(restore)
    restored = games(host, access)
    assert restored & {first, saved, later} == {first, saved}

    host.run(page["Upgrade"][0])
    assert games(host, access) >= restored
    assert host.run(f"{bots} --table upgraded; ls /var/backups/elf-steine-*.backup")
    assert "Traceback" not in host.run("cat /var/service.log")

    host.run("systemctl stop elf-steine")
    with host.running("elf-server --data /var/lib/elf-steine.~1~") as server:
        server.readline()
        assert later in games(host)
