"""What both clients make of a server's tables, and the levels of the bots that they seat there."""

from elf import v1 as pb
from elf_rules.settings import most_players
from elf_words.language import N_

STRATEGIES = {N_("easy"): "easy", N_("normal"): "steady", N_("hard"): "expert"}
NO_SEAT = (pb.REASON_GAME_STARTED, pb.REASON_TABLE_FULL)
SEAT_GONE = (pb.REASON_UNKNOWN_TOKEN, pb.REASON_SEAT_FREED, pb.REASON_TABLE_DROPPED)
SOLO = "solo-"  # So begins the name of a table where a guest plays against bots.
IN_PERSON = "in person"  # The version under which a person plays on the ladder.


def is_solo(table: str) -> bool:
    """Neither it nor its games are offered to anyone else."""
    return table.startswith(SOLO)


def has_room(table: pb.Table | pb.View) -> bool:
    """For a newcomer."""
    taken = len(table.players) + len(table.expected)
    return table.phase == pb.PHASE_WAITING and taken < most_players(table.settings)


def company(table: pb.Table | pb.View) -> list[pb.Player]:
    """Whose table it is: also those who still read the last result."""
    return [*table.players, *table.expected]


def has_people(table: pb.Table | pb.View) -> bool:
    return not all(player.bot for player in company(table))


def people_there(table: pb.Table | pb.View) -> int:
    return sum(player.connected and not player.bot for player in company(table))


def level_named(stored: str) -> str:
    return next((level for level in STRATEGIES if level in stored.casefold()), "normal")
