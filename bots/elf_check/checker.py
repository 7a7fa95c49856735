"""Runs the scenarios on a private server, and gives the result of each."""

import secrets
from collections.abc import AsyncGenerator, Sequence
from contextlib import closing
from dataclasses import dataclass, field

from elf_bots.stopwatch import TRIES
from elf_check.monitor import Monitor
from elf_check.scenarios import PLAIN, Scenario, Setup
from elf_check.trial import Trial
from elf_process.family import Guard
from elf_process.server import ChildServer
from elf_sdk import Unreachable


@dataclass(frozen=True)
class ScenarioResult:
    scenario: Scenario
    passed: bool
    tried: bool = True
    did: str = ""
    expected: str = ""
    output: list[str] = field(default_factory=list)

    @property
    def is_warning(self) -> bool:
        return self.scenario.only_warns and self.tried and not self.passed


async def check(
    command: Sequence[str], scenarios: Sequence[Scenario], timeout: float
) -> AsyncGenerator[ScenarioResult, None]:
    played: dict[Setup, Monitor] = {}
    with Guard("elf-check-") as guard, closing(_Games(command, timeout, guard)) as games:
        for scenario in scenarios:
            setup = scenario.setup
            plain = played.get(PLAIN)
            if setup is not PLAIN and plain and plain.mistake:
                yield _not_tried(scenario, plain.mistake.stage)  # It would only fail the same way.
                continue
            if setup not in played:
                table = "plain" if setup is PLAIN else scenario.name
                played[setup] = await games.play(table, setup)
            yield _result(scenario, played[setup], {other.name for other in scenarios})


class _Games:
    def __init__(self, command: Sequence[str], timeout: float, guard: Guard) -> None:
        self._command = command
        self._timeout = timeout
        self._guard = guard
        self._password = secrets.token_hex(8)
        self._server: ChildServer | None = None

    async def play(self, table: str, setup: Setup) -> Monitor:
        """A game that goes wrong is played again if the checker or its server has lost time."""
        for _ in range(TRIES - 1):
            trial = self._trial(table, setup)
            try:
                seen = await trial.run(self._command, self._guard.mark)
                if not (seen.mistake and trial.lost_time):
                    return seen
            except Unreachable:
                if not trial.lost_time:
                    raise
            self.close()  # The table's name decides the deals, and on this server it is taken.
        return await self._trial(table, setup).run(self._command, self._guard.mark)

    def close(self) -> None:
        if self._server:
            self._server.kill()
        self._server = None

    def _trial(self, table: str, setup: Setup) -> Trial:
        if self._server is None:
            # The same deals every time, and no stand-in that would cover for the bot.
            flags = "--seed=1", "--away-seconds=86400"
            data = self._guard.folder / secrets.token_hex(4)
            self._server = ChildServer(data, *flags, password=self._password)
            self._server.start()
        return Trial(self._server, self._password, table, setup, self._timeout)


def _result(scenario: Scenario, seen: Monitor, chosen: set[str]) -> ScenarioResult:
    mistake = seen.mistake
    if mistake is None:
        return ScenarioResult(scenario, passed=True)
    if scenario.setup is PLAIN and mistake.stage != scenario.name:
        if scenario.name in seen.stages_done:
            return ScenarioResult(scenario, passed=True)
        if mistake.stage in chosen:
            return _not_tried(scenario, mistake.stage)
    return ScenarioResult(
        scenario, False, did=mistake.did, expected=mistake.expected, output=seen.output
    )


def _not_tried(scenario: Scenario, failed: str) -> ScenarioResult:
    return ScenarioResult(
        scenario, passed=False, tried=False, did=f"not tried, because {failed} failed"
    )
