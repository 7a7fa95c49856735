"""A turn in the duel: a card and a side, or a pass."""

import re

from elf import v1 as pb
from elf_client.errors import Mistake
from elf_client.questions.question import Question
from elf_client.ui.page import KeyHint
from elf_client.ui.text import option
from elf_rules.outlook import duel_after
from elf_words.cards import card_span, card_text, find_card, play_line, side_span
from elf_words.language import _
from elf_words.text import Line, Span, Text, line

PASS = pb.Move(pass_turn=pb.PassTurn())


class DuelTurn(Question):
    """In plain mode, a card without its side makes a second question."""

    def __init__(self, view: pb.View) -> None:
        super().__init__(view)
        self.may_pass = PASS in view.prompt.choices
        self._may_oppose = pb.SIDE_AGAINST in duel_after(view).sides(view.seat)
        self._hand = list(view.hand)
        self._cursor = 0  # One past the last card is the pass.
        own_sides = [play.side for play in view.duel.plays if play.seat == view.seat]
        self._side = [pb.SIDE_AGAINST if self._may_oppose else pb.SIDE_FOR, *own_sides][-1]

    def select(self, move: pb.Move) -> None:
        self.follow_up = False
        self._cursor = len(self._hand)
        if move.HasField("play"):
            faces = [(card.rank, card.suit) for card in self._hand]
            self._cursor = faces.index((move.play.card.rank, move.play.card.suit))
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

    def picker(self) -> Line:
        choices: list[Text] = [*map(card_span, self._hand), *[_("pass")] * self.may_pass]
        spans = line(*(option(c, i == self._cursor, f"card:{i}") for i, c in enumerate(choices)))
        if self._may_oppose:
            spans.append(Span("    "))
            for side in (pb.SIDE_FOR, pb.SIDE_AGAINST):
                chosen = side == self._side and self._card() is not None
                spans += option(side_span(side), chosen, f"side:{side}")
        return line(_("Your hand:"), " ", spans)

    def key_hints(self) -> list[KeyHint]:
        side = [KeyHint("↑↓", _("side"), "up")] if self._may_oppose else []
        enter = KeyHint("Enter", _("play") if self._card() else _("pass"), "enter")
        return [KeyHint("←→", _("card")), *side, enter]

    def press(self, key: str) -> bool:
        key, _colon, clicked = key.partition(":")
        if key == "card":
            again, self._cursor = self._cursor == int(clicked), int(clicked)
            return again
        if key == "side" and self._may_oppose:
            self._side = pb.Side.ValueType(int(clicked))
        elif key in ("up", "down") and self._may_oppose:
            self._side = pb.SIDE_AGAINST if self._side == pb.SIDE_FOR else pb.SIDE_FOR
        if key in ("side", "up", "down") and self._may_oppose and not self._card():
            self._cursor -= 1  # A side means a card, so show one.
        step = {"left": -1, "right": 1}.get(key, 0)
        self._cursor = (self._cursor + step) % (len(self._hand) + self.may_pass)
        return False

    def how_to_type(self) -> str:
        card = card_text(self._hand[-1])
        if self.follow_up:
            return _("Type for or against.")
        if self._may_oppose:
            return _("Type a card and a side, like {card} against, or pass.").format(card=card)
        return _("Type a card, like {card}.").format(card=card)

    def read(self, text: str) -> bool:
        side, rest = _read_side(text)
        card = self._card() if self.follow_up and not rest else find_card(rest, self._hand)
        if card is None:
            raise Mistake(_("That is not one of your cards."))
        if side == pb.SIDE_AGAINST and not self._may_oppose:
            raise Mistake(_("You are the challenger, so your cards count for you."))
        self._cursor = self._hand.index(card)
        self._side = side or self._side
        self.follow_up = self._may_oppose and not side
        return not self.follow_up

    def _card(self) -> pb.Card | None:
        return self._hand[self._cursor] if self._cursor < len(self._hand) else None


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
