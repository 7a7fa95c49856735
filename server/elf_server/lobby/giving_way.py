"""Which table gives way to a new one when the server has as many as it allows."""

from collections import Counter
from collections.abc import Iterable
from enum import IntEnum

from elf_server.limits import address_of
from elf_server.tables.table import Table


class Unused(IntEnum):
    """The ways in which a table is not used, the cheapest to lose first."""

    EMPTY = 0
    NEVER_USED = 1  # Nobody is connected, and no move was made.
    BOTS_IDLE = 2
    PEOPLE_IDLE = 3  # They may be thinking, or coming back tomorrow.


# One of these gives way only if its connection has opened at least so many of its kind.
_HOARD = {Unused.BOTS_IDLE: 2, Unused.PEOPLE_IDLE: 20}


def table_to_drop(tables: Iterable[Table], idle_since: float, peer: str) -> Table | None:
    """One from whoever has opened the most unused tables, if that is more than `peer` has."""
    unused = [(t, kind) for t in tables if (kind := _unused(t, idle_since)) is not None]
    kinds = Counter((table.state.opener, kind) for table, kind in unused)
    unused = [(t, kind) for t, kind in unused if kinds[t.state.opener, kind] >= _HOARD.get(kind, 0)]
    by_connection = Counter(table.state.opener for table, _ in unused)
    by_address: Counter[str] = Counter()
    for opener, count in by_connection.items():
        by_address[address_of(opener)] += count
    hoards = {
        each: (by_address[address_of(each)], by_connection[each]) for each in [*by_connection, peer]
    }
    if not unused:
        return None
    table, _ = max(unused, key=lambda pair: (hoards[pair[0].state.opener], -pair[1]))
    return table if hoards[table.state.opener] > hoards[peer] else None


def _unused(table: Table, idle_since: float) -> Unused | None:
    players, game = table.state.players + table.state.followers(), table.state.game
    if not players:
        return Unused.EMPTY
    connected, moved = any(p.connected for p in players), game is not None and bool(game.moves)
    if not connected and not moved:
        return Unused.NEVER_USED
    if table.changed_at > idle_since and not table.state.is_abandoned:
        return None
    if all(player.bot for player in players):
        return Unused.BOTS_IDLE
    return None if connected and moved else Unused.PEOPLE_IDLE
