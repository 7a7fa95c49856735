"""The way in for players' moves: check, store, apply.

Much of a commit's cost is the same for one move as for many. So the moves that arrive in one turn
of the event loop share one. Until it has succeeded, none of them is applied, shown or answered.
"""

import asyncio
import time
from collections import deque
from collections.abc import Callable
from typing import NamedTuple, TypeAlias

from elf import v1 as pb
from elf_rules.state import MadeMove
from elf_server.journal import Journal
from elf_server.metrics import Metrics
from elf_server.table import Table
from elf_server.table_state import Member

LARGEST_BATCH = 64

Answer: TypeAlias = Callable[[Exception | None], None]  # None: the move is stored and applied.


class _Order(NamedTuple):
    table: Table
    member: Member
    request: pb.ActRequest
    answer: Answer
    received: float


class Intake:
    def __init__(self, journal: Journal, metrics: Metrics) -> None:
        self._journal = journal
        self._metrics = metrics
        self._loop = asyncio.get_running_loop()
        self._orders: deque[_Order] = deque()

    def submit(self, table: Table, member: Member, request: pb.ActRequest, answer: Answer) -> None:
        if not self._orders:
            self._loop.call_soon(self._work_off)
        self._orders.append(_Order(table, member, request, answer, time.perf_counter()))

    def _work_off(self) -> None:
        while self._orders:
            if batch := self._check():
                self._store_and_apply(batch)

    def _check(self) -> list[tuple[_Order, MadeMove]]:
        """The next legal moves, up to a second one for the same table, which must see the first."""
        batch: dict[Table, tuple[_Order, MadeMove]] = {}
        while self._orders and self._orders[0].table not in batch and len(batch) < LARGEST_BATCH:
            table, member, request, answer, _ = order = self._orders.popleft()
            try:
                step = table.check_move(member, request.prompt_id, request.move)
            except Exception as error:
                answer(error)
                continue
            if step is None:
                answer(None)
            else:
                batch[table] = order, step
        return list(batch.values())

    def _store_and_apply(self, batch: list[tuple[_Order, MadeMove]]) -> None:
        try:
            self._journal.append([(o.table.state.id, o.table.state.changes, s) for o, s in batch])
        except Exception as error:
            for order, _ in batch:
                order.answer(error)
            return
        for order, step in batch:
            try:
                order.table.apply_move(step)
            except Exception as error:  # A fault at one table must not hold back the others.
                order.answer(error)
            else:
                self._metrics.time_move(time.perf_counter() - order.received)
                order.answer(None)
