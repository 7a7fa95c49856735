"""A page that cannot work says why, and one that can behaves as a phone's owner expects."""

import pytest

from drivers.friends import default
from elf import v1 as pb
from tests.web.test_in_chromium import start

pytestmark = pytest.mark.slow

LACKS = {
    "too old": "delete window.HTMLDialogElement",
    "keeps no cookies": "Storage.prototype.setItem = () => { throw new Error() }",
    "live link": """window.WebSocket = class extends WebSocket {
        constructor(address) { super(address.replace("/link", "/blocked")) } }""",
}
COUNT_TONES = """window.tones = 0;
    const start = OscillatorNode.prototype.start;
    OscillatorNode.prototype.start = function (at) { tones += 1; start.call(this, at) }"""


@pytest.mark.parametrize("cause", [*LACKS, "did not run"])
async def test_a_browser_that_cannot_play_is_told_why_and_takes_no_seat(rig, chromium, cause):
    await rig.make_table()
    page = await chromium.open("about:blank", java_script_enabled=cause in LACKS)
    await page.add_init_script(LACKS.get(cause, ""))
    await page.goto(rig.url + rig.path)
    await chromium.expect(page.locator(".cannot:visible")).to_contain_text(cause)
    await page.locator("[name=name]").fill("Ann")
    await page.locator(".go").click()
    await chromium.expect(page.locator("p:visible", has_text=cause)).to_have_count(1)
    chromium.faults.clear()  # The other scripts fail on what is lacking.
    [table] = [each for each in await rig.connection.list_tables() if each.name == rig.table]
    assert not table.players


async def test_a_whisper_sounds_until_the_switch_is_off_and_back_closes_the_menu(rig, chromium):
    await rig.make_table()
    ann, bob = await start(rig, chromium)
    await ann.evaluate(f"() => {{ {COUNT_TONES} }}")
    await bob.seat.say("psst", ["Ann"])
    await ann.wait_for_function("() => tones === 2")
    await ann.locator("[data-sheet=menu]").tap()
    await ann.locator("#sound").uncheck()
    await ann.go_back()
    await chromium.expect(ann.locator("dialog")).to_be_hidden()
    await bob.seat.say("again", ["Ann"])
    await chromium.expect(ann.locator("#log")).to_contain_text("again")
    assert await ann.evaluate("tones") == 2


async def test_whoever_reads_the_review_is_present_and_is_warned(rig, chromium):
    await rig.make_table(round_limit=1)
    ann = await chromium.sit(rig.url + rig.path, "Ann")
    friends = [await rig.friend(name, default) for name in ("Badger", "Bear")]
    await ann.keyboard.press("Enter")
    while await chromium.turn(ann):
        await chromium.move(ann)
    await chromium.expect(ann.locator(".predictions .head")).to_contain_text("Be")
    await ann.get_by_text("Review and replay").tap()
    await ann.get_by_label("Play by itself").wait_for()
    for friend in friends:
        await friend.until(lambda view: view.phase == pb.PHASE_FINISHED)
    seats = [await friend.seat.rematch(ready=True) for friend in friends]
    await chromium.expect(ann.locator("#aside")).to_contain_text("Badger")
    await seats[0].hurry()
    await chromium.expect(ann.locator("#aside")).to_contain_text("they start without you")


async def test_a_replay_drops_no_key_keeps_its_move_and_says_when_it_is_offline(rig, chromium):
    await rig.make_table(round_limit=5)
    friends = [await rig.friend(name, default) for name in ("Ann", "Bob", "Cy")]
    game = (await friends[0].until(lambda view: view.HasField("result"))).game_id
    page = await chromium.open(f"{rig.url}/game/{game}", "laptop")
    await page.locator("[type=range]").focus()
    for _round in range(3):
        await page.keyboard.press("PageDown")
    # Three predictions, and in each round a deal, a challenge, a card, two passes and an award.
    await chromium.expect(page.locator(".controls")).to_contain_text("15 / 33")
    await page.get_by_role("button", name="Deutsch").click()
    await chromium.expect(page.locator("html")).to_have_attribute("lang", "de")
    await page.locator(".seats-to-review a").last.click()
    await page.wait_for_url("**seat=2*")
    await chromium.expect(page.locator(".controls")).to_contain_text("15 / 33")
    await page.context.set_offline(True)
    await page.keyboard.press("ArrowRight")
    await chromium.expect(page.locator("#offline")).to_be_visible()
    await page.context.set_offline(False)
    await chromium.expect(page.locator(".controls")).to_contain_text("16 / 33")


async def test_a_double_tap_removes_one_bot(rig, chromium):
    ann = await chromium.sit(rig.url + rig.path, "Ann")
    for guests in (2, 3, 4):
        await ann.get_by_text("Add a bot").tap()
        await chromium.expect(ann.locator(".guest")).to_have_count(guests)
    await chromium.expect(ann.locator(".guest .tool").last).to_be_enabled()
    await ann.clock.install()
    await ann.clock.pause_at(await ann.evaluate("Date.now() / 1000 + 3"))
    for _tap in range(2):
        await ann.locator(".guest .tool").first.tap(force=True)
        await chromium.expect(ann.locator(".guest")).to_have_count(3)
    await ann.locator("#ready").press("Enter")
    await chromium.expect(ann.locator(".seat")).to_have_count(3)
