import pytest

from elf_rules import Refusal
from elf_server.tables.text import chat_line, name_key, player_name, table_name


@pytest.mark.parametrize(
    "name",
    [
        "Zoë",
        "李雷",
        "مريم",
        "नमस्ते",
        "👩‍👩‍👧",
        "<b>&amp;",
        "'; DROP TABLE games",
        "%s {0}",
        "x" * 24,
    ],
)
def test_any_script_and_any_markup_is_kept_as_typed(name):
    assert player_name(name) == chat_line(name) == name


def test_length_counts_code_points_after_nfc():
    assert player_name("e\u0301" * 24) == "é" * 24


@pytest.mark.parametrize(
    ("check", "limit"), [(player_name, 24), (table_name, 32), (chat_line, 500)]
)
def test_each_length_limit_is_named(check, limit):
    assert check("ü" * limit)
    with pytest.raises(Refusal, match=f"at most {limit}"):
        check("ü" * (limit + 1))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        *((blank, "empty") for blank in ("", "   ", "\u200b", "\u3164", "\u00a0\u2800")),
        *((f"a{c}b", "control") for c in "\0\t\n\x1b\x7f\x9b\u2028\u202e\u2066"),
        ("x" + "\u0334" * 5, "combining"),
        ("x" + "\u0334\u200d" * 5, "combining"),
    ],
)
@pytest.mark.parametrize("check", [player_name, table_name, chat_line])
def test_what_could_hide_or_break_a_screen_is_refused(check, text, words):
    with pytest.raises(Refusal, match=words):
        check(text)


def test_four_combining_marks_are_allowed():
    assert len(player_name("x" + "\u0334" * 4)) == 5


def test_names_compare_casefolded_and_normalised():
    assert name_key("Straße") == name_key("STRASSE")
    assert name_key("e\u200d\u0301") == name_key("É") != name_key("e")
