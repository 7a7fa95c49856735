"""Runs elf-bot and elf-arena as their users do."""

import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).parents[2]


def specimen(name):
    return f"tests.bots.specimens:{name}"


@contextmanager
def started(*command, **options):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    options = {"cwd": ROOT, "encoding": "utf-8", **pipes, **options}
    with subprocess.Popen(list(map(str, command)), **options) as process:
        try:
            yield process
        finally:
            process.kill()


def finish(process, status=0, seconds=100):
    """Gives standard output, or standard error if the command is meant to fail."""
    output, errors = process.communicate(timeout=seconds)
    assert process.returncode == status, errors
    assert "Traceback" not in errors, errors
    return errors if status else output


def run(*command, status=0, seconds=100, **options):
    with started(*command, **options) as process:
        return finish(process, status, seconds)


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)
