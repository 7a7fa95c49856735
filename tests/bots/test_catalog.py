import sys

import pytest

from elf_bots.catalog import BUILT_IN, load_strategy


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    yield
    sys.modules.pop("mine", None)


def test_each_built_in_name_is_a_different_strategy():
    assert len({load_strategy(name) for name in BUILT_IN}) == 4


@pytest.mark.parametrize("name", ["mine:Mine", "mine.py:Mine", "./mine.py"])
def test_a_class_is_found_in_the_current_folder(tmp_path, name):
    (tmp_path / "mine.py").write_text("import elf_bots\nclass Mine(elf_bots.Strategy): pass")
    assert load_strategy(name).__name__ == "Mine"


@pytest.mark.parametrize(
    ("name", "source", "sentence"),
    [
        ("expret", "", "no strategy 'expret'. Use random, steady, easy, expert"),
        (":Mine", "", "no strategy ':Mine'"),
        ("../mine:Mine", "", "no strategy '../mine:Mine'"),
        ("yours:Mine", "", "no module yours"),
        ("yours.too:Mine", "", "no module yours.too"),
        ("mine:Mine", "", "no class 'Mine' in .*mine.py"),
        ("mine:Mine", "class Mine: pass", "subclass of elf_bots.Strategy"),
        ("mine:Mine", "\nimport absent", r"No module named 'absent' \(mine.py, line 2"),
        ("mine:Mine", "\n\ndef f(:", r"SyntaxError.*mine.py, line 3"),
        ("mine.py", "from elf_bots import Strategy", "has no subclass of elf_bots.Strategy"),
        (
            "mine.py",
            "from elf_bots import Strategy as S\nclass A(S): 1\nclass B(A): 1\nclass C(A): 1",
            "several strategies: B, C. Name one, as in mine.py:B",
        ),
        ("mine:Mine", "raise SystemExit", r"raised SystemExit \(mine.py, line 1"),
    ],
)
def test_a_strategy_that_cannot_be_loaded_gets_a_sentence(tmp_path, name, source, sentence):
    (tmp_path / "mine.py").write_text(source)
    with pytest.raises(ValueError, match=sentence):
        load_strategy(name)
