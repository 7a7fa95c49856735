"""The settings of a table, in words."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from elf import v1 as pb
from elf_rules.settings import fewest_players, in_force
from elf_words.language import N_, _


class Setting(NamedTuple):
    field: str
    label: str
    explanation: str
    values: Sequence[int]  # As the player sees them. Zero is the default.
    words: Mapping[int, str]  # For the values that are not shown as numbers.
    first: int = 0  # Where a step from the default leads, if not to the next value.
    steps: Sequence[int] = ()  # The values worth stepping through, if not all.

    def get(self, settings: pb.Settings) -> int:
        if self.field == "first_challenger":  # Players count seats from 1.
            return settings.first_challenger + 1 if settings.HasField("first_challenger") else 0
        value = int(getattr(settings, self.field))
        return value if value in self.values else 0  # An enum's default has a number of its own.

    def set(self, settings: pb.Settings, value: int) -> None:
        settings.ClearField(self.field)  # type: ignore[arg-type]
        if value:
            setattr(settings, self.field, value - 1 if self.field == "first_challenger" else value)

    def step(self, value: int, up: bool) -> int:
        """The next value either way. Past the last comes the default."""
        if self.first and not value:
            return self.first
        values = self.steps or self.values
        if up:
            return next((each for each in values if each > value), 0)
        return next((each for each in reversed(values) if each < value), 0 if value else values[-1])

    def describe(self, value: int) -> str:
        return _(self.words[value]) if value in self.words else str(value)

    @property
    def is_number(self) -> bool:
        return len(self.words) < len(self.values)

    def explain(self) -> str:
        return f"{_(self.explanation)} {self.choices()}"

    def choices(self) -> str:
        if self.is_number:
            text = _("From {low} to {high}, or 0 for the default.")
            return text.format(low=self.values[1], high=self.values[-1])
        return _("One of: {words}.").format(words="; ".join(map(self.describe, self.values)))


# fmt: off
SETTINGS = (
    Setting("seats", N_("Seats"), N_("The game starts with exactly this many players."),
            [0, *range(3, 31)], {0: N_("any number from 3")}),
    Setting("stones", N_("Stones"), N_("Stones in the middle, and cards dealt each round."),
            [0, *range(4, 32)], {0: N_("11, more at large tables")}, first=11),
    Setting("deck", N_("Deck"), N_("A smaller deck runs short sooner."),
            [0, pb.DECK_SKAT, pb.DECK_JOKERS],
            {0: N_("52 cards"), pb.DECK_SKAT: N_("Skat, 32 cards"),
             pb.DECK_JOKERS: N_("jokers, 55 cards")}),
    Setting("sighted_deal", N_("Deal"), N_("Whether the challenger sees the cards while dealing."),
            [0, 1], {0: N_("blind"), 1: N_("sighted")}),
    Setting("tie", N_("Tie"), N_("Who wins a duel with equal sums."),
            [0, pb.TIE_CHALLENGER], {0: N_("defender"), pb.TIE_CHALLENGER: N_("challenger")}),
    Setting("scoring", N_("Error"), N_("How the misses of a prediction add up."),
            [0, pb.SCORING_SQUARED, pb.SCORING_EXACT],
            {0: N_("sum of differences"), pb.SCORING_SQUARED: N_("squared differences"),
             pb.SCORING_EXACT: N_("players missed")}),
    Setting("first_challenger", N_("First challenger"), N_("The seat that deals in round 1."),
            range(31), {0: N_("by lot")}),
    Setting("round_limit", N_("Round limit"), N_("The game ends after this many rounds."),
            range(1001), {0: N_("10 for each stone")},
            first=10, steps=(1, 2, 3, 5, 8, 10, 15, 20, 30, 50, 100, 200, 500, 1000)),
    Setting("move_seconds", N_("Seconds a move"), N_("Then the default move is played."),
            range(3601), {0: N_("no clock")},
            first=30, steps=(5, 10, 15, 20, 30, 45, 60, 90, 120, 180, 300, 600, 1800, 3600)),
    Setting("no_offers", N_("Offers"), N_("Whether players can make offers and pacts."),
            [0, 1], {0: N_("allowed"), 1: N_("off")}),
)
# fmt: on


def describe_settings(settings: pb.Settings, players: int = 0) -> dict[str, bool]:
    """Each setting in words, as it would be for so many players, and whether someone chose it."""
    shown = in_force(settings, max(players, fewest_players(settings)))
    shown.seats = settings.seats
    return {f"{_(s.label)}: {s.describe(s.get(shown))}": s.get(settings) != 0 for s in SETTINGS}
