"""A player, or a spectator, who has no seat."""

from dataclasses import dataclass, field

from elf import v1 as pb
from elf_process.buckets import Bucket
from elf_rules.redact.views import Person
from elf_server import limits
from elf_server.storage import changes


@dataclass(slots=True, eq=False, kw_only=True)
class Member(Person):
    id: int
    key: str
    seat: int | None
    request: str
    told_connected: bool = False  # What the last event said.
    was_connected: bool = False  # At any time.
    is_removed: bool = False
    first: "Member | None" = None  # Whose seat they were admitted to. That token always wins.
    admitted_by: list[str] = field(default_factory=list)
    entry: changes.Entered | None = None
    late_moves: int = 0  # Those that the clock made.
    lines: int = 0
    said: set[str] = field(default_factory=set)  # The request ids of their chat lines.
    offered: dict[str, int] = field(default_factory=dict)  # Their offers' ids, by request id.

    # The rest is not stored, and begins anew after a restart.
    lines_before: int = 0  # Of `lines`: those said in earlier places at this table.
    peer: str = ""  # The connection that they joined over.
    connected: bool = False
    link_untold: bool = False
    moved_illegally: bool = False  # The last time that they tried.
    wants_seat_back: bool = False
    chat_allowance: Bucket = field(default_factory=lambda: Bucket(*limits.CHAT_RATE))
    change_allowance: Bucket = field(default_factory=lambda: Bucket(*limits.CHANGE_RATE))
    link_allowance: Bucket = field(default_factory=lambda: Bucket(*limits.LINK_RATE))

    def presence(self, **changed: bool) -> changes.Presence:
        """The change that gives this member these values."""
        now = changes.Presence(
            self.id, self.ready, self.connected, self.stand_in, self.hurried, self.has_left
        )
        return now._replace(**changed)

    def forfeiting(self, why: pb.Forfeit.ValueType) -> changes.Forfeited:
        return changes.Forfeited(self.id, pb.FORFEIT_ILLEGAL_MOVE if self.moved_illegally else why)
