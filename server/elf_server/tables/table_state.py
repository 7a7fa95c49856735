"""Who is at a table and what has happened there. It follows from the table's changes alone."""

from elf import v1 as pb
from elf_rules import legal
from elf_rules.names import fold
from elf_rules.redact import events
from elf_rules.redact.encoder import ViewEncoder
from elf_rules.redact.tables import Ballot, table_view
from elf_rules.redact.views import Person
from elf_rules.settings import most_players
from elf_rules.state import MadeMove, State
from elf_server.storage import changes
from elf_server.storage.journal import TICKET, TableRow
from elf_server.tables.event_log import EventLog, NoEvents
from elf_server.tables.member import Member
from elf_server.tables.seats import Seats
from elf_server.tables.tally import with_wins


class TableState(Seats):
    def __init__(self, row: TableRow) -> None:
        super().__init__()
        self.id = row.id
        self.game_id = row.game_id
        self.name = row.name
        self.key = fold(row.name)
        self.settings = pb.Settings.FromString(row.settings)  # As given.
        self.quick_match = bool(row.quick_match)
        self.opener = row.opener
        self.is_rated, self.is_ticket = bool(row.kind), row.kind == TICKET
        self.finished_at = row.finished_at  # Set once the record is stored.
        self.is_abandoned = False
        self.has_lost_people = False  # Someone was away for too long, and may yet come back.
        self.votes: dict[
            tuple[pb.Motion.ValueType, str], dict[int, bool]
        ] = {}  # By the voter's id.
        self.earlier_game = ""
        self.series = row.game_id
        self.awaited_hurried = False  # It is not stored.
        self.wins: dict[str, int] = {}
        self.game: State | None = None
        self.views = ViewEncoder()
        self.events = (NoEvents if self.is_ticket else EventLog)(self.players)
        self.changes = 0

    @property
    def is_finished(self) -> bool:
        return self.game is not None and self.game.result is not None

    @property
    def offers(self) -> list[pb.Offer]:
        return self.game.pacts.offers if self.game else []

    def awaiting(self, but: str) -> changes.Awaiting:
        """The change that stops waiting for that name."""
        names = [name for name in self.awaited if fold(name) != fold(but)]
        return changes.Awaiting(self.earlier_game, names, self.series, tuple(self.wins.items()))

    def has_seat_for(self, name: str = "") -> bool:
        return self.game is None and self.has_seat(most_players(self.settings), name)

    def expected(self) -> list[Person]:
        here = {each.key for each in self.followers()}
        hurried = self.awaited_hurried
        return [
            Person(name, connected=fold(name) in here, hurried=hurried) for name in self.awaited
        ]

    def ballots(self) -> list[Ballot]:
        """A vote counts only while its voter may vote."""
        ballots = []
        for (motion, name), votes in self.votes.items():
            voters = self.voters(name)
            yes, no = ([v.name for v in voters if votes.get(v.id) is way] for way in (True, False))
            needed = max(len(voters) // 2 + 1, 2 if motion == pb.MOTION_REMOVE else 1)
            ballots.append(Ballot(motion, name, yes, no, needed))
        return ballots

    def public_view(self) -> pb.View:
        return table_view(self, seat=None)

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
                self._go(self.members.pop(change.member), change.timed_out)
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
            case changes.Asked():
                self.members[change.member].wants_seat = change.wants_seat
            case changes.Voted(voter, motion, name, yes):
                self.votes.setdefault((motion, name), {})[voter] = yes
                self.events.add(events.voted(self.members[voter], motion, name, yes))
            case changes.Decided(motion, name, carried):
                del self.votes[motion, name]
                self.events.add(events.decided(motion, name, carried))
            case changes.Admitted():
                self._admit(self.members[change.member], change.by)
            case changes.Returned():
                self._take_back(self.members[change.member])
            case changes.Removed():
                self._remove(self.members[change.member])
            case changes.Abandoned():
                self.is_abandoned = True
            case changes.Resumed():
                self.is_abandoned, self.name, self.key = False, change.name, fold(change.name)
            case changes.Entered():
                self._enter(self.members[change.member], change)
            case changes.Forfeited():
                self._forfeit(self.members[change.member], change.why)

    def _move(self, move: MadeMove) -> None:
        if self.game is None:
            raise ValueError("a move came before the start")
        for fact in self.game.perform(move):
            self.events.add_fact(self.game, fact, move.made_by)
            self.views.after(fact, self.game)
        if self.game.result is not None and not self.is_rated:
            winners = (self.players[seat].name for seat in self.game.result.winners)
            self.wins = with_wins(self.wins, winners)
            self.votes.clear()
        mover = self.players[move.seat]
        if move.made_by == pb.MADE_BY_CLOCK:
            mover.late_moves += 1
        if mover.hurried:
            mover.hurried = False
            self.views.forget()

    def _join(self, change: changes.Joined) -> None:
        number, name, spectator, bot, ready, request, claim = change
        member = Member(name, bot, ready, id=number, key=fold(name), seat=None, request=request)
        member.is_claim = member.wants_seat = claim
        self.members[member.id] = member
        self._place(member, spectator)

    def _seat(self, member: Member, ready: bool) -> None:
        """To all others, a spectator goes and a player comes."""
        self._leave(member, timed_out=False)
        member.ready, member.link_untold, member.wants_seat = ready, member.connected, False
        self._place(member, spectator=False)

    def _place(self, member: Member, spectator: bool) -> None:
        if spectator:
            self.spectators.append(member)
        else:
            member.seat = len(self.players)
            self.players.append(member)
            self.awaited = [other for other in self.awaited if fold(other) != member.key]
        self.events.add(events.joined(member, member.seat))

    def _go(self, member: Member, timed_out: bool) -> None:
        """Whoever has claimed the seat needs no vote now."""
        claim = self.claim_to(member.name)
        self.has_lost_people |= timed_out and not member.bot
        self._leave(member, timed_out)
        if claim and member.seat is not None:
            claim.is_claim = False
        if member.first:
            del self.members[member.first.id]

    def _remove(self, member: Member) -> None:
        member.is_removed = True
        if self.game is None or member.seat is None:
            self._go(member, timed_out=False)
            member.seat = None

    def _admit(self, claim: Member, by: list[str]) -> None:
        """What was whispered or dealt so far stays with the member that it was sent to."""
        holder = next(each for each in self.players if each.key == claim.key)
        claim.first, claim.admitted_by = holder.first or holder, by
        claim.is_claim = claim.wants_seat = False
        self.spectators.remove(claim)
        self._hand_over(holder, claim)
        if holder.first:
            del self.members[holder.id]

    def _take_back(self, first: Member) -> None:
        if (holder := self.holder_for(first)) is None:
            raise ValueError("a seat was taken back from nobody")
        self._hand_over(holder, first)
        holder.first, holder.is_claim = None, True
        self.spectators.append(holder)
        self.events.add(events.returned(first, holder.admitted_by))

    def _hand_over(self, old: Member, new: Member) -> None:
        seat = self.players.index(old)
        self.players[seat], new.seat, old.seat = new, seat, None
        new.ready, new.link_untold = old.ready, True
        new.stand_in = new.hurried = new.has_left = old.stand_in = old.hurried = False

    def _leave(self, member: Member, timed_out: bool) -> None:
        (self.spectators if member.seat is None else self.players).remove(member)
        self.events.add(events.left(member, member.seat, timed_out))
        for seat, player in enumerate(self.players):
            player.seat = seat

    def _set_presence(self, member: Member, change: changes.Presence) -> None:
        member.ready = change.ready
        member.told_connected = change.connected
        member.was_connected |= change.connected
        member.stand_in = change.stand_in
        member.hurried = change.hurried
        member.has_left = change.has_left
        member.link_untold = member.wants_seat_back = False
        self.events.add(events.presence(member, self.players.index(member), change.connected))

    def _enter(self, member: Member, entry: changes.Entered) -> None:
        """At a large table, a house bot may have several seats."""
        twins = sum(bool(p.entry and p.entry.entrant == entry.entrant) for p in self.players)
        member.entry, member.version = entry, entry.version
        member.entrant = f"{entry.name} ({twins + 1})" if twins else entry.name

    def _forfeit(self, member: Member, why: pb.Forfeit.ValueType) -> None:
        member.forfeit = why
        self._set_presence(member, member.presence(connected=member.told_connected, stand_in=True))

    def _start(self, seed: bytes) -> None:
        self.game, self.awaited = State(self.settings, len(self.players), seed), []
        self.events.add(events.started(self.game, self.players))

    def _say(self, member: Member, change: changes.Said) -> None:
        member.lines += 1
        if change.request:
            member.said.add(change.request)
        to = [self.players.index(self.members[receiver]) for receiver in change.to]
        said = events.said(self.players, member.name, member.seat, change.text, to, change.remark)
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
