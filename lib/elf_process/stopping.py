"""Ctrl-C, `kill`, a closed window and a parent that has gone all stop a command in good order."""

import asyncio
import os
import signal
import sys
import threading
from collections.abc import Awaitable, Callable
from contextlib import suppress

from elf_process.last_resort import kill_if_stuck


def on_stop(stop: Callable[[int], object], watch_stdin: bool = False) -> None:
    """Calls `stop` with the usual exit status for each signal.

    With `watch_stdin`, a thread also calls it, with 0, when standard input closes.
    """

    def wait_for_end_of_input(source: int) -> None:
        with suppress(OSError):
            while os.read(source, 4096):
                pass
        stop(0)

    numbers = [signal.SIGINT, signal.SIGTERM]
    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # nohup
        numbers.append(signal.SIGHUP)
    for number in numbers:
        signal.signal(number, lambda number, _: stop(128 + number))
    if watch_stdin:
        threading.Thread(target=wait_for_end_of_input, args=[_take_stdin()], daemon=True).start()


def _take_stdin() -> int:
    """Gives it a new number, and leaves an empty input in its place.

    On Windows, a library such as grpc looks at standard input as it loads, and would hang there
    until the thread's read has ended.
    """
    with open(os.devnull, "rb") as nothing:
        source = os.dup(0)
        os.dup2(nothing.fileno(), 0)
    return source


async def until_stopped(
    work: Awaitable[int | None],
    watch_stdin: bool = False,
    interrupt: Callable[[], None] = lambda: None,
    name: str = "",
) -> int:
    """A stop cancels the work. Gives the exit status: the work's own, or that of the stop.

    `interrupt` is called in the signal's handler, and may raise into code that blocks the loop.
    A command that gives its `name` is killed if it is still there some seconds after a signal.
    """
    loop, task = asyncio.get_running_loop(), asyncio.ensure_future(work)
    statuses: list[int] = []

    def stop(status: int) -> None:
        statuses.append(status)
        if len(statuses) == 1:  # A second cancel would break off the clearing up.
            with suppress(RuntimeError):  # The loop has closed already.
                loop.call_soon_threadsafe(task.cancel)
        interrupt()

    on_stop(stop, watch_stdin)
    if name:
        kill_if_stuck(name)
    try:
        return await task or 0
    except asyncio.CancelledError:
        if not statuses:
            raise
        return statuses[0]
