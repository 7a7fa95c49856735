"""An outside command at one seat of one game, and what it has done wrong."""

from collections.abc import Callable

from elf_bots.arena.tournament import COMMAND_PREFIX, ArenaError, Tournament
from elf_bots.names import seat_name
from elf_bots.outside_bot import OutsideBot

START_TIMEOUTS = 3  # To start and join, a command gets this many times its time for a decision.
EXIT_SECONDS = 2.0
TICK_SECONDS = 0.02
NOT_RUNNABLE = (126, 127, 9009)  # What sh and cmd.exe exit with when they cannot start a program.


class Command:
    def __init__(
        self, address: str, tournament: Tournament, game: int, seat: int, player: str
    ) -> None:
        self.problem = ""  # Once it is set, the command is dead.
        self._line = player.removeprefix(COMMAND_PREFIX)
        self._timeout = tournament.timeout
        self.bot = OutsideBot(
            self._line,
            ELF_ADDRESS=address,
            ELF_TABLE=tournament.table(game),
            ELF_NAME=seat_name(seat),
            ELF_PASSWORD="",
            ELF_SEED=str(tournament.bot_seed(game, seat)),
        )

    def wait_for_join(self, has_joined: Callable[[], bool]) -> None:
        def look() -> bool:
            self.bot.status(TICK_SECONDS)
            return has_joined()

        self._wait(look, START_TIMEOUTS * self._timeout, "join")
        if self.problem and self.bot.status() in NOT_RUNNABLE:
            raise ArenaError(f"The command {self._line!r} cannot be run.{self._last_words()}")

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
        """It counts ticks and not the clock, so that a laptop's sleep is nobody's fault."""
        ticks = 0
        while not self.problem and not look():
            ticks += 1
            if ticks * TICK_SECONDS >= limit or self.bot.status() is not None:
                self.fail(f"did not {deed} within {limit:g} s.")

    def _last_words(self) -> str:
        return "".join(f" Its last line: {line}" for line in self.bot.last_output()[-1:])
