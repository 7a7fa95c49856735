"""`elf-web --ladder` with its server and its house bots, as students and people use it."""

import asyncio
import csv
import io
import json
import os
import signal
import subprocess
import sys
from types import SimpleNamespace

import psutil
import pytest

from drivers.guest import Guest, text_of
from elf_bots.version import label_of
from elf_process.web import WebProcess
from elf_rules import parse_record, verify_record
from elf_sdk import Connection

NAMES = ["Anna", "<i>Ben/..", "=Cem", "Dua", "Eva", "Finn", "Gus"]
STRATEGY = """
from elf_bots import Strategy

class Mine(Strategy):
    def decide(self, view):
        return {}
"""


@pytest.fixture(scope="module")
def ladder(tmp_path_factory):
    data = tmp_path_factory.mktemp("ladder")
    invite = "elf-server", f"--data={data}", "--invite=-"
    listed = subprocess.run(invite, input="\n".join(NAMES), capture_output=True, text=True).stdout
    keys = dict(
        zip(NAMES, (row["key"] for row in csv.DictReader(io.StringIO(listed))), strict=True)
    )
    rules = '--ladder-settings={"round_limit": 2, "move_seconds": 20}'
    flags = "--ladder", rules, "--bind=127.0.0.1", "--port=0", f"--data={data}"
    with WebProcess(data / "web.log", *flags, "--until-stdin-closes", password="tea") as web:
        note = data / "web" / "server.json"
        host = f"127.0.0.1:{json.loads(note.read_text())['port']}"
        yield SimpleNamespace(url=f"http://{web.address}", host=host, keys=keys, note=note)
        children = psutil.Process(web.process.pid).children()
    assert not psutil.wait_procs(children, 30)[1]
    logs = "".join(log.read_text() for log in data.rglob("*.log"))
    assert "Traceback" not in logs and "elfkey_" not in logs
    assert not any(b"elfkey_" in file.read_bytes() for file in data.rglob("*.sqlite3*"))


async def command(ladder, name, program, *flags, typed=b"", status=0):
    process = await asyncio.create_subprocess_exec(
        *(program, f"--host={ladder.host}", *map(str, flags)),
        env=os.environ | {"ELF_PASSWORD": ladder.keys.get(name, name), "LANG": "C.UTF-8"},
        **dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE),
    )
    output, errors = (text.decode() for text in await process.communicate(typed))
    assert process.returncode == status and "elfkey_" not in output + errors, errors
    return output, errors


def climb(ladder, name, strategy, *flags, **how):
    return command(ladder, name, "elf-bot", "--ladder", "--strategy", strategy, *flags, **how)


def test_a_version_changes_with_its_code_and_not_with_its_log_or_its_build(tmp_path):
    (folder := tmp_path / "my bot with a very long name").mkdir()
    (folder / "bot.py").write_text("one")
    first = label_of(folder)
    for name in ("log.txt", ".#bot.py", "target/made.rs", ".venv/lib.py"):
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text("other")
    assert label_of(folder) == first and first.startswith("my-bot-with") and len(first) == 24
    (folder / "bot.py").write_text("two")
    assert label_of(folder) != first


@pytest.mark.slow
async def test_bots_play_on_through_kill_9_and_each_game_counts_once(ladder, tmp_path):
    names = NAMES[:2]
    flags = "--games", 12, "--json", "--records", tmp_path
    playing = asyncio.gather(*(climb(ladder, name, "steady", *flags) for name in names))
    async with Connection(ladder.host, password="tea") as server:
        while len(await server.list_games(player="Anna")) < 3:
            await asyncio.sleep(0.05)
        os.kill(json.loads(ladder.note.read_text())["pid"], signal.SIGKILL)
        for name, (output, _) in zip(names, await playing, strict=True):
            told = [json.loads(line)["game_id"] for line in output.splitlines()]
            assert told == [game.game_id for game in await server.list_games(player=name)][::-1]
            assert len(set(told)) == 12
        standings = {each.name: each.games for each in await server.list_standings()}
    assert [standings[name] for name in names] == [12, 12]
    for record in (parse_record(file.read_bytes()) for file in tmp_path.iterdir()):
        verify_record(record)
        assert not any(player.forfeit for player in record.players)


@pytest.mark.slow
async def test_a_program_is_started_for_each_game_and_a_broken_bot_is_told_why(ladder, tmp_path):
    (folder := tmp_path / "mine").mkdir()
    (folder / "run").write_text(f"#!/bin/sh\nexec {sys.executable} -m elf_bots --strategy random\n")
    (folder / "run").chmod(0o755)
    (broken := tmp_path / "broken.py").write_text(STRATEGY.format("view.prompt.choices[0]"))
    (output, errors), (lost, why), (_, refusal) = await asyncio.gather(
        climb(ladder, "=Cem", folder, "--games", 2),
        climb(ladder, "Dua", broken, status=1),
        climb(ladder, "elfkey_wrong", "steady", status=1),
    )
    assert len(output.splitlines()) == 2 and "=Cem is on the ladder" in errors and "mine-" in errors
    assert "IndexError" in why and "failed 5 times in a row" in why and "Dua left the game" in lost
    assert "no key to this ladder" in refusal

    guest = Guest(ladder.url)
    assert (await guest.get("/ladder.csv")).status_code == 401
    await guest.post("/password", key=ladder.keys["Dua"])
    assert "Dua left the game, and so lost it." in (await guest.get("/ladder/dua")).text
    assert (await guest.get("/ladder/nobody")).status_code == 404
    rows = list(csv.DictReader(io.StringIO((await guest.get("/ladder.csv")).text.lstrip("\ufeff"))))
    assert [row["games"] for row in rows if row["name"] == "'=Cem"] == ["2"]
    assert [row["rank"] for row in rows] == [str(rank + 1) for rank in range(len(rows))]
    await guest.close()


@pytest.mark.slow
async def test_a_person_plays_in_the_terminal_and_sees_the_standings(ladder):
    output, _ = await command(ladder, "Eva", "elf-client", "--ladder", "--plain", typed=b"\n" * 200)
    before, _, result = output.partition("Result:")
    assert "#1" in before and "Eva (you) predicted" in result
    assert not any(bot in before for bot in ("steady", "expert", "easy"))
    output, _ = await command(ladder, "tea", "elf-client", "--standings")
    assert any("Eva" in line and "in person, provisional" in line for line in output.splitlines())


@pytest.mark.slow
async def test_a_personal_link_leads_to_a_rated_game_which_the_shared_screen_shows(ladder):
    from drivers.browser import launch  # The quick tests run without Playwright.

    await climb(ladder, "<i>Ben/..", "easy", "--games", 1)
    async with launch() as browser:
        screen = await browser.open(
            f"{ladder.url}/in#{ladder.keys['Gus']}/screen/ladder", "television"
        )
        await browser.expect(screen.locator("#standings")).to_contain_text("<i>Ben/..")
        page = await browser.open(f"{ladder.url}/in#{ladder.keys['Finn']}/table/ladder")
        await browser.expect(page.locator("main")).to_contain_text("You play as Finn.")
        await page.locator("main .go").tap()
        await page.wait_for_selector("#ready")
        assert not await page.locator("[data-do=add_bot], .invite").count()
        await page.locator("#ready").tap()
        await browser.expect(screen.locator("#stage")).to_contain_text("#4")
        assert await browser.flaws(screen) == []
        while await browser.turn(page):
            assert not await page.locator("[data-do=hint]").count()
            await browser.move(page, by_key=False)
        await browser.expect(page.locator(".predictions")).to_contain_text("Finn")
        await browser.expect(screen.locator("#standings")).to_contain_text("Finn")
        await page.locator("#rematch").tap()
        await page.wait_for_selector("#ready")

        await page.goto(f"{ladder.url}/ladder")
        assert await browser.flaws(page) == [] and "elfkey_" not in await page.content()
        await page.locator("#standings a", has_text="Ben").tap()
        await browser.expect(page.locator("h1")).to_have_text("<i>Ben/..")
        assert await browser.flaws(page) == []
        await page.locator("#games li a").first.tap()
        await page.wait_for_selector("#replay")

    guest = Guest(ladder.url)
    assert "no key to this ladder" in text_of((await guest.post("/password", key="elfkey_0")).text)
    await guest.post("/password", password="tea")
    assert "belongs to someone on the ladder" in (await guest.post("/table/t", name="finn")).text
    await guest.post("/password", key=ladder.keys["Finn"])
    assert (await guest.post("/table/t", name="finn")).status_code == 200
    await guest.close()
