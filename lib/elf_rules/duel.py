"""The fight for one stone."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from elf import v1 as pb
from elf_rules.cards import VALUES, Card
from elf_rules.facts import DuelEnded, Played


@dataclass(slots=True)
class Duel:
    challenger: int
    from_seat: int | None  # Who holds the stone; None for the middle.
    plays: list[Played] = field(default_factory=list)
    defender: int | None = None
    total_for: int = 0
    total_against: int = 0

    def sides(self, seat: int) -> tuple[pb.Side.ValueType, ...]:
        """The challenger's cards always count for. Everyone else chooses, card by card."""
        return (pb.SIDE_FOR,) if seat == self.challenger else (pb.SIDE_FOR, pb.SIDE_AGAINST)

    def add(self, play: Played) -> None:
        self.plays.append(play)
        if play.side == pb.SIDE_FOR:
            self.total_for += VALUES[play.card]
            return
        self.total_against += VALUES[play.card]
        if self.defender is None:
            self.defender = play.seat

    def next_after(self, seat: int, hands: Sequence[list[Card]]) -> int | None:
        """The next seat with a card, or None once it is back with whoever played last."""
        last = self.plays[-1].seat
        while (seat := (seat + 1) % len(hands)) != last:
            if hands[seat]:
                return seat
        return None

    def count(self, tie: pb.Tie.ValueType) -> DuelEnded:
        if self.defender is None or self._lead(tie) > 0:
            return DuelEnded(self.challenger, pb.SIDE_FOR, self.total_for, self.total_against)
        return DuelEnded(self.defender, pb.SIDE_AGAINST, self.total_for, self.total_against)

    def needed(self, tie: pb.Tie.ValueType) -> int:
        """What the side that is behind must add to take the lead."""
        lead = self._lead(tie)
        return lead if lead > 0 else 1 - lead

    def _lead(self, tie: pb.Tie.ValueType) -> int:
        """Above zero if the challenger is ahead. To win ties is worth one point."""
        return self.total_for + (tie == pb.TIE_CHALLENGER) - self.total_against
