"""A whole game in Firefox, and in the engine of Safari."""

import asyncio

import pytest

from drivers import engines
from drivers.friends import default
from elf import v1 as pb

pytestmark = pytest.mark.slow

NEXT = """document.querySelector("#rematch, .ask .go:not([aria-disabled])")?.dataset.do ||
    (document.querySelector("[data-behind]") && document.getElementById("stage").click())"""


def play(page, url):
    page.go(url)
    page.find("[name=name]").send_keys("Jürgen")
    page.find(".go").click()
    page.find("#ready:not([aria-disabled])").click()
    page.find('.tile [data-step="1"]').click()
    page.until("document.querySelector('.tile input').value === '3'")
    page.until("document.querySelector('.ask .go').textContent.includes('3')")
    page.go(url)
    while page.until(NEXT) == "move":
        ask = page.find(".ask").get_attribute("id")
        page.find(".ask .go").click()
        page.until(f"document.getElementById('{ask}') === null")
    assert page.script("return document.querySelector('.cannot:not([hidden])') === null")
    return page.find("#stage").text


@pytest.mark.parametrize("engine", [engines.firefox, engines.webkit])
async def test_a_game_with_a_changed_prediction_and_a_reload(rig, engine, tmp_path):
    def in_browser():
        with engine(tmp_path) as page:
            return play(page, rig.url + rig.path)

    await rig.make_table(round_limit=4)
    bob, _cy = [await rig.friend(name, default, bot=True) for name in ("Bob", "Cy")]
    text = await asyncio.to_thread(in_browser)
    record = await rig.connection.get_game(bob.view.game_id)
    own = [move for move in record.moves if move.seat == 2]
    assert list(own[0].move.predict.stones) == [3, 2, 2]
    assert len(own) > 4 and {move.made_by for move in own} == {pb.MADE_BY_PLAYER}
    assert "Wins this evening" in text and "Jürgen" in text
