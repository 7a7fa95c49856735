"""How the log reaches standard error without ever blocking play."""

import logging
import os
import queue
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress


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
