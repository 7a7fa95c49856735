"""The site's templates, on top of those of `elf_html`, and what they may use."""

import time
from functools import lru_cache
from typing import Any
from urllib.parse import quote

import segno
from markupsafe import Markup

from elf_html.drawing import new_templates
from elf_rules.offers import duties
from elf_rules.settings import fewest_players
from elf_session import likely_offers, motions, past_games, tables
from elf_session.review import seat_review, verdict_words
from elf_words import (
    decisions,
    history,
    house_rules,
    ladder,
    names,
    review,
    rules,
)
from elf_words import motions as motion_words
from elf_words.refusals import explain


def table_path(table: str, page: str = "table") -> str:
    """A browser would take dots alone for a folder. The server drops the space again."""
    return f"/{page}/{quote(table if table.strip('.') else table + ' ', safe='')}"


def day(seconds: int) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(seconds))


@lru_cache(maxsize=64)
def qr_code(link: str) -> Markup:
    code = segno.make_qr(link)
    return Markup(code.svg_inline(border=3, omitsize=True, light="#fff", svgclass=None))


templates = new_templates("elf_web")
templates.filters |= {"table_path": table_path, "qr_code": qr_code, "day": day}
templates.globals |= {"decisions": decisions, "history": history, "house_rules": house_rules}
templates.globals |= {"likely_offers": likely_offers, "names": names, "past_games": past_games}
templates.globals |= {"review": review, "rules": rules, "tables": tables}
templates.globals |= {"seat_review": seat_review, "verdict_words": verdict_words}
templates.globals |= {"ladder": ladder, "motions": motions, "motion_words": motion_words}
templates.globals |= {"explain": explain, "duties": duties, "fewest_players": fewest_players}


def compile_ladder_pages() -> None:
    """That takes ten times as long as drawing them, and their first reader need not wait for it."""
    shared = ["base.html", "parts.html", "elf/pieces.html"]
    for name in shared + templates.list_templates(filter_func=lambda n: n.startswith("ladder/")):
        templates.get_template(name)


def draw(template: str, **values: Any) -> str:
    return templates.get_template(template).render(values)
