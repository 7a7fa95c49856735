"""Runs games on a Dask cluster. Each task supervises a worker process, as a local thread would."""

import asyncio
import logging
import os
import sys
import time
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing, suppress
from typing import Any

import distributed

from elf_arena.outcome import Played
from elf_arena.supervisor import Supervisor
from elf_arena.tournament import ArenaError, Tournament

CONNECT_SECONDS = 10
TASK_SECONDS = 5  # Then a task hands back what it has, so that progress shows and is saved.
TASK_GAMES = 2000

dask: Any = distributed  # Most of its functions have no type annotations.


def play_on_cluster(
    tournament: Tournament, games: Iterable[int], scheduler: str, records: bool = False
) -> Generator[Played, None, None]:
    """Yields each game as its task ends."""
    client = _connect(scheduler)
    try:
        yield from _play(client, tournament, list(games), records)
    except ArenaError:
        raise
    except (Exception, asyncio.CancelledError) as error:
        said = " ".join(str(error).split()) or type(error).__name__
        raise ArenaError(
            "The cluster failed. Check that it runs, and that every worker has this version of "
            f"elf-steine. Dask says: {said}"
        ) from None
    finally:
        with suppress(Exception, asyncio.CancelledError):  # Closing fails if the cluster has gone.
            client.close()


def _play(
    client: Any, tournament: Tournament, waiting: list[int], records: bool
) -> Iterator[Played]:
    if not client.nthreads():
        print("The cluster has no workers yet. Waiting for one.", file=sys.stderr)
    tasks = dask.as_completed(loop=client.loop)
    while waiting or not tasks.is_empty():
        idle = max(sum(client.nthreads().values()), 1) - tasks.count()
        while waiting and idle > 0:
            # Every so many, so that the first games end first. A comparison waits for those.
            part = slice(0, TASK_GAMES * idle, idle)
            batch, idle = waiting[part], idle - 1
            del waiting[part]
            arguments = tournament, tuple(batch), records, os.getcwd()
            tasks.add(client.submit(_play_for_a_while, *arguments, pure=False))
        played, left = next(tasks).result()
        waiting = sorted([*left, *waiting])
        yield from played


def _connect(scheduler: str) -> Any:
    # Dask would log a traceback for each failure that it also raises. Its loggers each have a level
    # of their own, and nothing else in this process logs.
    logging.disable()
    try:
        # A client that is given a bad address hangs at exit, so it must not get one.
        _, port = dask.comm.get_address_host_port(scheduler)
        if not 1 <= port <= 65535:
            raise ValueError(port)
    except ValueError:
        raise ArenaError(f"{scheduler!r} is no scheduler's address. Write HOST:PORT.") from None
    try:
        return dask.Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, RuntimeError) as error:
        raise ArenaError(f"No Dask scheduler answers at {scheduler}. {error}") from None


def _play_for_a_while(
    tournament: Tournament, games: tuple[int, ...], records: bool, cwd: str
) -> tuple[list[Played], tuple[int, ...]]:
    """Gives the games played and those left. It works in the user's folder, if that is here too."""
    until = time.monotonic() + TASK_SECONDS
    played = []
    supervisor = Supervisor(tournament, records, cwd=cwd if os.path.isdir(cwd) else None)
    with closing(supervisor):
        for game in games:
            played.append(supervisor.play(game))
            if time.monotonic() > until:
                break
    return played, games[len(played) :]
