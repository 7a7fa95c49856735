"""What a decision needs is in sight without scrolling, and so is all of the shared screen."""

import os
from contextlib import suppress

import pytest

from drivers.friends import default
from elf import v1 as pb
from elf_sdk import Refused

pytestmark = pytest.mark.slow

# Gives the selectors of which something is missing, or sticks out of what should hold it.
HIDDEN = """(selectors) => selectors.filter((selector) => {
  const nodes = [...document.querySelectorAll(selector)];
  return !nodes.length || nodes.some((node) => {
    const box = node.getBoundingClientRect();
    for (let part = node.parentElement; part; part = part.parentElement) {
      const { top, bottom, left, right } = part.getBoundingClientRect();
      const out = Math.max(top - box.top, box.bottom - bottom, left - box.left, box.right - right);
      const holds = part.matches(".ask") || getComputedStyle(part).overflowY !== "visible";
      if (holds && out > 4) return true;
    }
    return !box.height;
  });
})"""
ALWAYS = [".ask .go", "#preview", ".help", ".piles"]
NEEDED = {
    "predict": [".tile"],
    "deal": [".tile", ".tile .counts", ".ask .choices", ".duty", ".proposal"],
    "challenge": [".tile", ".seat .counts", ".proposal"],
    "duel": [".hand", ".ask .choices", ".seat .counts", ".duel", ".duty", ".proposal"],
    "award": [".tile"],
}


def back(view):
    backing = (move for move in view.prompt.choices if move.play.side == pb.SIDE_FOR)
    return next(backing, default(view))


async def hidden(page, name, selectors):
    await page.evaluate(
        "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"
    )
    if folder := os.environ.get("ELF_PICTURES"):
        await page.screenshot(path=f"{folder}/{name}.png")
    return [f"{name}: {selector}" for selector in await page.evaluate(HIDDEN, selectors)]


@pytest.mark.timeout(300)
@pytest.mark.parametrize("players", [3, 5, 8, 10])
async def test_on_a_phone_in_german_with_a_pact_an_offer_and_a_hint(rig, chromium, players):
    faults = []

    async def look(decision, round=0, ask=None):
        await chromium.turn(ann)
        for give in ({"award_to": {}}, {"stay_out": {}}) if round else ():
            with suppress(Refused):
                await friends[-1].seat.make_offer(round, pb.Offer(to_seat=0, ask=ask, give=give))
                await ann.wait_for_selector(".proposal")
                break
        await ann.locator("[data-do=hint]").dispatch_event("click")
        await ann.wait_for_selector(".help[role]")
        for width, height in ((360, 640), (640, 360)):
            await ann.set_viewport_size({"width": width, "height": height})
            faults.extend(
                await hidden(ann, f"{players}-{decision}-{width}", ALWAYS + NEEDED[decision])
            )

    async def pact(round, ask, give):
        await friends[0].seat.make_offer(round, pb.Offer(to_seat=0, ask=ask, give=give))
        await ann.locator(".accept").first.press("Enter")
        await ann.wait_for_selector(".duty")

    async def move(*controls):
        for control in controls:
            await ann.locator(control).first.dispatch_event("click")
        await chromium.expect(ann.locator(".ask .go")).to_be_enabled()
        await ann.locator(".ask .go").focus()
        await chromium.move(ann)

    await rig.make_table()
    ann = await chromium.sit(rig.url + rig.path, "Ann", locale="de-DE", reduced_motion="reduce")
    friends = [await rig.friend(f"Maximiliane {n}", default, bot=True) for n in range(players - 1)]
    await ann.keyboard.press("Enter")
    await look("predict")
    await move()
    await chromium.turn(ann)
    await pact(1, {"deal_to": {"cards": 1}}, {"award_to": {}})
    await look("deal", 1, {"award_to": {}})
    await move("[value=even]")
    await look("challenge", 1, {"award_to": {"seat": 1}})
    await move("[value=middle]")
    await chromium.turn(ann)
    await move()
    await look("award")
    for friend in friends[1:3]:
        friend.policy = back
    await move()
    await chromium.turn(ann)
    await pact(2, {"take_side": {"side": pb.SIDE_AGAINST}}, {"award_to": {}})
    await friends[0].seat.make_offer(
        2, pb.Offer(to_seat=0, ask={"award_to": {"seat": 1}}, give={"stay_out": {}})
    )
    await look("duel")
    assert faults == []


@pytest.mark.timeout(300)
@pytest.mark.parametrize("players", [4, 10, 12])
async def test_on_the_shared_screen(rig, chromium, players):
    await rig.make_table(round_limit=1, seats=players)
    friends = [await rig.friend(f"Maximiliane {n}", default) for n in range(1, players)]
    screen = await chromium.open(
        f"{rig.url}/screen/{rig.table}", "television", reduced_motion="reduce"
    )
    await screen.wait_for_selector(".guest")
    faults = await hidden(screen, f"screen-{players}-waiting", [".guest", ".qr"])
    friends[0].policy = lambda view: None if view.phase == pb.PHASE_AWARD else default(view)
    await rig.friend("Ben", default)
    await screen.wait_for_selector(".played .card")
    faults += await hidden(screen, f"screen-{players}-duel", [".seat", ".duel", ".qr"])
    await friends[0].play(default)
    await screen.get_by_text("Wins this evening").wait_for()
    needed = [".outcome", ".row", ".head .error", ".result > .strong", ".qr"]
    assert faults + await hidden(screen, f"screen-{players}-result", needed) == []
