"""The process that referees games. Its supervisor sends it pickles, and gets pickles back."""

import errno
import os
import pickle
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from elf_arena.confinement import copies
from elf_arena.game import ArenaGame
from elf_arena.outcome import Played, Tried
from elf_arena.referee import Referee
from elf_arena.seats.cell import Cells
from elf_arena.seats.link import PRELOADABLE
from elf_arena.seats.remote import RemoteSeat, SeatFault, Watch
from elf_arena.tournament import ArenaError, Bot, Tournament
from elf_bots.catalog import load_strategy
from elf_bots.stopwatch import NOTABLE_LOSS, TRIES
from elf_rules import dump_record

_KILLED = "ended its process with status -9.", "ended its process with status -15."


class Worker:
    def __init__(self, tournament: Tournament, records: bool, folder: Path) -> None:
        self._tournament = tournament
        self._records = records
        self._cells = Cells(tournament, folder)

    def play(self, number: int) -> Played:
        """A confined entry gets no second try, or it would fail when it is about to lose."""
        bots = [self._tournament.bots[player] for player in self._tournament.lineup(number)]
        for attempt in range(TRIES):
            with self._watching() as watch:
                outcome, record = Referee(self._tournament, number, watch).play()
            trusted = [fault for fault in outcome.faults if not bots[fault.seat].is_confined]
            # Anyone can have killed it, such as a system short of memory. Twice is no chance.
            was_killed = not attempt and any(fault.problem in _KILLED for fault in trusted)
            if not was_killed and not (trusted and watch.lost_seconds > NOTABLE_LOSS):
                break
        output = {
            seat: each.cell.printed for seat, each in watch.seats.items() if each.cell.printed
        }
        text = dump_record(record) if self._records or outcome.faults else None
        return Played(outcome, text, output)

    def try_out(self, player: int) -> Tried:
        """A strategy must load and be made, and a program must join. An entry first builds."""
        bot, step = self._tournament.bots[player], ""
        try:
            if bot.is_built_in:
                load_strategy(bot.player)
                return Tried(player)
            if bot.is_confined and not (built := Path(bot.copy, "built")).exists():
                self._start(bot, is_build=True)
                copies.seal(Path(bot.copy))
                built.write_text(os.urandom(8).hex())
            if bot.is_confined and bot.is_program:
                step = "It built, but then did not start as it must in a game, with no network. "
            seat = self._start(bot, is_build=False)
        except SeatFault as fault:
            problem = str(fault).replace("the game was over", "it had joined")
            return Tried(player, step + "It " * (not fault.is_unfit) + problem, fault.traceback)
        except ValueError as error:
            return Tried(player, str(error))
        except OSError as error:
            if error.errno != errno.ENAMETOOLONG:
                raise
            return Tried(player, "Its folders are nested too deeply.")
        preloads = tuple(name for name in PRELOADABLE if name in seat.words)
        return Tried(player, preloads=preloads, files=() if bot.is_confined else tuple(seat.files))

    def _start(self, bot: Bot, is_build: bool) -> RemoteSeat:
        with self._watching() as watch:
            game = ArenaGame(self._tournament.settings, bytes(32))
            seat = RemoteSeat(watch, game, 0, bot, is_build)
            seat.start(0, "trial", may_build=is_build or not bot.is_confined)
            seat.finish()
        return seat

    @contextmanager
    def _watching(self) -> Iterator[Watch]:
        watch = Watch(self._cells, self._tournament.timeout)
        try:
            yield watch
        finally:
            for seat in watch.seats.values():
                seat.cell.end()


def main() -> None:
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)  # The pipes are not for its children.
    os.dup2(2, 1)
    with suppress(BrokenPipeError, EOFError):  # The supervisor has gone, and its guard clears up.
        try:
            tournament, records = pickle.load(requests)
            worker = Worker(tournament, records, Path(sys.argv[1]))
            while True:
                method, number = pickle.load(requests)
                _send(answers, getattr(worker, method)(number))
        except ArenaError as error:
            _send(answers, error)
        except OSError as error:
            _send(answers, ArenaError(f"A worker cannot go on: {error}."))


def _send(answers: BinaryIO, answer: Played | Tried | ArenaError) -> None:
    pickle.dump(answer, answers)
    answers.flush()


if __name__ == "__main__":
    main()
