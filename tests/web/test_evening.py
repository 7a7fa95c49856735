"""People come and go, in browsers: claims, votes, another browser, and the shared screen."""

import re
from types import SimpleNamespace

import pytest

from drivers.friends import Friend, default, fight
from elf import v1 as pb
from tests.server.rig import writes_fail


def yes(motion, name):
    return f"yes:{motion}:{name}"


async def test_a_guest_whose_phone_died_watches_until_the_table_lets_them_in(rig):
    await rig.make_table()
    ann, cem = await rig.seat("Ann"), await rig.seat("Cem")
    bot = await rig.friend("Fox", default, bot=True)
    for tab in (ann, cem):
        await tab.do("ready")
    await cem.move(n=[7, 5, 0])
    other = rig.guest()
    await other.get(rig.path)
    assert "Is that you?" not in (await other.post(rig.path, name="cem")).text
    await cem.socket.close()
    await bot.until(lambda view: not view.players[1].connected)
    assert "Is that you?" in (await other.post(rig.path, name="cem")).text
    await other.post(rig.path, name="cem", claim="")
    again = await other.open(rig.table)
    await again.see("You watch until the others let you back in")
    assert "7 5 0" not in again.text

    await ann.until(lambda: yes(pb.MOTION_ADMIT, "Cem") in ann.markup)
    assert await ann.do("vote", value=yes(pb.MOTION_ADMIT, "Cem")) == ""
    await bot.until(lambda view: view.players[1].connected)
    await again.see("Cem stones 0 you predicted/5")
    await ann.move()
    await ann.move()
    await again.until(lambda: 'class="card' in again.parts["dock"])


async def test_one_tap_goes_on_without_a_guest_who_went_home(rig):
    ann, bob, cy = await rig.game()
    await bob.move()
    await ann.move()
    await cy.close()
    await ann.see(r"Cy: away, \d+ s left.*Go on without Cy")
    assert await ann.do("vote", value=yes(pb.MOTION_GO_ON, "Cy")) == ""
    await ann.see("Deal 11 cards")


async def test_two_remove_a_third_who_is_told_why(rig):
    ann, eve = await rig.seat("Ann"), await rig.seat("Eve")
    bob = await rig.friend("Bob")
    await ann.do("sheet", value="remove")
    await ann.until(lambda: yes(pb.MOTION_REMOVE, "Eve") in ann.markup)
    await ann.do("vote", value=yes(pb.MOTION_REMOVE, "Eve"))
    await eve.see("The table is voting on whether to remove you")
    await bob.seat.vote("Eve", pb.MOTION_REMOVE)
    await eve.until(lambda: eve.messages[-1].get("go"))
    assert "voted" in (await eve.guest.get(eve.messages[-1]["go"])).text
    await bob.until(lambda view: [player.name for player in view.players] == ["Ann", "Bob"])


async def test_the_link_to_another_browser_outlasts_a_look_and_is_good_once(rig):
    ann, bob, _cy = await rig.game()
    await ann.do("sheet", value="move")
    [path] = re.findall(r'href="http://[^/]*(/move/.*?)"', ann.parts["sheet"])
    messenger, safari, thief = rig.guest(), rig.guest(), rig.guest()
    for guest in (messenger, safari, thief):
        assert "Play on here as Ann" in (await guest.get(path)).text
    assert (await safari.post(path)).url.path == rig.path
    assert "used up" in (await thief.post(path)).text
    await (await safari.open(rig.table)).move()
    await bob.until(lambda view: view.players[0].has_predicted)
    assert 'name="name"' in (await ann.guest.get(rig.path)).text


async def test_an_error_page_leaves_the_cookie_alone(rig):
    stranger = rig.guest(origin="http://elsewhere.invalid")
    for response in (await stranger.post(rig.path, name="Eve"), await stranger.get("/no")):
        assert response.status_code >= 400 and "set-cookie" not in response.headers


async def test_a_browser_whose_script_has_not_run_takes_no_seat(rig):
    bob, guest = await rig.friend("Bob", create=pb.Settings()), rig.guest()
    await guest.get(rig.path)
    assert (await guest.post(rig.path, name="Ann", cannot="script")).status_code >= 400
    await bob.seat.say("anyone?")
    await bob.until(lambda _view: bob.saw("said"))
    assert len(bob.view.players) == 1


@pytest.mark.own_site()
async def test_the_screen_passes_over_a_solo_game_and_a_dead_one_and_finds_the_friends(rig):
    early = rig.guest()
    await early.get("/")
    solo = await early.open((await early.post("/solo", name="Early")).url.path.split("/")[-1])
    await solo.do("ready")
    ann, bob, cy = await rig.game()
    screen = await rig.guest().open("", screen="")
    await screen.see("Waiting for the prediction of .*Bob")
    await ann.socket.close()
    for friend in (bob, cy):
        await friend.close()
    await screen.see("Waiting for the first player")
    assert "QR code" in screen.markup
    rig.table = "later"
    await rig.friend("Dora", create=pb.Settings())
    await screen.see("Dora")
    assert "Early" not in str(screen.messages)


@pytest.mark.own_site()
async def test_a_guests_bots_play_on_after_a_restart_while_the_guest_is_away(rig):
    await rig.make_table()
    ann, bob = await rig.seat("Ann"), await rig.friend("Bob")
    await ann.add_bot()
    await ann.do("ready")
    await bob.until(lambda view: view.phase == pb.PHASE_PREDICT)
    rig.site.crash(rig.site.web)
    await bob.until(lambda view: not view.players[0].connected)
    await bob.until(lambda view: view.players[2].connected)
    assert not bob.view.players[0].connected


async def test_twelve_tabs_work_at_one_table_and_a_thirteenth_is_told_why_not(rig):
    ann = await rig.seat("Ann")
    tabs = [await ann.guest.open(rig.table) for _tab in range(12)]
    assert all('id="ready"' in tab.markup for tab in tabs[:-1])
    assert "too many tabs" in tabs[-1].messages[0]["problem"]


@pytest.mark.own_site()
async def test_a_server_that_cannot_store_says_so_at_the_table(rig, tmp_path):
    ann, bob, _cy = await rig.game()
    with writes_fail(SimpleNamespace(data=tmp_path / "server")):
        await ann.send("move", value=ann.value("move"))
        await ann.see("disk")
    await bob.until(lambda view: view.players[0].has_predicted)


async def test_a_name_that_is_too_long_can_be_mended_and_leaves_no_table(rig):
    guest = rig.guest()
    await guest.get("/")
    for long, page in (
        ("n" * 25, await guest.post("/solo", name="n" * 25)),
        ("t" * 33, await guest.get("/new", params={"table": "t" * 33})),
    ):
        assert page.status_code == 409 and re.search(f'<input[^>]*value="{long}"', page.text)
    assert "/table/solo-" not in (await guest.get("/")).text
    assert (await guest.get("/solo")).url.path == "/"


async def test_the_page_of_a_running_game_does_not_call_it_lost(rig):
    ann, bob, _cy = await rig.game()
    assert "still" in (await ann.guest.get(f"/game/{bob.view.game_id}")).text


async def test_bots_go_to_the_rematch_before_their_guest_does(rig):
    await rig.make_table(round_limit=1)
    ann, bob = await rig.seat("Ann"), await rig.friend("Bob", default)
    await ann.add_bot()
    await ann.do("ready")
    await ann.play_on()
    again = Friend(await bob.seat.rematch())
    rig.push_async_callback(again.close)
    await again.until(lambda view: any(p.bot and p.connected for p in view.players))
    assert again.view.awaited == ["Ann"]


async def test_bots_of_games_that_were_left_do_not_count_against_their_guest(rig):
    guest, name = rig.guest(), rig.table
    for game in range(3):
        rig.table, path = f"{name}-{game}", f"/table/{name}-{game}"
        bob = await rig.friend("Bob", create=pb.Settings())
        await guest.get(path)
        await guest.post(path, name="Ann")
        ann = await guest.open(rig.table)
        assert [await ann.add_bot() for _bot in range(4)] == [""] * 4
        await ann.do("ready")
        await bob.until(lambda view: view.phase == pb.PHASE_PREDICT)
        await bob.close()
        await ann.do("leave")


async def test_the_screen_keeps_up_with_a_quick_table_and_shows_its_result(rig):
    await rig.make_table(round_limit=12, seats=5)
    friends = [await rig.friend(f"Bot {n}", fight, bot=True) for n in range(4)]
    screen = await rig.guest().open(rig.table, screen="")
    await screen.see("Bot 3")
    friends.append(await rig.friend("Ann", default))
    for friend in friends:
        await friend.until(lambda view: view.HasField("result"))
    for friend in friends:
        await friend.seat.rematch(ready=True)
    await screen.see("with an error of")  # At a person's pace, that would take minutes.
    await screen.see("Waiting for the prediction")
