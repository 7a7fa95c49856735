"""A position and the steps in it as lists of numbers, which is how the network gets them.

They hold only what the player whose turn it is can see, and have one length at any table size.
"""

from typing import Final

from elf import v1 as pb
from elf_bots.strategies.expert.notes import Notes, Profile
from elf_bots.strategies.expert.position import (
    AWARD,
    CHALLENGE,
    DEAL,
    DUEL,
    NOBODY,
    Position,
)
from elf_bots.strategies.expert.steps import (
    AWARDS,
    CHALLENGES,
    DEALS,
    PASSES,
    PLAYS_AGAINST,
    PLAYS_FOR,
    Step,
)

_SQUARED: Final = int(pb.SCORING_SQUARED)
_EXACT: Final = int(pb.SCORING_EXACT)
_NO_SEAT: Final[list[float]] = [0] * 16
_NO_CARD: Final[list[float]] = [0] * 7


class Features:
    def __init__(
        self, position: Position, notes: Notes, prediction: list[int], scoring: int
    ) -> None:
        self._position = position
        self._profiles = notes.profiles
        self._scoring = scoring
        self._prediction = prediction
        self._own = position.turn
        self._hand = position.hands[position.turn]
        self._rivals = [each for seat, each in enumerate(notes.profiles) if seat != position.turn]
        self._short = position.shortfalls(prediction)
        self._error = self._missing = 0
        for short in self._short:
            self._error += abs(short)
            self._missing += max(short, 0)
        # The round limit ends a game as surely as a short deck.
        by_limit = (position.round_limit - position.round) * position.n - 1
        self._spare = min(position.spare_cards(), by_limit)

    def of_position(self) -> list[float]:
        # At a large table, the seats across from us are left out.
        near = [(self._own + step) % self._position.seats for step in (0, 1, 2, -1)]
        numbers = self._of_game() + self._of_duel() + self._of_standing()
        for seat in near:
            numbers += self._of_seat(seat)
        for seat in near[1:]:
            numbers += self._of_player(self._profiles[seat], near)
        return numbers

    def _of_game(self) -> list[float]:
        position, spare, n = self._position, self._spare, self._position.n
        return [
            position.phase == DEAL,
            position.phase == CHALLENGE,
            position.phase == AWARD,
            position.seats == 3,
            position.seats > 4,
            min(position.seats, 10),
            self._scoring == _SQUARED,
            self._scoring == _EXACT,
            min(position.round, 20),
            min(position.middle, 11),
            position.middle == 0,
            position.middle == 1,
            min(spare / n, 4),
            spare < 0,
            _clip(spare, -4, 1),
            _clip(spare / n, -1, 0),
            _clip(spare / n, 0, 1),
            _clip(spare - n, -4, 1),
            spare < n - 1,
            _clip(spare / n, 1, 2),
            spare < 2 * n - 2,
        ]

    def _of_duel(self) -> list[float]:
        position, hand = self._position, self._hand
        need = position.needed() if position.played else 0
        best = hand[-1] if hand else 0
        leader = self._profiles[position.leader()]
        return [
            position.phase == DUEL and not position.played,
            position.lead > 0,
            min(need, 25),
            best >= need,
            sum(hand[-2:]) >= need,
            min(len(position.played), 12),
            position.defender == NOBODY,
            position.holder == NOBODY,
            position.could_award(self._own),
            best,
            hand[0] if hand else 0,
            min(hand.count(10), 5),
            min(sum(hand), 80),
            self._short[position.leader()] > 0,
            leader.takes.value,
            leader.fills.value,
            self._harm_from(leader),
        ]

    def _of_standing(self) -> list[float]:
        fights = total = 0.0
        for seat, profile in enumerate(self._profiles):
            if seat != self._own:
                total += profile.total
                if self._position.hands[seat]:
                    fights += profile.contests.value
        return [
            min(self._error, 12),
            min(self._missing, 12),
            self._missing == 0,
            self._error > self._missing,
            sum(self._prediction),
            _clip(self._margin(NOBODY), -6, 6),
            min(total / len(self._rivals), 12),
            min(fights, 4),
        ]

    def _of_seat(self, seat: int) -> list[float]:
        position, profile, short = self._position, self._profiles[seat], self._short[seat]
        more = fewer = 0.0
        for rival in self._rivals:
            more += rival.guesses[seat].more
            fewer += rival.guesses[seat].fewer
        cards = len(position.hands[seat])
        return [
            position.stones[seat],
            _clip(short, -3, 3),
            short > 0,
            short < 0,
            more / len(self._rivals),
            fewer / len(self._rivals),
            min(cards, 20),
            min(cards, 3),
            seat == position.challenger,
            seat == position.defender,
            seat == position.holder,
            seat == position.leader(),
            min(profile.cards_in_duel, 3),
            profile.passes_in_duel > 0,
            profile.contests.value,
            profile.guesses[seat].more,
        ]

    def _of_player(self, profile: Profile, near: list[int]) -> list[float]:
        numbers: list[float] = [
            _clip(profile.error - self._error, -6, 6),
            min(profile.total, 12),
            profile.kept,
            profile.opening_card,
            profile.robs.value,
            min(profile.contests.chances, 6),
            profile.persists.value,
            profile.meddles.value,
            profile.takes.value,
            profile.fills.value,
            self._harm_from(profile),
        ]
        return numbers + [profile.guesses[seat].more for seat in near]

    def of_step(self, step: Step) -> list[float]:
        position, kind, seat = self._position, step.kind, step.seat
        after = (seat - self._own) % position.seats if seat != NOBODY else NOBODY
        numbers: list[float] = [
            kind == DEALS,
            kind == CHALLENGES,
            kind == PASSES,
            kind == AWARDS,
            step.number / position.n if kind == DEALS else 0,
            kind == DEALS and step.number == position.n,
            after == NOBODY,
            after == 0,
            after == 1,
            after == position.seats - 1,
            self._margin(seat) - self._margin(NOBODY) if kind == AWARDS else 0,
        ]
        numbers += _NO_SEAT if seat == NOBODY else self._of_seat(seat)
        numbers += self._of_card(step) if kind in (PLAYS_FOR, PLAYS_AGAINST) else _NO_CARD
        return numbers

    def _of_card(self, step: Step) -> list[float]:
        position, value = self._position, self._hand[step.number]
        lead = position.lead + (value if step.kind == PLAYS_FOR else -value)
        ahead = (lead > 0) == (step.kind == PLAYS_FOR)
        return [
            step.kind == PLAYS_FOR,
            (position.lead > 0) == (step.kind == PLAYS_FOR),
            value,
            step.number == 0,
            ahead,
            min(abs(lead), 15) if ahead else 0,
            (lead > 0) != (position.lead > 0),
        ]

    def _margin(self, receiver: int) -> float:
        """How far we would lead the best rival, if that seat got a stone."""
        best = 99.0
        for rival in self._rivals:
            change = 0.0 if receiver == NOBODY else 1 - 2 * rival.guesses[receiver].more
            best = min(best, rival.error + change)
        own = 0 if receiver == NOBODY else -1 if self._short[receiver] > 0 else 1
        return best - self._error - own

    def _harm_from(self, profile: Profile) -> float:
        """The chance that a stone which this player awards goes where we want none."""
        harm = total = 0.0
        for seat, guess in enumerate(profile.guesses):
            weight = guess.more * guess.more + 0.01
            total += weight
            if self._short[seat] <= 0:
                harm += weight
        return harm / total


def _clip(number: float, lowest: float, highest: float) -> float:
    return max(lowest, min(number, highest))
