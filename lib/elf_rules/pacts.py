"""A game's offers, and how moves keep or break those that bind. None of it changes the game."""

from copy import deepcopy
from dataclasses import dataclass, replace
from typing import TypeAlias

from elf import v1 as pb
from elf_rules import facts
from elf_rules.facts import Fact

Outcome: TypeAlias = pb.Outcome.ValueType


def parties(offer: pb.Offer, other: int | None) -> list[tuple[int, pb.Term]]:
    """Who would be bound to what, with `other` as the other party, whose seat is filled in."""
    sides = [(offer.seat, deepcopy(offer.give), other)]
    if offer.HasField("ask") and other is not None:
        sides.append((other, deepcopy(offer.ask), offer.seat))
    for _, term, partner in sides:
        for name, value in term.ListFields():
            if name.name in ("award_to", "deal_to") and not value.HasField("seat"):
                value.MergeFrom(type(value)(seat=partner))
    return [(seat, term) for seat, term, _ in sides]


def other_party(offer: pb.Offer) -> int | None:
    """None while an offer to anyone is open, and for a promise to everyone."""
    if offer.HasField("accepted_by"):
        return offer.accepted_by
    return offer.to_seat if offer.HasField("to_seat") else None


def note_answer(offer: pb.Offer, seat: int, accept: bool, players: int, moves: int = 0) -> None:
    if accept:
        offer.state, offer.accepted_by, offer.accepted_after = pb.OFFER_STATE_BINDING, seat, moves
    elif seat == offer.seat:
        offer.state, offer.closed_after = pb.OFFER_STATE_WITHDRAWN, moves
    else:
        offer.declined_by.append(seat)
        if offer.HasField("to_seat") or len(offer.declined_by) == players - 1:
            offer.state, offer.closed_after = pb.OFFER_STATE_DECLINED, moves


def note_outcome(offer: pb.Offer, seat: int, outcome: Outcome) -> None:
    setattr(offer, "give_outcome" if seat == offer.seat else "ask_outcome", outcome)


@dataclass(eq=False)
class _Duty:
    """A binding term that is not settled."""

    offer: pb.Offer
    seat: int
    term: pb.Term
    without_more_cards: Outcome  # Its outcome if the duel ended now.

    def outcome(self, fact: Fact) -> Outcome | None:
        term = self.term
        match term.WhichOneof("kind"), fact:
            case "deal_to", facts.Dealt(receivers=receivers):
                return _kept(receivers.count(term.deal_to.seat) >= term.deal_to.cards)
            case "award_to", facts.Awarded(seat, to_seat):
                return (
                    _kept(to_seat == term.award_to.seat) if seat == self.seat else pb.OUTCOME_VOID
                )
            case "stay_out", facts.Played(self.seat):
                return pb.OUTCOME_BROKEN
            case "take_side", facts.Played(self.seat, _, side) if side != term.take_side.side:
                return pb.OUTCOME_BROKEN
            case "take_side" | "stay_out", facts.DuelEnded():
                return self.without_more_cards
        return None

    def note(self, fact: Fact, link_down: bool) -> None:
        """Who has taken a side may still play on the other, and who passed may still play."""
        match fact:
            case facts.Played(self.seat):
                self.without_more_cards = pb.OUTCOME_KEPT
            case facts.Passed(self.seat) if self.without_more_cards != pb.OUTCOME_KEPT:
                self.without_more_cards = pb.OUTCOME_VOID if link_down else pb.OUTCOME_BROKEN


def _kept(kept: bool) -> Outcome:
    return pb.OUTCOME_KEPT if kept else pb.OUTCOME_BROKEN


class Pacts:
    """It takes offers and answers that `offers.py` has allowed, and cannot fail."""

    def __init__(self, players: int) -> None:
        self.offers: list[pb.Offer] = []
        self.this_round: list[pb.Offer] = []
        self.kept = [0] * players
        self.broken = [0] * players
        self.duties: list[_Duty] = []
        self._kept_this_round: set[int] = set()

    @classmethod
    def from_view(cls, view: pb.View) -> "Pacts":
        """A view has only this round's offers, and does not say who has passed since a pact."""
        pacts = cls(len(view.players))
        pacts.kept = [player.kept for player in view.players]
        pacts.broken = [player.broken for player in view.players]
        pacts.this_round = list(map(deepcopy, view.offers))
        earlier = view.offers[0].id - 1 if view.offers else 0
        pacts.offers = [pb.Offer(state=pb.OFFER_STATE_LAPSED)] * earlier + pacts.this_round
        for offer in pacts.this_round:
            if offer.state == pb.OFFER_STATE_BINDING:
                pacts._bind(offer)
        for duty in pacts.duties.copy():
            offer = duty.offer
            if outcome := offer.give_outcome if duty.seat == offer.seat else offer.ask_outcome:
                pacts.duties.remove(duty)
                if outcome == pb.OUTCOME_KEPT and offer.HasField("ask"):
                    pacts._kept_this_round.add(duty.seat)
            elif (duty.seat, duty.term.take_side.side) in (
                (p.seat, p.side) for p in view.duel.plays
            ):
                duty.without_more_cards = pb.OUTCOME_KEPT
        return pacts

    def copy(self) -> "Pacts":
        """Offers of earlier rounds no longer change, so they are shared."""
        copy = Pacts(0)
        own = {offer.id: deepcopy(offer) for offer in self.this_round}
        copy.this_round = list(own.values())
        copy.offers = self.offers[: len(self.offers) - len(own)] + copy.this_round
        copy.kept, copy.broken = self.kept.copy(), self.broken.copy()
        copy.duties = [replace(duty, offer=own[duty.offer.id]) for duty in self.duties]
        copy._kept_this_round = self._kept_this_round.copy()
        return copy

    def make(self, seat: int, given: pb.Offer, moves: int) -> facts.Offered:
        offer = new_offer(len(self.offers) + 1, seat, given, moves)
        self.offers.append(offer)
        self.this_round.append(offer)
        if offer.state == pb.OFFER_STATE_BINDING:
            self._bind(offer)
        return facts.Offered(deepcopy(offer))

    def answer(self, seat: int, offer_id: int, accept: bool, moves: int) -> facts.Answered:
        offer = self.offers[offer_id - 1]
        note_answer(offer, seat, accept, len(self.kept), moves)
        if accept:
            self._bind(offer)
        return facts.Answered(offer_id, seat, accept)

    def settle(self, mover: int, link_down: bool, news: list[Fact]) -> list[facts.Settled]:
        """Settles together all terms that one move decides. A breach frees the other party."""
        outcomes: dict[_Duty, Outcome] = {}
        for duty in self.duties:
            for fact in news:
                if outcome := duty.outcome(fact):
                    outcomes[duty] = (
                        pb.OUTCOME_VOID if link_down and duty.seat == mover else outcome
                    )
                    break
                duty.note(fact, link_down)
        breached = {duty.offer.id for duty in outcomes if outcomes[duty] == pb.OUTCOME_BROKEN}
        for duty in self.duties:
            if duty.offer.id in breached:
                outcomes.setdefault(duty, pb.OUTCOME_VOID)
        self.duties = [duty for duty in self.duties if duty not in outcomes]
        return [self._record(duty, outcome) for duty, outcome in outcomes.items()]

    def end_round(self) -> None:
        for offer in self.this_round:
            if offer.state == pb.OFFER_STATE_OPEN:
                offer.state = pb.OFFER_STATE_LAPSED
        self.this_round, self._kept_this_round = [], set()

    def _bind(self, offer: pb.Offer) -> None:
        for seat, term in parties(offer, other_party(offer)):
            idle = pb.OUTCOME_KEPT if term.HasField("stay_out") else pb.OUTCOME_VOID
            self.duties.append(_Duty(offer, seat, term, idle))

    def _record(self, duty: _Duty, outcome: Outcome) -> facts.Settled:
        offer, seat = duty.offer, duty.seat
        note_outcome(offer, seat, outcome)
        self.broken[seat] += outcome == pb.OUTCOME_BROKEN
        if outcome == pb.OUTCOME_KEPT and offer.HasField("ask"):
            self.kept[seat] += seat not in self._kept_this_round
            self._kept_this_round.add(seat)
        return facts.Settled(offer.id, seat, outcome)


def new_offer(number: int, seat: int, given: pb.Offer, moves: int = 0) -> pb.Offer:
    """An offer as it stands when it has just been made."""
    offer = wording(given)
    offer.id, offer.seat, offer.made_after, offer.state = number, seat, moves, pb.OFFER_STATE_OPEN
    if not offer.HasField("ask"):
        offer.state, offer.accepted_after = pb.OFFER_STATE_BINDING, moves
    return offer


def wording(given: pb.Offer | pb.MakeOfferRequest) -> pb.Offer:
    """Only what its maker may say: to whom, what they give, and what they ask."""
    offer = pb.Offer(
        to_seat=given.to_seat if given.HasField("to_seat") else None,
        give=given.give,
        ask=given.ask if given.HasField("ask") else None,
    )
    offer.DiscardUnknownFields()
    return offer
