"""Offers, pacts and promises in plain words, and what each would mean."""

from collections.abc import Sequence

from elf import v1 as pb
from elf_rules.offers import addressees
from elf_rules.outlook import own_error, own_seat, stones_after
from elf_rules.pacts import other_party, parties
from elf_rules.stand_in import broken_offer
from elf_words.language import _, ngettext
from elf_words.names import name_span, names_of
from elf_words.text import Line, Span, Text, fill, join, line


def offer_words(offer: pb.Offer, names: Sequence[str], challenger: int) -> Line:
    """As its maker would say it: "Back me, and Owl gets the stone"."""
    give = _giving(offer, names, challenger)
    if not offer.HasField("ask"):
        return fill(_("I promise: {give}."), give=give)
    return fill(_("{ask}, and {give}."), ask=_asking(offer, names, challenger), give=give)


def offer_line(offer: pb.Offer, names: Sequence[str], challenger: int, own: int | None) -> Line:
    """Who says it to whom, and the words."""
    other = other_party(offer)
    if offer.seat == own:
        text = _("You to anyone: “{words}”") if other is None else _("You to {other}: “{words}”")
    elif other is None:
        text = _("{name} to anyone: “{words}”")
    else:
        text = _("{name} to you: “{words}”") if other == own else _("{name} to {other}: “{words}”")
    return fill(
        text,
        name=name_span(names, offer.seat),
        other="" if other is None else name_span(names, other),
        words=offer_words(offer, names, challenger),
    )


def view_offer_line(view: pb.View, offer: pb.Offer) -> Line:
    return offer_line(offer, names_of(view), view.challenger, own_seat(view))


def round_offers(view: pb.View, but: Sequence[pb.Offer] = ()) -> list[Line]:
    """This round's pacts, promises and open offers. The viewer's own come first."""
    shown = (pb.OFFER_STATE_BINDING, pb.OFFER_STATE_OPEN)
    offers = [offer for offer in view.offers if offer.state in shown and offer not in but]
    offers.sort(key=lambda offer: own_seat(view) not in (offer.seat, other_party(offer)))
    return [standing_line(view, offer) for offer in offers]


def standing_line(view: pb.View, offer: pb.Offer) -> Line:
    return line(_standing(offer), view_offer_line(view, offer))


def reputation(player: pb.Player) -> Line:
    """How they keep their word. It is empty while nothing is known."""
    kept = Span(_("{count} kept").format(count=player.kept), "for")
    broken = Span(_("{count} broken").format(count=player.broken), "warning")
    return join(", ", [kept] * (player.kept > 0) + [broken] * (player.broken > 0))


def meaning(view: pb.View, offer: pb.Offer) -> Line:
    """What it would mean to the viewer, who made it, may make it, or may accept it."""
    mine = offer.seat == view.seat
    other = other_party(offer) if mine else view.seat
    terms = parties(offer, -1 if other is None else other)  # Whoever accepts has no seat yet.
    texts = [_duty(view, term) for seat, term in terms if seat == view.seat]
    texts += [_stake(view, term) for _seat, term in terms if term.HasField("award_to")]
    partner = other if mine else offer.seat
    hearing = [seat for seat in addressees(view, offer) if view.players[seat].hears_offers]
    if mine and offer.HasField("ask") and not hearing:
        texts.append(_("No answer will come: that program does not hear offers."))
    elif partner is not None and (word := reputation(view.players[partner])):
        name = name_span(names_of(view), partner)
        texts.append(fill(_("The word of {name} so far: {word}."), name=name, word=word))
    return join(" ", filter(None, texts))


def breach_warning(view: pb.View, move: pb.Move, last_card: int) -> str:
    """Says so if the move goes against the viewer's word. `last_card` is `History`'s."""
    if (offer := broken_offer(view, move, last_card)) is None:
        return ""
    if move.HasField("pass_turn"):
        return _("You still owe a card. If the duel ends without it, you break your word.")
    if not offer.HasField("ask"):
        return _("This breaks your promise.")
    partner = offer.accepted_by if offer.seat == view.seat else offer.seat
    return _("This breaks your pact with {name}.").format(name=view.players[partner].name)


def _standing(offer: pb.Offer) -> Line:
    """A promise says by itself what it is."""
    if offer.state == pb.OFFER_STATE_OPEN:
        return line(_("Open:"), " ")
    if pb.OUTCOME_BROKEN in (offer.give_outcome, offer.ask_outcome):
        return line(Span(_("Broken:"), "warning"), " ")
    return line(Span(_("Pact:"), "pact"), " ") if offer.HasField("ask") else []


def _giving(offer: pb.Offer, names: Sequence[str], challenger: int) -> Line:
    term, count = offer.give, offer.give.deal_to.cards
    seat = _seat_in(term, challenger, unset=other_party(offer))
    if term.HasField("award_to"):
        texts = _("I take the stone"), _("you get the stone"), _("{name} gets the stone")
    elif term.HasField("deal_to"):
        texts = (
            ngettext("I keep {count} card", "I keep {count} cards", count),
            ngettext("I deal you {count} card", "I deal you {count} cards", count),
            ngettext("I deal {name} {count} card", "I deal {name} {count} cards", count),
        )
    elif term.HasField("stay_out"):
        return line(_("I stay out"))
    elif term.take_side.side == pb.SIDE_FOR:
        texts = _("I play another card"), _("I back you"), _("I back {name}")
    else:
        texts = "", _("I play against you"), _("I play against {name}")
    return _about(seat, texts, offer, names, count)


def _asking(offer: pb.Offer, names: Sequence[str], challenger: int) -> Line:
    term, count = offer.ask, offer.ask.deal_to.cards
    seat = _seat_in(term, challenger, unset=offer.seat)
    if term.HasField("award_to"):
        texts = _("Give me the stone"), _("Take the stone"), _("Give {name} the stone")
    elif term.HasField("deal_to"):
        texts = (
            ngettext("Deal me {count} card", "Deal me {count} cards", count),
            ngettext("Keep {count} card", "Keep {count} cards", count),
            ngettext("Deal {name} {count} card", "Deal {name} {count} cards", count),
        )
    elif term.HasField("stay_out"):
        return line(_("Stay out"))
    elif term.take_side.side == pb.SIDE_FOR:
        texts = _("Back me"), _("Play another card"), _("Back {name}")
    else:
        texts = _("Play against me"), "", _("Play against {name}")
    return _about(seat, texts, offer, names, count)


def _seat_in(term: pb.Term, challenger: int, unset: int | None) -> int | None:
    """Whom the term is about."""
    if term.HasField("award_to") or term.HasField("deal_to"):
        named = term.award_to if term.HasField("award_to") else term.deal_to
        return named.seat if named.HasField("seat") else unset
    return challenger


def _about(
    seat: int | None, texts: tuple[str, str, str], offer: pb.Offer, names: Sequence[str], count: int
) -> Line:
    """`texts` are for when that seat is the maker, the other party, and someone else."""
    if seat is None or seat == other_party(offer):
        return fill(texts[1], count=count)
    return fill(texts[0 if seat == offer.seat else 2], name=name_span(names, seat), count=count)


def _duty(view: pb.View, term: pb.Term) -> Text:
    if term.HasField("stay_out"):
        return _("You would play no more cards in this duel.")
    if term.HasField("award_to"):
        return _("It binds you only if you win the duel.")
    if term.HasField("deal_to"):
        return _("It binds your deal.")
    name = name_span(names_of(view), view.challenger)
    if view.seat == view.challenger:
        return _("You would owe one more card.")
    if term.take_side.side == pb.SIDE_FOR:
        return fill(_("You would owe a card for {name}."), name=name)
    return fill(_("You would owe a card against {name}."), name=name)


def _stake(view: pb.View, term: pb.Term) -> Text:
    """Before the challenge, the stone is taken to be one from the middle."""
    receivers = [term.award_to.seat]
    if term.award_to.seat < 0:
        receivers = [seat for seat in range(len(view.players)) if seat != view.seat]
    errors = sorted({own_error(view, stones_after(view, seat)) for seat in receivers})
    now = own_error(view, [player.stones for player in view.players])
    if len(errors) > 1:
        text = _("Your error, now {now}, would be {low} to {high}, by who accepts.")
        return text.format(now=now, low=errors[0], high=errors[-1])
    if errors[0] == now:
        return _("Your error would stay {now}.").format(now=now)
    text = _("Your error would go from {now} to {then}.").format(now=now, then=errors[0])
    return Span(text, "for" if errors[0] < now else "warning")
