"""How time runs at the ladder's tables: no breaks and no way back, but a fair restart.

A ticket is a table with one member, who waits there until a rated game is drawn.
"""

from collections.abc import Iterator
from typing import Any

from elf import v1 as pb
from elf_rules.ladder import LATE_MOVES
from elf_server.storage import changes
from elf_server.tables.timekeeper import Timekeeper, Wait, Wanted

AFTER_STALL_SECONDS = 15  # A link that breaks so soon after the server stood still is its fault.
_NOT_HERE = Wait.ABANDONED, Wait.DESERTED, Wait.EMPTY


class RatedTimekeeper(Timekeeper):
    def _due(self) -> Iterator[changes.Change]:
        yield from super()._due()
        for player in self._table.players:
            if player.late_moves >= LATE_MOVES and not player.forfeit:
                yield player.forfeiting(
                    pb.FORFEIT_TOO_SLOW if player.connected else pb.FORFEIT_AWAY
                )

    def _should_pause(self) -> bool:
        """Only after the server's own absence, and then until all are back."""
        if self._table.game is None or all(p.connected or p.forfeit for p in self._table.players):
            return False
        return self.is_paused or self._clock.now() < self._clock.restarted_at + AFTER_STALL_SECONDS

    def _wanted(self, is_behind: bool) -> Wanted:
        """A game that the host's side has spoilt counts for nobody."""
        table = self._table
        if not table.members:
            yield (Wait.VOID, "nobody waited at it"), 0, True
        if self.is_paused:
            why = "not all came back after the server's break"
            yield (Wait.VOID, why), self._options.away_seconds, True
        if any(p.forfeit and p.entry and not p.entry.key_hash for p in table.players):
            yield (Wait.VOID, "a house bot failed"), 0, True
        yield from (each for each in super()._wanted(is_behind) if each[0][0] not in _NOT_HERE)

    def _expire(self, wait: Wait, about: Any) -> None:
        if wait is Wait.AWAY and self._table.game and self._table.members[about].entry:
            self._commit(self._table.members[about].forfeiting(pb.FORFEIT_AWAY))
        else:
            super()._expire(wait, about)
