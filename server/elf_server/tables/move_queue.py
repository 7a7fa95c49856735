"""The one way of a move to the journal, be it a player's, the clock's or the stand-in's.

Much of a commit's cost is the same for one move as for many. So the moves that arrive in one turn
of the event loop share one. Until it has succeeded, none of them is applied.
"""

import asyncio
import time
from collections import deque
from collections.abc import Callable
from typing import NamedTuple, Protocol, TypeAlias

from elf import v1 as pb
from elf_rules.state import MadeMove
from elf_server.metrics import Metrics
from elf_server.storage.journal import Journal
from elf_server.tables.member import Member
from elf_server.tables.table_state import TableState

LARGEST_BATCH = 64

# True: the move is stored and applied. False: it had been already.
Answer: TypeAlias = Callable[[Exception | bool], None]


class Order(NamedTuple):
    """A move that is not checked yet."""

    member: Member
    prompt: int
    move: pb.Move
    made_by: pb.MadeBy.ValueType
    answer: Answer


class _Table(Protocol):
    state: TableState

    def check_move(self, order: Order) -> MadeMove | None: ...
    def apply_move(self, move: MadeMove) -> None: ...


class MoveQueue:
    def __init__(self, journal: Journal, metrics: Metrics) -> None:
        self._journal = journal
        self._metrics = metrics
        self._loop = asyncio.get_running_loop()
        self._orders: deque[tuple[_Table, Order, float]] = deque()

    def submit(self, table: _Table, order: Order) -> None:
        if not self._orders:
            self._loop.call_soon(self._work_off)
        self._orders.append((table, order, time.perf_counter()))

    def _work_off(self) -> None:
        while self._orders:
            if batch := self._check():
                self._store_and_apply(batch)

    def _check(self) -> dict[_Table, tuple[MadeMove, Answer, float]]:
        """The next legal moves, up to a second one for the same table, which must see the first."""
        batch: dict[_Table, tuple[MadeMove, Answer, float]] = {}
        while self._orders and self._orders[0][0] not in batch and len(batch) < LARGEST_BATCH:
            table, order, received = self._orders.popleft()
            try:
                move = table.check_move(order)
            except Exception as error:
                order.answer(error)
                continue
            if move is None:
                order.answer(False)
            else:
                batch[table] = move, order.answer, received
        return batch

    def _store_and_apply(self, batch: dict[_Table, tuple[MadeMove, Answer, float]]) -> None:
        try:
            self._journal.append([(t.state.id, t.state.changes, m[0]) for t, m in batch.items()])
        except Exception as error:
            for _, answer, _ in batch.values():
                answer(error)
            return
        for table, (move, answer, received) in batch.items():
            try:
                table.apply_move(move)
            except Exception as error:  # A fault at one table must not hold back the others.
                answer(error)
            else:
                self._metrics.count_move(time.perf_counter() - received)
                answer(True)
