"""The rules once more, cut down for speed: cards are bare values, and nothing is checked.

A test holds this equal to `elf_rules`, except that played cards go under the deck unshuffled.
"""

from collections.abc import Sequence
from typing import Final

from elf import v1 as pb

NOBODY: Final = -1  # As the holder of a stone, this is the middle.
DEAL: Final = 0
CHALLENGE: Final = 1
DUEL: Final = 2
AWARD: Final = 3
OVER: Final = 4

_PHASES = {
    pb.PHASE_DEAL: DEAL,
    pb.PHASE_CHALLENGE: CHALLENGE,
    pb.PHASE_DUEL: DUEL,
    pb.PHASE_AWARD: AWARD,
}


def holder_in(message: pb.Challenged | pb.Duel) -> int:
    return message.from_seat if message.HasField("from_seat") else NOBODY


class Position:
    """A game after the predictions. Each move is made by the seat whose `turn` it is."""

    def __init__(self, settings: pb.Settings, deck: list[int], challenger: int) -> None:
        self.seats = settings.seats
        self.n = settings.stones
        self.round_limit = settings.round_limit
        self.head_start = int(settings.tie == pb.TIE_CHALLENGER)
        self.deck = deck
        self.hands: list[list[int]] = [[] for _ in range(self.seats)]  # Each is sorted.
        self.stones = [0] * self.seats  # A contested stone is nobody's.
        self.middle = self.n
        self.round = 1
        self.phase = DEAL
        self.challenger = self.turn = self.last_player = challenger
        self.holder = self.defender = NOBODY
        self.played: list[int] = []
        self.lead = self.head_start  # The for side wins if this is above zero.

    @staticmethod
    def seen_in(view: pb.View) -> "Position":
        """Cards that the viewer cannot see have the value 0."""
        seen = Position(view.settings, [0] * view.deck_size, view.challenger)
        seen.hands = [[0] * player.hand_size for player in view.players]
        seen.hands[view.seat] = [card.value for card in view.hand]
        seen.stones = [player.stones for player in view.players]
        seen.middle, seen.round = view.middle, view.round
        if view.HasField("duel"):
            duel = view.duel
            seen.challenge(holder_in(duel))
            seen.played = [play.card.value for play in duel.plays]
            seen.lead += duel.total_for - duel.total_against
            seen.defender = duel.defender if duel.HasField("defender") else NOBODY
            seen.last_player = duel.plays[-1].seat if duel.plays else view.challenger
        seen.phase, seen.turn = _PHASES[view.phase], view.turn
        return seen

    def copy(self) -> "Position":
        twin = object.__new__(Position)
        twin.seats, twin.n, twin.round_limit = self.seats, self.n, self.round_limit
        twin.head_start, twin.deck = self.head_start, self.deck[:]
        twin.hands, twin.stones = [hand[:] for hand in self.hands], self.stones[:]
        twin.middle, twin.round, twin.phase = self.middle, self.round, self.phase
        twin.challenger, twin.turn, twin.last_player = self.challenger, self.turn, self.last_player
        twin.holder, twin.defender = self.holder, self.defender
        twin.played, twin.lead = self.played[:], self.lead
        return twin

    def deal(self, shares: Sequence[tuple[int, int]]) -> None:
        """Each share is a seat and how many cards it gets, from the top."""
        deck = self.deck
        for seat, count in shares:
            hand = self.hands[seat]
            hand += deck[:count]
            hand.sort()
            del deck[:count]
        self.phase = CHALLENGE

    def challenge(self, holder: int) -> None:
        if holder == NOBODY:
            self.middle -= 1
        else:
            self.stones[holder] -= 1
        self.holder = holder
        self.phase = DUEL

    def play(self, index: int, for_challenger: bool) -> None:
        seat = self.last_player = self.turn
        value = self.hands[seat].pop(index)
        self.played.append(value)
        if for_challenger:
            self.lead += value
        else:
            self.lead -= value
            if self.defender == NOBODY:
                self.defender = seat
        self.pass_turn()

    def pass_turn(self) -> None:
        seat = self.turn
        while (seat := (seat + 1) % self.seats) != self.last_player:
            if self.hands[seat]:
                self.turn = seat
                return
        self.turn = self.challenger if self.lead > 0 else self.defender
        self.phase = AWARD

    def award(self, receiver: int) -> None:
        self.stones[receiver] += 1
        self.deck += self.played
        self.played = []
        self.holder = self.defender = NOBODY
        self.lead = self.head_start
        if not self.middle or len(self.deck) < self.n or self.round >= self.round_limit:
            self.phase = OVER
        else:
            self.round += 1
            self.challenger = self.turn = self.last_player = (self.challenger + 1) % self.seats
            self.phase = DEAL

    def needed(self) -> int:
        """What the side that is behind must add to take the lead."""
        return self.lead if self.lead > 0 else 1 - self.lead

    def shortfalls(self, prediction: list[int]) -> list[int]:
        """By seat: the stones missing from that prediction."""
        return [prediction[seat] - held for seat, held in enumerate(self.stones)]

    def spare_cards(self) -> int:
        """What the deck will hold after this round, beyond the next deal. Below 0, it is over."""
        deals = 2 if self.phase == DEAL else 1
        return len(self.deck) + len(self.played) - deals * self.n

    def leader(self) -> int:
        """Who would award the stone if the duel ended now."""
        return self.challenger if self.lead > 0 or self.defender == NOBODY else self.defender

    def could_award(self, seat: int) -> bool:
        return seat == self.challenger or seat == self.defender or self.defender == NOBODY
