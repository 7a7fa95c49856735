"""House rules: their ranges and their defaults."""

from elf import v1 as pb
from elf_rules.refusal import Refusal

MIN_PLAYERS = 3
MAX_PLAYERS = 30
# The smallest of these above the number of players is the default. The original skips 19.
_STONES = (11, 13, 17, 23, 29, 31)


def check_settings(settings: pb.Settings) -> None:
    """Refuses a value out of range. Zero always means the default."""
    ranges = {
        "seats": (MIN_PLAYERS, MAX_PLAYERS),
        "stones": ((settings.seats or MIN_PLAYERS) + 1, _STONES[-1]),
        "deck": (1, max(pb.Deck.values())),
        "tie": (1, max(pb.Tie.values())),
        "scoring": (1, max(pb.Scoring.values())),
        "first_challenger": (0, 2**31 - 1),
        "round_limit": (1, 1000),
        "move_seconds": (1, 3600),
    }
    for name, (low, high) in ranges.items():
        value = getattr(settings, name)
        if value and not low <= value <= high:
            raise _out_of_range(name, value, low, high)


def parse_settings(text: str) -> pb.Settings:
    """From a command line. Raises ValueError with a sentence. It checks no ranges."""
    from google.protobuf import json_format  # Slow to import.

    try:
        if not text.lstrip().startswith("{"):
            raise json_format.ParseError("It does not start with {.")
        return json_format.Parse(text, pb.Settings())
    except json_format.ParseError as error:
        problem, fields = (
            str(error).splitlines()[0],
            ", ".join(pb.Settings.DESCRIPTOR.fields_by_name),
        )
        raise ValueError(f"{problem} Give a JSON object with any of {fields}.") from None


def _out_of_range(name: str, value: int, low: int, high: int) -> Refusal:
    message = f"The setting {name} is {value}. It must be from {low} to {high}."
    return Refusal(pb.REASON_BAD_SETTING, message, setting=name, min=low, max=high)


def fewest_players(settings: pb.Settings) -> int:
    return settings.seats or MIN_PLAYERS


def most_players(settings: pb.Settings) -> int:
    return settings.seats or (settings.stones - 1 if settings.stones else MAX_PLAYERS)


def with_defaults(given: pb.Settings) -> pb.Settings:
    """A copy with those defaults filled in that do not depend on the number of players."""
    settings = pb.Settings()
    settings.CopyFrom(given)
    settings.DiscardUnknownFields()
    settings.deck = given.deck or pb.DECK_STANDARD
    settings.tie = given.tie or pb.TIE_DEFENDER
    settings.scoring = given.scoring or pb.SCORING_ABSOLUTE
    return settings


def in_force(given: pb.Settings, players: int) -> pb.Settings:
    """The settings of a game with so many players, every default filled in."""
    check_settings(given)
    if not fewest_players(given) <= players <= most_players(given):
        raise _out_of_range("seats", players, fewest_players(given), most_players(given))
    settings = with_defaults(given)
    settings.seats = players
    settings.stones = given.stones or next(stones for stones in _STONES if stones > players)
    settings.round_limit = given.round_limit or 10 * settings.stones
    return settings
