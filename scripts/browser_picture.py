"""Makes docs/browser.png: plays a seeded game, and photographs a phone and the shared screen.

Run it as `python -m scripts.browser_picture` in the project's folder. It needs the `dev` extra and
Debian's chromium.
"""

import asyncio
import tempfile
from base64 import b64encode
from pathlib import Path
from typing import Any

from drivers.browser import launch
from drivers.friends import default
from drivers.rig import Rig, running_site
from elf import v1 as pb
from elf_sdk import Connection

PICTURE = Path(__file__).parent.parent / "docs" / "browser.png"
ROUND = 6
FRAME = """<!doctype html><style>
body {{ display: flex; align-items: center; gap: 28px; width: max-content }}
img {{ border: 10px solid #1b1d1c; border-radius: 22px }}
</style>
<img height="640" src="data:image/png;base64,{}">
<img height="540" src="data:image/png;base64,{}">"""


def take_sides(view: pb.View) -> pb.Move:
    """Ann's friends each play their highest card once, by turns for and against."""
    side = pb.SIDE_AGAINST if (view.seat - view.challenger) % 2 else pb.SIDE_FOR
    plays = [move for move in view.prompt.choices if move.play.side == side]
    has_played = any(play.seat == view.seat for play in view.duel.plays)
    move: pb.Move = plays[-1] if plays and not has_played else default(view)
    return move


async def photograph(rig: Any, chromium: Any) -> None:
    await rig.make_table()
    ann = await chromium.sit(rig.url + rig.path, "Ann", device_scale_factor=2)
    friends = [await rig.friend(name, take_sides) for name in ("Ben", "Clara", "Dana")]
    screen = await chromium.open(f"{rig.url}/screen", "television", color_scheme="dark")
    await screen.wait_for_selector(".guest")
    await ann.keyboard.press("Enter")
    while await chromium.turn(ann) and friends[0].view.round < ROUND:
        view = friends[0].view
        if view.phase == pb.PHASE_DUEL and all(play.seat for play in view.duel.plays):
            await ann.locator(".hand input").last.tap()
        await chromium.move(ann, by_key=False)
    await ann.locator(".hand input").nth(-2).tap()
    await ann.locator(".taken.is-for").tap()
    await friends[0].seat.say("Back me, Ann, and the stone is yours")
    await asyncio.sleep(1)  # The cards land.
    shots = [b64encode(await page.screenshot()).decode() for page in (ann, screen)]
    frame = await chromium.open("about:blank", "television")
    await frame.set_content(FRAME.format(*shots))
    await frame.locator("body").screenshot(path=PICTURE, omit_background=True)


async def main() -> None:
    with tempfile.TemporaryDirectory() as folder, running_site(Path(folder), "--seed=3") as site:
        async with (
            Connection(site.server.address) as connection,
            Rig(site, connection, "kitchen") as rig,
            launch() as chromium,
        ):
            await photograph(rig, chromium)


if __name__ == "__main__":
    asyncio.run(main())
