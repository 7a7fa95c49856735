"""The server's log: what it says, and how it reaches standard error without ever blocking play.

Names are logged with %r, so that they stay text. No line holds a card, a token or a chat line.
"""

import logging
import os
import queue
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from elf_server import changes
from elf_server.table_state import Member, TableState

log = logging.getLogger(__name__)


def log_change(table: TableState, change: changes.Change) -> None:
    """Call this before the change is applied."""
    match change:
        case changes.Joined():
            name, news = change.name, "is watching" if change.spectator else "joined"
        case changes.Left():
            name = table.members[change.member].name
            news = "was away for too long and lost the place" if change.timed_out else "left"
        case changes.Presence():
            member = table.members[change.member]
            name, news = member.name, _absence(member, change)
        case changes.Started():
            log.info("table %r: game %s started", table.name, table.game_id)
            return
        case _:
            return
    if news:
        log.info("table %r: %r %s", table.name, name, news)


def _absence(before: Member, now: changes.Presence) -> str:
    if now.has_left and not before.has_left:
        return "left; the stand-in plays"
    if now.stand_in != before.stand_in:
        return "is away; the stand-in plays" if now.stand_in else "took the seat back"
    return "disconnected" if before.told_connected and not now.connected else ""


class _Handler(logging.Handler):
    """A terminal on hold or a full pipe blocks a write, so a thread does it. It may lose lines."""

    def __init__(self) -> None:
        super().__init__()
        self.lines: queue.Queue[str | None] = queue.Queue(10_000)
        self.thread = threading.Thread(target=self._write, daemon=True)

    def emit(self, record: logging.LogRecord) -> None:
        with suppress(queue.Full):
            self.lines.put_nowait(self.format(record))

    def _write(self) -> None:
        encoding = sys.stderr.encoding if sys.stderr else "utf-8"
        while (line := self.lines.get()) is not None:
            with suppress(OSError):
                os.write(2, f"{line}\n".encode(encoding, "backslashreplace"))


@contextmanager
def logging_to_stderr() -> Iterator[None]:
    handler = _Handler()
    handler.setFormatter(logging.Formatter("%(asctime)s %(message)s", "%Y-%m-%d %H:%M:%S"))
    handler.thread.start()
    logging.getLogger().addHandler(handler)
    logging.getLogger("elf_server").setLevel(logging.INFO)
    try:
        yield
    finally:
        with suppress(queue.Full):
            handler.lines.put_nowait(None)
        handler.thread.join(0.2)
