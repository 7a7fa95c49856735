"""Who is at a table and what has happened there. It follows from the table's changes alone."""

from dataclasses import dataclass, field

from elf import v1 as pb
from elf_rules import legal
from elf_rules.redact.events import Story
from elf_rules.redact.views import Views
from elf_rules.state import MadeMove, State
from elf_server import changes, limits
from elf_server.journal import TableRow
from elf_server.limits import Allowance
from elf_server.text import name_key


@dataclass(slots=True, eq=False)
class Member:
    """A player, or a spectator, who has no seat."""

    id: int
    name: str
    key: str
    seat: int | None
    bot: bool
    ready: bool
    request: str
    stand_in: bool = False
    hurried: bool = False
    has_left: bool = False
    told_connected: bool = False  # What the last event said.
    said: set[str] = field(default_factory=set)  # The request ids of their chat lines.

    # The rest is not stored, and begins anew after a restart.
    connected: bool = False
    link_untold: bool = False
    wants_seat_back: bool = False
    chat_allowance: Allowance = field(default_factory=lambda: Allowance(*limits.CHAT_RATE))
    change_allowance: Allowance = field(default_factory=lambda: Allowance(*limits.CHANGE_RATE))
    link_allowance: Allowance = field(default_factory=lambda: Allowance(*limits.LINK_RATE))

    def presence(self, **changed: bool) -> changes.Presence:
        """The change that gives this member these values."""
        now = changes.Presence(
            self.id, self.ready, self.connected, self.stand_in, self.hurried, self.has_left
        )
        return now._replace(**changed)


class TableState:
    def __init__(self, row: TableRow) -> None:
        self.id = row.id
        self.game_id = row.game_id
        self.name = row.name
        self.key = name_key(row.name)
        self.settings = pb.Settings.FromString(row.settings)  # As given.
        self.quick_match = bool(row.quick_match)
        self.finished_at = row.finished_at  # Set once the record is stored.
        self.members: dict[int, Member] = {}
        self.players: list[Member] = []
        self.spectators: list[Member] = []
        self.earlier_game = ""
        self.awaited: list[str] = []
        self.game: State | None = None
        self.views: Views | None = None
        self.common_view = b""
        self.story = Story()
        self.changes = 0
        self.joins = 0
        self.lines = 0

    @property
    def is_finished(self) -> bool:
        return self.game is not None and self.game.result is not None

    def named(self, name: str) -> Member | None:
        key = name_key(name)
        return next((member for member in self.members.values() if member.key == key), None)

    def restore(self, stored: list[changes.Change]) -> None:
        """Applies changes from the journal. They were checked once, but a file can be damaged."""
        for change in stored:
            if isinstance(change, MadeMove) and self.game is not None:
                legal.check(self.game, change.seat, change.action)
            self.apply(change)

    def apply(self, change: changes.Change) -> None:
        self.changes += 1
        match change:
            case MadeMove() if self.game is not None:
                self.story.moved(self.game.perform(change), change.made_by)
                self.players[change.seat].hurried = False
            case changes.Joined():
                self._join(change)
            case changes.Left():
                self._leave(self.members.pop(change.member), change.timed_out)
            case changes.Presence():
                self._set_presence(self.members[change.member], change)
            case changes.Awaiting():
                self.earlier_game, self.awaited = change
            case changes.Started():
                self._start(bytes.fromhex(change.seed))
            case changes.Said():
                self._say(self.members[change.member], change)
            case changes.Declined():
                self.members[change.member].has_left = True
            case _:
                raise ValueError("a move came before the start")

    def _join(self, change: changes.Joined) -> None:
        seat = None if change.spectator else len(self.players)
        key = name_key(change.name)
        member = Member(
            change.member, change.name, key, seat, change.bot, change.ready, change.request
        )
        self.members[member.id] = member
        self.joins += 1
        if change.spectator:
            self.spectators.append(member)
        else:
            self.players.append(member)
            self.awaited = [name for name in self.awaited if name_key(name) != key]
        self.story.joined(member, seat)

    def _leave(self, member: Member, timed_out: bool) -> None:
        (self.spectators if member.seat is None else self.players).remove(member)
        self.story.left(member, member.seat, timed_out)
        for seat, player in enumerate(self.players):
            player.seat = seat

    def _set_presence(self, member: Member, change: changes.Presence) -> None:
        member.ready = change.ready
        member.told_connected = change.connected
        member.stand_in = change.stand_in
        member.hurried = change.hurried
        member.has_left = change.has_left
        member.link_untold = member.wants_seat_back = False
        self.story.presence(member, self.players.index(member), change.connected)

    def _start(self, seed: bytes) -> None:
        self.game = State(self.settings, len(self.players), seed)
        self.views = Views(self.game, self.players, self.game_id, self.name)
        self.story.started(self.game, self.players, [player.id for player in self.players])

    def _say(self, member: Member, change: changes.Said) -> None:
        self.lines += 1
        if change.request:
            member.said.add(change.request)
        names = [self.members[receiver].name for receiver in change.to]
        self.story.said(member, member.seat, change.text, names, [member.id, *change.to])
