"""An outside command at one seat of one game, and what it has done wrong."""

import shutil
import sys
from collections.abc import Callable

from elf_arena.tournament import COMMAND_PREFIX, ArenaError, Tournament
from elf_bots.names import seat_name
from elf_bots.outside_bot import OutsideBot, why_not_runnable
from elf_bots.stopwatch import Stopwatch

START_TIMEOUTS = 3  # To start and join, a command gets this many times its time for a decision.
EXIT_SECONDS = 2.0
TICK_SECONDS = 0.02


def shell_could_not_run(program: str, status: int | None, output: list[str]) -> bool:
    if sys.platform == "win32" and status == 1:  # cmd.exe says so only in the user's language.
        return not shutil.which(program) and any(program in line for line in output)
    return status in (126, 127, 9009)


class Command:
    def __init__(
        self,
        address: str,
        tournament: Tournament,
        game: int,
        stopwatch: Stopwatch,
        seat: int,
        token: str,
        player: str,
    ) -> None:
        self.problem = ""  # Once it is set, the command is dead.
        self._line = player.removeprefix(COMMAND_PREFIX)
        self._timeout = tournament.timeout
        self._stopwatch = stopwatch
        self._may_build = tournament.is_trial
        self._folder = tournament.folder(tournament.lineup(game)[seat])
        self.bot = OutsideBot(
            self._line,
            self._folder,
            ELF_ADDRESS=address,
            ELF_TABLE=tournament.table(game),
            ELF_NAME=seat_name(seat),
            ELF_PASSWORD=token,
            ELF_SEED=str(tournament.bot_seed(game, seat)),
        )

    def wait_for_join(self, has_joined: Callable[[], bool]) -> None:
        def look() -> bool:
            self.bot.status(TICK_SECONDS)
            return has_joined()

        self._wait(look, START_TIMEOUTS * self._timeout, "join")
        program = self._line.split()[0].strip("\"'")
        if self.problem and shell_could_not_run(program, self.bot.status(), self.bot.last_output()):
            why = why_not_runnable(program, self._folder) or self._last_words()
            raise ArenaError(f"The command {self._line!r} cannot be run.{why}")

    def wait_for_move(self, look: Callable[[], bool]) -> None:
        """`look` says whether it has moved, and takes a tick to say no."""
        self._wait(look, self._timeout, "decide")

    def fail(self, problem: str, grace: float = 0) -> None:
        if not self.problem:
            if (status := self.bot.status(grace)) is not None:
                problem = f"exited with status {status} before the game was over."
            self.bot.kill()
            self.problem = problem + self._last_words()

    def _wait(self, look: Callable[[], bool], limit: float, deed: str) -> None:
        now, spent = self._stopwatch.seconds(), 0.0
        while not self.problem and not look():
            before, now = now, self._stopwatch.seconds()
            spent += (now - before) / (self.bot.timeouts_to_start() if self._may_build else 1)
            if spent >= limit or self.bot.status() is not None:
                self.fail(f"did not {deed} within {limit:g} s.")

    def _last_words(self) -> str:
        return "".join(f" Its last line: {line}" for line in self.bot.last_output()[-1:])
