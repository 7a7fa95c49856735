"""Runs the scenarios on a private server, and gives a verdict on each."""

import secrets
import tempfile
from collections.abc import AsyncGenerator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from elf_bots.check.monitor import Monitor
from elf_bots.check.scenarios import PLAIN, Scenario, Setup
from elf_bots.check.trial import Trial
from elf_process.server import ChildServer


@dataclass(frozen=True)
class Verdict:
    scenario: Scenario
    passed: bool
    tried: bool = True
    did: str = ""
    expected: str = ""
    output: list[str] = field(default_factory=list)


async def check(
    command: Sequence[str], scenarios: Sequence[Scenario], timeout: float
) -> AsyncGenerator[Verdict, None]:
    password = secrets.token_hex(8)
    # The same deals every time, and no stand-in that would cover for the bot.
    flags = ["--seed", "1", "--away-seconds", "86400"]
    played: dict[Setup, Monitor] = {}
    with (
        tempfile.TemporaryDirectory(prefix="elf-check-") as folder,
        ChildServer(Path(folder), *flags, password=password) as server,
    ):
        for scenario in scenarios:
            setup = scenario.setup
            plain = played.get(PLAIN)
            if setup is not PLAIN and plain and plain.mistake:
                yield _not_tried(scenario, plain.mistake.stage)  # It would only fail the same way.
                continue
            if setup not in played:
                table = "plain" if setup is PLAIN else scenario.name
                played[setup] = await Trial(server, password, table, setup, timeout).run(command)
            yield _verdict(scenario, played[setup], {other.name for other in scenarios})


def _verdict(scenario: Scenario, seen: Monitor, chosen: set[str]) -> Verdict:
    mistake = seen.mistake
    if mistake is None:
        return Verdict(scenario, passed=True)
    if scenario.setup is PLAIN and mistake.stage != scenario.name:
        if scenario.name in seen.stages_done:
            return Verdict(scenario, passed=True)
        if mistake.stage in chosen:
            return _not_tried(scenario, mistake.stage)
    return Verdict(scenario, False, did=mistake.did, expected=mistake.expected, output=seen.output)


def _not_tried(scenario: Scenario, failed: str) -> Verdict:
    return Verdict(scenario, passed=False, tried=False, did=f"not tried, because {failed} failed")
