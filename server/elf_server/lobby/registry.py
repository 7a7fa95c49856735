"""Which tables are in memory, and how one is found by its name or by a token."""

import logging
import secrets
import sqlite3
from collections import OrderedDict
from contextlib import suppress

from elf import v1 as pb
from elf_rules import Refusal
from elf_server.clock import Clock
from elf_server.limits import TOKEN_SECONDS, HostOptions
from elf_server.lobby.archive import Archive
from elf_server.metrics import Metrics
from elf_server.storage.journal import Journal, TableRow
from elf_server.tables.member import Member
from elf_server.tables.move_queue import MoveQueue
from elf_server.tables.table import Table
from elf_server.tables.table_state import TableState
from elf_server.tables.text import name_key
from elf_server.tables.tokens import make_token, read_token, unknown_token

log = logging.getLogger(__name__)

FINISHED_IN_MEMORY = 128  # Any other is read from the journal again when a token asks for it.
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
        self._finished: OrderedDict[str, Table] = OrderedDict()
        for row in journal.open_tables():
            if table := self._load(row):
                self._add(table)
        self._tidy()

    def create(self, name: str, settings: pb.Settings, quick_match: bool) -> Table:
        if len(self.open) >= (most := self._options.max_tables):
            message = f"The server has its limit of {most} open tables. Join one, or try later."
            raise Refusal(pb.REASON_TOO_MANY_TABLES, message, limit=most)
        encoded = settings.SerializeToString()
        row = self._journal.add_table(secrets.token_hex(8), name, encoded, quick_match)
        log.info("table %r: opened", name)
        table = self._table(TableState(row))
        self._add(table)
        return table

    def named(self, name: str) -> Table | None:
        return self._by_name.get(name_key(name))

    def token(self, table: Table, member: Member) -> str:
        return make_token(self._journal.key, table.state.game_id, member.id)

    def find(self, token: str) -> tuple[Table, Member]:
        game_id, member = read_token(self._journal.key, token)
        table = self.open.get(game_id) or self._find_finished(game_id)
        if table is None or member not in table.state.members:
            raise unknown_token()
        return table, table.state.members[member]

    def remember_request(self, table: Table, member: Member) -> None:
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
        for table in [*self.open.values(), *self._finished.values()]:
            table.close(why)

    def _table(self, state: TableState) -> Table:
        return Table(state, self._journal, self._moves, self._options, self._clock, self._on_end)

    def _load(self, row: TableRow) -> Table | None:
        try:
            state = TableState(row)
            state.restore(self._journal.changes(row.id))
        except Exception as error:  # Damage can take any form, and its text could quote a secret.
            kind = type(error).__name__
            log.error("table %r: game %r cannot be read (%s); skipped", row.name, row.game_id, kind)
            return None
        return self._table(state)

    def _add(self, table: Table) -> None:
        self.open[table.state.game_id] = table
        if table.state.is_finished:  # The server died between the last move and the record.
            self._on_end(table)
            return
        self._by_name[table.state.key] = table
        for member in table.state.members.values():
            self.remember_request(table, member)
        table.timekeeper.review()

    def _on_end(self, table: Table) -> None:
        state = table.state
        del self.open[state.game_id]
        if self._by_name.get(state.key) is table:
            del self._by_name[state.key]
        for request in self._requests_at.pop(state.game_id, ()):
            if self._by_request.get(request) is table:
                del self._by_request[request]
        if state.is_finished:
            self.archive.add(state, self._clock.date())
            self._keep_finished(table)

    def _find_finished(self, game_id: str) -> Table | None:
        table = self._finished.get(game_id)
        if table is None and (row := self._journal.finished_table(game_id)):
            table = self._load(row)
        if table is None:
            return None
        finished_at = table.state.finished_at
        if finished_at is not None and self._clock.date() - finished_at > TOKEN_SECONDS:
            return None
        self._keep_finished(table)
        return table

    def _keep_finished(self, table: Table) -> None:
        self._finished[table.state.game_id] = table
        self._finished.move_to_end(table.state.game_id)
        while len(self._finished) > FINISHED_IN_MEMORY:
            if next(iter(self._finished.values())).state.finished_at is None:
                break  # Until its record is stored, the journal would not find it.
            self._finished.popitem(last=False)

    def _tidy(self) -> None:
        """Deletes the seats and chat of games whose tokens have expired. Their records stay."""
        expired = []
        with suppress(Refusal, sqlite3.Error):
            self.archive.store()
            moment = self._clock.date() - TOKEN_SECONDS
            for row in self._journal.tables_finished_before(moment, limit=5):
                self._journal.remove_table(row.id)
                self._finished.pop(row.game_id, None)
                expired.append(row)
        delay = 0.02 if expired else TIDY_SECONDS
        self._tidy_timer = self._clock.call_later(delay, self._tidy)
