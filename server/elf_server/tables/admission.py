"""Who may join a table. One who joins again and again uses up only their own share of it."""

from collections import Counter

from elf import v1 as pb
from elf_rules import Refusal
from elf_server import limits
from elf_server.tables.member import Member
from elf_server.tables.table_state import TableState


class Admission:
    def __init__(self, table: TableState) -> None:
        self._table = table
        self._joins = Counter[str]()  # By connection: many may share an address.
        self._spectators_lines, self._players_lines = Counter[str](), Counter[str]()

    def has_seat_for(self, peer: str) -> bool:
        return self._table.has_seat_for() and self._joins[peer] < limits.JOINS_PER_CONNECTION

    def check(self, name: str, spectator: bool, peer: str) -> Member | None:
        """Refuses the join, or gives the spectator who must make room for it, if one must."""
        displaced = self._make_room(peer) if spectator else None
        holder = self._table.named(name)
        if not spectator and not (holder and not holder.bot and self._is_claimable(holder)):
            self.check_seat(name)
        if holder:
            raise self._taken(name)
        self._check_joins(peer)
        return displaced

    def check_claim(self, holder: Member, peer: str) -> Member | None:
        """The same for a claim to that place. An earlier one gives way if it is not connected."""
        if not self._is_claimable(holder):
            raise self._taken(holder.name)
        self._check_joins(peer)
        return self._table.claim_to(holder.name) or self._make_room(peer)

    def _is_claimable(self, holder: Member) -> bool:
        claim = self._table.claim_to(holder.name)
        return not (holder.connected or holder.is_removed or (claim and claim.connected))

    def _taken(self, name: str) -> Refusal:
        message, holder = f"The name {name!r} is taken at this table.", self._table.named(name)
        if holder and not holder.bot and self._is_claimable(holder):
            message += " Choose another or, if that is you, claim the seat."
            details = {"name": name, "claimable": "true", "table": self._table.name}
            return Refusal(pb.REASON_NAME_TAKEN, message, **details)
        return Refusal(pb.REASON_NAME_TAKEN, f"{message} Choose another.", name=name)

    def _check_joins(self, peer: str) -> None:
        if self._joins[peer] >= (most := limits.JOINS_PER_CONNECTION):
            message = f"You have joined this table {most} times. Join another."
            raise Refusal(pb.REASON_TOO_MANY_CHANGES, message, limit=most)

    def check_seat(self, name: str) -> None:
        state, table = self._table, self._table.name
        if state.game is not None:
            message = f"The game at {table!r} has started. Watch it, or join another table."
            raise Refusal(pb.REASON_GAME_STARTED, message, table=table)
        if not state.has_seat_for(name):
            message = f"The table {table!r} is full. Watch it, or join another table."
            raise Refusal(pb.REASON_TABLE_FULL, message, table=table)

    def came(self, member: Member, peer: str) -> None:
        """Whoever comes again goes on with the chat lines that they had used."""
        member.peer, member.lines = peer, self._lines(member)[peer]
        member.lines_before = member.lines
        self._joins[peer] += 1

    def went(self, member: Member) -> None:
        self._lines(member)[member.peer] += member.lines - member.lines_before

    def _lines(self, member: Member) -> Counter[str]:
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
