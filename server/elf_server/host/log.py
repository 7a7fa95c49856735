"""How the server's words reach standard output and error without ever blocking play."""

import logging
import os
import queue
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TextIO


def fill_closed_streams() -> None:
    """Or the next file or socket gets the number of one, and the log is written into that."""
    while (number := os.open(os.devnull, os.O_RDWR)) <= 2:
        pass
    os.close(number)


def say(text: str, stream: TextIO | None) -> None:
    """In one write. It waits for that, but not long: the stream may be blocked."""
    thread = threading.Thread(target=_write, args=(text, stream), daemon=True)
    thread.start()
    thread.join(2)


def _write(text: str, stream: TextIO | None) -> None:
    """Past the stream's buffer, whose lock a blocked thread would still hold at the exit.

    Unlike `os.write`, `open` knows a Windows console, and writes Unicode to it.
    """
    if stream is not None:
        with suppress(OSError), open(stream.fileno(), "wb", buffering=0, closefd=False) as raw:
            raw.write(f"{text}\n".encode(stream.encoding, "backslashreplace"))


class _Handler(logging.Handler):
    """A terminal on hold or a full pipe blocks a write, so a thread does it. It may lose lines."""

    def __init__(self) -> None:
        super().__init__()
        self.lines: queue.Queue[str | None] = queue.Queue(10_000)
        self.thread = threading.Thread(target=self._write_lines, daemon=True)

    def emit(self, record: logging.LogRecord) -> None:
        with suppress(queue.Full):
            self.lines.put_nowait(self.format(record))

    def _write_lines(self) -> None:
        while (line := self.lines.get()) is not None:
            _write(line, sys.stderr)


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
