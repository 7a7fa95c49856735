"""How the server's words reach standard output and error without ever blocking play."""

import logging
import os
import queue
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from logging.handlers import QueueHandler, QueueListener
from typing import TextIO


def fill_closed_streams() -> None:
    """Or the next file or socket gets the number of one, and the log is written into that."""
    while (number := os.open(os.devnull, os.O_RDWR)) <= 2:
        pass
    os.close(number)


def say(text: str, stream: TextIO | None) -> None:
    """In one write. It waits for that, but not long: the stream may be blocked."""
    _at_most(2, lambda: _write(text, stream))


def _at_most(seconds: float, work: Callable[[], None]) -> None:
    thread = threading.Thread(target=work, daemon=True)
    thread.start()
    thread.join(seconds)


def _write(text: str, stream: TextIO | None) -> None:
    """Past the stream's buffer, whose lock a blocked thread would still hold at the exit.

    Unlike `os.write`, `open` knows a Windows console, and writes Unicode to it.
    """
    if stream is not None:
        with suppress(OSError), open(stream.fileno(), "wb", buffering=0, closefd=False) as raw:
            raw.write(f"{text}\n".encode(stream.encoding, "backslashreplace"))


class _Handler(QueueHandler):
    def enqueue(self, record: logging.LogRecord) -> None:
        with suppress(queue.Full):
            super().enqueue(record)


class _Writer(QueueListener):
    def handle(self, record: logging.LogRecord) -> None:
        """With no `Handler`, whose lock `logging` would wait for at the exit."""
        _write(record.getMessage(), sys.stderr)


@contextmanager
def logging_to_stderr() -> Iterator[None]:
    """A terminal on hold or a full pipe blocks a write, so a thread does it. It may lose lines."""
    lines: queue.Queue[logging.LogRecord] = queue.Queue(10_000)
    logging.basicConfig(
        handlers=[_Handler(lines)], format="%(asctime)s %(message)s", datefmt="%Y-%m-%d %H:%M:%S"
    )
    logging.getLogger("elf_server").setLevel(logging.INFO)
    _Writer(lines).start()
    try:
        yield
    finally:
        _at_most(0.2, lines.join)
