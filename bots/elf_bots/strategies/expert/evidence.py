"""What a move says about the habits of the player who made it."""

from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from itertools import accumulate
from statistics import NormalDist, fmean, pstdev
from typing import TypeAlias

from elf import v1 as pb
from elf_bots.strategies.expert import habits
from elf_bots.strategies.expert.habits import Habit
from elf_bots.strategies.expert.position import Position, holder_in

# For each situation that the player may have been in: by option, how likely the move would be.
Evidence: TypeAlias = tuple[tuple[int, tuple[float, ...]], ...]
# The situation depends on the player's prediction, which we can only guess.
Clue: TypeAlias = Callable[[Sequence[int]], Evidence]


def weigh(known: list[Habit], evidence: Evidence) -> float:
    """Returns how likely the move was with these habits, and counts it into them."""
    likelihood, learned = _weigh(evidence, *[known[situation] for situation, _ in evidence])
    for situation, habit in learned:
        known[situation] = habit
    return likelihood


@lru_cache(1024)  # Many guesses at one player have the same habit.
def _weigh(evidence: Evidence, *before: Habit) -> tuple[float, list[tuple[int, Habit]]]:
    parts = [
        [
            chance * (upto - below) / habit[-1]
            for chance, below, upto in zip(chances, (0, *habit), habit, strict=False)
        ]
        for (_, chances), habit in zip(evidence, before, strict=True)
    ]
    likelihood = sum(map(sum, parts))
    return likelihood, [
        (
            situation,
            tuple(
                [old + new / likelihood for old, new in zip(habit, accumulate(part), strict=True)]
            ),
        )
        for (situation, _), habit, part in zip(evidence, before, parts, strict=True)
    ]


def clues(position: Position, event: pb.Event, values: tuple[int, ...]) -> list[Clue]:
    """Reads a move that is about to be made. `values` are those of all the cards in the game."""
    match event.WhichOneof("kind"):
        case "dealt":
            return [_whatever_predicted(habits.DEALING, _deal(position, event.dealt.counts))]
        case "challenged" if any(position.stones):
            holder = holder_in(event.challenged)
            return [_seat_chosen(position, holder, habits.challenge_situation, habits.holders, 4)]
        case "awarded":
            receiver = event.awarded.to_seat
            return [_seat_chosen(position, receiver, habits.award_situation, habits.receivers, 6)]
        case "passed":
            return [_answer(position, habits.PASS, 0, values)]
        case "played":
            return _played(position, event.played, values)
    return []


def _whatever_predicted(situation: int, chances: tuple[float, ...]) -> Clue:
    return lambda _: ((situation, chances),)


def _deal(position: Position, counts: Sequence[int]) -> tuple[float, ...]:
    dealer, cards = position.turn, position.n
    evenly = habits.shares(habits.EVENLY, dealer, position.seats, cards)
    if all(counts[seat] == count for seat, count in evenly):
        return (0, 0, 0, 0.05, 0.05, 1)
    misses = [abs(share * cards - counts[dealer]) for share in habits.KEPT_SHARES]
    return (*[float(miss == min(misses)) for miss in misses], 0)


def _seat_chosen(
    position: Position,
    seat: int,
    situation: Callable[[Position, Sequence[int]], int],
    seats_of: Callable[[int, Position, Sequence[int]], Sequence[int]],
    options: int,
) -> Clue:
    @cache
    def clue(prediction: Sequence[int]) -> Evidence:
        choices = [seats_of(option, position, prediction) for option in range(options)]
        chances = tuple([(seat in among) / len(among) for among in choices])
        return ((situation(position, prediction), chances),)

    return clue


def _played(position: Position, played: pb.Played, values: tuple[int, ...]) -> list[Clue]:
    value, cards = played.card.value, len(position.hands[position.turn])
    if not position.played:
        chances = _card_chances(value, habits.MIDDLING, cards, values)
        return [_whatever_predicted(habits.OPENING_CARD, chances)]
    backs = (played.side == pb.SIDE_FOR) == (position.lead > 0)
    chances = _card_chances(value, position.needed(), cards, values)
    return [
        _answer(position, habits.BACK if backs else habits.OPPOSE, value, values),
        _whatever_predicted(habits.LATER_CARD, chances),
    ]


def _answer(position: Position, option: int, shown: int, values: tuple[int, ...]) -> Clue:
    """We cannot see the hand, so each reach counts by how likely it is."""
    need, cards = position.needed(), len(position.hands[position.turn])
    reaches = (1.0,) if shown >= need else _reach_chances(need, cards, values)

    @cache
    def evidence(situation: int) -> Evidence:
        return tuple(
            (situation + reach, tuple(chance * (each == option) for each in range(3)))
            for reach, chance in enumerate(reaches)
            if chance > 0.02
        )

    return lambda prediction: evidence(habits.answer_situation(position, prediction))


@lru_cache(4096)
def _reach_chances(need: int, cards: int, values: tuple[int, ...]) -> tuple[float, ...]:
    no_single = _share_below(need, values) ** cards
    total = NormalDist(cards * fmean(values), cards**0.5 * pstdev(values))
    hopeless = min(no_single, total.cdf(need - 0.5))
    return 1 - no_single, no_single - hopeless, hopeless


@lru_cache(4096)
def _card_chances(value: int, need: int, cards: int, values: tuple[int, ...]) -> tuple[float, ...]:
    """By option: the chance that it picks this value from a random hand of so many cards."""
    below, upto = _share_below(value, values), _share_below(value + 1, values)
    too_low = _share_below(need, values)
    lowest = (1 - below) ** cards - (1 - upto) ** cards
    highest = upto**cards - below**cards
    enough = (1 - below + too_low) ** cards - (1 - upto + too_low) ** cards
    return lowest, enough if value >= need else highest, highest, upto - below


def _share_below(limit: int, values: tuple[int, ...]) -> float:
    return sum(value < limit for value in values) / len(values)
