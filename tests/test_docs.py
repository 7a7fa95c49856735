"""The README and the pages under docs/ lead where they say."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.DOTALL)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), flags=re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_has_its_file_and_its_heading(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
        target = page.parent / path if path else page
        assert target.exists()
        assert not anchor or anchor in anchors(target)


def test_ci_runs_the_readmes_test_command():
    [command] = re.findall(r"^.*bin/pytest.*$", PAGES[0].read_text("utf-8"), flags=re.MULTILINE)
    assert command in (ROOT / ".ci" / "run").read_text("utf-8").splitlines()


def test_the_hosting_page_has_the_servers_flags_with_their_numbers():
    command = [sys.executable, "-m", "elf_server", "--help"]
    helps = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    page = (ROOT / "docs" / "hosting.md").read_text("utf-8")
    rows = [line for line in page.splitlines() if line.startswith("| `--")]
    for entry in helps.split("\n  --")[2:]:  # After --help and --version.
        row = next(row for row in rows if re.search(rf"`--{entry.split()[0]}[ `]", row))
        for number in re.findall(r"default:\s+(\d+)\)", entry):
            assert row.split(" | ")[1].replace(",", "") == number
