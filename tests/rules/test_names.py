import pytest

from elf_rules import Refusal
from elf_rules.names import chat_line, fold, player_name, table_name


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
    for length in limit + 1, 17_000, 100_000:
        with pytest.raises(Refusal, match=f"at most {limit}") as refused:
            check("ü" * length)
        assert refused.value.details == {"cause": "too_long", "limit": str(limit)}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        *((blank, "empty") for blank in ("", "   ", "\u200b", "\u3164", "\u00a0\u2800")),
        *((f"a{c}b", "control") for c in "\0\t\n\x1b\x7f\x9b\u2028\u202e\u2066\ud800"),
        ("x" + "\u0334" * 5, "marks"),
        ("x" + "\u0334\u200d" * 5, "marks"),
    ],
)
@pytest.mark.parametrize("check", [player_name, table_name, chat_line])
def test_what_could_hide_or_break_a_screen_is_refused(check, text, cause):
    with pytest.raises(Refusal, match=cause) as refused:
        check(text)
    assert refused.value.details["cause"] == cause


def test_the_control_character_is_named():
    with pytest.raises(Refusal) as refused:
        chat_line("a\u202eb")
    assert refused.value.details["character"] == "U+202E"


def test_four_combining_marks_are_allowed():
    assert len(player_name("x" + "\u0334" * 4)) == 5


def test_names_compare_casefolded_and_normalised():
    assert fold("Straße") == fold("STRASSE")
    assert fold("e\u200d\u0301") == fold("É") != fold("e")
