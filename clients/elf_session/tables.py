"""What both clients make of a server's tables, and the levels of the bots that they seat there."""

from elf import v1 as pb
from elf_rules.settings import most_players
from elf_words.language import N_

STRATEGIES = {N_("easy"): "easy", N_("normal"): "steady", N_("hard"): "expert"}
NO_SEAT = (pb.REASON_GAME_STARTED, pb.REASON_TABLE_FULL)
SEAT_GONE = (pb.REASON_UNKNOWN_TOKEN, pb.REASON_SEAT_FREED, pb.REASON_TABLE_DROPPED)


def has_room(table: pb.Table | pb.View) -> bool:
    return table.phase == pb.PHASE_WAITING and len(table.players) < most_players(table.settings)


def has_people(table: pb.Table | pb.View) -> bool:
    return not all(player.bot for player in table.players)


def level_named(stored: str) -> str:
    return next((level for level in STRATEGIES if level in stored.casefold()), "normal")
