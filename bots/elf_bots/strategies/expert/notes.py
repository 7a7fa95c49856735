"""What a careful player would note down about the others: their habits and their predictions."""

from copy import copy
from typing import Final

from elf_bots.strategies.expert.position import NOBODY, Position
from elf_bots.strategies.expert.steps import (
    AWARDS,
    CHALLENGES,
    DEALS,
    PASSES,
    PLAYS_FOR,
    Step,
)

_NUMBERS: Final = 7  # Predictions from 0 up to 6 are told apart. 6 stands for more, too.


class Rate:
    """How often a player does something when they can. It starts at a half."""

    def __init__(self) -> None:
        self.value = 0.5
        self.chances = 0

    def count(self, done: bool) -> None:
        self.chances += 1
        self.value += (float(done) - self.value) / (self.chances + 0.7)


class Guess:
    """At one player's prediction for one seat: a chance for each number of stones."""

    def __init__(self, usual: float) -> None:
        self.chances = [(1 + (number - usual) ** 2) ** -1.3 for number in range(_NUMBERS)]
        self.more = self.fewer = self.miss = self.mean = 0.0

    def weigh(self, held: int, fewer: float, same: float, one_more: float, more: float) -> None:
        """Takes how likely a move was, by how the prediction compares with the stones held."""
        self.chances = [  # A new list, for a copy shares the old one.
            chance * (fewer if gap < 0 else same if gap == 0 else one_more if gap == 1 else more)
            for gap, chance in enumerate(self.chances, -held)
        ]

    def compare(self, held: int) -> None:
        """Works out how the prediction stands to the stones that the seat holds now."""
        total = more = fewer = miss = mean = 0.0
        for number, chance in enumerate(self.chances):
            total += chance
            mean += chance * number
            if number > held:
                more += chance
                miss += chance * (number - held)
            elif number < held:
                fewer += chance
                miss += chance * (held - number)
        self.more, self.fewer = more / total, fewer / total
        self.miss, self.mean = miss / total, mean / total


class Profile:
    """Of one player."""

    def __init__(self, seats: int, stones: int) -> None:
        self.guesses = [Guess(0.55 * stones / seats) for _ in range(seats)]
        self.kept = 0.7  # The share of their last deal.
        self.opening_card = 6
        self.robs = Rate()  # Challenges a held stone, and not the middle.
        self.contests = Rate()  # Plays for a stone that they would get to award,
        self.persists = Rate()  # even if no card can turn the duel.
        self.meddles = Rate()  # Plays for a stone that another would award.
        self.takes = Rate()  # Awards to themselves.
        self.fills = Rate()  # Awards to a seat with the fewest stones.
        self.cards_in_duel = self.passes_in_duel = 0
        self.error = self.total = 0.0  # Expected: as the stones lie, and of the prediction.

    def copy(self) -> "Profile":
        twin = copy(self)
        twin.guesses = [copy(guess) for guess in self.guesses]
        twin.robs, twin.contests = copy(self.robs), copy(self.contests)
        twin.persists, twin.meddles = copy(self.persists), copy(self.meddles)
        twin.takes, twin.fills = copy(self.takes), copy(self.fills)
        return twin

    def compare(self, stones: list[int]) -> None:
        self.error = self.total = 0.0
        for seat, guess in enumerate(self.guesses):
            guess.compare(stones[seat])
            self.error += guess.miss
            self.total += guess.mean


class Notes:
    def __init__(self, position: Position) -> None:
        self.profiles = [Profile(position.seats, position.n) for _ in range(position.seats)]
        self.compare(position.stones)

    def compare(self, stones: list[int]) -> None:
        for profile in self.profiles:
            profile.compare(stones)

    def copy(self) -> "Notes":
        twin = copy(self)
        twin.profiles = [profile.copy() for profile in self.profiles]
        return twin

    def follow(self, position: Position, step: Step) -> None:
        """Takes the step down, and makes it."""
        self.take_down(position, step)
        step.make(position)
        if step.kind == AWARDS or step.kind == CHALLENGES:
            self.compare(position.stones)

    def take_down(self, position: Position, step: Step) -> None:
        profile = self.profiles[position.turn]
        if step.kind == DEALS:
            profile.kept = step.number / position.n
        elif step.kind == CHALLENGES:
            _note_challenge(profile, position, step.seat)
        elif step.kind == AWARDS:
            _note_award(profile, position, step.seat)
            for each in self.profiles:
                each.cards_in_duel = each.passes_in_duel = 0
        else:
            _note_duel(profile, position, step)


def _note_challenge(profile: Profile, position: Position, holder: int) -> None:
    if position.round > 1:
        profile.robs.count(holder != NOBODY)
    for seat, held in enumerate(position.stones):
        if seat == holder:
            profile.guesses[seat].weigh(held, 1, 0.35, 0.15, 0.15)
        elif holder == NOBODY:
            profile.guesses[seat].weigh(held, 0.6, 1, 1, 1)


def _note_award(profile: Profile, position: Position, receiver: int) -> None:
    profile.takes.count(receiver == position.turn)
    profile.fills.count(position.stones[receiver] == min(position.stones))
    if receiver == position.turn and profile.takes.value > 0.85:
        return  # They always take the stone, whatever they predicted.
    for seat, held in enumerate(position.stones):
        if seat == receiver:
            profile.guesses[seat].weigh(held, 0.12, 0.25, 0.8, 1)
        else:
            profile.guesses[seat].weigh(held, 1, 1, 0.8, 0.55)


def _note_duel(profile: Profile, position: Position, step: Step) -> None:
    seat, plays = position.turn, step.kind != PASSES
    profile.cards_in_duel += plays
    profile.passes_in_duel += not plays
    if not position.played:
        profile.opening_card = position.hands[seat][step.number]
    elif seat == position.leader() or not position.could_award(seat):
        profile.meddles.count(plays)
    else:
        rate = profile.contests if position.needed() <= 10 else profile.persists
        rate.count(plays and (seat == position.challenger or step.kind != PLAYS_FOR))
