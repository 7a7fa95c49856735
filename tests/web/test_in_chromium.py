import asyncio
import re

import pytest

from drivers.friends import default
from drivers.screens import ENTER, in_terminal
from elf import v1 as pb
from tests.client.test_full_screen import RESULT
from tests.games.proxy import Proxy
from tests.web.test_table import BACK_FOR_STONE

pytestmark = pytest.mark.slow


async def start(rig, chromium, url=None, friends=2, **options):
    """Ann's phone in seat 0, asked to predict, and friends who make default moves."""
    ann = await chromium.sit((url or rig.url) + rig.path, "Ann", **options)
    others = [await rig.friend(f"Maximiliane {n}", default) for n in range(friends)]
    await ann.keyboard.press("Enter")
    await chromium.turn(ann)
    return ann, others[0]


async def test_two_phones_a_terminal_and_a_bot_play_a_game(rig, chromium):
    async def play(page, by_key):
        while await chromium.turn(page):
            await chromium.move(page, by_key)

    await rig.make_table(round_limit=4)
    ann = await chromium.sit(rig.url + rig.path, "Ann")
    ben = await chromium.sit(rig.url + rig.path, "Ben", locale="de-DE")
    await ann.get_by_text("Add a bot").tap()
    table = "--host", rig.site.server.address, "--table", rig.table
    async with in_terminal("elf-client", *table, "--name=Cy", "--lang=en") as cy:
        await cy.answer("Press Enter when")
        await ben.keyboard.press("Enter")
        await ann.get_by_role("button", name="Ready").tap()
        await chromium.expect(ben).to_have_title(re.compile("Du bist dran"))
        await asyncio.gather(play(ann, False), play(ben, True), cy.see(RESULT, pressing=ENTER))
    [game] = [game for game in await rig.connection.list_games() if game.table == rig.table]
    record = await rig.connection.get_game(game.game_id)
    assert {move.made_by for move in record.moves} == {pb.MADE_BY_PLAYER}
    assert len(record.players) == 4
    await chromium.expect(ben.locator(".outcome")).to_contain_text(str(min(record.result.errors)))
    await chromium.expect(ann.locator(".result")).to_contain_text("The shuffle checked out")

    await ann.get_by_text("Review and replay").tap()
    await ann.get_by_label("Play by itself").tap()
    await chromium.expect(ann.locator(".controls")).to_contain_text("3 /")
    await ann.get_by_label("A round on").tap()
    await chromium.expect(ann.get_by_label("Play by itself")).not_to_have_attribute(
        "aria-pressed", "true"
    )
    await ann.get_by_text("Back to the table").tap()
    await ann.get_by_role("button", name="Rematch").tap()
    await chromium.expect(ann.locator(".guest")).to_have_count(2)  # Her bot has come along.


async def test_a_double_tap_makes_one_move_and_a_tap_on_a_card_none(rig, chromium):
    await rig.make_table()
    ann, bob = await start(rig, chromium)
    await ann.clock.install()
    await ann.clock.pause_at(await ann.evaluate("Date.now() / 1000 + 1"))
    await ann.locator(".ask .go").tap()
    await ann.get_by_text("Deal 11 cards").wait_for()
    for _tap in range(3):
        await ann.locator(".ask .go").tap(force=True)
        await ann.clock.run_for(400)
    await ann.get_by_text("keep all").tap()
    await chromium.expect(ann.locator("#preview")).to_contain_text("You would hold 11 cards.")
    assert bob.saw("dealt") == []
    await ann.clock.resume()
    for _decision in ("deal", "challenge"):
        await chromium.move(ann, by_key=False)
    await ann.locator(".hand input").nth(5).dblclick()
    await ann.locator(".hand input").last.tap()
    await chromium.move(ann, by_key=False)
    await bob.until(lambda _view: bob.saw("played"))
    assert bob.saw("played")[0].card.value == 10

    await chromium.turn(ann)
    await ann.locator('[data-seat="2"]').tap()
    await ann.evaluate(
        """new MutationObserver(() => window.flew ||= !!document.querySelector(".flying"))
            .observe(document.querySelector("main"), {childList: true})"""
    )
    await chromium.move(ann, by_key=False)
    await ann.wait_for_function("() => window.flew")
    await bob.until(lambda view: view.players[2].stones == 1)


async def test_what_is_typed_and_selected_survives_updates_and_a_sleeping_phone(rig, chromium):
    await rig.make_table()
    async with Proxy(rig.site.web.port) as network:
        ann, bob = await start(rig, chromium, f"http://{network.address}", device="laptop")
        await ann.get_by_label("Ann", exact=True).fill("7")
        await ann.get_by_label("Who hears it").select_option("Maximiliane 0")
        await ann.get_by_label("Say something").press_sequentially("half a")
        await bob.seat.say("hello")
        await ann.locator("#log").get_by_text("hello").wait_for()

        # No timer runs in a locked phone.
        await ann.evaluate("for (let id = 0; id < 999; id++) clearInterval(id)")
        for pipe in network.pipes:
            pipe.cut()
        await bob.until(lambda view: not view.players[0].connected)
        await ann.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
        await ann.locator("#log").get_by_text("You are back.").wait_for()

        await chromium.expect(ann.locator("#preview")).to_contain_text("places 11 of")
        await ann.keyboard.type(" line\n")
        await bob.until(lambda _view: len(bob.saw("said")) == 2)
        assert (bob.saw("said")[1].text, bob.saw("said")[1].to) == (
            "half a line",
            ["Maximiliane 0"],
        )
        await ann.locator(".ask .go").press("Enter")
        await ann.get_by_text("You predict 7 2 2.").last.wait_for()
        await ann.reload()
        await ann.get_by_text("Deal 11 cards").wait_for()


async def test_a_whisper_to_one_who_has_left_is_not_said_aloud(rig, chromium):
    ann = await chromium.sit(rig.url + rig.path, "Ann", "laptop")
    bob, cy = await rig.friend("Bob"), await rig.friend("Cy")
    await ann.get_by_label("Who hears it").select_option("Bob")
    await ann.get_by_label("Say something").fill("Cy is bluffing")
    await bob.seat.leave()
    await ann.locator("#log").get_by_text("Bob leaves.").wait_for()
    await ann.keyboard.press("Enter")
    await chromium.expect(ann.get_by_role("alert")).to_contain_text("is called Bob")
    await chromium.expect(ann.get_by_label("Say something")).to_have_value("Cy is bluffing")
    assert cy.saw("said") == []


@pytest.mark.timeout(300)
@pytest.mark.parametrize(("players", "scheme", "locale"), [(3, "light", "en"), (30, "dark", "de")])
async def test_no_screen_has_a_serious_flaw_or_scrolls_sideways(
    rig, chromium, players, scheme, locale
):
    flaws = {}

    async def look(name, page=None):
        flaws[name] = await chromium.flaws(page or ann)

    async def look_at_sheet(*names):
        for name in names:
            await ann.locator(f"[data-sheet={name}]").last.tap()
            await ann.wait_for_selector(f"#sheet-{name}")
            await look(name)
        await ann.keyboard.press("Escape")

    await rig.make_table(round_limit=2)
    looks = {"color_scheme": scheme, "locale": locale, "reduced_motion": "reduce"}
    ann = await chromium.sit(rig.url + rig.path, "Ann", **looks)
    friends = [await rig.friend(f"Maximiliane {n}", default) for n in range(players - 1)]
    await look("waiting")
    assert (
        await ann.evaluate("getComputedStyle(document.querySelector('.guest')).animationName")
        == "none"
    )
    if players == 3:
        await look_at_sheet("settings")
        await look_at_sheet("rules")
    await ann.locator("#ready").press("Enter")
    for decision in ("predict", "deal", "challenge", "open", "award"):
        await chromium.turn(ann)
        if decision == "deal":
            await ann.locator("[value=keep]").tap()
            await chromium.expect(ann.locator(".stepper input").nth(1)).to_have_value("0")
            await look_at_sheet("offer")
        await look(decision)
        await ann.locator(".ask .go").focus()
        await friends[0].play(None if decision == "award" else default)
        await chromium.move(ann)
    count = (await friends[0].until(lambda view: view.round == 2)).settings.stones
    await friends[0].move(pb.Move(deal={"seats": [1] + [0] * (count - 1)}))  # Ann's hand doubles.
    await friends[0].play(default)
    await chromium.turn(ann)
    await friends[0].seat.make_offer(2, BACK_FOR_STONE)
    await ann.wait_for_selector(".proposal")
    await look("duel")
    screen = await chromium.open(f"{rig.url}/screen/{rig.table}", "television", **looks)
    await screen.wait_for_selector(".duel")
    await look("shared screen", screen)
    await look_at_sheet("menu", "history")
    await ann.locator(".talk-tool").tap()
    await look("talk")
    await ann.keyboard.press("Escape")
    await chromium.move(ann, by_key=False)
    assert not await chromium.turn(ann)
    await look("result")
    for path in (f"/game/{friends[0].view.game_id}?move={players + 4}", "/", "/table/new", "/no"):
        await ann.goto(rig.url + path)
        await look(path)
    assert {name: found for name, found in flaws.items() if found} == {}
