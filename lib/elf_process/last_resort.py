"""Kills a command that was told to stop, and does not.

A call into C can hold Python's lock for hours, and no handler written in Python runs meanwhile.
That of `faulthandler` does. It writes to a pipe, and a small process at the other end takes over.
"""

import faulthandler
import os
import select
import signal
import sys
import time

GRACE_SECONDS = 5


def kill_if_stuck(name: str) -> None:
    """Call it after `on_stop`. On Windows it does nothing."""
    import subprocess  # The small process does without.

    if sys.platform != "win32":
        reading, writing = os.pipe()
        command = [sys.executable, "-I", "-S", __file__, name, str(os.getpid())]
        subprocess.Popen(command, stdin=reading, stdout=subprocess.DEVNULL, start_new_session=True)
        os.close(reading)
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            if callable(signal.getsignal(number)):
                faulthandler.register(number, writing, all_threads=False, chain=True)


def _watch(name: str, parent: int) -> None:
    """The pipe closes when the parent ends."""
    until = None
    while until is None or select.select([0], [], [], max(until - time.monotonic(), 0))[0]:
        if not os.read(0, 4096):
            return
        until = until or time.monotonic() + GRACE_SECONDS
    if os.getppid() == parent:
        os.kill(parent, signal.SIGKILL)
        if select.select([], [2], [], 0)[1]:  # Its output may be what it was stuck on.
            print(f"{name}: It did not stop within {GRACE_SECONDS} s: killed.", file=sys.stderr)


if __name__ == "__main__":
    _watch(sys.argv[1], int(sys.argv[2]))
