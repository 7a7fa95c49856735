"""The tuned files fit the code, and the scripts that make them still run."""

import runpy
import sys

import pytest

from elf import v1 as pb
from elf_bots.strategies.expert import opening, tuned
from elf_bots.strategies.expert.habits import SITUATIONS
from elf_rules.settings import in_force


def test_habits_and_own_rules_cover_each_situation():
    assert list(tuned.load("habits")) == list(tuned.load("own_rules")) == list(SITUATIONS)


def test_the_book_has_legal_openings_for_every_table_size():
    for seats in range(3, 31):
        settings = in_force(pb.Settings(), seats)
        openings = tuned.load("openings")[opening.book_key(settings)]
        assert {len(stones) for stones in openings} == {seats}
        assert all(0 <= number <= settings.stones for stones in openings for number in stones)


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("habits", ["--games", "30"]),
        ("own_rules", ["--games", "4", "--passes", "1"]),
        pytest.param("openings", ["--work", "1"], marks=pytest.mark.slow),
    ],
)
def test_each_script_writes_the_entries_of_its_file(name, arguments, monkeypatch, pytestconfig):
    saved = {}
    monkeypatch.setattr(tuned, "save", saved.__setitem__)
    monkeypatch.setattr(sys, "argv", ["tune", *arguments])
    runpy.run_path(str(pytestconfig.rootpath / "scripts" / f"tune_{name}.py"), run_name="__main__")
    assert list(saved[name]) == list(tuned.load(name))
