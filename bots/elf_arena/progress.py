"""Tells the user how far the tournament is, on standard error."""

import sys
import time
from datetime import timedelta

from elf_arena.outcome import Outcome
from elf_arena.tournament import Tournament
from elf_bots.command_line import printable

TERMINAL_SECONDS = 0.2
LOG_SECONDS = 10


class Progress:
    """A terminal gets one line that changes. A log gets a new line now and then."""

    def __init__(self, tournament: Tournament, done: int, games: int) -> None:
        self._labels = tournament.labels()
        self._at_most = "at most " * tournament.is_comparison
        self._done = self._done_before = done
        self._games = games
        self._began = self._shown_at = time.monotonic()
        self._terminal = sys.stderr.isatty()
        self._width = 0
        self._failed: set[int] = set()
        self._show()

    def add(self, outcome: Outcome) -> None:
        self._done += 1
        for fault in outcome.faults:
            player = outcome.players[fault.seat]
            if player not in self._failed:  # The first at once, in case it is not worth going on.
                self._failed.add(player)
                self.close()
                news = f"Game {outcome.game + 1}: {self._labels[player]} {fault.problem}"
                print(printable(news), file=sys.stderr)
        pause = TERMINAL_SECONDS if self._terminal else LOG_SECONDS
        if self._done == self._games or time.monotonic() - self._shown_at >= pause:
            self._show()

    def close(self) -> None:
        if self._width:
            print(f"\r{' ' * self._width}\r", end="", file=sys.stderr, flush=True)
            self._width = 0

    def _show(self) -> None:
        self._shown_at = time.monotonic()
        line = f"{self._done:,} of {self._at_most}{self._games:,} games"
        if self._done_before < self._done < self._games:
            pace = (self._shown_at - self._began) / (self._done - self._done_before)
            left = timedelta(seconds=round(pace * (self._games - self._done)))
            line += f", {self._at_most or 'about '}{left} left"
        if self._terminal:
            print(f"\r{line:{self._width}}", end="", file=sys.stderr, flush=True)
            self._width = len(line)
        else:
            print(line, file=sys.stderr)
