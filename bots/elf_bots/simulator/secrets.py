"""What only a critic may know, as numbers from -1 to 1. No strategy gets to see it."""

from dataclasses import dataclass

from elf_bots.simulator import rules
from elf_bots.simulator.observation import up_to
from elf_bots.simulator.position import LOWEST, VALUES, Position


@dataclass(slots=True)
class SeatSecrets:
    has_predicted: float = 0
    error_gap: float = up_to(4)  # Its error less the viewer's, as the stones lie.
    is_ahead: float = 0
    is_level: float = 0
    missing: float = up_to(8)
    surplus: float = up_to(4)
    predicted_more: float = up_to(5)  # Stones that it predicted and the viewer did not,
    predicted_fewer: float = up_to(5)  # and the reverse.
    is_twin: float = 0  # Neither.
    agrees: float = 0  # The share of its missing stones that the viewer misses too.
    hand_sum: float = up_to(100)
    best_card: float = up_to(10)


def reveal(
    position: Position, viewer: int, seats: list[SeatSecrets], predictions: list[list[float]]
) -> None:
    """Both go by seat, clockwise from the viewer's."""
    table, own_error = position.table, rules.error(position, viewer)
    for steps in range(len(position.seats)):
        one = rules.clockwise(len(position.seats), viewer, steps)
        missing = surplus = more = fewer = both_miss = 0
        for more_steps in range(len(position.seats)):
            other = rules.clockwise(len(position.seats), viewer, more_steps)
            theirs = position.pairs[one][other].predicted
            own, held = position.pairs[viewer][other].predicted, position.seats[other].stones
            predictions[steps][more_steps] = theirs / table.n
            missing += max(theirs - held, 0)
            surplus += max(held - theirs, 0)
            more += max(theirs - own, 0)
            fewer += max(own - theirs, 0)
            both_miss += max(min(theirs, own) - held, 0)
        seat, known, gap = position.seats[one], seats[steps], rules.error(position, one) - own_error
        known.has_predicted = seat.has_predicted
        known.error_gap, known.is_ahead, known.is_level = gap, gap < 0, gap == 0
        known.missing, known.surplus = missing, surplus
        known.predicted_more, known.predicted_fewer = more, fewer
        known.is_twin = more + fewer == 0
        known.agrees = both_miss / max(missing, 1)
        hand_sum = best = 0
        for index in range(VALUES):
            hand_sum += seat.hand[index] * (index + LOWEST)
            best = max(best, (index + LOWEST) * (seat.hand[index] > 0))
        known.hand_sum, known.best_card = hand_sum, best
