"""A table: checks each request, stores the change, applies it, and tells the streams.

Nothing here awaits. So no request sees half of another, and a cancelled call leaves no half.
"""

import logging
import secrets
from collections.abc import Callable, Sequence
from contextlib import suppress

from elf import v1 as pb
from elf_rules import Refusal, legal
from elf_rules.actions import read_move
from elf_rules.state import MadeMove
from elf_server import limits
from elf_server.clock import Clock
from elf_server.storage import changes
from elf_server.storage.journal import Journal, Statement
from elf_server.tables import chat, house_rules, negotiation, voting
from elf_server.tables.admission import Admission
from elf_server.tables.change_log import log_change
from elf_server.tables.member import Member
from elf_server.tables.move_queue import MoveQueue, Order
from elf_server.tables.rated import RatedTimekeeper
from elf_server.tables.stream import Stream, WriteSpacing, seat_freed
from elf_server.tables.table_state import TableState
from elf_server.tables.timekeeper import Timekeeper
from elf_server.tables.tokens import removed, request_key, unknown_token

log = logging.getLogger(__name__)


class Table:
    def __init__(
        self,
        state: TableState,
        journal: Journal,
        moves: MoveQueue,
        options: limits.HostOptions,
        clock: Clock,
        on_end: Callable[["Table"], None],
        name_again: Callable[["Table"], str],
    ) -> None:
        """`on_end` is called when the game has finished or the table was dropped.

        `name_again` gives an abandoned game a name, when its people come back.
        """
        self.state = state
        self.streams: list[Stream] = []
        self.admission = Admission(state)
        self.changed_at = clock.now()
        self._journal = journal
        self._moves = moves
        self._clock = clock
        self._on_end = on_end
        self.spacing = WriteSpacing()
        self._closed: Refusal | None = None
        self.timekeeper = (RatedTimekeeper if state.is_rated else Timekeeper)(
            state, options, clock, self.submit, self._commit, self.drop, lambda: name_again(self)
        )

    # Requests

    def submit(self, order: Order) -> None:
        self._moves.submit(self, order)

    def check_move(self, order: Order) -> MadeMove | None:
        """The move as a change, or None if this is a resend. The queue stores and applies it."""
        member, prompt, move, made_by, _ = order
        if self._closed is not None:
            raise self._closed
        game, seat = self.state.game, member.seat
        if seat is None or member.id not in self.state.members:  # Freed since the request came.
            raise unknown_token()
        if member.is_removed and made_by == pb.MADE_BY_PLAYER:
            raise removed()
        action = read_move(move)
        if game is not None and prompt and prompt == legal.prompt_id(game, seat):
            try:
                legal.check(game, seat, action)
            except Refusal:
                member.moved_illegally = True
                raise
            if made_by == pb.MADE_BY_PLAYER:
                member.moved_illegally = False
            absent = made_by != pb.MADE_BY_PLAYER and not (member.connected or member.has_left)
            return MadeMove(seat, action, made_by, absent and bool(game.pacts.duties))
        earlier = legal.earlier_answer(game, seat, prompt) if game is not None else None
        if earlier is None:
            message = f"You have no prompt {prompt}. Answer the prompt in your latest view."
            raise Refusal(pb.REASON_NO_SUCH_PROMPT, message)
        if earlier != action:
            message = f"Prompt {prompt} was already decided with another move. Wait for the next."
            raise Refusal(pb.REASON_ALREADY_DECIDED, message)
        return None

    def apply_move(self, move: MadeMove) -> None:
        """Takes a move that is checked and stored."""
        self.state.apply(move)
        self.changed_at = self._clock.now()
        if self.state.is_finished:
            self.timekeeper.retire()
            self._on_end(self)
        self._notify()
        self.timekeeper.after_move()

    def join(
        self,
        name: str,
        peer: str,
        *,
        spectator: bool,
        bot: bool,
        ready: bool,
        request: str,
    ) -> Member:
        if displaced := self.admission.check(name, spectator, peer):
            self._change(changes.Left(displaced.id, timed_out=False))
        ready = ready and not spectator
        joined = changes.Joined(secrets.randbits(48), name, spectator, bot, ready, request)
        return self._let_in(joined, peer)

    def claim(self, holder: Member, peer: str, *, bot: bool, request: str) -> Member:
        """An awaited player has a right to a seat, so that is claimed. Others give way."""
        before: list[changes.Change] = []
        if displaced := self.admission.check_claim(holder, peer):
            before.append(changes.Left(displaced.id, timed_out=False))
        has_right = self.state.is_awaited(holder.name) and self.state.has_seat_for(holder.name)
        if holder.seat is None and has_right:
            before.append(changes.Seated(holder.id, ready=False))
        elif holder.seat is None and holder is not displaced:
            before.append(changes.Left(holder.id, timed_out=True))
        is_claim = holder.seat is not None or has_right
        joined = changes.Joined(
            secrets.randbits(48), holder.name, True, bot, False, request, is_claim
        )
        return self._let_in(joined, peer, *before)

    def _let_in(self, joined: changes.Joined, peer: str, *before: changes.Change) -> Member:
        self._change(*before, joined)
        self.admission.came(member := self.state.members[joined.member], peer)
        return member

    def welcome(self, member: Member) -> None:
        """Before any call with their token. A seat's first token always wins."""
        if member.is_removed:
            raise removed()
        if member.seat is None and not self.state.is_finished and self.state.holder_for(member):
            self._commit(changes.Returned(member.id))
            self._clock.call_later(0, self.timekeeper.review)  # By then their stream is open.

    def take_seat(self, member: Member, ready: bool) -> None:
        self.admission.check_seat(member.name)
        self._change(changes.Seated(member.id, ready))

    def ask_for_seat(self, member: Member) -> None:
        if member in self.state.spectators and not (member.wants_seat or member.is_claim):
            self._change_own(member, changes.Asked(member.id, True))

    def vote(self, member: Member, request: pb.VoteRequest) -> None:
        away_for = self.timekeeper.away_for(request.name)
        if batch := voting.check_vote(self.state, member, request, away_for):
            self._change_own(member, *batch)
        self._change(*voting.count(self.state))

    def change_settings(self, member: Member, request: pb.ChangeSettingsRequest) -> None:
        """People were ready for the rules as they were."""
        if change := house_rules.check_change(self.state, member, request):
            people = [each for each in self.state.players if each.ready and not each.bot]
            self._change_own(member, change, *(each.presence(ready=False) for each in people))

    def set_ready(self, member: Member, ready: bool) -> None:
        if self.state.game is None and ready != member.ready:
            self._change_own(member, member.presence(ready=ready, hurried=False))
        elif member.stand_in and not (member.forfeit or self.state.is_finished):
            self._change(member.presence(stand_in=False, has_left=False))

    def hurry(self, member: Member) -> None:
        players, game = self.state.players, self.state.game
        if game is None:
            slow = [player for player in players if not player.ready]
            if self.state.followers() and not self.state.awaited_hurried:
                self.state.awaited_hurried = True
                self.timekeeper.review()
                self._notify()
        else:
            slow = [players[seat] for seat in legal.waiting_for(game)]
        slow = [other for other in slow if not (other is member or other.hurried or other.stand_in)]
        self._change(*(player.presence(hurried=True) for player in slow))

    def leave(self, member: Member) -> None:
        if self.state.is_finished:
            if (member.seat is not None or member.wants_seat) and not member.has_left:
                self._change(changes.Declined(member.id))
        elif self.state.game is None or member.seat is None:
            self._change(changes.Left(member.id, timed_out=False))
            self.stop_awaiting(member)
        elif self.state.is_rated:
            self._change(*([] if member.forfeit else [member.forfeiting(pb.FORFEIT_LEFT)]))
        elif not member.has_left:
            self._change_own(member, member.presence(stand_in=True, hurried=False, has_left=True))

    def await_players(self, awaiting: changes.Awaiting) -> None:
        self._change(awaiting)

    def stop_awaiting(self, member: Member) -> None:
        """The member may be of the game before."""
        if self.state.is_awaited(member.name) and not member.is_claim:
            self._change(self.state.awaiting(but=member.name))

    def say(self, member: Member, line: pb.SayRequest) -> None:
        text, to, request_id = line.text, line.to, line.request_id
        if said := chat.check_line(self.state, member, text, to, request_id, self._clock.now()):
            self._change(said._replace(remark=line.remark))
            member.chat_allowance.spend(self._clock.now())

    def make_offer(self, member: Member, request: pb.MakeOfferRequest) -> int:
        """Gives the offer's id."""
        if (key := request_key(request.request_id)) in member.offered:
            return member.offered[key]
        self._negotiate(*negotiation.check_offer(self.state, member, request, key))
        return self.state.offers[-1].id

    def answer_offer(self, member: Member, offer_id: int, accept: bool) -> None:
        if answer := negotiation.check_answer(self.state, member, offer_id, accept):
            self._negotiate(*answer)

    def _negotiate(self, change: changes.Change, seats: list[int]) -> None:
        self._change(change)
        for stream in self.streams:
            if stream.hears_offers and stream.member.seat in seats:
                stream.wake()

    def enter(self, *batch: changes.Change, tickets: Sequence["Table"] = ()) -> None:
        """Takes in members for the ladder. Their tickets' tokens and streams now lead here."""
        game_id, date = self.state.game_id, self._clock.date()
        self._commit(
            *batch, also=[Journal.ticket_drawn(t.state.id, game_id, date) for t in tickets]
        )
        for ticket in tickets:
            while ticket.streams:
                self.streams.append(stream := ticket.streams.pop())
                stream.table, stream.member = self, self.state.members[stream.member.id]
                self._update_link(stream.member)
                stream.notify()
            ticket.close(unknown_token())
            self._on_end(ticket)
        self.timekeeper.review()

    # Streams

    def open_stream(self, member: Member, request: pb.WatchRequest) -> Stream:
        if self._closed is not None:  # While the request waited for its turn.
            raise self._closed
        stream = Stream(self, member, request)
        if sum(each.member is member for each in self.streams) >= (
            most := limits.STREAMS_PER_TOKEN
        ):
            message = f"This token already has {most} streams open. Close one first."
            raise Refusal(pb.REASON_TOO_MANY_STREAMS, message, limit=most)
        self.streams.append(stream)
        member.wants_seat_back = member.stand_in and not member.forfeit
        self._update_link(member)
        return stream

    def close_stream(self, stream: Stream) -> None:
        if stream in self.streams:
            self.streams.remove(stream)
            self._update_link(stream.member)
            with suppress(Refusal):  # With one voter fewer, a motion may be decided.
                self._change(*voting.count(self.state))

    def close(self, why: Refusal) -> None:
        """Ends all streams and clocks, and stores nothing."""
        self._closed = Refusal(why.reason, why.message)  # `why` will hold the streams' frames.
        self.timekeeper.retire()
        self._end_streams(why)

    def drop(self, why: str, refusal: Refusal | None = None) -> None:
        self._journal.drop_table(self.state.id)
        log.info("table %r: dropped, because %s", self.state.name, why)
        message = f"The table was dropped because {why}. Join another."
        self.close(refusal or Refusal(pb.REASON_TABLE_DROPPED, message))
        self._on_end(self)

    def _update_link(self, member: Member) -> None:
        """Counts streams, so an old one that ends late does not undo a new one."""
        before = member.connected, member.hears_offers
        own = [stream for stream in self.streams if stream.member is member]
        member.connected = bool(own)
        member.was_connected |= member.connected
        member.hears_offers = any(stream.hears_offers for stream in own)
        if member.seat is not None and (member.connected, member.hears_offers) != before:
            member.link_untold = member.connected != member.told_connected
            self.state.views.forget()
            self._notify()
        elif member.connected != before[0] and self.state.is_awaited(member.name):
            self._notify()
        self.timekeeper.review()

    def _end_streams(self, why: Refusal, only: int | None = None) -> None:
        for stream in [each for each in self.streams if only in (None, each.member.id)]:
            self.streams.remove(stream)
            stream.end(why)

    def _notify(self) -> None:
        turn = self.state.game.turn if self.state.game else None
        for stream in self.streams:  # While one seat has the turn, no other has a prompt.
            if turn is None or not stream.only_prompts or stream.member.seat == turn:
                stream.notify()

    # Changes

    def _commit(self, *batch: changes.Change, also: Sequence[Statement] = ()) -> None:
        """The journal comes first, so nobody sees what could be lost."""
        state = self.state
        entries = [(state.id, n, each) for n, each in enumerate(batch, state.changes)]
        self._journal.append(entries, *also)
        for change in batch:
            log_change(state, change)
            if isinstance(change, changes.Left | changes.Removed):
                self._see_off(state.members[change.member], change)
            state.apply(change)
        self.changed_at = self._clock.now()
        self._notify()

    def _see_off(self, member: Member, change: changes.Left | changes.Removed) -> None:
        self.admission.went(member)
        why = seat_freed(change.timed_out) if isinstance(change, changes.Left) else removed()
        if self.state.is_abandoned:
            why = Refusal(pb.REASON_TABLE_DROPPED, "The game's people are gone. Join another.")
        self._end_streams(why, only=member.id)
        member.connected = member.hears_offers = False

    def _change(self, *batch: changes.Change) -> None:
        if batch:
            self._commit(*batch)
            self.timekeeper.review()

    def _change_own(self, member: Member, *batch: changes.Change) -> None:
        if member.change_allowance.is_spent(self._clock.now()):
            burst, per_second = limits.CHANGE_RATE
            message = f"More than {burst} changes at once, or {per_second:g} a second. Slow down."
            raise Refusal(pb.REASON_TOO_MANY_CHANGES, message, limit=burst)
        self._change(*batch)
        member.change_allowance.spend(self._clock.now())
