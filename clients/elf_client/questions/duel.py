"""A turn in the duel: a card and a side, or a pass."""

import re

from elf import v1 as pb
from elf_client.questions.question import Question
from elf_client.ui.page import KeyHint
from elf_client.ui.text import option
from elf_session.errors import Mistake
from elf_session.selection import PASS, Selection
from elf_words.cards import by_value, card_text, find_card, pile_span, play_line, side_span
from elf_words.language import _
from elf_words.text import Line, Span, Text, line


class DuelTurn(Question):
    """In plain mode, a card without its side makes a second question."""

    letters = "fa"

    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self._piles = by_value(self.view.hand)

    @property
    def _cursor(self) -> int:
        """After the last pile come the pass, and the pass for the whole duel."""
        piles = (index for index, pile in enumerate(self._piles) if self.selection.card in pile)
        return next(piles, len(self._piles) + self.selection.stays_out)

    def summary(self) -> Text:
        return play_line(self.selection.move.play) if self.selection.card else _("pass")

    def instruction(self) -> str:
        if self.follow_up:
            return _("For or against {name}?").format(name=self.names[self.view.challenger])
        return super().instruction()

    def picker(self) -> Line:
        return line(self.hand(), self.other_choices())

    def hand(self) -> Line:
        piles = enumerate(map(pile_span, self._piles))
        cards = (option(pile, i == self._cursor, f"card:{i}") for i, pile in piles)
        return line(_("Your hand:"), " ", *cards)

    def cards(self) -> list[Span]:
        """The hand, to be drawn large."""
        return [
            Span(pile.text, "chosen" if i == self._cursor else pile.style, f"card:{i}")
            for i, pile in enumerate(map(pile_span, self._piles))
        ]

    def other_choices(self) -> Line:
        passes = enumerate([_("pass"), _("stay out")] * self.selection.may_pass, len(self._piles))
        spans = line(*(option(text, i == self._cursor, f"card:{i}") for i, text in passes))
        if self.selection.may_oppose:
            spans.append(Span("  "))
            for side in (pb.SIDE_FOR, pb.SIDE_AGAINST):
                chosen = side == self.selection.side and self.selection.card is not None
                spans += option(side_span(side), chosen, f"side:{side}")
        return spans

    def key_hints(self) -> list[KeyHint]:
        sides = [KeyHint("F A", f"{_('for')}, {_('against')}", "up")] * self.selection.may_oppose
        enter = KeyHint("Enter", _("play") if self.selection.card else _("pass"), "enter")
        return [KeyHint("←→ 0-9", _("card")), *sides, enter]

    def press(self, key: str) -> bool:
        key, _colon, clicked = key.lower().partition(":")
        other = pb.SIDE_AGAINST if self.selection.side == pb.SIDE_FOR else pb.SIDE_FOR
        sides = {"f": pb.SIDE_FOR, "a": pb.SIDE_AGAINST, "up": other, "down": other}
        sides |= {"+": pb.SIDE_FOR, "-": pb.SIDE_AGAINST}
        if key == "card" and self._cursor == int(clicked):
            return True
        if key == "card":
            self._go_to(int(clicked))
        elif key.isdecimal():  # Without a card of that value: the next higher, or the highest.
            value = int(key) if int(key) > 1 else 10
            enough = (index for index, pile in enumerate(self._piles) if pile[0].value >= value)
            self._go_to(next(enough, len(self._piles) - 1))
        elif key == "side" or key in sides:
            self.selection.select_side(sides.get(key) or pb.Side.ValueType(int(clicked)))
        elif step := {"left": -1, "right": 1}.get(key):
            self._go_to((self._cursor + step) % (len(self._piles) + 2 * self.selection.may_pass))
        return False

    def how_to_type(self) -> str:
        card = card_text(self.view.hand[-1])
        if self.follow_up:
            return _("Type for or against.")
        if self.selection.may_oppose:
            return _(
                "Type a card and a side, like {card} against, or pass, or out to stay out."
            ).format(card=card)
        return _("Type a card, like {card}.").format(card=card)

    def read(self, text: str) -> bool:
        side, rest = _read_side(text)
        card = (
            self.selection.card if self.follow_up and not rest else find_card(rest, self.view.hand)
        )
        if card is None:
            raise Mistake(_("That is not one of your cards."))
        if side == pb.SIDE_AGAINST and not self.selection.may_oppose:
            raise Mistake(_("You are the challenger, so your cards count for you."))
        self.selection.side = side or self.selection.side
        self.selection.select_card(card)
        self.follow_up = self.selection.may_oppose and not side
        return not self.follow_up

    def _go_to(self, cursor: int) -> None:
        if cursor < len(self._piles):
            self.selection.select_card(self._piles[cursor][0])
        elif cursor == len(self._piles):
            self.selection.select(PASS)
        else:
            self.selection.stay_out()


def _read_side(text: str) -> tuple[pb.Side.ValueType | None, str]:
    """The side that the text names, and the rest of the text."""
    sides = {
        pb.SIDE_FOR: ("+", "f", "for", *_("for, with").split(", ")),
        pb.SIDE_AGAINST: ("-", "against", *_("against, versus").split(", ")),
    }
    words = re.findall(r"[+-]|[^\s,+-]+", text.casefold())
    for side, names in sides.items():
        rest = [word for word in words if word not in names]
        if len(rest) < len(words):
            return side, " ".join(rest)
    if len(words) > 1 and words[-1] == "a":  # Alone, that would be an ace.
        return pb.SIDE_AGAINST, " ".join(words[:-1])
    return None, text
