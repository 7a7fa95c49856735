"""`steady`: plays toward its own prediction, and does not guess at anyone else's."""

from collections.abc import Sequence

from elf import v1 as pb
from elf_bots.strategies import tactics
from elf_bots.strategies.by_phase import ByPhase
from elf_bots.strategies.negotiator import Negotiator
from elf_rules import outlook

_MOST_STONES = 14  # A stone takes a round, so it predicts as if a large table had only these.
_PATIENCE = 12  # After this round it lets the game end, however the stones lie.


class Steady(Negotiator, ByPhase):
    def predict(self, view: pb.View) -> Sequence[int]:
        total = round(min(view.settings.stones, _MOST_STONES) * self.random.uniform(0.55, 0.85))
        stones = tactics.spread(total - 1, tactics.shuffled_seats(view, self.random))
        stones[self.random.randrange(len(stones))] += 1
        return stones

    def deal(self, view: pb.View) -> Sequence[int]:
        """Cards in many hands get played and return to the deck. Kept cards end the game."""
        if not _wants_more_rounds(view):
            return tactics.keep(view, 1)
        others = sorted(tactics.clockwise(view)[1:], key=lambda seat: view.players[seat].hand_size)
        return tactics.keep(view, min(0.5, 2 / len(view.players)), others)

    def challenge(self, view: pb.View) -> int | None:
        if view.round <= _PATIENCE and self.random.random() < 0.5:
            return tactics.most_overfull(view)
        return None

    def answer(self, view: pb.View) -> pb.Play | None:
        if _wants_more_rounds(view) and outlook.cards_missing(view, deals=2):
            return tactics.overtake(view) or tactics.oppose(view, view.hand[0])
        short, leader = tactics.shortfalls(view), outlook.leader(view)
        # Players tend to take stones for themselves, so a leader who should have one is left be.
        if short[leader] >= max(short) or not outlook.could_award(view):
            return None
        return tactics.overtake(view)

    def award(self, view: pb.View) -> int:
        return tactics.neediest(view, tactics.clockwise(view))


def _wants_more_rounds(view: pb.View) -> bool:
    """Whether it expects more stones to come out than this round can bring."""
    return view.round <= _PATIENCE and sum(tactics.shortfalls(view)) > 1
