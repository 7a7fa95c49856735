"""The process in which games are played. Its supervisor sends it pickles, and gets pickles back."""

import faulthandler
import io
import os
import pickle
import signal
import sys
from collections.abc import Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from elf_arena.activity import STACK_FILE, Activity
from elf_arena.imports import Imports, file_of
from elf_arena.outcome import Fault, Played, Tried
from elf_arena.referee import Referee
from elf_arena.seat_output import SeatOutput, as_kept, take_output
from elf_arena.tournament import COMMAND_PREFIX, ArenaError, Tournament
from elf_bots import turn
from elf_bots.catalog import BUILT_IN, load_strategy
from elf_bots.fault import StrategyFault
from elf_bots.local_game import new_game
from elf_bots.stopwatch import TRIES
from elf_bots.strategy import Strategy
from elf_process.server import ChildServer
from elf_rules import Game, dump_record

if TYPE_CHECKING:
    from elf_arena.served_game import ServedGame


class _Turns(Activity):
    """A strategy also gets its own imports and its own output while it runs."""

    def __init__(self, folder: Path, output: SeatOutput) -> None:
        super().__init__(folder)
        self.imports: Sequence[Imports | None] = ()  # By seat.
        self._output = output
        self._entered: Imports | None = None

    def enter(self, seat: int, move: int) -> None:
        if self._entered:
            self.leave()
        self._output.seat, self._entered = seat, self.imports[seat]
        if self._entered:
            self._entered.enter()
        super().enter(seat, move)

    def leave(self) -> None:
        super().leave()
        if self._entered:
            self._entered.leave()
        self._output.seat = self._entered = None


class Worker:
    def __init__(self, tournament: Tournament, records: bool, folder: Path) -> None:
        self._tournament = tournament
        self._records = records
        self._folder = folder
        self._output = SeatOutput(folder, records, tournament.echo)
        sys.stdout = sys.stderr = io.TextIOWrapper(
            self._output, "utf-8", "backslashreplace", write_through=True
        )
        self._turns = _Turns(folder, self._output)
        self._kinds: dict[int, type[Strategy]] = {}
        self._imports: dict[tuple[str, str], Imports] = {}
        self._server: ChildServer | None = None

    def play(self, number: int, faults: Sequence[Fault]) -> Played:
        tournament = self._tournament
        lineup = tournament.lineup(number)
        for player in lineup:
            if player not in self._kinds and not self._is_command(player):
                try:
                    self._load(player, watched=False)
                except (ValueError, OSError) as error:
                    name = tournament.name(player)
                    raise ArenaError(f"A worker cannot load the player {name}. {error}") from None
        self._turns.imports = list(map(self._imports_of, lineup))
        if any(map(self._is_command, lineup)):
            return self._play_served(number, faults)
        game = new_game(tournament.settings, tournament.seats, tournament.deck_seed(number))
        return self._referee(number, game, faults)

    def try_out(self, player: int) -> Tried:
        """A strategy must load. In a trial it must also be made, and a command must join."""
        try:
            if self._is_command(player):
                return Tried(self._try_command(player), [])
            self._load(player, watched=True)
            if self._tournament.is_trial:
                self._turns.enter(0, 0)
                turn.make(self._kinds[player], 0)
        except StrategyFault as fault:
            return Tried(f"It {fault}", [])
        except (ValueError, ArenaError) as error:
            return Tried(str(error), [])
        finally:
            self._turns.leave()
        imports = self._imports_of(player)
        installed = sys.modules.get(self._kinds[player].__module__)
        modules = [installed, *(imports.modules.values() if imports else ())]
        return Tried("", list(filter(None, map(file_of, modules))))

    def _is_command(self, player: int) -> bool:
        return self._tournament.players[player].startswith(COMMAND_PREFIX)

    def _imports_of(self, player: int) -> Imports | None:
        """Classes from one file share it."""
        name, folder = self._tournament.players[player], self._tournament.folder(player)
        if name in BUILT_IN or self._is_command(player):
            return None
        key = folder, name if name.endswith(".py") else name.rpartition(":")[0] or name
        if key not in self._imports:
            self._imports[key] = Imports(folder)
        return self._imports[key]

    def _load(self, player: int, watched: bool) -> None:
        self._turns.imports = [self._imports_of(player)]
        self._turns.enter(0, 0)
        if not watched:  # It has loaded before, and this is no decision of a game.
            Activity.leave(self._turns)
        try:
            self._kinds[player] = load_strategy(self._tournament.players[player])
        finally:
            self._turns.leave()
            take_output(self._folder, 0)

    def _open(self, tournament: Tournament, number: int) -> "AbstractContextManager[ServedGame]":
        from elf_arena.served_game import open_game, start_server  # grpc is slow to load.

        self._server = self._server or start_server(tournament, self._folder)
        return open_game(self._server, tournament, number)

    def _try_command(self, player: int) -> str:
        field = self._tournament
        alone = replace(
            Tournament((field.players[player],), field.settings, field.seed, field.timeout),
            folders=(field.folder(player),),
            is_trial=True,
        )
        with self._open(alone, player * field.seats) as served:  # A table of its own.
            served.take_seat(0, alone.players[0])
            served.commands[0].bot.kill()
        problem = served.commands[0].problem.replace("the game was over", "it had joined")
        return problem and f"It {problem}"

    def _play_served(self, number: int, faults: Sequence[Fault]) -> Played:
        for _ in range(TRIES):
            with self._open(self._tournament, number) as served:
                played = self._referee(number, served, faults)
                failed = any(command.problem for command in served.commands.values())
                if not (failed and served.stopwatch.has_lost_time()):
                    break
        bots = {seat: command.bot for seat, command in served.commands.items()}
        played.outcome.faults = [
            fault._replace(traceback="\n".join(bots[fault.seat].last_output()))
            if fault.seat in bots
            else fault
            for fault in played.outcome.faults
        ]
        if self._records:
            played.output.update({seat: as_kept(bot.tail) for seat, bot in bots.items()})
        return played

    def _referee(self, number: int, game: "Game | ServedGame", faults: Sequence[Fault]) -> Played:
        referee = Referee(self._tournament, number, game, self._turns, faults)
        outcome = referee.play(self._kinds)
        record = dump_record(referee.record()) if self._records or outcome.faults else None
        output = {seat: as_kept(take_output(self._folder, seat)) for seat in self._output.used}
        self._output.used.clear()
        return Played(outcome, record, output)


def main() -> None:
    folder = Path(sys.argv[1])
    # A strategy may print or read, so the pipes move out of its way.
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.dont_write_bytecode = True  # Into others' folders, where it could outlive a quick edit.
    with suppress(BrokenPipeError, EOFError):  # The supervisor has gone, and its guard clears up.
        try:
            stack = os.open(folder / STACK_FILE, os.O_WRONLY | os.O_CREAT)
            faulthandler.enable(stack, all_threads=False)
            if sys.platform != "win32":
                faulthandler.register(signal.SIGUSR1, stack, all_threads=False)
            tournament, records = pickle.load(requests)
            worker = Worker(tournament, records, folder)
            while True:
                method, *arguments = pickle.load(requests)
                _send(answers, getattr(worker, method)(*arguments))
        except ArenaError as error:
            _send(answers, error)
        except OSError as error:
            _send(answers, ArenaError(f"A worker cannot go on: {error}."))


def _send(answers: BinaryIO, answer: Played | Tried | ArenaError) -> None:
    pickle.dump(answer, answers)
    answers.flush()


if __name__ == "__main__":
    main()
