"""`steady`: plays toward its own prediction, and does not guess at anyone else's."""

from collections.abc import Sequence

from elf import v1 as pb
from elf_bots.strategies import tactics
from elf_bots.strategies.by_phase import ByPhase

_MOST_PREDICTED = 13  # A stone takes a round, so this keeps a large table's game short.
_PATIENCE = 12  # After this round it only takes from the middle and saves its cards.


class Steady(ByPhase):
    def predict(self, view: pb.View) -> Sequence[int]:
        expected = min(view.settings.stones, _MOST_PREDICTED)
        total = round(expected * self.random.uniform(0.65, 1))
        stones = tactics.spread(total - 1, tactics.shuffled_seats(view, self.random))
        stones[self.random.randrange(len(stones))] += 1
        return stones

    def deal(self, view: pb.View) -> Sequence[int]:
        """Keeps up to half, and fills up the smallest hands, so that everyone can join in."""
        others = sorted(tactics.clockwise(view)[1:], key=lambda seat: view.players[seat].hand_size)
        return tactics.keep(view, min(0.5, 2 / len(view.players)), others)

    def challenge(self, view: pb.View) -> int | None:
        if view.round <= _PATIENCE and self.random.random() < 0.5:
            return tactics.most_overfull(view)
        return None

    def answer(self, view: pb.View) -> pb.Play | None:
        short = tactics.shortfalls(view)
        leader = tactics.leader(view)
        if view.round > _PATIENCE:
            return tactics.overtake(view) if tactics.could_award(view) else None
        if sum(short) > 1 and _deck_runs_out(view):
            # Played cards go under the deck, so spending one keeps the game going.
            return tactics.overtake(view) or tactics.oppose(view, view.hand[0])
        if tactics.could_award(view):
            return tactics.overtake(view, cards=2) if max(short) > 0 else None
        trailer = view.duel.defender if leader == view.challenger else view.challenger
        # Players tend to take stones for themselves, so it backs the one who should have more.
        return tactics.overtake(view) if short[trailer] > short[leader] else None

    def award(self, view: pb.View) -> int:
        return tactics.neediest(view, tactics.clockwise(view))


def _deck_runs_out(view: pb.View) -> bool:
    """Whether the deck, with the cards on the table, is too small for two more deals."""
    return view.deck_size + len(view.duel.plays) < 2 * view.settings.stones
