"""Debian's Chromium, as a phone, a laptop or a television."""

from contextlib import asynccontextmanager
from pathlib import Path

from playwright.async_api import async_playwright, expect

CHROMIUM = "/usr/bin/chromium"
AXE = Path(__file__).parents[1] / "node_modules" / "axe-core" / "axe.min.js"
PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}
LAPTOP = {"viewport": {"width": 1366, "height": 720}}
TELEVISION = {"viewport": {"width": 1920, "height": 1080}}

expect.set_options(timeout=30_000)


class Browser:
    def __init__(self, chromium):
        self.expect = expect
        self.faults = []
        self._chromium = chromium

    async def open(self, url, device="phone", **options):
        size = {"phone": PHONE, "laptop": LAPTOP, "television": TELEVISION}[device]
        context = await self._chromium.new_context(**size | options)
        page = await context.new_page()
        page.on("pageerror", self.faults.append)
        page.on("console", lambda line: "Security" in line.text and self.faults.append(line.text))
        await page.goto(url)
        return page

    async def sit(self, url, name, device="phone", **options):
        """By the keyboard alone."""
        page = await self.open(url, device, **options)
        await expect(page.locator("[name=name]")).to_be_focused()
        await page.keyboard.type(name + "\n")
        await page.wait_for_selector("#dock .actions")
        return page

    async def turn(self, page):
        """Skips ahead to the guest's turn. False if the game is over instead."""
        await page.wait_for_function(
            """() => document.querySelector(".ask, #rematch") ||
                (document.querySelector("[data-behind]") && stage.click())""",
            polling=50,
        )
        return bool(await page.locator(".ask").count())

    async def move(self, page, by_key=True):
        """Confirms what is selected."""
        await self.turn(page)
        form = page.locator(f'[id="{await page.locator(".ask").get_attribute("id")}"]')
        await (page.keyboard.press("Enter") if by_key else form.locator(".go").tap())
        await form.wait_for(state="detached")

    async def flaws(self, page):
        """What axe-core finds serious, and whatever sticks out at the side."""
        if not await page.evaluate("'axe' in window"):
            await page.evaluate(AXE.read_text("utf-8"))
        found = await page.evaluate("axe.run({resultTypes: ['violations']})")
        serious = [v for v in found["violations"] if v["impact"] in ("serious", "critical")]
        wide = await page.evaluate(
            """width => [...document.querySelectorAll("html, #stage, #dock, .tiles, dialog")]
                .filter(part => part.scrollWidth > Math.min(part.clientWidth, width) + 1)
                .map(part => part.id || part.nodeName)""",
            page.viewport_size["width"],
        )
        return [(v["id"], v["nodes"][0]["target"]) for v in serious] + wide


@asynccontextmanager
async def launch(executable=CHROMIUM):
    async with async_playwright() as playwright:
        chromium = await playwright.chromium.launch(
            executable_path=executable, args=["--no-proxy-server"]
        )
        yield (browser := Browser(chromium))
        await chromium.close()
    assert browser.faults == [], browser.faults
