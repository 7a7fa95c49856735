"""What the server asks of Python and of the operating system."""

import asyncio
import gc
import logging
import os
import sys
from collections.abc import Coroutine
from contextlib import suppress

from elf_process.stopping import on_stop

log = logging.getLogger(__name__)

FILES_PER_TABLE = 4  # A socket for each of four seats.


def run(main: Coroutine[None, None, None]) -> None:
    if sys.platform == "win32":
        asyncio.run(main)
    else:
        import uvloop

        uvloop.run(main)


def stop_requested(watch_stdin: bool) -> asyncio.Event:
    """Is set by a signal, and if asked when standard input closes."""
    loop, stop = asyncio.get_running_loop(), asyncio.Event()

    def request_stop(*_: object) -> None:
        with suppress(RuntimeError):  # The loop has closed already.
            loop.call_soon_threadsafe(stop.set)

    on_stop(request_stop, watch_stdin)
    return stop


def calm_scheduler() -> None:
    """Call this before gRPC starts its threads, which inherit it.

    They hand every message from one to the next, and Linux would switch to each as it wakes. With
    this it lets the running one finish first, so that each finds several messages.
    """
    if sys.platform == "linux":
        with suppress(OSError):
            if os.sched_getscheduler(0) == os.SCHED_OTHER:  # Any other is the host's choice.
                os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))


def calm_garbage_collector() -> None:
    """A collection stops every table, for as long as it has objects to look at.

    The cycles that a call leaves behind are young. So the young are collected often, while they
    are few, and the old, which include every move of every open game, seldom.
    """
    gc.set_threshold(500, 0, 5_000)


def warn_of_too_few_files(limit: int | None, max_tables: int) -> None:
    if limit is not None and (tables := (limit - 64) // FILES_PER_TABLE) < max_tables:
        log.warning(
            "the open-file limit of %d is enough for about %d four-seat tables, not the %d of "
            "--max-tables; raise it (ulimit -n) if you expect more",
            *(limit, tables, max_tables),
        )
