"""The four characters. docs/playing.md describes them for players."""

from functools import cached_property

from elf import v1 as pb
from elf_bots.strategies import tactics
from elf_bots.strategies.bargains import BACK, OPPOSE, deserving, stone_for
from elf_bots.strategies.characters.character import Character, arming
from elf_rules import outlook
from elf_rules.pacts import parties


class Loyal(Character):
    """Bets on its ally, arms them, and forgives one breach."""

    introduction = pb.REMARK_I_AM_LOYAL

    def colour_prediction(self, view: pb.View, stones: list[int]) -> None:
        if (ally := self._ally(view)) is not None:
            _bet_on(view, stones, ally)

    def colour_deal(self, view: pb.View, move: pb.Move) -> pb.Move:
        return arming(view, move, self._ally(view))

    def favours(self, offer: pb.Offer) -> bool:
        return offer.give.WhichOneof("kind") in ("deal_to", "take_side")

    def trusts(self, view: pb.View, seat: int) -> bool:
        return view.players[seat].broken < 2

    def on_betrayal(self, view: pb.View, seat: int) -> pb.Remark.ValueType:
        return pb.REMARK_FORGIVEN if self.trusts(view, seat) else pb.REMARK_BETRAYED

    def _ally(self, view: pb.View) -> int | None:
        """The next person whom it trusts, or else the next such bot."""
        trusted = [seat for seat in tactics.clockwise(view)[1:] if self.trusts(view, seat)]
        return min(trusted, key=lambda seat: view.players[seat].bot, default=None)


class Swindler(Character):
    """Bets on itself, and promises the stone to anyone. It pays only if that costs it nothing."""

    introduction = pb.REMARK_I_SWINDLE

    def colour_prediction(self, view: pb.View, stones: list[int]) -> None:
        _bet_on(view, stones, view.seat)

    def candidates(self, view: pb.View) -> list[pb.Offer]:
        if view.seat not in (view.challenger, outlook.duel_after(view).defender):
            return super().candidates(view)
        support = BACK if view.seat == view.challenger else OPPOSE
        bait = pb.Offer(seat=view.seat, ask=support, give=stone_for(None))
        return [bait, *super().candidates(view)]

    def favours(self, offer: pb.Offer) -> bool:
        return offer.give == stone_for(None)

    def approves(self, view: pb.View, offer: pb.Offer, other: int) -> bool:
        """It judges the pact as it means to keep it."""
        meant = pb.Offer(seat=offer.seat, give=offer.give, ask=offer.ask)
        own = meant.give if offer.seat == view.seat else meant.ask
        if own.HasField("award_to"):
            own.award_to.seat = deserving(view)[0]
        return super().approves(view, meant, other)

    def decide(self, view: pb.View) -> pb.Move:
        move = super().decide(view)
        is_costly = move.HasField("award") and move.award.seat not in deserving(view)
        return self.choose(view) if is_costly and view.offers else move


class Grudging(Character):
    """Rewards who keeps a pact with it. Who breaks one has an enemy for the rest of the evening."""

    introduction = pb.REMARK_I_BEAR_GRUDGES

    @cached_property
    def _old_wrongs(self) -> set[tuple[str, str]]:
        """From earlier games: who broke a pact, and with whom."""
        return set()

    def recall(self, record: pb.GameRecord) -> None:
        super().recall(record)
        for pact in filter(lambda offer: offer.HasField("accepted_by"), record.offers):
            maker, taker = (record.players[seat].name for seat in (pact.seat, pact.accepted_by))
            if pact.give_outcome == pb.OUTCOME_BROKEN:
                self._old_wrongs.add((maker, taker))
            if pact.ask_outcome == pb.OUTCOME_BROKEN:
                self._old_wrongs.add((taker, maker))

    def colour_prediction(self, view: pb.View, stones: list[int]) -> None:
        """Its enemies get the lowest of the others' numbers."""
        others, enemies = tactics.clockwise(view)[1:], self._enemies(view)
        ranked = sorted(others, key=lambda seat: (seat not in enemies, stones[seat]))
        for seat, number in zip(ranked, sorted(stones[seat] for seat in others), strict=True):
            stones[seat] = number

    def colour_deal(self, view: pb.View, move: pb.Move) -> pb.Move:
        enemies, ally = self._enemies(view), self.ledger.ally(view.seat)
        seats = [view.seat if seat in enemies else seat for seat in move.deal.seats]
        # A gift gets played and draws the game out, which must suit its prediction.
        has_time = sum(tactics.shortfalls(view)) > view.deck_size // view.settings.stones
        move = pb.Move(deal=pb.Deal(seats=seats))
        return arming(view, move, ally) if has_time and ally not in enemies else move

    def candidates(self, view: pb.View) -> list[pb.Offer]:
        """It gives cards as a reward, and never in advance."""
        return [each for each in super().candidates(view) if not each.give.HasField("deal_to")]

    def choose(self, view: pb.View) -> pb.Move:
        move = super().choose(view)
        lets_enemy_win = move.HasField("pass_turn") and outlook.leader(view) in self._enemies(view)
        play = tactics.overtake(view) if lets_enemy_win else None
        return pb.Move(play=play) if play else move

    def favours(self, offer: pb.Offer) -> bool:
        return offer.ask.HasField("stay_out") or OPPOSE in (offer.give, offer.ask)

    def trusts(self, view: pb.View, seat: int) -> bool:
        return super().trusts(view, seat) and seat not in self._enemies(view)

    def on_betrayal(self, view: pb.View, seat: int) -> pb.Remark.ValueType:
        return pb.REMARK_REVENGE

    def _enemies(self, view: pb.View) -> set[int]:
        own, players = view.players[view.seat].name, enumerate(view.players)
        old = {seat for seat, player in players if (player.name, own) in self._old_wrongs}
        return old | self.ledger.traitors(view.seat)


class Hoarder(Character):
    """Wants cards more than stones. It keeps every card, and promises one only to get more."""

    introduction = pb.REMARK_I_HOARD

    def colour_prediction(self, view: pb.View, stones: list[int]) -> None:
        poorest = min(tactics.clockwise(view), key=stones.__getitem__)
        stones[view.seat], stones[poorest] = stones[poorest], stones[view.seat]

    def colour_deal(self, view: pb.View, move: pb.Move) -> pb.Move:
        return pb.Move(deal=pb.Deal(seats=tactics.keep(view, 1)))

    def favours(self, offer: pb.Offer) -> bool:
        return offer.ask.HasField("deal_to") or offer.give.HasField("stay_out")

    def objection(self, view: pb.View, offer: pb.Offer, other: int) -> pb.Remark.ValueType | None:
        cards = 0
        for seat, term in parties(offer, other):
            if term.HasField("deal_to"):
                cards += term.deal_to.cards * (
                    (term.deal_to.seat == view.seat) - (seat == view.seat)
                )
            cards -= seat == view.seat and term.HasField("take_side")
        return pb.REMARK_COSTS_CARDS if cards < 0 else super().objection(view, offer, other)


def _bet_on(view: pb.View, stones: list[int], seat: int) -> None:
    """The seat gets a stone more. If that would be too many in all, it swaps with the richest."""
    if sum(stones) <= 0.75 * view.settings.stones:
        stones[seat] += 1
    else:
        richest = max([seat, *tactics.clockwise(view)[1:]], key=stones.__getitem__)
        stones[seat], stones[richest] = stones[richest], stones[seat]
