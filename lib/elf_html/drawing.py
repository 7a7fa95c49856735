"""The templates, and what they may use. All text is escaped unless it is `Markup`."""

from collections.abc import Callable, Hashable, MutableMapping
from html import escape
from pathlib import Path
from typing import Any

from google.protobuf.message import Message
from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from elf import v1 as pb
from elf_html import chart
from elf_rules import outlook
from elf_words import cards, offers, result, status
from elf_words.language import _, language_in_use, listing, ngettext
from elf_words.names import initials, names_of, seat_style
from elf_words.text import Text, line

STYLESHEET = Path(__file__).parent / "static" / "look.css"
MOST_REMEMBERED, LONGEST_REMEMBERED = 5000, 3000

_drawn: dict[Hashable, Markup] = {}


class _Templates(Environment):
    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        """Jinja's own is a ChainMap, whose look-ups take a tenth of the time to draw a table."""
        return {**self.globals, **(d or {})}


def new_templates(*packages: str) -> Environment:
    """Those in each package's folder `templates`. They can import ours from `elf/`."""
    templates = _Templates(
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
    templates.globals |= {"result": result, "status": status, "remembered": remembered}
    templates.globals |= {"names_of": names_of, "initials": initials, "tag": tag}
    return templates


def remembered(macro: Callable[..., Markup], *arguments: Hashable | Message) -> Markup:
    """Most of a table looks as it did a move ago. The macro may use nothing but its arguments."""
    values = (a.SerializeToString() if isinstance(a, Message) else a for a in arguments)
    key = macro, language_in_use(), *values
    if key in _drawn:
        return _drawn[key]
    if len(drawn := macro(*arguments)) < LONGEST_REMEMBERED:
        if len(_drawn) >= MOST_REMEMBERED:
            _drawn.clear()
        _drawn[key] = drawn
    return drawn


def words(text: Text) -> Markup:
    """A style becomes a class."""
    spans = ((escape(span.text), escape(span.style)) for span in line(text))
    parts = (f'<span class="{style}">{safe}</span>' if style else safe for safe, style in spans)
    return Markup("".join(parts))


def tag(view: pb.View, seat: int, has_passed: bool, age: float) -> tuple[str, str]:
    """What matters most about a seat right now, and its style."""
    player = view.players[seat]
    if absence := status.absence(view, player, age):
        return absence, "absent"
    if view.phase != pb.PHASE_FINISHED and (role := status.role(view, seat)):
        return role, "is-for" if seat == view.challenger else "is-against"
    if view.phase == pb.PHASE_PREDICT and player.has_predicted:
        return _("has predicted"), "is-for"
    return _("passes") if has_passed else "", ""


def face(card: pb.Card) -> tuple[str, str]:
    """A card's rank and its suit. U+FE0E keeps a phone from drawing the suit as an emoji."""
    text = cards.card_text(card)
    return (text[:2], "★") if card.rank == pb.RANK_JOKER else (text[:-1], text[-1] + "\ufe0e")
