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
GUEST = """
import asyncio, sys
from drivers.guest import Guest

async def main(url, password, table):
    guest = Guest(url, trust=sys.argv[4])
    assert (await guest.get("/")).status_code == 401
    await guest.post("/password", password=password)
    await guest.post(f"/table/{table}", name="Ann")
    tab = await guest.open(table)
    await tab.see(f"{url}/table/{table}")
    await tab.do("settings", round_limit=1)
    print("seated", flush=True)
    if table == "game":
        await tab.do("ready")
        await tab.play_on()
        print(tab.text)

asyncio.run(main(*sys.argv[1:4]))
"""
# No certificate is fetched, no root is installed, and nothing but loopback is served.
OFFLINE = "{\n local_certs\n skip_install_trust\n admin off\n default_bind 127.0.0.1\n}\n"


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
        mkdir -p /etc/systemd/system; echo 127.0.0.1 elf.example >>/etc/hosts
    """)
    (tools := tmp_path / "tools").mkdir()
    for name, script in {
        "sudo": 'exec "$@"',
        "systemctl": f'exec {sys.executable} -P {ROOT}/tests/server/systemctl.py "$@"',
        "python3": f'mkdir -p "$3/bin"; ln -s /bin/true "$3/bin/pip"; '
        f'ln -s {shutil.which("elf-server")} {shutil.which("elf-web")} "$3/bin"',
    }.items():
        (tools / name).write_text(f"#!/bin/sh -e\n{script}\n")
        (tools / name).chmod(0o755)
    monkeypatch.setenv("PATH", str(tools), prepend=os.pathsep)
    (tmp_path / "list.py").write_text(LIST)
    (tmp_path / "guest.py").write_text(GUEST)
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
        **{"Upgrade": 1, "Distant friends": 1, "Your own domain": 1, "Always on": 2},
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


def guest(url, password, table, trust):
    return f"PYTHONPATH={ROOT} {sys.executable} guest.py {url} '{password}' {table} {trust}"


def test_the_recipe_for_a_domain(host):
    page = recipes()
    host.run(page["TLS"][0].rpartition("elf-server")[0].replace("kitchen.local", "elf.example"))
    host.run("mv cert.pem fullchain.pem; mv key.pem privkey.pem")
    with host.running(page["Your own domain"][0]) as web:
        web.readline()
        url = web.readline().split()[-1].rstrip("/")
        assert host.run(guest(url, "tea kettle", "t", "fullchain.pem")) == "seated\n"


@pytest.mark.skipif(not shutil.which("caddy"), reason="Caddy is not installed")
def test_behind_caddy_a_browser_and_bots_play_a_game(host):
    page, root = recipes(), "/var/caddy/pki/authorities/local/root.crt"
    install, unit, start = page["As a service"]
    serve, bot = page["Always on"]
    host.run(install)
    host.run("cat >/etc/systemd/system/elf-steine.service", input=unit)
    host.run(start)
    host.run(serve)
    if shutil.which("systemd-analyze"):
        verified = host.attempt("systemd-analyze verify /etc/systemd/system/elf-web.service")
        assert verified.returncode == 0 and "elf-web" not in verified.stderr
    host.run("cat - /etc/caddy/Caddyfile >Caddyfile", input=OFFLINE)
    with host.running("XDG_DATA_HOME=/var XDG_CONFIG_HOME=/var caddy run 2>&1") as caddy:
        assert any("certificate obtained successfully" in line for line in caddy)
        ann = guest("https://elf.example", "tea kettle window otter", "game", root)
        with host.running(ann) as browser:
            assert browser.readline() == "seated\n"
            bots = f"GRPC_DEFAULT_SSL_ROOTS_FILE_PATH={root} {bot.strip()} --json --count 2"
            assert game_id(host.run(f"{bots} --table game").splitlines()[0])
            assert "Rematch" in browser.readline()
        host.run(f"{bots} --seats 3 --count 3 --table own")
    ask = "SELECT opener FROM tables WHERE name = 'own'"
    read = "import sqlite3, sys; print(*sqlite3.connect(sys.argv[1]).execute(sys.argv[2]))"
    opener = host.run(f'{sys.executable} -c "{read}" /var/lib/elf-steine/*.sqlite3 "{ask}"')
    assert re.match(r"\('127.0.0.1:\d+'", opener)  # As Caddy names it. gRPC would say ipv4.
    listening = re.findall(r"(\S+):(?:50051|8011) ", host.run("ss -Hltn"))
    assert listening and all("127.0.0.1" in address for address in listening)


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
    host.run("kill -9 $(cat /var/elf-steine.pid); rm /var/elf-steine.pid")  # Its -wal file stays.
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
