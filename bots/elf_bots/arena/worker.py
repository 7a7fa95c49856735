"""The process in which games are played. Its supervisor sends it pickles, and gets pickles back."""

import os
import pickle
import shutil
import sys
import threading
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from functools import partial
from pathlib import Path
from queue import SimpleQueue
from typing import Any, BinaryIO

from elf_bots.arena.activity import Activity
from elf_bots.arena.outcome import Fault, Played
from elf_bots.arena.referee import Referee
from elf_bots.arena.tournament import COMMAND_PREFIX, ArenaError, Tournament
from elf_bots.catalog import load_strategy
from elf_bots.local_game import new_game
from elf_process.family import Family
from elf_rules import dump_record


class Worker:
    def __init__(self, tournament: Tournament, records: bool, folder: Path) -> None:
        self._tournament = tournament
        self._records = records
        self._activity = Activity(folder)
        try:
            self._kinds = {
                index: load_strategy(player)
                for index, player in enumerate(tournament.players)
                if not player.startswith(COMMAND_PREFIX)
            }
        except ValueError as error:
            raise ArenaError(f"A worker cannot load a player. {error}") from None
        self._server = None
        if len(self._kinds) < len(tournament.players):
            from elf_bots.arena.served_game import open_game, start_server  # grpc is slow to load.

            self._server = start_server(tournament, folder)
            self._open_game = partial(open_game, self._server.address, tournament)

    def play(self, number: int, faults: Sequence[Fault]) -> Played:
        tournament = self._tournament
        if self._server and not self._kinds.keys() >= set(tournament.lineup(number)):
            opened: AbstractContextManager[Any] = self._open_game(number)
        else:
            seed = tournament.deck_seed(number)
            opened = nullcontext(new_game(tournament.settings, tournament.seats, seed))
        with opened as game:
            referee = Referee(tournament, number, game, self._activity, faults)
            outcome = referee.play(self._kinds)
            return Played(outcome, dump_record(referee.record()) if self._records else None)


def main() -> None:
    folder, mark = Path(sys.argv[1]), sys.argv[2]
    # A strategy may print or read, so the pipes move out of its way.
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    inbox: SimpleQueue[Any] = SimpleQueue()
    listener = threading.Thread(target=_listen, args=(requests, inbox, folder, mark), daemon=True)
    listener.start()
    with suppress(BrokenPipeError):
        try:
            tournament, records = inbox.get()
            worker = Worker(tournament, records, folder)
            while True:
                _send(answers, worker.play(*inbox.get()))
        except ArenaError as error:
            _send(answers, error)
    listener.join()


def _listen(requests: BinaryIO, inbox: SimpleQueue[Any], folder: Path, mark: str) -> None:
    """When the pipe closes the supervisor is gone, and nothing may be left behind."""
    with suppress(EOFError, pickle.UnpicklingError):
        while True:
            inbox.put(pickle.load(requests))
    Family(os.getpid(), mark).kill()
    shutil.rmtree(folder, ignore_errors=True)
    os._exit(0)


def _send(answers: BinaryIO, answer: Played | ArenaError) -> None:
    pickle.dump(answer, answers)
    answers.flush()


if __name__ == "__main__":
    main()
