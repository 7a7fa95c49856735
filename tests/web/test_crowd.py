"""One guest cannot hurt the others, though all come from one address."""

import asyncio
import re
import sys
from unittest.mock import Mock

import psutil
import pytest

from elf_session.errors import Mistake
from elf_web import evenings
from elf_web.web import games
from elf_web.web.games import Latest


@pytest.mark.own_site(password="tea kettle")
@pytest.mark.slow
async def test_wrong_passwords_with_new_cookies_keep_nobody_out(rig):
    guesser = rig.guest()

    async def guess(number):
        guesser.http.cookies.clear()
        return (await guesser.post("/password", password=number)).status_code

    assert set(await asyncio.gather(*map(guess, range(60)))) == {401}
    assert (await rig.guest().post("/password", password="tea kettle")).status_code == 200


def test_whatever_the_others_have_a_guest_gets_bots_for_a_game():
    def evening(bots):
        return Mock(guest=object(), evening=Mock(bots=Mock(running=range(bots))))

    site = Mock(all=[evening(10) for _ in range(20)] + [own := evening(1)])
    own._evenings = site
    evenings.GuestEvening.check_room_for_bot(own)
    own.evening.bots.running = range(2)
    with pytest.raises(Mistake, match="Too many bots"):
        evenings.GuestEvening.check_room_for_bot(own)


@pytest.fixture
def few_open_files():
    import resource

    before = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (256, before[1]))
    yield
    resource.setrlimit(resource.RLIMIT_NOFILE, before)


@pytest.mark.skipif(sys.platform != "linux", reason="It reads another process's limit.")
@pytest.mark.own_site
@pytest.mark.slow
async def test_sixty_solo_players_all_get_their_bots(few_open_files, rig):
    async def play():
        page = await (guest := rig.guest()).post("/solo", name="Ann")
        await (await guest.open(page.url.path.rpartition("/")[2])).see("Fox.*Owl|Owl.*Fox")

    for _ in range(60):
        await play()
    assert psutil.Process(rig.site.web.process.pid).num_fds() > 256


async def test_work_that_is_wanted_is_never_dropped_and_is_done_once(monkeypatch):
    monkeypatch.setattr(games, "WAITING_SECONDS", 0)
    latest, go, begun = Latest(), asyncio.Event(), []

    async def ask(number, guest):
        async def work():
            begun.append(number)
            await go.wait()
            return f"review {number}"

        return await latest.get(number, guest, work)

    for number in range(30):
        assert await ask(number, guest=str(min(number, 20))) is None
    assert begun == list(range(21))  # The last guest's jobs wait for each other.
    go.set()
    monkeypatch.setattr(games, "WAITING_SECONDS", 30)
    assert [await ask(n, "") for n in range(30)] == [f"review {n}" for n in range(30)]
    assert begun == list(range(30))
    monkeypatch.setattr(games, "WANTED_SECONDS", -1)
    await ask(0, "")
    assert len(latest._tasks) == 8


async def test_a_solo_game_is_its_players_own(rig):
    ann, stranger = rig.guest(), rig.guest()
    table = (await ann.post("/solo", name="Solveig")).url.path.rpartition("/")[2]
    tab = await ann.open(table)
    await tab.see("Fox.*Owl|Owl.*Fox")
    await tab.do("settings", round_limit=1)
    await tab.do("ready")
    await tab.play_on()
    await tab.until(lambda: "/game/" in tab.markup)
    [game] = set(re.findall(r"/game/\w+", tab.markup))
    await tab.do("leave")
    assert game in (await ann.get("/")).text and game not in (await stranger.get("/")).text
    for path in (game, f"{game}/record"):
        assert (await ann.get(path)).status_code == 200
        assert "Only its player can open it" in (await stranger.get(path)).text


async def test_a_screen_with_an_endless_name_is_refused(rig):
    page = await (guest := rig.guest()).get("/screen/" + "x" * 4000)
    assert page.status_code == 400 and "That table name will not do" in page.text
    assert not (await guest.open("x" * 4000, screen="")).is_closed
