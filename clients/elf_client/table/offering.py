"""What a player does with offers: in a menu on the full screen, and by commands in plain mode."""

from functools import partial
from itertools import groupby
from typing import Protocol

from elf import v1 as pb
from elf_client.questions.typed import read_seat
from elf_client.table.offer_menu import Answering, OfferMenu, Proposing
from elf_client.table.scene import Scene
from elf_client.ui.page import Display, Handlers
from elf_session.errors import Mistake
from elf_session.likely_offers import (
    is_about_stone,
    offers_to_answer,
    readdressed,
    takes_offers,
    variations,
)
from elf_words.language import _
from elf_words.names import names_of
from elf_words.offers import meaning
from elf_words.text import Text, line


class Table(Protocol):
    """What is needed of the table's page."""

    scene: Scene
    terminal: Display

    def skip_ahead(self) -> None: ...

    def send_offer(self, round: int, offer: pb.Offer) -> None: ...

    def send_answer(self, offer_id: int, accept: bool) -> None: ...


class Offering:
    def __init__(self, table: Table) -> None:
        self._table = table
        self._listed: Proposing | None = None  # What plain mode's numbers stand for.

    def handlers(self) -> Handlers:
        scene = self._table.scene
        handlers: Handlers = {}
        if takes_offers(scene.view) and not scene.offer_menu:
            handlers["offer"] = self._propose
        if offers_to_answer(scene.view):
            handlers["accept"] = partial(self._answer, True)
            handlers["decline"] = partial(self._answer, False)
        return handlers

    def confirm(self, menu: OfferMenu) -> None:
        if (offer := menu.chosen()).id:
            self._table.send_answer(offer.id, menu.accept)
        else:
            self._table.send_offer(menu.view.round, offer)
        self._table.scene.offer_menu = None

    def _propose(self, typed: str) -> None:
        table = self._table
        table.skip_ahead()  # An offer is for the game as it truly is.
        if typed and self._listed:
            _read_offer(self._listed, typed)
            self.confirm(self._listed)
        elif table.terminal.plain:
            self._listed = Proposing(table.scene.view)
            for text in _spoken(self._listed):
                table.terminal.tell(text)
        else:
            table.scene.offer_menu = Proposing(table.scene.view)

    def _answer(self, accept: bool, typed: str) -> None:
        table = self._table
        menu = table.scene.offer_menu
        menu = menu if isinstance(menu, Answering) else Answering(table.scene.view)
        menu.accept = accept
        if not (typed or table.terminal.plain):
            table.scene.offer_menu = menu
            return table.skip_ahead()
        named = [offer for offer in menu.offers if typed.strip("#.") in ("", str(offer.id))]
        if len(named) != 1:
            text = _("Add the number of the offer. Open to you: {numbers}.")
            raise Mistake(text.format(numbers=", ".join(str(offer.id) for offer in menu.offers)))
        menu.selected = named[0]
        self.confirm(menu)


def how_to_answer(view: pb.View, offer: pb.Offer) -> Text:
    """For plain mode."""
    how = _("Type /accept {number} or /decline {number}.").format(number=offer.id)
    return line(meaning(view, offer), " ", how)


def _spoken(menu: Proposing) -> list[Text]:
    """What several in a row would mean is said once, after them."""
    texts: list[Text] = []
    numbered = enumerate(menu.offers, 1)
    for means, alike in groupby(numbered, lambda n: [] if n[1].id else meaning(menu.view, n[1])):
        texts += [line(f"{number}. ", menu.row(offer)) for number, offer in alike]
        texts += [line("   ", means)] if means else []
    how = _(
        "Type /offer and a number. A name after it changes who gets the stone, a second number "
        "how many cards, and @NAME to whom you offer it."
    )
    return [*texts, how]


def _read_offer(menu: Proposing, typed: str) -> None:
    """Reads "2", "2 owl", "2 5" and "2 owl @fox"."""
    view, names = menu.view, names_of(menu.view)
    wish, _at, addressee = map(str.strip, typed.partition("@"))
    number, _space, change = map(str.strip, wish.partition(" "))
    numbered = {str(number): offer for number, offer in enumerate(menu.offers, 1)}
    if (offer := numbered.get(number.rstrip("."))) is None:
        raise Mistake(_("Type a number from 1 to {last}.").format(last=len(numbered)))
    fitting = [offer]
    if change and is_about_stone(offer):
        stone = pb.Term(award_to=pb.AwardTo(seat=read_seat(change, names, view.seat)))
        fitting = [each for each in variations(view, offer) if stone in (each.give, each.ask)]
    elif change:
        others = variations(view, offer)
        fitting = [o for o in others if str(o.give.deal_to.cards or o.ask.deal_to.cards) == change]
    if addressee and fitting:
        seat = read_seat(addressee, names, view.seat)
        others = readdressed(view, fitting[0])
        fitting = [each for each in others if each.HasField("to_seat") and each.to_seat == seat]
    if not fitting:
        raise Mistake(_("The offer cannot be changed in that way."))
    menu.selected = fitting[0]
