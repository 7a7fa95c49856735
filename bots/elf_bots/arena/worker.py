"""The process in which games are played. Its supervisor sends it pickles, and gets pickles back."""

import os
import pickle
import sys
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from elf_bots.arena.activity import Activity
from elf_bots.arena.outcome import Fault, Played
from elf_bots.arena.referee import Referee
from elf_bots.arena.tournament import COMMAND_PREFIX, ArenaError, Tournament
from elf_bots.catalog import load_strategy
from elf_bots.local_game import new_game
from elf_bots.stopwatch import TRIES
from elf_rules import Game, dump_record

if TYPE_CHECKING:
    from elf_bots.arena.served_game import ServedGame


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
            self._open_game = partial(open_game, self._server, tournament)

    def play(self, number: int, faults: Sequence[Fault]) -> Played:
        tournament = self._tournament
        if self._kinds.keys() >= set(tournament.lineup(number)):
            game = new_game(tournament.settings, tournament.seats, tournament.deck_seed(number))
            return self._referee(number, game, faults)
        for _ in range(TRIES):
            with self._open_game(number) as served:
                played = self._referee(number, served, faults)
                failed = any(command.problem for command in served.commands.values())
                if not (failed and served.stopwatch.has_lost_time()):
                    break
        return played

    def _referee(self, number: int, game: "Game | ServedGame", faults: Sequence[Fault]) -> Played:
        referee = Referee(self._tournament, number, game, self._activity, faults)
        outcome = referee.play(self._kinds)
        return Played(outcome, dump_record(referee.record()) if self._records else None)


def main() -> None:
    # A strategy may print or read, so the pipes move out of its way.
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    with suppress(BrokenPipeError, EOFError):  # The supervisor has gone, and its guard clears up.
        try:
            tournament, records = pickle.load(requests)
            worker = Worker(tournament, records, Path(sys.argv[1]))
            while True:
                _send(answers, worker.play(*pickle.load(requests)))
        except ArenaError as error:
            _send(answers, error)
        except OSError as error:
            _send(answers, ArenaError(f"A worker cannot go on: {error}."))


def _send(answers: BinaryIO, answer: Played | ArenaError) -> None:
    pickle.dump(answer, answers)
    answers.flush()


if __name__ == "__main__":
    main()
