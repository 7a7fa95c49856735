"""A turn in the duel: a card and a side, or a pass."""

import re

from elf import v1 as pb
from elf_client.errors import Mistake
from elf_client.questions.question import Question
from elf_client.ui.page import KeyHint
from elf_client.ui.text import option
from elf_rules.cards import read_card
from elf_rules.outlook import duel_after
from elf_words.cards import by_value, card_text, find_card, pile_span, play_line, side_span
from elf_words.language import _
from elf_words.text import Line, Span, Text, line

PASS = pb.Move(pass_turn=pb.PassTurn())


class DuelTurn(Question):
    """In plain mode, a card without its side makes a second question."""

    letters = "fa"

    def __init__(self, view: pb.View) -> None:
        super().__init__(view)
        self.may_pass = PASS in view.prompt.choices
        self._may_oppose = pb.SIDE_AGAINST in duel_after(view).sides(view.seat)
        self._piles = by_value(view.hand)
        self._cursor = 0  # After the last pile come the pass, and the pass for the whole duel.
        own_sides = [play.side for play in view.duel.plays if play.seat == view.seat]
        self._side = [pb.SIDE_AGAINST if self._may_oppose else pb.SIDE_FOR, *own_sides][-1]

    @property
    def stays_out(self) -> bool:
        return self._cursor > len(self._piles)

    def stay_out(self) -> None:
        self.follow_up, self._cursor = False, len(self._piles) + 1

    def select(self, move: pb.Move) -> None:
        self.follow_up = False
        self._cursor = len(self._piles)
        if move.HasField("play"):
            self._select_card(move.play.card)
            self._side = move.play.side

    def move(self) -> pb.Move:
        card = self._card()
        return pb.Move(play=pb.Play(card=card, side=self._side)) if card else PASS

    def summary(self) -> Text:
        return play_line(self.move().play) if self._card() else _("pass")

    def instruction(self) -> str:
        if self.follow_up:
            return _("For or against {name}?").format(name=self.names[self.view.challenger])
        return super().instruction()

    def preview(self) -> Text:
        if self.stays_out:
            return _("You pass now, and whenever your turn comes again in this duel.")
        return super().preview()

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
        passes = enumerate([_("pass"), _("stay out")] * self.may_pass, len(self._piles))
        spans = line(*(option(text, i == self._cursor, f"card:{i}") for i, text in passes))
        if self._may_oppose:
            spans.append(Span("  "))
            for side in (pb.SIDE_FOR, pb.SIDE_AGAINST):
                chosen = side == self._side and self._card() is not None
                spans += option(side_span(side), chosen, f"side:{side}")
        return spans

    def key_hints(self) -> list[KeyHint]:
        sides = [KeyHint("F A", f"{_('for')}, {_('against')}", "up")] * self._may_oppose
        enter = KeyHint("Enter", _("play") if self._card() else _("pass"), "enter")
        return [KeyHint("←→ 0-9", _("card")), *sides, enter]

    def press(self, key: str) -> bool:
        key, _colon, clicked = key.lower().partition(":")
        other = pb.SIDE_AGAINST if self._side == pb.SIDE_FOR else pb.SIDE_FOR
        sides = {"f": pb.SIDE_FOR, "a": pb.SIDE_AGAINST, "up": other, "down": other}
        sides |= {"+": pb.SIDE_FOR, "-": pb.SIDE_AGAINST}
        if key == "card":
            again, self._cursor = self._cursor == int(clicked), int(clicked)
            return again
        if key.isdecimal():
            self._select_value(int(key) if int(key) > 1 else 10)
        elif (key == "side" or key in sides) and self._may_oppose:
            self._side = sides.get(key) or pb.Side.ValueType(int(clicked))
            self._cursor = min(self._cursor, len(self._piles) - 1)  # A side means a card.
        step = {"left": -1, "right": 1}.get(key, 0)
        self._cursor = (self._cursor + step) % (len(self._piles) + 2 * self.may_pass)
        return False

    def how_to_type(self) -> str:
        card = card_text(self.view.hand[-1])
        if self.follow_up:
            return _("Type for or against.")
        if self._may_oppose:
            return _(
                "Type a card and a side, like {card} against, or pass, or out to stay out."
            ).format(card=card)
        return _("Type a card, like {card}.").format(card=card)

    def read(self, text: str) -> bool:
        side, rest = _read_side(text)
        card = self._card() if self.follow_up and not rest else find_card(rest, self.view.hand)
        if card is None:
            raise Mistake(_("That is not one of your cards."))
        if side == pb.SIDE_AGAINST and not self._may_oppose:
            raise Mistake(_("You are the challenger, so your cards count for you."))
        self._select_card(card)
        self._side = side or self._side
        self.follow_up = self._may_oppose and not side
        return not self.follow_up

    def _card(self) -> pb.Card | None:
        return self._piles[self._cursor][0] if self._cursor < len(self._piles) else None

    def _select_card(self, wanted: pb.Card) -> None:
        for index, pile in enumerate(self._piles):
            if any(read_card(card) == read_card(wanted) for card in pile):
                pile.sort(key=lambda card: read_card(card) != read_card(wanted))
                self._cursor = index

    def _select_value(self, value: int) -> None:
        """Without a card of that value, the next higher one, or else the highest."""
        enough = (index for index, pile in enumerate(self._piles) if pile[0].value >= value)
        self._cursor = next(enough, len(self._piles) - 1)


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
