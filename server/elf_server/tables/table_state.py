"""Who is at a table and what has happened there. It follows from the table's changes alone."""

from elf import v1 as pb
from elf_rules import legal
from elf_rules.names import fold
from elf_rules.redact import events
from elf_rules.redact.tables import table_view
from elf_rules.state import MadeMove, State
from elf_server.storage import changes
from elf_server.storage.journal import TableRow
from elf_server.tables.encoder import ViewEncoder
from elf_server.tables.event_log import EventLog
from elf_server.tables.member import Member
from elf_server.tables.tally import with_wins


class TableState:
    def __init__(self, row: TableRow) -> None:
        self.id = row.id
        self.game_id = row.game_id
        self.name = row.name
        self.key = fold(row.name)
        self.settings = pb.Settings.FromString(row.settings)  # As given.
        self.quick_match = bool(row.quick_match)
        self.opener = row.opener
        self.finished_at = row.finished_at  # Set once the record is stored.
        self.members: dict[int, Member] = {}
        self.players: list[Member] = []
        self.spectators: list[Member] = []
        self.earlier_game = ""
        self.series = row.game_id
        self.awaited: list[str] = []
        self.awaited_hurried = False  # It is not stored.
        self.wins: dict[str, int] = {}
        self.game: State | None = None
        self.views = ViewEncoder()
        self.events = EventLog(self.players)
        self.changes = 0

    @property
    def is_finished(self) -> bool:
        return self.game is not None and self.game.result is not None

    @property
    def offers(self) -> list[pb.Offer]:
        return self.game.pacts.offers if self.game else []

    def awaiting(self, names: list[str]) -> changes.Awaiting:
        """The change that leaves only these awaited."""
        return changes.Awaiting(self.earlier_game, names, self.series, tuple(self.wins.items()))

    def followers(self) -> list[Member]:
        """The awaited players who are here, but have no seat yet."""
        awaited = set(map(fold, self.awaited if self.game is None else ()))
        return [each for each in self.spectators if each.connected and each.key in awaited]

    def public_view(self) -> pb.View:
        return table_view(self, seat=None)

    def named(self, name: str) -> Member | None:
        key = fold(name)
        return next((member for member in self.members.values() if member.key == key), None)

    def restore(self, stored: list[changes.Change]) -> None:
        """Applies changes from the journal. They were checked once, but a file can be damaged."""
        for change in stored:
            if isinstance(change, MadeMove) and self.game is not None:
                legal.check(self.game, change.seat, change.action)
            self.apply(change)

    def apply(self, change: changes.Change) -> None:
        self.changes += 1
        if isinstance(change, MadeMove):
            return self._move(change)
        self.views.forget()
        match change:
            case changes.Joined():
                self._join(change)
            case changes.Left():
                self._leave(self.members.pop(change.member), change.timed_out)
            case changes.Presence():
                self._set_presence(self.members[change.member], change)
            case changes.Awaiting():
                self.earlier_game, self.awaited = change.earlier_game, change.names
                self.series = change.series or change.earlier_game
                self.wins = dict(change.wins)
            case changes.Started():
                self._start(bytes.fromhex(change.seed))
            case changes.Said():
                self._say(self.members[change.member], change)
            case changes.Seated():
                self._seat(self.members[change.member], change.ready)
            case changes.NewSettings():
                self.settings = pb.Settings.FromString(bytes.fromhex(change.settings))
                self.events.add(events.settings_changed(self.members[change.member], self.settings))
            case changes.Offered() | changes.Answered():
                self._negotiate(self.members[change.member], change)
            case changes.Declined():
                self.members[change.member].has_left = True

    def _move(self, move: MadeMove) -> None:
        if self.game is None:
            raise ValueError("a move came before the start")
        for fact in self.game.perform(move):
            self.events.add_fact(self.game, fact, move.made_by)
            self.views.after(fact, self.game)
        if self.game.result is not None:
            winners = (self.players[seat].name for seat in self.game.result.winners)
            self.wins = with_wins(self.wins, winners)
        if (mover := self.players[move.seat]).hurried:
            mover.hurried = False
            self.views.forget()

    def _join(self, change: changes.Joined) -> None:
        number, name, spectator, bot, ready, request = change
        member = Member(name, bot, ready, id=number, key=fold(name), seat=None, request=request)
        self.members[member.id] = member
        self._place(member, spectator)

    def _seat(self, member: Member, ready: bool) -> None:
        """To all others, a spectator goes and a player comes."""
        self._leave(member, timed_out=False)
        member.ready, member.link_untold = ready, member.connected
        self._place(member, spectator=False)

    def _place(self, member: Member, spectator: bool) -> None:
        if spectator:
            self.spectators.append(member)
        else:
            member.seat = len(self.players)
            self.players.append(member)
            self.awaited = [other for other in self.awaited if fold(other) != member.key]
        self.events.add(events.joined(member, member.seat))

    def _leave(self, member: Member, timed_out: bool) -> None:
        (self.spectators if member.seat is None else self.players).remove(member)
        self.events.add(events.left(member, member.seat, timed_out))
        for seat, player in enumerate(self.players):
            player.seat = seat

    def _set_presence(self, member: Member, change: changes.Presence) -> None:
        member.ready = change.ready
        member.told_connected = change.connected
        member.stand_in = change.stand_in
        member.hurried = change.hurried
        member.has_left = change.has_left
        member.link_untold = member.wants_seat_back = False
        self.events.add(events.presence(member, self.players.index(member), change.connected))

    def _start(self, seed: bytes) -> None:
        self.game = State(self.settings, len(self.players), seed)
        self.events.add(events.started(self.game, self.players))

    def _say(self, member: Member, change: changes.Said) -> None:
        member.lines += 1
        if change.request:
            member.said.add(change.request)
        to = [self.players.index(self.members[receiver]) for receiver in change.to]
        said = events.said(self.players, member.name, member.seat, change.text, to)
        self.events.add_versions(said)

    def _negotiate(self, member: Member, change: changes.Offered | changes.Answered) -> None:
        if (game := self.game) is None or (seat := member.seat) is None:
            raise ValueError("an offer came before the start")
        if isinstance(change, changes.Answered):
            answered = game.pacts.answer(seat, change.offer_id, change.accept, len(game.moves))
            return self.events.add_fact(game, answered)
        offer = pb.Offer.FromString(bytes.fromhex(change.offer))
        self.events.add_fact(game, offered := game.pacts.make(seat, offer, len(game.moves)))
        if change.request:
            member.offered[change.request] = offered.offer.id
