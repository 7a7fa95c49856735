"""The templates, and what they may use. All text is escaped unless it is `Markup`."""

from pathlib import Path

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from elf import v1 as pb
from elf_html import chart
from elf_rules import outlook
from elf_words import cards, offers, result, status
from elf_words.language import _, listing, ngettext
from elf_words.names import seat_style
from elf_words.text import Text, line

STYLESHEET = Path(__file__).parent / "static" / "look.css"


def new_templates(*packages: str) -> Environment:
    """Those in each package's folder `templates`. They can import ours from `elf/`."""
    templates = Environment(
        loader=ChoiceLoader([PackageLoader(name) for name in (*packages, "elf_html")]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.filters |= {"words": words, "face": face, "seat_style": seat_style, "zip": zip}
    templates.globals |= {"_": _, "ngettext": ngettext, "listing": listing, "pb": pb}
    templates.globals |= {"cards": cards, "chart": chart, "offers": offers, "outlook": outlook}
    templates.globals |= {"result": result, "status": status}
    return templates


def words(text: Text) -> Markup:
    """A style becomes a class."""
    return Markup("").join(
        Markup('<span class="{}">{}</span>').format(span.style, span.text)
        if span.style
        else escape(span.text)
        for span in line(text)
    )


def face(card: pb.Card) -> tuple[str, str]:
    """A card's rank and its suit. U+FE0E keeps a phone from drawing the suit as an emoji."""
    text = cards.card_text(card)
    return (text[:2], "★") if card.rank == pb.RANK_JOKER else (text[:-1], text[-1] + "\ufe0e")
