"""Which tables are in memory, and how one is found by its name or by a token."""

import itertools
import logging
import secrets
import sqlite3
from collections import OrderedDict
from collections.abc import Callable, Iterator
from contextlib import suppress

from elf import v1 as pb
from elf_rules import Refusal
from elf_rules.names import TABLE_NAME_LENGTH, fold
from elf_server.clock import Clock
from elf_server.limits import TOKEN_SECONDS, HostOptions
from elf_server.lobby.archive import Archive
from elf_server.lobby.giving_way import table_to_drop
from elf_server.lobby.long_jobs import LongJobs
from elf_server.metrics import Metrics
from elf_server.storage.journal import Journal, TableRow
from elf_server.tables.member import Member
from elf_server.tables.move_queue import MoveQueue
from elf_server.tables.table import Table
from elf_server.tables.table_state import TableState
from elf_server.tables.tokens import make_token, read_token, unknown_token

log = logging.getLogger(__name__)

FINISHED_IN_MEMORY = 128  # Any other is read from the journal again when a token asks for it.
FINISHED_CHANGES_IN_MEMORY = 500_000
TIDY_SECONDS = 1.0


class Registry:
    def __init__(
        self, journal: Journal, options: HostOptions, clock: Clock, metrics: Metrics
    ) -> None:
        self.open: dict[str, Table] = {}  # By game id, oldest first.
        self.archive = Archive(journal)
        self._journal = journal
        self._options = options
        self._clock = clock
        self._moves = MoveQueue(journal, metrics)
        self._by_name: dict[str, Table] = {}
        self._by_request: dict[str, Table] = {}
        self._requests_at: dict[str, list[str]] = {}  # By game id, to empty the above again.
        self._by_series: dict[str, Table] = {}
        self._finished: OrderedDict[str, Table] = OrderedDict()
        self._loading, self._unreadable = LongJobs(), set[str]()
        for row in journal.open_tables():
            list(self._load(row, self._add))
        self._tidy()

    def create(
        self, name: str, settings: pb.Settings, quick_match: bool, peer: str, kind: str = ""
    ) -> Table:
        if len(self.open) >= (most := self._options.max_tables):
            idle_since = self._clock.now() - self._options.away_seconds
            if (unused := table_to_drop(self.open.values(), idle_since, peer)) is None:
                message = f"The server has its limit of {most} open tables. Join one, or try later."
                raise Refusal(pb.REASON_TOO_MANY_TABLES, message, limit=most)
            unused.drop("the server was full, and nobody used it")
        row = TableRow(
            0, secrets.token_hex(8), name, settings.SerializeToString(), quick_match, peer, kind
        )
        row = self._journal.add_table(row)
        if not kind:
            log.info("table %r: opened", name)
        table = self._table(TableState(row))
        self._add(table)
        return table

    def named(self, name: str) -> Table | None:
        table = self._by_name.get(fold(name))
        return None if table is None or table.state.is_abandoned else table

    def free_name(self, name: str, numbers: Iterator[int] | None = None) -> str:
        """With a number after it."""
        names = (f"{name[: TABLE_NAME_LENGTH - 6]}-{n}" for n in numbers or itertools.count(2))
        return next(each for each in names if not self.named(each))

    def next_in_series(self, before: TableState) -> Table | None:
        """The open table to which that game's rematches have led."""
        return self._by_series.get(before.series) or self._by_series.get(before.game_id)

    def token(self, table: Table, member: Member) -> str:
        game_id = member.entry.ticket if member.entry else table.state.game_id
        return make_token(self._journal.key, game_id, member.id)

    def find(self, token: str) -> tuple[Table, Member]:
        game_id, member = read_token(self._journal.key, token)
        table = self.open.get(game_id) or self._find_finished(game_id)
        if table is None or member not in table.state.members:
            raise unknown_token()
        return table, table.state.members[member]

    def remember_series(self, table: Table) -> None:
        self._by_series[table.state.series] = table

    def remember_join(self, table: Table, member: Member) -> None:
        if member.request:
            self._by_request[member.request] = table
            self._requests_at.setdefault(table.state.game_id, []).append(member.request)

    def find_request(self, request: str) -> tuple[Table, Member] | None:
        """Where an earlier join with this request id led, if that place is still held."""
        if table := self._by_request.get(request):
            for member in table.state.members.values():
                if member.request == request:
                    return table, member
        return None

    def close(self, why: Refusal) -> None:
        self._tidy_timer.cancel()
        self._loading.cancel()
        self.archive.jobs.cancel()
        for table in [*self.open.values(), *self._finished.values()]:
            table.close(why)

    def _table(self, state: TableState) -> Table:
        shared = self._journal, self._moves, self._options, self._clock
        return Table(state, *shared, self._on_end, self._name_again)

    def _name_again(self, table: Table) -> str:
        name = (
            self.free_name(table.state.name) if self.named(table.state.name) else table.state.name
        )
        self._by_name[fold(name)] = table
        return name

    def _load(self, row: TableRow, then: Callable[[Table], None]) -> Iterator[None]:
        try:
            state = TableState(row)
            for part in self._journal.changes(row.id):
                state.restore(part)
                yield
        except Exception as error:  # Damage can take any form, and its text could quote a secret.
            kind = type(error).__name__
            log.error("table %r: game %r cannot be read (%s); skipped", row.name, row.game_id, kind)
            self._unreadable.add(row.game_id)
        else:
            then(self._table(state))

    def _add(self, table: Table) -> None:
        self.open[table.state.game_id] = table
        if table.state.is_finished:  # The server died between the last move and the record.
            self._on_end(table)
            return
        if table.state.is_ticket and self._options.ladder is None:
            return table.drop("the ladder is closed")
        if not (table.state.is_abandoned or table.state.is_rated):
            self._by_name[table.state.key] = table
        if table.state.earlier_game:
            self.remember_series(table)
        for member in table.state.members.values():
            self.remember_join(table, member)
        table.timekeeper.review()

    def _on_end(self, table: Table) -> None:
        state = table.state
        del self.open[state.game_id]
        if self._by_name.get(state.key) is table:
            del self._by_name[state.key]
        if self._by_series.get(state.series) is table:
            del self._by_series[state.series]
        for request in self._requests_at.pop(state.game_id, ()):
            if self._by_request.get(request) is table:
                del self._by_request[request]
        if state.is_finished:
            self.archive.add(state, self._clock.date())
            self._keep_finished(table)

    def _find_finished(self, game_id: str) -> Table | None:
        """Raises `NotYet` while it is being read."""
        self._loading.need(game_id)
        if game_id not in self._finished and game_id not in self._unreadable:
            row = self._journal.finished_table(game_id)
            if row and row.led_to:
                return self.open.get(row.led_to) or self._find_finished(row.led_to)
            if row and not self._has_expired(row.finished_at):
                self._loading.start(game_id, self._load(row, self._keep_finished))
                self._loading.need(game_id)
        table = self._finished.get(game_id)
        if table is None or self._has_expired(table.state.finished_at):
            return None
        self._finished.move_to_end(game_id)
        return table

    def _has_expired(self, finished_at: float | None) -> bool:
        return finished_at is not None and self._clock.date() - finished_at > TOKEN_SECONDS

    def _keep_finished(self, table: Table) -> None:
        self._finished[table.state.game_id] = table
        changes = sum(each.state.changes for each in self._finished.values()) - table.state.changes
        while len(self._finished) > FINISHED_IN_MEMORY or changes > FINISHED_CHANGES_IN_MEMORY:
            oldest = next(iter(self._finished.values())).state
            if oldest.finished_at is None:
                break  # Until its record is stored, the journal would not find it.
            changes -= oldest.changes
            del self._finished[oldest.game_id]

    def _tidy(self) -> None:
        """Deletes the seats and chat of dropped and of expired games. Their records stay."""
        expired = []
        with suppress(Refusal, sqlite3.Error):
            self.archive.store()
            moment = self._clock.date() - TOKEN_SECONDS
            for row in self._journal.tables_finished_before(moment, limit=5):
                self._journal.delete_part(row.id)
                self._finished.pop(row.game_id, None)
                expired.append(row)
            self._journal.scrub(self._clock.now())
        delay = 0.02 if expired else TIDY_SECONDS
        self._tidy_timer = self._clock.call_later(delay, self._tidy)
