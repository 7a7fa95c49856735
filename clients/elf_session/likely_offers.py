"""The offers that a player is likely to want, and their variations. The rules allow each."""

from contextlib import suppress
from copy import deepcopy
from typing import Any

from elf import v1 as pb
from elf_bots.strategies.bargains import STAY_OUT, allowed, bargains, deserving, stone_for
from elf_rules import Refusal
from elf_rules.offers import addressees, check_answer, check_offer, open_to
from elf_rules.outlook import duel_after


def takes_offers(view: pb.View) -> bool:
    """Whether the viewer can make or answer one now."""
    return view.HasField("seat") and view.HasField("turn") and not view.settings.no_offers


def offers_to_answer(view: pb.View) -> list[pb.Offer]:
    """Those that the viewer could still accept."""
    offers = []
    for offer in open_to(view, view.seat) if takes_offers(view) else ():
        with suppress(Refusal):
            check_answer(view, view.seat, offer, accept=True)
            offers.append(offer)
    return offers


def likely_offers(view: pb.View) -> list[pb.Offer]:
    """The best first. A promise gets nothing back, so it comes last, and only where it may tell."""

    def is_unheard(offer: pb.Offer) -> bool:
        return not any(view.players[seat].hears_offers for seat in addressees(view, offer))

    pacts, promises = sorted(bargains(view), key=is_unheard), []
    is_party = view.seat in (view.challenger, duel_after(view).defender)
    if is_party and (pacts or view.phase == pb.PHASE_AWARD):
        promises.append(stone_for(min(deserving(view), key=lambda seat: seat == view.seat)))
    if pacts:
        promises.append(STAY_OUT)
    return pacts + allowed(view, (pb.Offer(seat=view.seat, give=give) for give in promises))


def why_no_offer(view: pb.View) -> Refusal | None:
    """The reason, if it holds for every offer."""
    try:
        check_offer(view, view.seat, pb.Offer(give=STAY_OUT))
    except Refusal as refusal:
        if refusal.reason not in (pb.REASON_TERM_DECIDED, pb.REASON_TERM_CONFLICT):
            return refusal
    return None


def is_about_stone(offer: pb.Offer) -> bool:
    return offer.give.HasField("award_to") or offer.ask.HasField("award_to")


def variations(view: pb.View, offer: pb.Offer) -> list[pb.Offer]:
    """The offer with each receiver of its stone, or else with each number of its cards."""
    for kind in ("award_to", "deal_to"):
        for side in ("give", "ask"):
            if (term := getattr(offer, side)).HasField(kind):
                terms = [stone_for(seat) for seat in range(len(view.players))]
                if side == "give" and not offer.HasField("to_seat"):
                    terms.insert(0, stone_for(None))
                if kind == "deal_to":
                    terms = [deepcopy(term) for _count in range(view.settings.stones)]
                    for count, each in enumerate(terms, 1):
                        each.deal_to.cards = count
                return allowed(view, (_with(offer, **{side: each}) for each in terms))
    return [offer]


def readdressed(view: pb.View, offer: pb.Offer) -> list[pb.Offer]:
    """The offer to anyone, and to each player."""
    seats = [None, *range(len(view.players))]
    return allowed(view, (_with(offer, to_seat=seat) for seat in seats))


def _with(offer: pb.Offer, **fields: pb.Term | int | None) -> pb.Offer:
    given: dict[str, Any] = {field.name: value for field, value in offer.ListFields()}
    given.update(fields)
    return pb.Offer(**given)
