"""Finished games. They live in the journal, not in memory."""

import logging
import sqlite3
from collections.abc import Iterator
from contextlib import suppress

from google.protobuf.empty_pb2 import Empty
from google.protobuf.message import DecodeError

from elf import v1 as pb
from elf_rules import Refusal
from elf_rules.names import NAME_LENGTH, fold
from elf_rules.redact.records import make_record
from elf_rules.scoring import winners
from elf_server.lobby.long_jobs import LongJobs
from elf_server.lobby.paging import read_page
from elf_server.storage.journal import Journal
from elf_server.storage.results import Result, counting
from elf_server.tables.table_state import TableState

log = logging.getLogger(__name__)

_UNREADABLE = (DecodeError, TypeError, sqlite3.Error)
_PART = 1000  # Moves.


class Archive:
    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._unstored: list[tuple[TableState, pb.GameSummary, bytes]] = []
        self.jobs = LongJobs()

    def add(self, table: TableState, date: float) -> None:
        """The last move is already stored. If the record cannot be, it is tried again later."""
        self.jobs.start(table.game_id, self._add(table, date))

    def _add(self, table: TableState, date: float) -> Iterator[None]:
        assert table.game is not None
        record = make_record(table.game, table.players, slice(_PART))
        record.game_id, record.table = table.game_id, table.name
        record.finished_at.FromMilliseconds(int(date * 1000))
        parts = [record.SerializeToString()]
        for start in range(_PART, len(table.game.moves), _PART):
            yield
            moves = make_record(table.game, table.players, slice(start, start + _PART)).moves
            parts.append(pb.GameRecord(moves=moves).SerializeToString())
        summary = pb.GameSummary(
            game_id=record.game_id,
            table=record.table,
            players=record.players,
            winners=winners(record.result, record.players),
            rounds=table.game.round,
            finished_at=record.finished_at,
        )
        names = ", ".join(repr(record.players[seat].name) for seat in summary.winners)
        log.info("table %r: game %s won by %s", table.name, table.game_id, names or "nobody")
        self._unstored.append((table, summary, b"".join(parts)))
        with suppress(Refusal):
            self.store()

    def store(self) -> None:
        while self._unstored:
            table, summary, record = self._unstored[0]
            results = counting(table.game_id, list(_results(table, summary)))
            self._journal.add_game(table.id, summary, record, *results)
            table.finished_at = summary.finished_at.ToMilliseconds() / 1000
            del self._unstored[0]

    def list_games(self, request: pb.ListGamesRequest) -> pb.ListGamesResponse:
        size, before = read_page(request.page_size, request.page_token)
        self.jobs.need()
        self.store()
        span = 2**62 if before is None else before, size + 1
        if request.player:
            rows = self._journal.summaries_of(fold(request.player[: 4 * NAME_LENGTH]), *span)
        else:
            rows = self._journal.summaries(*span)
        page = pb.ListGamesResponse()
        for _, summary in rows[:size]:
            with suppress(*_UNREADABLE):
                page.games.append(pb.GameSummary.FromString(summary))
        if len(rows) > size:
            page.next_page_token = str(rows[size - 1][0])
        return page

    def get_game(self, game_id: str) -> bytes:
        """The encoded record. Decoding a long one would hold up every table."""
        self.jobs.need(game_id)
        if any(table.game_id == game_id for table, _, _ in self._unstored):
            self.store()
        try:
            if record := self._journal.record(game_id):
                (pb.GameRecord if len(record) < 2**18 else Empty).FromString(record)
                return record
            message = "No finished game has that id. ListGames shows those there are."
        except _UNREADABLE:
            message = "The record of that game is damaged. The host may have a backup."
        raise Refusal(pb.REASON_NO_SUCH_GAME, message)


def _results(table: TableState, summary: pb.GameSummary) -> Iterator[Result]:
    """For the ladder. Other games have none."""
    for seat, player in enumerate(table.players):
        if entry := player.entry:
            share = 1 / len(summary.winners) if seat in summary.winners else 0
            yield Result(entry.entrant, entry.version, share)
