"""Which offers and answers are allowed, and what binds whom.

All is judged from the public part of a view. So a refusal gives no secret away, and a client or a
bot can ask before it sends.
"""

from collections.abc import Sequence

from elf import v1 as pb
from elf_rules import outlook
from elf_rules.pacts import other_party, parties, wording
from elf_rules.refusal import Refusal

OFFERS_PER_ROUND = 5
_HIGHEST_CARD = 10


def check_offer(view: pb.View, seat: int, given: pb.Offer, round: int | None = None) -> None:
    """Refuses an offer that the seat may not make now. One to anyone must suit someone."""
    if view.settings.no_offers:
        raise Refusal(pb.REASON_NO_OFFERS, "This table plays without offers.")
    if not view.HasField("turn") or round not in (None, view.round):
        message = "An offer is for the round that is being played, from its start until its award."
        raise Refusal(pb.REASON_WRONG_ROUND, message)
    offer = wording(given)
    offer.seat = seat
    _check_wording(view, offer)
    if sum(each.seat == seat for each in view.offers) >= (most := OFFERS_PER_ROUND):
        message = f"You have made your {most} offers for this round. Wait for the next."
        raise Refusal(pb.REASON_TOO_MANY_OFFERS, message, limit=most)
    if offer.HasField("to_seat") or not offer.HasField("ask"):
        return _check_terms(view, offer, other_party(offer))
    refusals = []
    for other in addressees(view, offer):
        try:
            return _check_terms(view, offer, other)
        except Refusal as refusal:
            refusals.append(refusal)
    raise refusals[0]


def check_answer(view: pb.View, seat: int, offer: pb.Offer, accept: bool) -> bool:
    """Refuses an answer that the seat may not give now. It is False for one that it has given."""
    if seat == offer.seat and accept:
        raise _bad("You cannot accept your own offer. Wait for an answer, or withdraw it.")
    if seat != offer.seat and offer.HasField("to_seat") and seat != offer.to_seat:
        raise Refusal(pb.REASON_NOT_YOUR_OFFER, "That offer was made to someone else.")
    accepted = offer.HasField("accepted_by") and offer.accepted_by == seat
    withdrawn = seat == offer.seat and offer.state == pb.OFFER_STATE_WITHDRAWN
    if accepted if accept else (withdrawn or seat in offer.declined_by):
        return False
    if accepted or seat in offer.declined_by:
        raise Refusal(
            pb.REASON_OFFER_CLOSED, "You have answered that offer, and answers are final."
        )
    if offer.state != pb.OFFER_STATE_OPEN:
        state = pb.OfferState.Name(offer.state).removeprefix("OFFER_STATE_").lower()
        raise Refusal(pb.REASON_OFFER_CLOSED, f"That offer is not open: it is {state}.")
    if accept:
        _check_terms(view, offer, seat)
    return True


def find_offer(offers: Sequence[pb.Offer], offer_id: int) -> pb.Offer:
    """Among all of a game's offers."""
    if not 1 <= offer_id <= len(offers):
        raise Refusal(pb.REASON_NO_SUCH_OFFER, f"There is no offer {offer_id} in this game.")
    return offers[offer_id - 1]


def addressees(view: pb.View, offer: pb.Offer) -> list[int]:
    """The seats that it is made to and that have not said no, clockwise from its maker."""
    seats = len(view.players)
    others = [(offer.seat + step) % seats for step in range(1, seats)]
    named = [offer.to_seat] if offer.HasField("to_seat") else others
    return [seat for seat in named if seat not in offer.declined_by]


def open_to(view: pb.View, seat: int) -> list[pb.Offer]:
    """The offers that the seat may still answer."""
    still_open = (offer for offer in view.offers if offer.state == pb.OFFER_STATE_OPEN)
    return [offer for offer in still_open if seat in addressees(view, offer)]


def awaits_answer(view: pb.View) -> bool:
    """Whether an offer of the viewer's is open to a seat that hears offers."""
    own = (o for o in view.offers if o.seat == view.seat and o.state == pb.OFFER_STATE_OPEN)
    return any(view.players[seat].hears_offers for o in own for seat in addressees(view, o))


def duties(view: pb.View, seat: int) -> list[tuple[pb.Offer, pb.Term]]:
    """The terms that bind the seat and are not settled, with the other party's seat filled in."""
    return [
        (offer, term)
        for offer in view.offers
        if offer.state == pb.OFFER_STATE_BINDING
        and not (offer.give_outcome if seat == offer.seat else offer.ask_outcome)
        for bound, term in parties(offer, other_party(offer))
        if bound == seat
    ]


def goes_against(term: pb.Term, move: pb.Move) -> bool:
    """Whether its player's move would break the term. A pass may, unless the side is taken."""
    match term.WhichOneof("kind"), move.WhichOneof("kind"):
        case "deal_to", "deal":
            return list(move.deal.seats).count(term.deal_to.seat) < term.deal_to.cards
        case "award_to", "award":
            return move.award.seat != term.award_to.seat
        case "take_side", "play":
            return move.play.side != term.take_side.side
        case ("take_side", "pass_turn") | ("stay_out", "play"):
            return True
    return False


def endangered(view: pb.View, move: pb.Move) -> list[pb.Offer]:
    """The viewer's open offers that the move would go against, were they accepted just before."""
    return [
        offer
        for offer in view.offers
        if offer.state == pb.OFFER_STATE_OPEN
        and offer.seat == view.seat
        and any(goes_against(parties(offer, to)[0][1], move) for to in addressees(view, offer))
    ]


def _check_wording(view: pb.View, offer: pb.Offer) -> None:
    seats = [offer.seat, *addressees(view, offer)]
    if offer.HasField("to_seat") and offer.to_seat == offer.seat:
        raise _bad("You cannot make an offer to yourself. Name another seat, or none for anyone.")
    for term in [offer.give, offer.ask] if offer.HasField("ask") else [offer.give]:
        if not (kind := term.WhichOneof("kind")):
            raise _bad("A term is empty. Set one of award_to, take_side, stay_out and deal_to.")
        if kind == "take_side" and term.take_side.side not in (pb.SIDE_FOR, pb.SIDE_AGAINST):
            raise _bad("take_side needs a side: SIDE_FOR or SIDE_AGAINST.")
        if kind == "deal_to" and not 1 <= term.deal_to.cards <= view.settings.stones:
            raise _bad(f"deal_to needs from 1 to {view.settings.stones} cards.")
        if kind in ("award_to", "deal_to"):
            if getattr(term, kind).HasField("seat"):
                seats.append(getattr(term, kind).seat)
            elif not offer.HasField("ask") and not offer.HasField("to_seat"):
                raise _bad("A promise to everyone has no other party. Name a seat in its term.")
    for seat in seats:
        if not 0 <= seat < len(view.players):
            raise _bad(f"There is no seat {seat}. Seats go from 0 to {len(view.players) - 1}.")


def _check_terms(view: pb.View, offer: pb.Offer, other: int | None) -> None:
    for seat, term in parties(offer, other):
        if why := _why_decided(view, seat, term):
            message = f"Seat {seat} has no choice about that term: {why}."
            raise Refusal(pb.REASON_TERM_DECIDED, message, seat=seat)
        if _conflicts(view, seat, term):
            message = f"The term repeats or contradicts one that already binds seat {seat}."
            raise Refusal(pb.REASON_TERM_CONFLICT, message, seat=seat)


def _why_decided(view: pb.View, seat: int, term: pb.Term) -> str:
    """Why the term can no longer be kept, or no longer be broken. Empty if it can be both."""
    is_challenger, has_card = seat == view.challenger, view.players[seat].hand_size > 0
    if term.HasField("award_to"):
        return "" if _may_award(view, seat) else "it cannot award the stone in this round"
    if term.HasField("deal_to"):
        if not is_challenger or view.phase != pb.PHASE_DEAL:
            return "it has no cards to deal"
        forced = term.deal_to.cards == (1 if term.deal_to.seat == seat else view.settings.stones)
        return "it must deal itself a card" if forced and not has_card else ""
    if view.phase == pb.PHASE_AWARD:
        return "the duel is over"
    if is_challenger and not view.duel.plays:
        return "the challenger must open the duel with a card"
    if is_challenger and term.take_side.side == pb.SIDE_AGAINST:
        return "the challenger's cards always count for"
    return "" if has_card or view.phase == pb.PHASE_DEAL else "it has no card"


def _may_award(view: pb.View, seat: int) -> bool:
    if view.phase == pb.PHASE_AWARD:
        return seat == view.turn
    if view.phase == pb.PHASE_DEAL or (view.duel.plays and seat == outlook.leader(view)):
        return True
    hands = [player.hand_size for player in view.players]
    if seat != view.challenger:
        if seat != view.duel.defender if view.duel.HasField("defender") else not hands[seat]:
            return False
        hands[view.challenger] = 0
    return not view.duel.plays or sum(hands) * _HIGHEST_CARD >= outlook.needed(view)


def _conflicts(view: pb.View, seat: int, term: pb.Term) -> bool:
    """A player is bound once for the award, once for the duel, and once for each seat's cards."""
    bound = [each for _, each in duties(view, seat)]
    if term.HasField("award_to"):
        return any(each.HasField("award_to") for each in bound)
    if not term.HasField("deal_to"):
        return any(each.WhichOneof("kind") in ("take_side", "stay_out") for each in bound)
    cards = {each.deal_to.seat: each.deal_to.cards for each in bound if each.HasField("deal_to")}
    if term.deal_to.seat in cards:
        return True
    cards[term.deal_to.seat] = term.deal_to.cards
    cards.setdefault(seat, 0 if view.players[seat].hand_size else 1)
    return sum(cards.values()) > view.settings.stones


def _bad(message: str) -> Refusal:
    return Refusal(pb.REASON_BAD_OFFER, message)
