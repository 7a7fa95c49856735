"""The offers that a player is likely to want, and their variations. The rules allow each."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from copy import deepcopy
from typing import Any

from elf import v1 as pb
from elf_rules import Refusal
from elf_rules.offers import check_answer, check_offer, open_to
from elf_rules.outlook import own_error, stones_after

BACK = pb.Term(take_side=pb.TakeSide(side=pb.SIDE_FOR))
OPPOSE = pb.Term(take_side=pb.TakeSide(side=pb.SIDE_AGAINST))
STAY_OUT = pb.Term(stay_out=pb.StayOut())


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
    """The best first: each asks for, or gives, what suits the viewer's prediction."""
    return _allowed(view, _candidates(view))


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
                terms = [_stone(seat) for seat in range(len(view.players))]
                if side == "give" and not offer.HasField("to_seat"):
                    terms.insert(0, _stone(None))
                if kind == "deal_to":
                    terms = [deepcopy(term) for _count in range(view.settings.stones)]
                    for count, each in enumerate(terms, 1):
                        each.deal_to.cards = count
                return _allowed(view, (_with(offer, **{side: each}) for each in terms))
    return [offer]


def readdressed(view: pb.View, offer: pb.Offer) -> list[pb.Offer]:
    """The offer to anyone, and to each player."""
    seats = [None, *range(len(view.players))]
    return _allowed(view, (_with(offer, to_seat=seat) for seat in seats))


def _candidates(view: pb.View) -> Iterator[pb.Offer]:
    me, challenger, seats = view.seat, view.challenger, range(len(view.players))
    defender = view.duel.defender if view.duel.HasField("defender") else None
    error = {seat: own_error(view, stones_after(view, seat)) for seat in seats}
    least = min(error.values())
    best = sorted((seat for seat in seats if error[seat] == least), key=lambda seat: seat == me)
    wanted = [best[0], best[-1]]  # Another, which is easier to get, and the viewer if that suits.
    cards = pb.Term(deal_to=pb.DealTo(cards=max(view.settings.stones // len(seats), 1) + 1))

    def offer(to: int | None, ask: pb.Term | None, give: pb.Term) -> pb.Offer:
        return pb.Offer(seat=me, to_seat=to, ask=ask, give=give)

    if me in (challenger, defender):
        support = BACK if me == challenger else OPPOSE
        for ask, unlikely in ((support, (challenger, defender)), (STAY_OUT, (me,))):
            # Whoever would get the stone is the first to ask.
            for seat in [seat for seat in best if seat not in unlikely][:2]:
                yield offer(seat, ask, _stone(seat))
            yield from (offer(None, ask, _stone(seat)) for seat in wanted)
            yield offer(None, ask, _stone(None))
            yield offer(None, ask, cards)
    for winner, support in ((challenger, BACK), (defender, OPPOSE)):
        if winner is not None and winner != me:
            for give in (support, STAY_OUT):
                yield from (offer(winner, _stone(seat), give) for seat in wanted)
                yield offer(winner, cards, give)
    yield offer(None, None, _stone(wanted[0]))
    yield offer(None, None, STAY_OUT)


def _allowed(view: pb.View, offers: Iterable[pb.Offer]) -> list[pb.Offer]:
    allowed = []
    for offer in offers:
        try:
            check_offer(view, view.seat, offer)
        except Refusal:
            continue
        if offer not in allowed:
            allowed.append(offer)
    return allowed


def _stone(seat: int | None) -> pb.Term:
    return pb.Term(award_to=pb.AwardTo(seat=seat))


def _with(offer: pb.Offer, **fields: pb.Term | int | None) -> pb.Offer:
    given: dict[str, Any] = {field.name: value for field, value in offer.ListFields()}
    given.update(fields)
    return pb.Offer(**given)
