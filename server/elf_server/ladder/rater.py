"""Keeps the stored ratings up with the results, in small parts between which all games go on."""

import sqlite3
from collections.abc import Iterator
from contextlib import suppress

from elf_rules import Refusal
from elf_rules.ladder import ANCHOR
from elf_server.clock import Clock
from elf_server.ladder.rating import ZERO, Fit, Games
from elf_server.lobby.long_jobs import LongJobs
from elf_server.storage import results
from elf_server.storage.journal import Journal, Statement

REST_SECONDS = 0.5
_GAMES, _VERSIONS = 1000, 200  # In one part.


class Rater:
    def __init__(self, journal: Journal, stored: results.Results, clock: Clock) -> None:
        self.jobs = LongJobs()
        self._journal, self._stored, self._clock = journal, stored, clock
        self._parts: list[Games] = []
        self._rated = 0  # The last game that counts in the ratings.
        self._rests_until = 0.0

    def catch_up(self) -> None:
        if not self.jobs and self._clock.now() >= self._rests_until:
            self.jobs.start("ratings", self._rate())

    def _rate(self) -> Iterator[None]:
        with suppress(Refusal, sqlite3.Error):  # It is tried again.
            if (last := self._stored.last_game()) > self._rated:
                yield from self._rate_up_to(last)
                self._rated = last
        self._rests_until = self._clock.now() + REST_SECONDS

    def _rate_up_to(self, last: int) -> Iterator[None]:
        versions: list[results.Version] = []
        while more := self._stored.versions_after(versions[-1].id if versions else 0, _VERSIONS):
            versions += more
            yield
        anchor = next((each.id for each in versions if each.name == ANCHOR), 0)
        del self._parts[self._rated // _GAMES :]  # The last one may have grown.
        for after in range(len(self._parts) * _GAMES, last, _GAMES):
            self._parts.append(
                Games.of(self._stored.between(after, min(after + _GAMES, last)), anchor)
            )
            yield
        known = {each.id: each.strength or ZERO for each in versions}
        fit = Fit([known.get(id, ZERO) for id in range(versions[-1].id + 1)])
        yield from fit.run([part for part in self._parts if part.game.size])
        for start in range(0, len(versions), _VERSIONS):
            self._store(fit, versions[start : start + _VERSIONS], anchor)
            yield

    def _store(self, fit: Fit, versions: list[results.Version], anchor: int) -> None:
        """In whole points, and only what has moved by more than rounding."""
        statements: list[Statement] = []
        for old in versions:
            new = fit.rating(0 if old.id == anchor else old.id, old.games, old.number)
            pairs = zip(new, (old.strength, old.rating, old.low, old.high), strict=True)
            if any(before is None or abs(now - before) > 0.75 for now, before in pairs):
                version = old._replace(**{name: round(x) for name, x in new._asdict().items()})
                statements += results.rating(version, self._clock.date())
        if statements:
            self._journal.write(statements)
