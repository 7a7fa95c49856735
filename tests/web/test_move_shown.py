"""The move shown is the move made, and what a person sends arrives once: in a real browser."""

import asyncio
import json
import random
import re
from contextlib import suppress

import pytest

from drivers.friends import default, fight
from elf import v1 as pb
from elf_sdk import Refused
from tests.games.proxy import Proxy
from tests.web.test_in_chromium import start

pytestmark = pytest.mark.slow

# It notes the page as it stands at each tap on the large button that the page lets through.
WITNESS = """
let seen;
addEventListener("click", ({ target }) => {
  const text = (node) => node.textContent.replace(/\\s+/g, " ").trim();
  const button = target.closest(".ask .go");
  seen = button && [+button.form.id.split("-").at(-1), text(button), text(preview)];
}, true);
addEventListener("click", () => {
  if (seen) localStorage.taps = JSON.stringify([...JSON.parse(localStorage.taps ?? "[]"), seen]);
});
"""
ASKED = {
    pb.PHASE_DEAL: [{"deal_to": {"cards": 7}}],
    pb.PHASE_DUEL: [{"take_side": {"side": side}} for side in (1, 2)] + [{"stay_out": {}}],
    pb.PHASE_AWARD: [{"award_to": {}}],
}
GIVEN = [{"stay_out": {}}, {"award_to": {}}, {"deal_to": {"cards": 1}}]
CONTROLS = ".ask [type=radio], .ask [data-step], .ask .choices button, .accept"


def card_text(card):
    rank = {11: "J", 12: "Q", 13: "K", 14: "A"}.get(card.rank, card.rank)
    return f"{rank}{'♣♠♥♦'[card.suit - 1]}"


def what_was_shown(move, names, held):
    """Patterns for the button and for the preview. `held` is the size of the hand before."""
    match move.WhichOneof("kind"):
        case "predict":
            stones = list(move.predict.stones)
            return f"predict( {str(stones)[1:-1]})?", f"places {sum(stones)} of"
        case "deal":
            counts = [list(move.deal.seats).count(seat) for seat in range(len(names))]
            label = "keep all the cards" if counts[0] == 11 else f"deal {str(counts)[1:-1]}"
            return f"{label}|deal the cards", f"You would hold {held + counts[0]} card"
        case "challenge" if not move.challenge.HasField("from_seat"):
            return "challenge the middle", "from the middle"
        case "challenge":
            whose = names[move.challenge.from_seat] if move.challenge.from_seat else "your own"
            return f"challenge a stone of {whose}", f"of {whose}"
        case "play":
            play = f"{card_text(move.play.card)} {'for' if move.play.side == 1 else 'against'}"
            return f"play {play}", f"{play} makes it"
        case "award" if move.award.seat:
            name = names[move.award.seat]
            return f"give the stone to {name}", f"{name} would hold"
        case "award":
            return "take the stone", "You would hold"
    return "pass|stay out", "It stays|You pass now"


def differences(record, taps):
    names, held, stays_out = [player.name for player in record.players], 0, False
    for number, made in enumerate(record.moves, 1):
        stays_out &= not made.move.HasField("award")
        prompt = 1 if made.move.HasField("predict") else number
        shown = [
            (label, preview)
            for at, label, preview in taps
            if at == prompt and not re.search("Deal exactly|You need a card", preview)
        ]
        if made.seat == 0:
            button, text = what_was_shown(made.move, names, held)
            if not shown and not (stays_out and made.move.HasField("pass_turn")):
                yield f"move {number} was made with no tap: {button}"
            for label, preview in shown:
                stays_out = label == "stay out"
                if not (re.fullmatch(button, label, re.IGNORECASE) and re.search(text, preview)):
                    yield f"move {number} was {button!r}, but showed {label!r} and {preview!r}"
            held -= made.move.HasField("play")
        held += list(made.move.deal.seats).count(0)


@pytest.mark.timeout(400)
@pytest.mark.parametrize("seed", [1, 2])
async def test_with_random_taps_pacts_delays_drops_and_reloads(rig, chromium, seed):
    from playwright.async_api import Error

    chance, lines = random.Random(seed), []

    async def tap(selector):
        if count := await ann.locator(selector).count():
            await ann.locator(selector).nth(chance.randrange(count)).tap(force=True, timeout=500)

    async def make_pact(patience=2000):
        view = bob.view
        for give in GIVEN if view.turn == 0 and view.phase in ASKED else ():
            with suppress(Refused):
                offer = pb.Offer(to_seat=0, ask=chance.choice(ASKED[view.phase]), give=give)
                await bob.seat.make_offer(view.round, offer)
                await ann.locator(".accept").tap(timeout=patience)
                return await asyncio.sleep(chance.choice([0, 0.7]))

    async def talk():
        lines.append(f"line {len(lines)}")
        await ann.evaluate("""(line) => {
            say.elements.text.value = line;
            say.querySelector("button").click();
        }""", lines[-1])  # fmt: skip

    async def drop():
        chance.choice([network.freeze, network.lose_answers])()
        for step in chance.choices([select, confirm, talk], k=3):
            await step()
        network.cut()

    async def reload():
        network.cut()
        await ann.reload()
        await ann.wait_for_selector("#dock .actions")

    async def delay():
        network.slow_down(chance.choice([0, 0, 0.1, 0.4]))

    async def select():
        await tap(CONTROLS)

    async def even_out():
        await tap(".ask .choices button")

    async def confirm():
        await asyncio.sleep(chance.choice([0, 0.05, 0.55]))
        await tap(".ask .go")

    steps = {select: 8, confirm: 9, even_out: 2, make_pact: 5, talk: 1, delay: 1, drop: 1}
    await rig.make_table(round_limit=4)
    async with Proxy(rig.site.web.port) as network:
        ann, bob = await start(rig, chromium, f"http://{network.address}")
        await ann.add_init_script(WITNESS)
        await bob.play(fight)
        await reload()
        await chromium.move(ann, by_key=False)
        await bob.until(lambda view: view.phase == pb.PHASE_DEAL)
        await make_pact(patience=30_000)
        while not bob.view.HasField("result"):
            with suppress(Error):  # What was to be tapped has gone.
                await chance.choices([*steps, reload], [*steps.values(), 0.5])[0]()
                if await ann.locator("dialog[open]").count():
                    await ann.keyboard.press("Escape")
        await reload()
        taps = json.loads(await ann.evaluate("localStorage.taps"))
        record = await rig.connection.get_game(bob.view.game_id)
        assert list(differences(record, taps)) == []
        assert record.offers[0].HasField("accepted_by")

        await chromium.expect(ann.locator("#sending")).to_be_empty()
        told = await ann.locator("#log .said").all_text_contents()
        told.append(await ann.locator("[name=text]").input_value())
        assert sorted(re.findall(r"line \d+", " ".join(told))) == sorted(lines)


async def test_the_button_waits_while_it_cannot_name_the_move(rig, chromium):
    await rig.make_table()
    async with Proxy(rig.site.web.port) as network:
        ann, bob = await start(rig, chromium, f"http://{network.address}")
        await chromium.move(ann)
        await chromium.turn(ann)
        await chromium.expect(ann.locator(".ask .go")).to_be_enabled()
        network.freeze()
        await ann.get_by_text("keep all").tap()
        await chromium.expect(ann.locator(".ask .go")).to_be_disabled()
        await ann.locator(".ask .go").tap(force=True)
        await ann.locator(".ask .go").press("Enter")
        network.cut()
        await ann.get_by_role("button", name="keep all the cards").tap()
        await bob.until(lambda _view: bob.saw("dealt"))
        assert bob.saw("dealt")[0].counts == [11, 0, 0]


@pytest.mark.own_site
async def test_an_offer_whose_answer_is_lost_is_made_once_even_through_a_crash(rig, chromium):
    await rig.make_table()
    async with Proxy(rig.site.web.port) as network:
        ann, bob = await start(rig, chromium, f"http://{network.address}")
        await chromium.move(ann)
        await ann.locator("[data-sheet=offer]").tap()
        button = ann.get_by_text("Make this offer", exact=True)
        await chromium.expect(button).to_be_enabled()
        network.lose_answers()
        await button.tap()
        await bob.until(lambda view: view.offers)
        await chromium.expect(ann.locator("#sending")).to_have_text("On its way: Make this offer")
        await button.tap(force=True)
        await asyncio.to_thread(rig.site.crash, rig.site.web)
        await chromium.expect(ann.locator("#sending")).to_be_empty()
        await bob.seat.say("after")
        await bob.until(lambda _view: bob.saw("said"))
        assert len(bob.view.offers) == 1


async def test_on_a_dead_link_the_clock_runs_and_a_late_move_is_told(rig, chromium):
    await rig.make_table(move_seconds=5, round_limit=1)
    async with Proxy(rig.site.web.port) as network:
        ann, bob = await start(rig, chromium, f"http://{network.address}")
        await ann.get_by_label("Ann", exact=True).fill("11")
        await chromium.expect(ann.locator(".ask .go")).to_contain_text("predict 11,")
        network.freeze()
        await ann.keyboard.press("Enter")
        await chromium.expect(ann.locator(".clock")).to_have_text("0 s left")
        await bob.until(lambda view: view.round)
        network.cut()
        await chromium.expect(ann.get_by_role("alert")).to_contain_text(
            "Your move came too late. This was played for you: predict"
        )


async def test_what_is_typed_and_chosen_outlasts_a_reload_and_another_page(rig, chromium):
    await rig.make_table()
    ann = await chromium.open(rig.url + rig.path, "laptop")
    await ann.get_by_label("Your name").fill("Ann")
    await ann.get_by_text("The rules take a minute").click()
    await ann.goto(rig.url + rig.path)
    await ann.get_by_role("button", name="Sit down").click()
    await ann.wait_for_selector("#ready")
    bob = await rig.friend("Bob", default)
    await bob.seat.set_ready(False)

    await ann.get_by_role("button", name="House rules").click()
    await ann.locator("[name=round_limit]").select_option("5")
    await bob.seat.change_settings(pb.Settings(first_challenger=0, scoring=pb.SCORING_SQUARED))
    await chromium.expect(ann.locator("[name=scoring]")).to_have_value(str(pb.SCORING_SQUARED))
    await ann.get_by_text("Change the rules").click()
    view = await bob.until(lambda view: view.settings.round_limit == 5)
    assert view.settings.scoring == pb.SCORING_SQUARED

    await bob.seat.set_ready()
    cy = await rig.friend("Cy", default)
    await ann.locator("#ready").click()
    await ann.get_by_label("Ann", exact=True).fill("7")
    await chromium.expect(ann.locator(".ask .go")).to_contain_text("predict 7,")
    await ann.get_by_label("Who hears it").select_option("Bob")
    await ann.get_by_label("Say something").fill("ä" * 17_000)
    await ann.keyboard.press("Enter")
    await chromium.expect(ann.get_by_role("alert")).to_contain_text("1 to 500 characters")
    await chromium.expect(ann.get_by_label("Say something")).to_have_value("ä" * 17_000)
    await ann.get_by_label("Say something").fill("psst")
    await ann.reload()
    await chromium.expect(ann.get_by_label("Ann", exact=True)).to_have_value("7")
    await ann.get_by_label("Send").click()
    await cy.until(lambda _view: cy.saw("said"))
    assert (cy.saw("said")[0].text, cy.saw("said")[0].to) == ("", ["Bob"])


async def test_a_replay_says_when_it_cannot_follow_the_slider(rig, chromium):
    guest, bob, _cy = await rig.game(default, round_limit=1)
    await guest.play_on()
    async with Proxy(rig.site.web.port) as network:
        page = await chromium.open(f"http://{network.address}/game/{bob.view.game_id}")
        network.is_down = True
        network.cut()
        await page.get_by_label("A move on").tap()
        await chromium.expect(page.get_by_text("Reconnecting")).to_be_visible()
        network.is_down = False
        await chromium.expect(page.locator(".controls")).to_contain_text("1 /")
        await chromium.expect(page.get_by_text("Reconnecting")).to_be_hidden()
