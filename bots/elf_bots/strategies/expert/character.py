"""The players of an imagined game."""

from bisect import bisect, bisect_left
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache
from typing import TypeAlias

from elf_bots.strategies.expert import tuned
from elf_bots.strategies.expert.habits import (
    DEALING,
    ENOUGH,
    HIGHEST,
    LATER_CARD,
    LOWEST,
    MIDDLING,
    OPENING_CARD,
    SITUATIONS,
    Habit,
    answer_situation,
    award_situation,
    challenge_situation,
    holders,
    receivers,
    shares,
)
from elf_bots.strategies.expert.position import AWARD, CHALLENGE, DEAL, Position

Error: TypeAlias = Callable[[Sequence[int], Sequence[int]], int]  # Of a prediction, given stones.

# Our own rules differ by whether our predicted total is reached, and the deck about to run out.
STAGES = ("too few are out", "enough are out", "too few, and ending", "enough, and ending")


class Character:
    """One way that a player might be.

    Each move takes one number, `luck`, from 0 up to 1. Its first digits pick the option, and
    later ones the details.
    """

    def __init__(self, prediction: Sequence[int], habits: list[Habit]) -> None:
        self.prediction = prediction
        self.habits = habits  # By situation.

    def move(self, position: Position, luck: float) -> None:
        if position.phase == DEAL:
            seats = position.seats
            option, first = self._draw(DEALING, luck), int(luck * 1e6) % (seats - 1)
            position.deal(shares(option, position.turn, seats, position.n, first))
        elif position.phase == CHALLENGE:
            option = self._draw(challenge_situation(position, self.prediction), luck)
            among = holders(option, position, self.prediction)
            position.challenge(among[int(luck * 1e6) % len(among)])
        elif position.phase == AWARD:
            position.award(self.receiver(position, luck))
        elif position.played:
            self.answer(position, luck)
        else:
            hand = position.hands[position.turn]
            position.play(self._pick_card(OPENING_CARD, hand, MIDDLING, luck), True)

    def answer(self, position: Position, luck: float) -> None:
        """Most moves are of this kind, so it is written for speed."""
        hand, lead = position.hands[position.turn], position.lead
        need = lead if lead > 0 else 1 - lead
        reach = 0 if hand[-1] >= need else 1 if sum(hand) >= need else 2
        passes, or_opposes, total = self.habits[answer_situation(position, self.prediction) + reach]
        if luck * total < passes:
            position.pass_turn()
            return
        backs = luck * total >= or_opposes
        for_challenger = position.turn == position.challenger or backs == (lead > 0)
        position.play(self._pick_card(LATER_CARD, hand, need, luck * 1e3 % 1), for_challenger)

    def receiver(self, position: Position, luck: float) -> int:
        option = self._draw(award_situation(position, self.prediction), luck)
        among = receivers(option, position, self.prediction)
        return among[int(luck * 1e6) % len(among)]

    def _pick_card(self, situation: int, hand: list[int], need: int, luck: float) -> int:
        option = self._draw(situation, luck)
        if option == ENOUGH:
            return bisect_left(hand, need, 0, len(hand) - 1)
        return 0 if option == LOWEST else -1 if option == HIGHEST else int(luck * 1e6) % len(hand)

    def _draw(self, situation: int, luck: float) -> int:
        habit = self.habits[situation]
        return bisect(habit, luck * habit[-1])


def as_rule(option: int, options: int) -> Habit:
    """The habit of always taking that option."""
    return tuple(float(each >= option) for each in range(options))


@cache
def _tuned_rules() -> list[list[Habit]]:
    chosen = tuned.load("own_rules")
    return [
        [as_rule(chosen[situation][stage], options) for situation, options in SITUATIONS.items()]
        for stage in range(len(STAGES))
    ]


class OwnCharacter(Character):
    """How we play on in an imagined game: by fixed rules, from scripts/tune_own_rules.py.

    It must not use that game's secrets, so it judges an award by `rivals`: a sample of what the
    others may have predicted.
    """

    def __init__(
        self, prediction: Sequence[int], rivals: Sequence[Sequence[int]], error: Error
    ) -> None:
        self.rules = _tuned_rules()  # By stage, then by situation.
        super().__init__(prediction, self.rules[0])
        self._total = sum(prediction)
        self._rivals = rivals
        self._error = error
        self._gains: dict[tuple[int, int], float] = {}

    def stage(self, position: Position) -> int:
        left = len(position.deck) + len(position.played) - position.n * (position.phase == DEAL)
        return (sum(position.stones) >= self._total) + 2 * (left < position.n)

    def move(self, position: Position, luck: float) -> None:
        self.habits = self.rules[self.stage(position)]
        Character.move(self, position, luck)

    def answer(self, position: Position, luck: float) -> None:
        self.habits = self.rules[self.stage(position)]
        Character.answer(self, position, luck)

    def receiver(self, position: Position, luck: float) -> int:
        gains = self.gains(position.stones)
        return gains.index(max(gains))

    def gains(self, stones: Sequence[int]) -> list[float]:
        """By seat: how much more a stone there lowers our error than it lowers a rival's."""
        known = self._gains
        return [known[at] if at in known else self._gain(*at) for at in enumerate(stones)]

    def _gain(self, seat: int, held: int) -> float:
        def drop(predicted: int) -> int:
            return self._error((predicted,), (held,)) - self._error((predicted,), (held + 1,))

        predicted = Counter(rival[seat] for rival in self._rivals)
        theirs = sum(drop(stones) * times for stones, times in predicted.items()) / len(
            self._rivals
        )
        missing = self.prediction[seat] - held  # Breaks ties.
        gain = self._gains[seat, held] = drop(self.prediction[seat]) - theirs + 0.05 * missing
        return gain
