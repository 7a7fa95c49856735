import html
import re
from contextvars import copy_context
from pathlib import Path

import pytest

from elf import v1 as pb
from elf_html.drawing import STYLESHEET, new_templates
from elf_rules import parse_record
from elf_words.language import use_language
from elf_words.names import seat_style
from elf_words.timeline import Timeline

SAMPLE = Path(__file__).parents[1] / "rules" / "format-1.json"
HOSTILE = "<b x='\">"


@pytest.fixture(scope="module")
def timeline():
    record = parse_record(SAMPLE.read_bytes())
    record.players[0].name = HOSTILE
    return Timeline(record)


@pytest.fixture(scope="module")
def replay():
    return new_templates().get_template("elf/replay.html").module


def test_a_name_stays_text_at_every_position(timeline, replay):
    pages = [replay.position(timeline, at) for at in range(timeline.last + 1)]
    for page in [*pages, replay.errors(timeline)]:
        assert "<b x" not in page
        assert HOSTILE in html.unescape(str(page))


def test_the_last_position_shows_every_stone_and_prediction(timeline, replay):
    page, result = replay.position(timeline, timeline.last), timeline.record.result
    held = re.findall(r"stones</span> <b>(\d+)</b>", page)
    assert list(map(int, held)) == list(result.stones)
    said = re.findall(r'<span class="(?:hit)?" title="[^"]*">(\d+)</span>', page)
    assert sorted(map(int, said)) == sorted(n for p in result.predictions for n in p.stones)


def test_a_large_hand_lies_in_piles():
    tens = [pb.Card(rank=pb.RANK_KING, suit=pb.SUIT_CLUBS, value=10)] * 39
    two = pb.Card(rank=pb.RANK_TWO, suit=pb.SUIT_HEARTS, value=2)
    page = new_templates().get_template("elf/pieces.html").module.hand([two, *tens])
    assert re.findall(r'aria-label="(.*?)"', page) == ["2♥", "10×39"]


def test_what_is_remembered_is_drawn_again_in_another_language(timeline, replay):
    def drawn(language):
        use_language(language)
        return replay.position(timeline, 0)

    english, german = (copy_context().run(drawn, language) for language in ("en", "de"))
    assert "middle <b>" in english and "Mitte <b>" in german


def test_each_of_thirty_seats_has_a_colour_of_its_own():
    hues = dict(re.findall(r"\.(player-\d+) \{ --hue: (\d+)", STYLESHEET.read_text("utf-8")))
    assert len({hues[seat_style(seat)] for seat in range(30)}) == 30
