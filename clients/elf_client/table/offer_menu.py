"""Choosing an offer to make or to withdraw, or an answer to one."""

from abc import ABC, abstractmethod

from elf import v1 as pb
from elf_client.ui.page import KeyHint
from elf_client.ui.text import aimed, option, window, wrap
from elf_rules import Refusal
from elf_rules.offers import check_answer, check_offer
from elf_session.errors import Mistake
from elf_session.likely_offers import (
    is_about_stone,
    likely_offers,
    offers_to_answer,
    readdressed,
    variations,
    why_no_offer,
)
from elf_words.language import _
from elf_words.offers import meaning, view_offer_line
from elf_words.refusals import explain
from elf_words.text import Line, Span, Text, line


class OfferMenu(ABC):
    """The game goes on beneath it. If the selected offer goes, nothing takes its place."""

    accept = False  # For an offer that has an id.

    def __init__(self, view: pb.View) -> None:
        self.view = view
        self.offers = self._offers()
        self.selected: pb.Offer | None = self.offers[0] if self.offers else None

    @abstractmethod
    def _offers(self) -> list[pb.Offer]: ...

    @abstractmethod
    def heading(self) -> str: ...

    @abstractmethod
    def key_hints(self) -> list[KeyHint]: ...

    def update(self, view: pb.View) -> None:
        if view.round != self.view.round:
            self.selected = None
        self.view = view
        self.offers = self._offers()
        if (selected := self.selected) is not None:
            same = (o for o in self.offers if o == selected or (o.id and o.id == selected.id))
            self.selected = next(same, None)

    def chosen(self) -> pb.Offer:
        """Raises `Mistake` if the rules would refuse it."""
        if (offer := self.selected) is None:
            raise Mistake(_("The game has moved on. Select again, or close this with Esc."))
        try:
            if offer.id:
                check_answer(self.view, self.view.seat, offer, self.accept)
            else:
                check_offer(self.view, self.view.seat, offer)
        except Refusal as refusal:
            raise Mistake(explain(refusal)) from None
        return offer

    def press(self, key: str) -> bool:
        """Changes the selection. True means a click on what was selected, which confirms it."""
        at = next((i for i, offer in enumerate(self.offers) if offer is self.selected), -1)
        if key.startswith("offer:") and int(key[6:]) == at:
            return True
        if key in ("up", "down") and self.offers:
            at = (at + 1 if key == "down" else max(at, 0) - 1) % len(self.offers)
        elif key.isdecimal() or key.startswith("offer:"):
            at = int(key) - 1 if key.isdecimal() else int(key[6:])
        if 0 <= at < len(self.offers):
            self.selected = self.offers[at]
        return False

    def row(self, offer: pb.Offer) -> Line:
        return view_offer_line(self.view, offer)

    def consequence(self) -> Text:
        return "" if self.selected is None else meaning(self.view, self.selected)

    def rows(self, width: int, room: int) -> list[Line]:
        """Those around the selected one that fit."""
        rows, focus = [], 0
        for index, offer in enumerate(self.offers):
            text = self.row(offer)
            if offer is self.selected:
                text = [Span(span.text, "chosen") for span in text]
            mark = "→" if offer is self.selected else " "
            row = wrap(line(mark, f"{index + 1:2} ", text), width, 4)
            focus = index if offer is self.selected else focus
            rows.append([aimed(part, f"offer:{index}") for part in row])
        for count in range(len(rows), 0, -1):
            lines = [part for index in window(len(rows), count, focus) for part in rows[index]]
            if len(lines) <= room or count == 1:
                return lines
        return [line(_("There is nothing to choose now."))]


class Proposing(OfferMenu):
    """The likely offers, and the viewer's open ones, which can be withdrawn."""

    def __init__(self, view: pb.View) -> None:
        self._varied: list[tuple[pb.Offer, pb.Offer]] = []  # What the player made of a likely one.
        super().__init__(view)
        if not self.offers:
            refusal = why_no_offer(view)
            raise Mistake(explain(refusal) if refusal else _("You have nothing to offer now."))

    def _offers(self) -> list[pb.Offer]:
        view, offers = self.view, likely_offers(self.view)
        for old, new in self._varied:
            if old in offers and new in variations(view, new):
                offers[offers.index(old)] = new
        own = [o for o in view.offers if o.seat == view.seat and o.state == pb.OFFER_STATE_OPEN]
        return [*offers, *own]

    def heading(self) -> str:
        return _("Make an offer") + f" ({len(self.offers)})"

    def key_hints(self) -> list[KeyHint]:
        hints = [KeyHint("↑↓", _("select"))]
        if self.selected is not None and self.selected.id:
            return [*hints, KeyHint("Enter", _("withdraw"), "enter")]
        if self.selected is not None and len(variations(self.view, self.selected)) > 1:
            label = _("who gets it") if is_about_stone(self.selected) else _("cards")
            hints.append(KeyHint("←→", label, "right"))
        return [*hints, KeyHint("Tab", _("to whom"), "tab"), KeyHint("Enter", _("offer"), "enter")]

    def press(self, key: str) -> bool:
        offer, step = self.selected, {"left": -1, "right": 1, "s-tab": -1, "tab": 1}.get(key)
        if step and offer is not None and not offer.id:
            others = (readdressed if key.endswith("tab") else variations)(self.view, offer)
            self.vary(others[(others.index(offer) + step) % len(others)])
        return super().press(key) if not step else False

    def vary(self, offer: pb.Offer) -> None:
        """Puts it in the place of the selected one."""
        at = next(index for index, each in enumerate(self.offers) if each is self.selected)
        self._varied.append((self.offers[at], offer))
        self.selected = self.offers[at] = offer

    def row(self, offer: pb.Offer) -> Line:
        return line(_("Withdraw:") + " " if offer.id else [], super().row(offer))


class Answering(OfferMenu):
    def _offers(self) -> list[pb.Offer]:
        return offers_to_answer(self.view)

    def heading(self) -> str:
        return _("Answer an offer")

    def key_hints(self) -> list[KeyHint]:
        others = [KeyHint("↑↓", _("select"))] * (len(self.offers) > 1)
        return [*others, KeyHint("Enter", _("accept") if self.accept else _("decline"), "enter")]

    def press(self, key: str) -> bool:
        if key in ("left", "right"):
            self.accept = not self.accept
        return super().press(key)

    def consequence(self) -> Text:
        if self.selected is None:
            return ""
        yes, no = option(_("accept"), self.accept, "y"), option(_("decline"), not self.accept, "n")
        return line(yes, no, "  ", super().consequence())
