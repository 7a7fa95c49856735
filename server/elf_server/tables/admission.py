"""Who may join a table. One who joins again and again uses up only their own share of it."""

from collections import Counter

from elf import v1 as pb
from elf_rules import Refusal
from elf_rules.settings import most_players
from elf_server import limits
from elf_server.tables.member import Member
from elf_server.tables.table_state import TableState


class Admission:
    def __init__(self, table: TableState) -> None:
        self._table = table
        self._joins = limits.Spending()
        self._spectators_lines, self._players_lines = limits.Spending(), limits.Spending()

    def has_seat_for(self, peer: str) -> bool:
        table = self._table
        free = table.game is None and len(table.players) < most_players(table.settings)
        return free and self._joins.of(peer) < limits.JOINS_PER_CONNECTION

    def check(self, name: str, spectator: bool, peer: str) -> Member | None:
        """Refuses the join, or gives the spectator who must make room for it, if one must."""
        displaced = self._make_room(peer) if spectator else None
        if not spectator:
            self.check_seat()
        if self._table.named(name):
            message = f"The name {name!r} is taken at this table. Choose another."
            raise Refusal(pb.REASON_NAME_TAKEN, message, name=name)
        if self._joins.of(peer) >= (most := limits.JOINS_PER_CONNECTION):
            message = f"You have joined this table {most} times. Join another."
            raise Refusal(pb.REASON_TOO_MANY_CHANGES, message, limit=most)
        return displaced

    def check_seat(self) -> None:
        state, table = self._table, self._table.name
        if state.game is not None:
            message = f"The game at {table!r} has started. Watch it, or join another table."
            raise Refusal(pb.REASON_GAME_STARTED, message, table=table)
        if len(state.players) >= most_players(state.settings):
            message = f"The table {table!r} is full. Watch it, or join another table."
            raise Refusal(pb.REASON_TABLE_FULL, message, table=table)

    def came(self, member: Member, peer: str) -> None:
        """Whoever comes again goes on with the chat lines that they had used."""
        member.peer, member.lines = peer, self._lines(member).of(peer)
        member.lines_before = member.lines
        self._joins.add(peer, 1)

    def went(self, member: Member) -> None:
        self._lines(member).add(member.peer, member.lines - member.lines_before)

    def _lines(self, member: Member) -> limits.Spending:
        return self._spectators_lines if member.seat is None else self._players_lines

    def _make_room(self, peer: str) -> Member | None:
        """At the limit, the connection with the most places gives one up, an unused one first."""
        spectators = self._table.spectators
        if len(spectators) < (most := limits.SPECTATORS_PER_TABLE):
            return None
        places = Counter(each.peer for each in spectators if each.peer)
        last = max(spectators, key=lambda each: (places[each.peer], not each.connected))
        if places[last.peer] <= places[peer] + 1:
            message = f"The table already has {most} spectators. Try again later."
            raise Refusal(pb.REASON_TOO_MANY_SPECTATORS, message, limit=most)
        return last
