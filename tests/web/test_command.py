import re
import socket
import ssl
import subprocess

import httpx
import psutil
import pytest
import trustme

from drivers.guest import Guest
from elf_process.web import WebProcess

LOOPBACK = "--bind=127.0.0.1"


@pytest.mark.parametrize(
    ("flags", "status", "cause"),
    [
        (["--web-port=70000"], 2, "--web-port"),
        (["--web-cert=cert.pem"], 2, "go together"),
        (["--web-port={taken}"], 1, "the port is in use"),
    ],
)
def test_a_mistake_is_told_in_a_sentence(flags, status, cause):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        flags = [flag.format(taken=taken.getsockname()[1]) for flag in flags]
        done = subprocess.run(["elf-web", LOOPBACK, *flags], capture_output=True, text=True)
    assert done.returncode == status and cause in done.stderr and "Traceback" not in done.stderr


@pytest.mark.slow
async def test_alone_it_hosts_a_game_restarts_its_server_and_takes_it_along():
    command = ["elf-web", LOOPBACK, "--port=0", "--web-port=0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as web:
        try:
            [address] = re.fullmatch(
                r"listening on (127.0.0.1:\d+)\n", web.stdout.readline()
            ).groups()
            assert web.stdout.readline().endswith(f" http://{address}/\n")
            guest = Guest(f"http://{address}")
            await guest.post("/join", name="Ann")
            ann = await guest.open("elf")
            psutil.Process(web.pid).children()[0].kill()
            assert await ann.do("say", text="still here") == ""
            [server] = psutil.Process(web.pid).children()
            assert {each.laddr.ip for each in server.net_connections()} <= {
                "127.0.0.1",
                "::ffff:127.0.0.1",
            }
        finally:
            web.terminate()
        assert "█" in web.stdout.read()
    await guest.close()
    assert not server.is_running()


@pytest.mark.slow
async def test_after_a_crash_it_finds_the_server_that_it_started(tmp_path):
    with WebProcess(tmp_path / "log", LOOPBACK, "--port=0") as web:
        [server] = psutil.Process(web.process.pid).children()
        guest = Guest(web.invitation.rstrip("/"))
        try:
            await guest.post("/join", name="Ann")
            await (await guest.open("elf")).do("say", text="before")
            web.kill()
            web.start()
            assert "You: before" in (await guest.open("elf")).text
        finally:
            await guest.close()
            server.terminate()


@pytest.mark.slow
def test_it_serves_https_with_a_cookie_that_needs_it(shared_site, tmp_path):
    authority, both = trustme.CA(), tmp_path / "both.pem"
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(both)
    authority.configure_trust(trust := ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT))
    flags = f"--host={shared_site.server.address}", f"--web-cert={both}", f"--web-key={both}"
    with WebProcess(tmp_path / "log", LOOPBACK, "--until-stdin-closes", *flags) as web:
        assert web.invitation == f"https://{web.address}/"
        page = httpx.get(web.invitation, verify=trust, trust_env=False)
    assert "Secure" in page.headers["set-cookie"].split("; ")
