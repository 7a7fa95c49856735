"""Friends in other cities: `--url`, and `--share` with a stand-in for `cloudflared`."""

import re
import subprocess
import sysconfig
from functools import partial

import psutil
import pytest

from drivers.guest import Guest, text_of
from elf_process.public_url import parse_url
from elf_process.web import ChildWeb
from tests.server.rig import eventually


@pytest.mark.parametrize(
    ("typed", "url"),
    [
        (" Elf.Example ", "https://elf.example"),
        ("HTTPS://elf.example:443/", "https://elf.example"),
        ("elf.example:8443", "https://elf.example:8443"),
        ("http://[::1]:8011", "http://[::1]:8011"),
        ("https://küche.example", "https://xn--kche-0ra.example"),
    ],
)
def test_a_url_is_written_as_a_browser_names_its_origin(typed, url):
    assert parse_url(typed) == url


@pytest.mark.parametrize("typed", ["", "ftp://a", "a/elf", "a:70000", "a b", "u@a", "a?b", "a..b"])
def test_a_url_that_cannot_lead_here_is_refused(typed):
    with pytest.raises(ValueError):
        parse_url(typed)


PROXY = {"host": "elf.example", "origin": "https://elf.example:8443"}


async def test_a_proxy_that_drops_the_port_is_named_with_the_remedy(rig):
    page = await rig.guest(**PROXY).post(rig.path, name="Ann")
    assert page.status_code == 403 and "--url https://elf.example:8443" in page.text


@pytest.mark.slow
async def test_with_a_url_every_link_is_that_one_whatever_the_proxy_says(shared_site, tmp_path):
    flag = "--url=elf.example:8443"
    with ChildWeb(tmp_path / "log", shared_site.server.address, flag) as web:
        assert web.invitation == "https://elf.example:8443/"
        guest = Guest(f"http://{web.address}", PROXY)
        assert "https://elf.example:8443/" in text_of((await guest.get("/")).text)
        await guest.post("/table/far", name="Ann")
        tab = await guest.open("far", PROXY["origin"])
        await tab.see("https://elf.example:8443/table/far")
        other = await guest.http.post("/solo", headers={"origin": "https://elf.example:9"})
        assert other.status_code == 403
        await guest.close()


@pytest.fixture
def shared(cloudflared, shared_site, tmp_path):
    with ChildWeb(tmp_path / "log", shared_site.server.address, "--share") as web:
        yield web


@pytest.mark.slow
async def test_the_link_admits_its_holder_and_nobody_else(shared, cloudflared, chromium, tmp_path):
    url, key = re.fullmatch(r"(https://127.0.0.1:\d+)/in#(\w{20})/", shared.invitation).groups()

    browser = partial(chromium.open, ignore_https_errors=True)
    stranger = await browser(url)
    for address in (f"http://{shared.address}/", f"{url}/screen", f"{url}/in#{key[::-1]}/"):
        await stranger.goto(address)
        await stranger.wait_for_url(re.compile("^[^#]*$"))
        await stranger.get_by_text("This game is by invitation").wait_for()
    assert (await stranger.request.post(f"{url}/password", form={"key": ""})).status == 401
    assert (await stranger.request.get(url)).status == 401

    ann = await browser(shared.invitation)
    await ann.get_by_role("button", name="Play against bots").wait_for()
    await ann.goto(f"{url}/table/Küche 2")
    await ann.fill("[name=name]", "Ann")
    await ann.get_by_role("button", name="Sit down").click()
    invitation = await ann.locator(".invite .address").first.text_content()

    ben = await browser(invitation)
    await ben.get_by_text("At the table: Ann").wait_for()
    assert key not in ben.url + (tmp_path / "log").read_text()
    heads = re.findall(rb"(?:GET|POST) /.*?\r\n\r\n", cloudflared.traffic.read_bytes(), re.S)
    assert len(heads) > 10 and not any(key.encode() in head for head in heads)


@pytest.mark.slow
async def test_it_tells_when_the_tunnel_is_down_or_has_ended(shared, cloudflared, tmp_path):
    log = (tmp_path / "log").read_text
    for state, words in ("down", "The tunnel is down"), ("up", "The tunnel is back"):
        cloudflared.state.write_text(state)
        await eventually(lambda words=words: words in log())
    cloudflared.process_of(shared.process.pid).kill()
    assert shared.process.wait(20) == 1 and "The tunnel has ended" in log()
    assert b"passes through Cloudflare" in shared.process.stdout.read()


@pytest.mark.slow
@pytest.mark.parametrize("end", ["stop", "kill"])
async def test_the_tunnel_ends_with_elf_web(shared, cloudflared, end):
    tunnel = cloudflared.process_of(shared.process.pid)
    getattr(shared, end)()
    await eventually(lambda: not tunnel.is_running() or tunnel.status() == psutil.STATUS_ZOMBIE)


@pytest.mark.slow
def test_a_tunnel_that_does_not_open_is_told_in_its_own_words(cloudflared, shared_site, tmp_path):
    cloudflared.state.write_text("refused")
    with pytest.raises(RuntimeError, match=r"did not open.*failed to request quick Tunnel"):
        ChildWeb(tmp_path / "log", shared_site.server.address, "--share").start()


def test_without_cloudflared_it_says_how_to_get_it(monkeypatch):
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"))
    done = subprocess.run(["elf-web", "--bind=127.0.0.1", "--share"], capture_output=True)
    assert done.returncode == 1 and b"cloudflared. To get it: " in done.stderr
