"""Three games with phones, a terminal and the shared screen. A countdown would take an hour."""

import asyncio
import os

import pytest

from drivers.screens import ENTER, in_terminal
from elf import v1 as pb
from tests.client.test_full_screen import RESULT

pytestmark = [pytest.mark.slow, pytest.mark.own_site("--away-seconds=3600")]

NEXT = """() => document.querySelector("#rematch, .ask .go, .matter .accept") ||
    (document.querySelector("[data-behind]") && stage.click())"""


async def picture(page, name):
    if folder := os.environ.get("ELF_PICTURES"):
        await page.screenshot(path=f"{folder}/evening-{name}.png")


async def play(chromium, page, goes_on=False):
    """One guest also taps whatever the table asks."""
    while await page.wait_for_function(NEXT, polling=100, timeout=90_000):
        if await page.locator("#rematch").count():
            return
        if await page.locator(".ask").count():
            await chromium.move(page, by_key=False)
        elif goes_on:
            await picture(page, "go-on")
            await page.locator(".matter .accept").tap()
            await page.locator(".matter").wait_for(state="detached")
        else:
            await page.locator(".matter").wait_for(state="detached")


@pytest.mark.timeout(400)
async def test_a_phone_dies_a_guest_goes_home_and_one_comes_late(rig, chromium):
    async def start(*phones):
        for page in phones:
            await page.locator("#ready").tap()
        await tim.answer("Press Enter when")
        await screen.get_by_text("Waiting for the prediction").wait_for()

    async def finish(first, *others):
        plays = play(chromium, first, goes_on=True), *(play(chromium, page) for page in others)
        await asyncio.gather(*plays, tim.see(RESULT, pressing=ENTER))
        await screen.get_by_text("Wins this evening").wait_for()

    async def rematch(*phones):
        await tim.answer("R rematch", "r")
        for page in phones:
            await page.locator("#rematch").tap()

    await rig.make_table(round_limit=2)
    url, table = rig.url + rig.path, ("--host", rig.site.server.address, "--table", rig.table)
    ann, ben, cem, dora = [await chromium.sit(url, name) for name in ("Ann", "Ben", "Cem", "Dora")]
    screen = await chromium.open(f"{rig.url}/screen", "television")
    async with in_terminal("elf-client", *table, "--name=Tim", "--lang=en") as tim:
        await screen.locator(".guest", has_text="Tim").wait_for()
        await start(ann, ben, cem, dora)
        await cem.context.close()
        await tim.see("Cem .* away")
        cem = await chromium.open(url, locale="de-DE")
        await cem.locator("[name=name]").fill("cem")
        await cem.locator(".go").tap()
        await cem.locator("[name=claim]").wait_for()
        await picture(cem, "is-that-you")
        await cem.locator("[name=claim]").tap()
        await ann.locator(".matter", has_text="Someone says they are Cem").wait_for()
        await picture(ann, "admit")
        await picture(cem, "claim")
        for page in (ann, ben, dora):
            await page.get_by_role("button", name="Let Cem back in").tap()
        await finish(ann, ben, cem, dora)

        await rematch(ann, ben, cem, dora)
        await start(ann, ben, cem, dora)
        await chromium.move(dora, by_key=False)
        await dora.context.close()
        lea = await chromium.sit(url, "Lea")
        await picture(lea, "late")
        await finish(ann, ben, cem)
        await picture(screen, "result")
        await picture(lea, "late-result")

        await rematch(ann, ben, cem, lea)
        await picture(ann, "waiting")
        await start(ann, ben, cem, lea)
        await finish(ann, ben, cem, lea)
        tally = await screen.get_by_text("Wins this evening").text_content()
        await chromium.expect(lea.locator(".result")).to_contain_text(tally)
        await tim.see(tally)

    games = reversed(await rig.connection.list_games())
    records = [await rig.connection.get_game(game.game_id) for game in games]
    seated = [{player.name for player in record.players} for record in records]
    assert seated == [{"Ann", "Ben", "Cem", "Tim", last} for last in ("Dora", "Dora", "Lea")]
    absent = [
        {r.players[move.seat].name for move in r.moves if move.made_by != pb.MADE_BY_PLAYER}
        for r in records
    ]
    assert absent == [set(), {"Dora"}, set()]
