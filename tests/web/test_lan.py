"""A game night between two machines that reach nothing else. Plain HTTP is no secure context."""

import shlex

import psutil
import pytest
import segno

from drivers.screens import ENTER, in_terminal
from tests.client.test_real_terminal import alive

pytestmark = pytest.mark.slow


def code_on(screen):
    """The rows of dark and light that the terminal shows on black."""
    rows = []
    for y in range(screen.emulator.lines):
        cells = [c.data for _x, c in sorted(screen.emulator.buffer[y].items()) if c.bg != "default"]
        if len(cells) > 20:
            rows += [[cell not in light for cell in cells] for light in ("▀█", "▄█")]
    return rows


async def test_a_phone_joins_the_terminals_host_and_outlasts_its_wifi_and_a_crash(lan, tmp_path):
    from drivers.browser import CHROMIUM, launch

    here, there = lan
    chromium_there = tmp_path / "chromium"
    chromium_there.write_text(f'#!/bin/sh\nexec {shlex.join(there.command(CHROMIUM))} "$@"\n')
    chromium_there.chmod(0o700)
    link = f"http://{here.address}:8011/"
    hosting = here.command("elf-client", "--host", "--name=Ann", "--lang=en")
    async with (
        in_terminal(*hosting, TERM="xterm-256color", LC_ALL="C.UTF-8") as ann,
        launch(chromium_there) as chromium,
    ):
        await ann.answer(r"\[Host a game\]")
        await ann.answer(r"\[On this network\]")
        await ann.answer(rf"{link}(.|\n)*\[Quick match\]")
        await ann.see("Press Enter when")
        client = psutil.Process(ann.process.pid)
        processes = _server, web = client.children()
        try:
            code = [list(map(bool, row)) for row in segno.make_qr(link).matrix_iter(border=2)]
            assert code_on(ann)[: len(code)] == code

            ben = await chromium.sit(link, "Ben")
            assert await ben.evaluate("isSecureContext") is False
            screen = await chromium.open(link + "screen", "television")
            await chromium.expect(screen.locator(".address")).to_have_text(link + "table/table-1")
            await ben.get_by_text("Add a bot").tap()
            await ann.answer("Fox")
            await ben.get_by_role("button", name="Ready").tap()
            await chromium.turn(ben)
            await ben.get_by_label("Ben", exact=True).fill("9")

            there.set_link("down")
            await ben.get_by_text("Reconnecting").wait_for()
            await ann.see("Ben is away")
            await ben.locator(".ask .go").tap()
            there.set_link("up")
            await (
                ben.locator(".ticker").get_by_text("You predict 2 9 2.").wait_for(state="attached")
            )

            web.kill()
            await ann.until(lambda: len(alive(client.children())) == 2 and not alive([web]))
            processes += client.children()
            await ann.see("round 1", pressing=ENTER)
            for page in (ben, screen):
                await chromium.expect(page.locator(".bar")).to_contain_text("Round")
        finally:
            for process in alive(processes):
                process.terminate()
