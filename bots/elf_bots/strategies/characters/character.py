"""What all characters share: they notice how others deal, make offers, and say what they think."""

from collections.abc import Collection, Iterator
from functools import cached_property
from itertools import islice
from typing import ClassVar

from elf import v1 as pb
from elf_bots.strategies.bargains import allowed, bargains, deserving, some_cards, stone_for
from elf_bots.strategies.characters.ledger import Ledger
from elf_bots.strategies.negotiator import Negotiator, deal_including
from elf_bots.talker import Talker
from elf_rules.offers import addressees, duties
from elf_rules.outlook import duel_after
from elf_rules.pacts import parties

_ROUNDS_APART = 3  # Offers to one person from anyone, and from one character to bots.
_MOST_WEIGHED = 4  # Offers, since the expert takes a while over each.


class Character(Negotiator, Talker):
    """List it before a level's strategy. That still picks the moves and judges the pacts."""

    introduction: ClassVar[pb.Remark.ValueType]

    # What tells them apart

    def colour_prediction(self, view: pb.View, stones: list[int]) -> None:
        """Changes the level's prediction, a little."""

    def colour_deal(self, view: pb.View, move: pb.Move) -> pb.Move:
        return move

    def favours(self, offer: pb.Offer) -> bool:
        """Whether it makes this kind of offer before any other."""
        return False

    def candidates(self, view: pb.View) -> list[pb.Offer]:
        return bargains(view)

    def trusts(self, view: pb.View, seat: int) -> bool:
        return not view.players[seat].broken

    def objection(self, view: pb.View, offer: pb.Offer, other: int) -> pb.Remark.ValueType | None:
        """Why it wants no such pact, whoever of the two proposes it."""
        if not self.trusts(view, other if offer.seat == view.seat else offer.seat):
            return pb.REMARK_NO_TRUST
        if self.approves(view, offer, other):
            return None
        awards = [term.award_to for _, term in parties(offer, other) if term.HasField("award_to")]
        is_misplaced = any(award.seat not in deserving(view) for award in awards)
        return pb.REMARK_WRONG_STONE if is_misplaced else pb.REMARK_TOO_LITTLE

    def on_betrayal(self, view: pb.View, seat: int) -> pb.Remark.ValueType:
        return pb.REMARK_BETRAYED

    # What they do with that

    @cached_property
    def ledger(self) -> Ledger:
        return Ledger()

    @cached_property
    def _to_say(self) -> list[pb.Remark.ValueType]:
        return []

    @cached_property
    def _to_counter(self) -> dict[int, int]:
        """By round: the person whose offer it has declined."""
        return {}

    _remarked: int | None = None  # How many of the ledger's dealings it has had its say on.

    def observe(self, event: pb.Event) -> None:
        super().observe(event)
        self.ledger.add(event)

    def choose(self, view: pb.View) -> pb.Move:
        move = super().choose(view)
        if move.HasField("predict"):
            self.colour_prediction(view, stones := list(move.predict.stones))
            return pb.Move(predict=pb.Predict(stones=stones))
        return self.colour_deal(view, move) if move.HasField("deal") else move

    def make_offer(self, view: pb.View) -> pb.Offer | None:
        """To bots, which answer at once. One offer a round is enough for the table to read."""
        last = self.ledger.offered_by.get(view.seat, -_ROUNDS_APART)
        if view.offers or view.round - last < _ROUNDS_APART:
            return None
        if view.players[view.seat].broken:  # They would not believe it.
            return None
        bots = [seat for seat, player in enumerate(view.players) if player.bot]
        if any(self._is_due(view, seat) for seat in range(len(view.players)) if seat not in bots):
            return None  # It stays free for them.
        return self._best_offer(view, bots)

    def approach(self, view: pb.View) -> pb.Offer | None:
        if (declined := self._to_counter.pop(view.round, None)) is not None:
            return self._best_offer(view, [declined])
        if not self._is_due(view, view.turn):
            return None
        if offer := self._best_offer(view, [view.turn]):
            self.ledger.offered_to[view.turn] = view.round  # The next view may be older than it.
        return offer

    def answer_offer(self, view: pb.View, offer: pb.Offer) -> bool:
        objection = self.objection(view, offer, view.seat)
        # To an offer that was made to anyone, one reason and one counter-offer are enough.
        speaks = offer.HasField("to_seat") or view.seat == _spokesman(view, offer.seat)
        if objection and speaks and not view.players[offer.seat].bot:
            self._to_say.append(objection)
            self._to_counter[view.round] = offer.seat
        return not objection

    def remarks(self, view: pb.View) -> list[pb.Remark.ValueType]:
        """Only to people. What it hears of first is history: it may have just come back."""
        dealings = self.ledger.dealings
        for seat, partner, kept in [] if self._remarked is None else dealings[self._remarked :]:
            if partner == view.seat and not view.players[seat].bot:
                self._to_say.append(pb.REMARK_THANKS if kept else self.on_betrayal(view, seat))
            elif seat == view.seat and not kept and not view.players[partner].bot:
                self._to_say.append(pb.REMARK_FOOLED_YOU)
        self._remarked, remarks = len(dealings), list(dict.fromkeys(self._to_say))
        self._to_say.clear()
        return remarks

    def _is_due(self, view: pb.View, person: int) -> bool:
        """Whether it is time for an offer to them, and from this bot."""
        last = self.ledger.offered_to.get(person, -_ROUNDS_APART)
        is_open = view.players[person].hears_offers and self.trusts(view, person)
        return (
            is_open and view.round - last >= _ROUNDS_APART and view.seat == _spokesman(view, person)
        )

    def _best_offer(self, view: pb.View, partners: Collection[int]) -> pb.Offer | None:
        if duties(view, view.seat):
            return None
        offers = list(_addressed(view, self.candidates(view), partners))
        self.random.shuffle(offers)
        # To ask for help and keep the stone too is the last resort.
        offers.sort(key=lambda each: (each.give == stone_for(view.seat), not self.favours(each)))
        possible = (
            each for each in offers if self.trusts(view, each.to_seat) and allowed(view, [each])
        )
        weighed = islice(possible, _MOST_WEIGHED)
        return next(
            (each for each in weighed if not self.objection(view, each, each.to_seat)), None
        )


def arming(view: pb.View, move: pb.Move, ally: int | None) -> pb.Move:
    """The deal, with more than an even share for the ally."""
    if ally is None:
        return move
    return deal_including(view, move, [pb.DealTo(seat=ally, cards=some_cards(view).deal_to.cards)])


def _addressed(
    view: pb.View, offers: list[pb.Offer], partners: Collection[int]
) -> Iterator[pb.Offer]:
    """Each offer, to each of the partners who will answer and whom it could suit."""
    rivals = view.challenger, duel_after(view).defender
    for offer in offers:
        for seat in addressees(view, offer):
            player, changes_sides = view.players[seat], seat in rivals and offer.ask.take_side.side
            if seat in partners and player.hears_offers and not (player.stand_in or changes_sides):
                yield pb.Offer(seat=view.seat, to_seat=seat, give=offer.give, ask=offer.ask)


def _spokesman(view: pb.View, person: int) -> int:
    """The one bot that speaks to the person now. All work it out alike, so they need not confer."""
    if view.players[view.challenger].bot:
        return view.challenger
    bots = [seat for seat, player in enumerate(view.players) if player.bot and player.connected]
    return bots[(view.round + person) % len(bots)] if bots else view.seat
