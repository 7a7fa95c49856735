"""What the server's log says of a table.

Names are logged with %r, so that they stay text. No line holds a card, a token or a chat line.
"""

import logging

from elf_server.storage import changes
from elf_server.tables.member import Member
from elf_server.tables.table_state import TableState

log = logging.getLogger(__name__)


def log_change(table: TableState, change: changes.Change) -> None:
    """Call this before the change is applied."""
    if table.is_rated:  # They come by the thousand, and their results are logged.
        return
    match change:
        case changes.Joined():
            name, news = change.name, "is watching" if change.spectator else "joined"
        case changes.Left():
            name = table.members[change.member].name
            news = "was away for too long and lost the place" if change.timed_out else "left"
        case changes.Presence():
            member = table.members[change.member]
            name, news = member.name, _absence(member, change)
        case changes.Admitted():
            name, news = table.members[change.member].name, "was let in by a vote"
        case changes.Removed():
            name, news = table.members[change.member].name, "was voted out"
        case changes.Started():
            log.info("table %r: game %s started", table.name, table.game_id)
            return
        case _:
            return
    if news:
        log.info("table %r: %r %s", table.name, name, news)


def _absence(before: Member, now: changes.Presence) -> str:
    if now.has_left and not before.has_left:
        return "left; the stand-in plays"
    if now.stand_in != before.stand_in:
        return "is away; the stand-in plays" if now.stand_in else "took the seat back"
    return "disconnected" if before.told_connected and not now.connected else ""
