"""`easy`: every move has a reason that a beginner can see, and it makes a beginner's mistakes."""

from collections.abc import Sequence

from elf import v1 as pb
from elf_bots.strategies import tactics
from elf_bots.strategies.by_phase import ByPhase
from elf_bots.strategies.negotiator import Negotiator
from elf_rules import outlook

EXPECTED = 0.6, 0.85  # It spreads a share of the stones between these.


class Easy(Negotiator, ByPhase):
    """It deals evenly, challenges only the middle, and never looks at the deck."""

    def predict(self, view: pb.View) -> Sequence[int]:
        """It expects most of the stones to come out, and one player to do especially well."""
        stones, order = view.settings.stones, tactics.shuffled_seats(view, self.random)
        prediction = tactics.spread(round(stones * self.random.uniform(*EXPECTED)), order)
        prediction[order[0]] += 1 + (stones > 6)
        return prediction

    def answer(self, view: pb.View) -> pb.Play | None:
        """It fights only if one card takes the lead, and then not always."""
        if outlook.could_award(view) and self.random.random() < 0.5:
            return tactics.overtake(view)
        return None

    def award(self, view: pb.View) -> int:
        short = tactics.shortfalls(view)
        return max(tactics.shuffled_seats(view, self.random), key=lambda seat: short[seat] > 0)
