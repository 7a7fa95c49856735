"""Offers that serve the viewer's prediction, and that someone could want. Clients suggest them."""

from collections.abc import Iterable, Iterator

from elf import v1 as pb
from elf_rules import Refusal
from elf_rules.offers import check_offer
from elf_rules.outlook import duel_after, own_error, stones_after

BACK = pb.Term(take_side=pb.TakeSide(side=pb.SIDE_FOR))
OPPOSE = pb.Term(take_side=pb.TakeSide(side=pb.SIDE_AGAINST))
STAY_OUT = pb.Term(stay_out=pb.StayOut())


def stone_for(seat: int | None) -> pb.Term:
    return pb.Term(award_to=pb.AwardTo(seat=seat))


def some_cards(view: pb.View) -> pb.Term:
    """For the other party: one more than an even deal would give them."""
    return pb.Term(deal_to=pb.DealTo(cards=max(view.settings.stones // len(view.players), 1) + 1))


def deserving(view: pb.View) -> list[int]:
    """The seats at which this round's stone would best fit the viewer's prediction."""
    seats = range(len(view.players))
    errors = [own_error(view, stones_after(view, seat)) for seat in seats]
    return [seat for seat in seats if errors[seat] == min(errors)]


def bargains(view: pb.View) -> list[pb.Offer]:
    """The best first. Each asks something, and the rules allow it."""
    return allowed(view, [*_seeking_help(view), *_selling_help(view)])


def allowed(view: pb.View, offers: Iterable[pb.Offer]) -> list[pb.Offer]:
    """Those that the viewer may make now, once each."""
    passed = []
    for offer in offers:
        try:
            check_offer(view, view.seat, offer)
        except Refusal:
            continue
        if offer not in passed:
            passed.append(offer)
    return passed


def _seeking_help(view: pb.View) -> Iterator[pb.Offer]:
    """The challenger or the defender pays with the stone, or with cards."""
    me, parties = view.seat, (view.challenger, duel_after(view).defender)
    if me not in parties:
        return
    best = deserving(view)
    for ask in (BACK if me == view.challenger else OPPOSE, STAY_OUT):
        # The rival may be paid to give up, but will not change sides.
        others = [seat for seat in best if seat != me and (ask == STAY_OUT or seat not in parties)]
        for seat in others[:2]:  # Whoever would get the stone is the first to ask.
            yield pb.Offer(seat=me, to_seat=seat, ask=ask, give=stone_for(seat))
        for seat in others[:1] + [me] * (me in best):
            yield pb.Offer(seat=me, ask=ask, give=stone_for(seat))
        yield pb.Offer(seat=me, ask=ask, give=some_cards(view))


def _selling_help(view: pb.View) -> Iterator[pb.Offer]:
    """To the challenger or the defender, for a say in the award, or for cards."""
    me, challenger, defender = view.seat, view.challenger, duel_after(view).defender
    best, offers = deserving(view), []
    for winner, rival, support in ((challenger, defender, BACK), (defender, challenger, OPPOSE)):
        if winner is None or winner == me:
            continue
        for give in (STAY_OUT,) if me == rival else (support, STAY_OUT):
            # Nobody fights a rival in order to hand them the stone.
            others = [seat for seat in best if seat not in (me, winner, rival)]
            for seat in others[:1] + [seat for seat in (me, winner) if seat in best]:
                offers.append(pb.Offer(seat=me, to_seat=winner, ask=stone_for(seat), give=give))
            offers.append(pb.Offer(seat=me, to_seat=winner, ask=some_cards(view), give=give))
    # A winner would probably take the stone anyway, so that is the least worth paying for.
    yield from sorted(offers, key=lambda offer: offer.ask == stone_for(offer.to_seat))
