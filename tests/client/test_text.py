import re

from hypothesis import given, settings
from hypothesis import strategies as st

from elf_client.ui.charset import printable, use_charset
from elf_client.ui.full_screen import STYLES
from elf_client.ui.text import cell, unstyled, width_of, wrap
from elf_words.text import Span, fill

TEXTS = st.text(st.sampled_from("ab  李é\u0301\x1b\n&{"), max_size=60)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(TEXTS, TEXTS, st.integers(6, 30))
def test_wrapping_keeps_every_character_within_the_width(first, second, width):
    lines = wrap([Span(first), Span(second, "strong")], width, indent=2)
    assert max(map(width_of, lines)) <= width
    assert "".join(map(unstyled, lines)).replace(" ", "") == printable(first + second).replace(
        " ", ""
    )
    assert width_of(cell(first, width)) == width


def test_a_players_text_is_never_a_template():
    assert unstyled(fill("{name} passes.", name="{0} %s <b>")) == "{0} %s <b> passes."


def test_nothing_that_steers_a_terminal_gets_out():
    assert printable("a\x1b[2J\x9b\r\u202e\udc80b") == "a�[2J����b"


def test_every_colour_stands_out_from_white_and_from_black():
    on_the_theme = [style for style in STYLES.values() if "bg:" not in style]
    for colour in re.findall(r"#(\w{6})", " ".join(on_the_theme)):
        red, green, blue = (((part / 255 + 0.055) / 1.055) ** 2.4 for part in bytes.fromhex(colour))
        light = 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05
        assert min(1.05 / light, light / 0.05) > 3.5, colour
    assert "ansi" not in " ".join(STYLES.values())  # A theme could make those anything.


def test_a_terminal_without_unicode_gets_the_nearest_it_can_show():
    use_charset("ascii", plain=False)
    assert printable("Zoë flüstert ● → 李") == "Zoe fluestert o > ?"
    use_charset("latin-1", plain=False)
    assert printable("Zoë flüstert ● → 李") == "Zoë flüstert o > ?"
