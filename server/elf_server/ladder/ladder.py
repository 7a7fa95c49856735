"""The ladder's door: a key gets a ticket, and the ticket waits in the queue for a game."""

import secrets
import sqlite3
from contextlib import suppress

from google.protobuf.message import Message

from elf import v1 as pb
from elf_rules import Refusal
from elf_rules.ladder import TABLE, is_key, is_ladder
from elf_rules.names import fold, player_name
from elf_server import limits
from elf_server.clock import Clock
from elf_server.ladder import standings
from elf_server.ladder.keys import Keys, wrong_key
from elf_server.ladder.queue import Queue
from elf_server.ladder.rater import Rater
from elf_server.lobby.registry import Registry
from elf_server.storage.changes import Change, Entered, Joined
from elf_server.storage.journal import TICKET, Journal
from elf_server.storage.results import Results
from elf_server.tables.member import Member
from elf_server.tables.table import Table
from elf_server.tables.tokens import request_key

TICK_SECONDS = 0.1
HOUSE_VERSION = "house"


class Ladder:
    def __init__(
        self,
        database: sqlite3.Connection,
        journal: Journal,
        registry: Registry,
        settings: pb.Settings,
        clock: Clock,
    ) -> None:
        self.keys = Keys(database, journal)
        self._database, self._registry, self._clock = database, registry, clock
        self._settings, self._results = settings, Results(database)
        self._queue = Queue(registry, self._results, settings, clock)
        self._rater = Rater(journal, self._results, clock)
        self._edition = 0
        self._timer = clock.call_later(TICK_SECONDS, self._tick)

    def close(self) -> None:
        self._timer.cancel()
        self._rater.jobs.cancel()

    def vouches_for(self, request: Message, password: str) -> bool:
        """True for a key that holds. False where the server's password is to decide."""
        needs_key = (
            isinstance(request, pb.JoinTableRequest)
            and is_ladder(request.table)
            and not request.spectator
        )
        if is_key(password) or needs_key:
            return bool(self.keys.holder(password))
        return False

    def join(self, request: pb.JoinTableRequest, peer: str) -> tuple[Table, Member]:
        label, entry = player_name(request.name), None
        if not request.spectator:
            id, name, key_hash = self.keys.holder(request.password, house_bot=label)
            entry = Entered(0, id, name, label if key_hash else HOUSE_VERSION, key_hash or "", "")
        key = request_key(request.request_id, f"{entry and entry.key_hash} {fold(label)}")
        joined = Joined(0, label, request.spectator, request.bot, request.ready, key)
        return self._registry.find_request(key) or self._ticket(joined, entry, peer)

    def rematch(
        self, table: Table, old: Member, request: pb.RematchRequest, peer: str
    ) -> tuple[Table, Member]:
        """A player who only looks on is in the queue once they take the seat and are ready."""
        if not (table.state.is_finished or old.forfeit):
            raise Refusal(pb.REASON_GAME_NOT_OVER, "The game is not over. Wait for the result.")
        if old.entry and not self.keys.is_valid(old.entry.key_hash):
            raise wrong_key()
        watches, key = request.spectator or not old.entry, request_key(request.token)
        if earlier := self._registry.find_request(key):
            table, member = earlier
            if table.state.is_ticket and member.seat is None and not watches:
                table.take_seat(member, request.ready)
            return earlier
        return self._ticket(
            Joined(0, old.name, watches, old.bot, request.ready, key), old.entry, peer
        )

    def list_standings(self) -> pb.ListStandingsResponse:
        return standings.list_standings(self._results, self._queue.online())

    def get_entrant(self, request: pb.GetEntrantRequest) -> pb.GetEntrantResponse:
        keys = self.keys
        entrant = keys.named(request.name) if request.name else keys.holder(request.password)
        return standings.get_entrant(self._results, self._queue.online(), entrant)

    def _ticket(self, joined: Joined, entry: Entered | None, peer: str) -> tuple[Table, Member]:
        if entry and entry.key_hash:
            self._make_room(entry.entrant)
        table = self._registry.create(TABLE, self._settings, False, peer, kind=TICKET)
        id = secrets.randbits(48)
        joined = joined._replace(member=id, ready=joined.ready and not joined.spectator)
        batch: list[Change] = [joined]
        if entry:
            entry = entry._replace(member=id, ticket=table.state.game_id)
            batch = [joined._replace(name=entry.name), entry]
        table.enter(*batch)
        self._registry.remember_join(table, member := table.state.members[id])
        self._queue.add(table)
        return table, member

    def _make_room(self, entrant: int) -> None:
        """A program that crashes and starts again leaves tickets behind. Those go first."""
        own = [
            t for t in self._queue.tickets() if t.member.entry and t.member.entry.entrant == entrant
        ]
        if len(own) >= (most := limits.TICKETS_PER_KEY):
            if not (unused := [each for each in own if not each.member.connected]):
                message = f"This key already waits in {most} programs. Stop one."
                raise Refusal(pb.REASON_TOO_MANY_CHANGES, message, limit=most)
            unused[0].table.drop("its key asked for another game")

    def _tick(self) -> None:
        self._timer = self._clock.call_later(TICK_SECONDS, self._tick)
        with suppress(Refusal, sqlite3.Error):  # The server is full, or cannot store. They wait.
            self._drop_revoked()
            self._queue.draw()
        self._rater.catch_up()

    def _drop_revoked(self) -> None:
        (edition,) = self._database.execute("PRAGMA data_version").fetchone()
        if edition != self._edition:  # Another process has written.
            for ticket in self._queue.tickets():
                if (entry := ticket.member.entry) and not self.keys.is_valid(entry.key_hash):
                    ticket.table.drop("its key was revoked", wrong_key())
            self._edition = edition
