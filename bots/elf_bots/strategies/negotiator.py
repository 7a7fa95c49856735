"""Honest dealing, for any strategy: it keeps its word, and trusts nobody who has broken theirs."""

from collections import Counter
from functools import cached_property

from elf import v1 as pb
from elf_bots.strategies.bargains import deserving
from elf_bots.strategy import Strategy
from elf_rules import offers, outlook
from elf_rules.pacts import parties

_OFFERS_PER_GAME = 3
_ROUNDS_BETWEEN_OFFERS = 3
_NEVER = -10.0  # What a term is worth that works against the prediction.


class Negotiator(Strategy):
    """List it before the strategy's other base, or write `choose` in place of `decide`."""

    @cached_property
    def _offered_in(self) -> list[int]:
        """The rounds in which it has made an offer."""
        return []

    @cached_property
    def _cards_before(self) -> dict[int, int]:
        """By offer: how many cards it had played in the duel before that pact."""
        return {}

    def choose(self, view: pb.View) -> pb.Move:
        """The move that it would make if it had given no word."""
        return super().decide(view)

    def decide(self, view: pb.View) -> pb.Move:
        move = self.choose(view)
        if not view.offers:
            return move
        duties = offers.duties(view, view.seat)
        if view.phase == pb.PHASE_DEAL:
            return deal_including(view, move, [term.deal_to for _, term in duties])
        for offer, term in duties:
            if term.HasField("award_to") and view.phase == pb.PHASE_AWARD:
                return pb.Move(award=pb.Award(seat=term.award_to.seat))
            if view.phase == pb.PHASE_DUEL and term.HasField("take_side"):
                cards = sum(play.seat == view.seat for play in view.duel.plays)
                if self._cards_before.setdefault(offer.id, cards) == cards:
                    return _back(view, term.take_side.side)
            if view.phase == pb.PHASE_DUEL and offers.goes_against(term, move):
                move = pb.Move(pass_turn=pb.PassTurn())
        return move

    def make_offer(self, view: pb.View) -> pb.Offer | None:
        """Offers the stone for their backing to someone who should have one anyway."""
        me, rounds = view.seat, self._offered_in
        if len(rounds) >= _OFFERS_PER_GAME or (
            rounds and view.round - rounds[-1] < _ROUNDS_BETWEEN_OFFERS
        ):
            return None
        if view.phase != pb.PHASE_DUEL or me not in (
            view.challenger,
            outlook.duel_after(view).defender,
        ):
            return None
        side = pb.SIDE_FOR if me == view.challenger else pb.SIDE_AGAINST
        partners = [
            seat
            for seat in deserving(view)
            if seat not in (me, view.challenger, outlook.duel_after(view).defender)
            and (player := view.players[seat]).hears_offers
            and player.hand_size
            and not (player.broken or player.stand_in or offers.duties(view, seat))
        ]
        if not partners or offers.duties(view, me):
            return None
        rounds.append(view.round)
        people = [seat for seat in partners if not view.players[seat].bot]
        return pb.Offer(
            to_seat=self.random.choice(partners + people),
            give=pb.Term(award_to=pb.AwardTo()),
            ask=pb.Term(take_side=pb.TakeSide(side=side)),
        )

    def answer_offer(self, view: pb.View, offer: pb.Offer) -> bool:
        return not view.players[offer.seat].broken and self.approves(view, offer, view.seat)

    def approves(self, view: pb.View, offer: pb.Offer, other: int) -> bool:
        """Whether a pact between the offer's maker and `other` suits the viewer, who is either."""
        terms = parties(offer, other)
        return sum(_worth(view, seat, term, terms) for seat, term in terms) > 0


def _worth(view: pb.View, seat: int, term: pb.Term, pact: list[tuple[int, pb.Term]]) -> float:
    """What it is worth to the viewer that the seat is bound so. A well-placed stone counts 1."""
    mine, best, duel = seat == view.seat, deserving(view), outlook.duel_after(view)

    def would_award_well(winner: int) -> bool:
        """Unless they have given their word, players tend to take the stone themselves."""
        words = [] if view.players[winner].broken else offers.duties(view, winner)
        bound = [each for _, each in words] + [each for who, each in pact if who == winner]
        promised = [each.award_to.seat for each in bound if each.HasField("award_to")]
        return promised[0] in best if promised else winner in (view.seat, *best)

    match term.WhichOneof("kind"):
        case "award_to":
            return _NEVER if term.award_to.seat not in best else 0 if mine else 1
        case "take_side":
            defender = seat if duel.defender is None else duel.defender
            helped = view.challenger if term.take_side.side == pb.SIDE_FOR else defender
            return _NEVER if not would_award_well(helped) else -0.5 if mine else 1
        case "stay_out" if mine:
            partner = next(who for who, _ in pact if who != seat)
            winner = partner if duel.defender in (None, partner) else view.challenger
            return -0.25 if would_award_well(winner) else _NEVER
        case "stay_out":
            return 0.5 * outlook.could_award(view)
    cards = term.deal_to.cards
    return 0.2 * cards * ((term.deal_to.seat == view.seat) - mine)


def _back(view: pb.View, side: pb.Side.ValueType) -> pb.Move:
    """The lowest card that puts the side ahead, or else just the lowest."""
    ahead = (outlook.leader(view) == view.challenger) == (side == pb.SIDE_FOR)
    enough = [card for card in view.hand if not ahead and card.value >= outlook.needed(view)]
    return pb.Move(play=pb.Play(card=(enough or view.hand)[0], side=side))


def deal_including(view: pb.View, wanted: pb.Move, promised: list[pb.DealTo]) -> pb.Move:
    """The cards that it owes, and one for itself, come out of the deal that it wanted."""
    owed = [each.seat for each in promised for _ in range(each.cards)]
    if not view.hand and view.seat not in owed:
        owed.append(view.seat)
    seats = list(wanted.deal.seats)
    spare = Counter(seats) - Counter(owed)
    for seat in (Counter(owed) - Counter(seats)).elements():
        ((richest, _),) = spare.most_common(1)
        spare[richest] -= 1
        seats[seats.index(richest)] = seat
    return pb.Move(deal=pb.Deal(seats=seats))
