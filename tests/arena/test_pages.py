"""`--html`, read as files."""

import json
import re
from html.parser import HTMLParser

import pytest

from elf_rules import parse_record, verify_record
from tests.arena.results import arena
from tests.arena.students import student
from tests.bots.commands import run, started

NAME = "<blink '\">&amp;"
PRINTED = "</pre></script><blink>\x1b[2J"
SHORT = "--seed", 1, "--workers", 1, "--settings", '{"round_limit": 1}'


class Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.tags, self.links, self.texts = set(), set(), []
        self.feed(source)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links |= {value for key, value in attributes if key in ("href", "src")}

    def handle_data(self, data):
        self.texts += filter(None, [data.strip()])


def read(path):
    return Page(path.read_text("utf-8"))


def positions(path):
    steps = json.loads(re.search(r'application/json">(.*?)</script>', path.read_text("utf-8"))[1])
    return [Page("".join(steps["pieces"][n] for n in each)) for each in steps["positions"]]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("class")
    student(folder, "a", line=f"print({PRINTED!r})")
    student(folder, "b", line=f"assert not view.round, {PRINTED!r}")
    flags = *SHORT, "--games", 3, "--html", "pages", "--feedback", "feedback"
    return folder / "pages", arena(f"{NAME}=a", "b", "steady", *flags, cwd=folder)


@pytest.mark.slow
def test_names_and_output_stay_text(site):
    folder, _ = site
    game = folder / "games/game-000001.html"
    pages = [*map(read, folder.rglob("*.html")), *positions(game)]
    assert not [page for page in pages if "blink" in page.tags]
    assert all(NAME in page.texts for page in pages)
    own = [read(path) for path in folder.parent.glob("feedback/*/**/*.html")]
    assert not [page for page in own if "blink" in page.tags]
    assert any(text.startswith("</pre></script><blink>\\x1b[2J\n") for p in own for text in p.texts)


def test_every_link_leads_to_a_file_and_no_page_says_where_the_teacher_works(site):
    folder, _ = site
    assert len(list(folder.rglob("*.html"))) == 1 + 3 + 3
    for path in folder.parent.rglob("*.html"):
        for link in read(path).links - {"data:,"}:
            assert (path.parent / (link.partition("#")[0] or path.name)).is_file()
        assert str(folder.parent) not in path.read_text("utf-8")


def test_the_pages_have_the_standings_the_faults_and_every_move(site):
    folder, standings = site
    index = read(folder / "index.html").texts
    for player in standings["players"]:
        share, interval = index[index.index(player["name"]) + 1 :][:2]
        assert float(share[:-1]) == round(100 * player["win_share"], 1)
        assert float(interval.partition("-")[0]) == round(100 * player["interval"][0], 1)
    assert 'title="steady was ahead of b in 3 of 3"' in (folder / "index.html").read_text("utf-8")
    faults = " ".join(read(folder / "players/player-2.html").texts)
    assert "In 3 games it had an error." in faults
    verify_record(record := parse_record((folder / "games/game-000001.json").read_bytes()))
    assert len(positions(folder / "games/game-000001.html")) == len(record.moves) + 1


@pytest.mark.slow
def test_earlier_pages_go_and_the_users_own_files_stay(tmp_path):
    arena("random", *SHORT, "--games", 2, "--html", tmp_path)
    for name in ("games/game-notes.html", "look.css"):
        (tmp_path / name).write_text("mine")
    arena("random", *SHORT, "--games", 1, "--html", tmp_path)
    left = {path.name for path in tmp_path.glob("games/*")}
    assert left == {"game-000001.html", "game-000001.json", "game-notes.html"}
    assert (tmp_path / "look.css").read_text() == "mine"
    (tmp_path / "index.html").write_text("mine")
    assert "is not the arena's" in run("elf-arena", "random", "--html", tmp_path, status=1)
    assert (tmp_path / "index.html").read_text() == "mine"


@pytest.mark.slow
def test_the_pages_are_written_though_nobody_reads_the_report(tmp_path):
    with started("elf-arena", "random", *SHORT, "--games", 1, "--html", tmp_path) as process:
        process.stdout.close()
        assert "Nobody reads the output" in process.stderr.read()
    assert (tmp_path / "index.html").exists()


@pytest.mark.slow
async def test_a_game_is_stepped_through_in_a_browser_with_no_server(site):
    from drivers.browser import launch  # The quick tests do without Playwright.

    folder, _ = site
    moves = len(parse_record((folder / "games/game-000001.json").read_bytes()).moves)
    async with launch() as browser:
        page = await browser.open((folder / "index.html").as_uri(), offline=True)
        await page.get_by_role("link", name="Game 1").click()
        made, position = browser.expect(page.locator("#made")), page.locator("#position")
        await made.to_have_text("0")
        for key, move in ("ArrowRight", 1), ("ArrowDown", 3), ("End", moves), ("ArrowUp", 3):
            await page.keyboard.press(key)
            await made.to_have_text(str(move))
        await browser.expect(position).not_to_contain_text("Round 1:")
        await page.get_by_label("Next move").click()
        await browser.expect(position).to_contain_text("Round 1:")
        await browser.expect(position).to_contain_text(NAME)
        await page.reload()
        await made.to_have_text("4")
        async with page.expect_download() as download:
            await page.get_by_role("link", name="The record").click()
        saved = await (await download.value).path()
        assert saved.read_bytes() == (folder / "games/game-000001.json").read_bytes()
        assert not browser.faults
