"""The ways in which imagined opponents differ, and what each kind predicts."""

from random import Random
from typing import Final, TypeAlias

from elf_bots.strategies.tactics import spread

Traits: TypeAlias = dict[str, str]

# Each trait's values, and how common each is. `rival.py` acts them out.
TRAITS: Final[dict[str, dict[str, int]]] = {
    "expects": {  # This share of the stones, in percent, to leave the middle.
        str(9 * elevenths): weight
        for elevenths, weight in enumerate([2, 2, 4, 7, 20, 16, 11, 10, 10, 5, 4, 9])
    },
    "wavers": {"not": 50, "by a stone": 50},
    "predicts": {
        "the default": 7,
        "the same for all": 16,
        "more for the next": 18,
        "more for the first": 9,
        "more for the last": 4,
        "more for any": 19,
        "much for itself": 12,
        "much for the next": 2,
        "much for any": 5,
        "none for itself": 3,
        "anyhow": 5,
    },
    "favours by": {"1": 45, "2": 28, "3": 15, "4": 12},
    "keeps": {"all": 50, "its part": 19, "20": 2, "35": 5, "50": 11, "65": 7, "80": 6},
    "deals": {"to all": 65, "to the next": 10, "while short": 25},
    "challenges": {
        "the middle": 30,
        "the overfull": 36,
        "the overfull at times": 8,
        "the overfull at last": 8,
        "held stones at last": 7,
        "the richest": 9,
        "its own": 2,
    },
    "opens": {"low": 50, "high": 35, "middling": 15},
    "fights": {
        "never": 20,
        "to award": 33,
        "the challenger": 14,
        "the leader": 18,
        "at the end": 6,
        "at times": 7,
        "for the challenger": 2,
    },
    "cares": {"always": 48, "while short": 32, "unless the leader is short": 20},
    "prolongs": {"no": 88, "while short": 12},
    "stops": {"when ahead": 94, "never": 6},
    "spends": {"1": 43, "2": 13, "4": 14, "all": 30},
    "plays": {"enough": 60, "high": 30, "low": 4, "any": 6},
    "awards": {
        "itself": 14,
        "the neediest": 50,
        "itself if short": 13,
        "any short": 17,
        "the poorest": 6,
    },
    "prefers": {"itself": 40, "the first": 35, "any": 25},
    "errs": {"0": 83, "5": 8, "20": 6, "100": 3},  # So many moves in a hundred are by lot.
}
PREDICTING: Final = ("expects", "wavers", "predicts", "favours by")
STAND_IN: Final = {
    "predicts": "the default",
    "keeps": "its part",
    "deals": "to all",
    "challenges": "the middle",
    "opens": "low",
    "fights": "never",
    "prolongs": "no",
    "stops": "when ahead",
    "awards": "itself",
    "errs": "0",
}
_STEADY: Final = {
    "expects": "72",
    "wavers": "by a stone",
    "predicts": "much for any",
    "favours by": "1",
    "keeps": "50",
    "deals": "while short",
    "challenges": "the overfull at times",
    "opens": "low",
    "fights": "to award",
    "cares": "unless the leader is short",
    "prolongs": "while short",
    "stops": "when ahead",
    "spends": "1",
    "plays": "enough",
    "awards": "the neediest",
    "prefers": "itself",
    "errs": "0",
}
_FIGHTER: Final = {"fights": "the leader", "cares": "always", "spends": "all", "plays": "high"}
PLANNER: Final = _STEADY | {
    "keeps": "all",
    "challenges": "the overfull",
    "cares": "always",
    "prolongs": "no",
    "spends": "2",
}
_LOTS: Final = {
    trait: [value for value, weight in values.items() for _ in range(weight)]
    for trait, values in TRAITS.items()
}


def draw_trait(trait: str, random: Random) -> str:
    lots = _LOTS[trait]
    return lots[int(random.random() * len(lots))]


def draw_traits(random: Random) -> Traits:
    """Some combinations are far more common than chance would make them."""
    traits = {trait: draw_trait(trait, random) for trait in TRAITS}
    return traits | random.choices([{}, STAND_IN, _STEADY, _FIGHTER], [84, 4, 4, 8])[0]


def draw_prediction(
    traits: Traits, seat: int, seats: int, stones: int, random: Random
) -> list[int]:
    style, total = traits["predicts"], round(stones * int(traits["expects"]) / 100)
    if traits["wavers"] != "not":
        total = max(0, total + random.randint(-1, 1))
    clockwise = [(seat + step) % seats for step in range(seats)]
    if style == "the default":
        return [stones // seats] * seats
    if traits["errs"] == "100":
        return [random.randint(0, stones) for _ in clockwise]
    if style == "the same for all":
        return [round(total / seats)] * seats
    if style == "more for the next":
        return spread(total, clockwise)
    if style == "more for the first":
        return spread(total, range(seats))
    if style == "more for the last":
        return spread(total, clockwise[::-1])
    if style == "anyhow":
        owners = random.choices(clockwise, k=total)
        return [owners.count(each) for each in range(seats)]
    order = random.sample(clockwise, seats)
    if style == "more for any":
        return spread(total, order)
    extra = int(traits["favours by"])
    prediction = spread(max(0, total - extra), clockwise if traits["wavers"] == "not" else order)
    if style == "none for itself":
        prediction[seat] = 0
    elif style == "much for any":
        prediction[random.randrange(seats)] += extra
    else:
        prediction[clockwise[style == "much for the next"]] += extra
    return prediction
