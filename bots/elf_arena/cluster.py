"""Runs games on a Dask cluster. Each task supervises a worker process, as a local thread would."""

import asyncio
import io
import logging
import os
import sys
import tarfile
import time
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import distributed

from elf_arena.confinement import can_confine, copies
from elf_arena.outcome import Played
from elf_arena.supervisor import Supervisor
from elf_arena.tournament import ArenaError, Tournament
from elf_process.family import Guard

CONNECT_SECONDS = 10
TASK_SECONDS = 5  # Then a task hands back what it has, so that progress shows and is saved.
TASK_GAMES = 2000

dask: Any = distributed  # Most of its functions have no type annotations.


class _Entries(distributed.WorkerPlugin):
    """The entries' files as they were built. Dask gives them to each worker, also to a late one."""

    def __init__(self, tournament: Tournament) -> None:
        self.name = f"elf-arena-{os.urandom(8).hex()}"
        self.folder = ""
        self.can_confine = False
        with tarfile.open(fileobj=(packed := io.BytesIO()), mode="w") as archive:
            for player, bot in enumerate(tournament.bots):
                if bot.copy and player not in tournament.absent:
                    archive.add(bot.copy, str(player))
        self._packed = packed.getvalue()

    def setup(self, worker: object) -> None:
        self._guard = Guard("elf-arena-")
        self.folder, self.can_confine = os.path.realpath(self._guard.folder), can_confine()
        with tarfile.open(fileobj=io.BytesIO(self._packed)) as archive:
            archive.extraction_filter = lambda member, _: member  # We packed it, links and all.
            archive.extractall(self.folder)
        self._packed = b""
        if self.can_confine:
            copies.seal(Path(self.folder))

    def teardown(self, worker: object) -> None:
        copies.remove(self.folder)
        self._guard.close()


def play_on_cluster(
    tournament: Tournament, games: Iterable[int], scheduler: str, records: bool = False
) -> Generator[Played, None, None]:
    """Yields each game as its task ends."""
    client, entries = _connect(scheduler), _Entries(tournament)
    try:
        client.register_plugin(entries, name=entries.name)
        yield from _play(client, tournament, entries.name, list(games), records)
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
            if client.status == "running":
                client.unregister_worker_plugin(entries.name)
        with suppress(Exception, asyncio.CancelledError):
            client.close()


def _play(
    client: Any, tournament: Tournament, entries: str, waiting: list[int], records: bool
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
            arguments = tournament, entries, tuple(batch), records, os.getcwd()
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
    tournament: Tournament, entries: str, games: tuple[int, ...], records: bool, cwd: str
) -> tuple[list[Played], tuple[int, ...]]:
    """Gives the games played and those left. It works in the user's folder, if that is here too."""
    until = time.monotonic() + TASK_SECONDS
    played, here = [], dask.get_worker().plugins[entries]
    if any(bot.is_confined for bot in tournament.bots) and not here.can_confine:
        raise ArenaError(
            "A worker of the cluster cannot confine entries. Remove it, or add --trust."
        )
    bots = (
        bot._replace(copy=os.path.join(here.folder, str(player))) if bot.copy else bot
        for player, bot in enumerate(tournament.bots)
    )
    tournament = replace(tournament, bots=tuple(bots))
    supervisor = Supervisor(tournament, records, cwd=cwd if os.path.isdir(cwd) else None)
    with closing(supervisor):
        for game in games:
            played.append(supervisor.call("play", game))
            if time.monotonic() > until:
                break
    return played, games[len(played) :]
