"""The command line of `elf-check`, and its report."""

import argparse
import asyncio
import json
import shutil
import sys
import textwrap
from contextlib import aclosing

from elf_bots.command_line import new_parser, whole_number, without_traceback
from elf_check.checker import ScenarioResult, check
from elf_check.scenarios import SCENARIOS
from elf_process.stopping import until_stopped
from elf_sdk import Refused, Unreachable

DESCRIPTION = """\
Starts a private server, plays games with your bot, and says what it gets wrong. COMMAND must read
ELF_ADDRESS, ELF_TABLE, ELF_NAME and ELF_PASSWORD, join ready, play one game and exit 0."""
EXAMPLES = """\
examples:
  elf-check -- bots/examples/go/run
  elf-check --scenario restart -- python my_bot.py
  elf-check -- elf-bot --strategy mine:Greedy

scenarios:
""" + "\n".join(f"  {scenario.name:16}{scenario.about}" for scenario in SCENARIOS)


@without_traceback("elf-check")
def main() -> None:
    options = _read_options()
    try:
        sys.exit(asyncio.run(until_stopped(_report(options), name="elf-check")))
    except (RuntimeError, Refused, Unreachable) as error:
        sys.exit(f"elf-check: The private server failed, through no fault of the bot. {error}")


def _read_options() -> argparse.Namespace:
    parser = new_parser("elf-check", DESCRIPTION, EXAMPLES)
    parser.usage = "%(prog)s [--scenario NAME] [--timeout SECONDS] [--json] -- COMMAND..."
    add = parser.add_argument
    add(
        "--scenario",
        action="append",
        choices=[scenario.name for scenario in SCENARIOS],
        metavar="NAME",
        help="run only this scenario; may be repeated",
    )
    add(
        "--timeout",
        type=whole_number(1, 3600),
        default=30,
        metavar="SECONDS",
        help="how long the bot may keep the game waiting (default: %(default)s)",
    )
    add("--json", action="store_true", help="print the results as one JSON object")
    add("command", nargs="+", metavar="COMMAND", help="the bot's program and its arguments")
    return parser.parse_args()


async def _report(options: argparse.Namespace) -> int:
    """Gives the exit status."""
    chosen = [s for s in SCENARIOS if not options.scenario or s.name in options.scenario]
    # On Windows, only a shell would find npm.cmd by the name npm.
    command = [shutil.which(options.command[0]) or options.command[0], *options.command[1:]]
    results = []
    if sys.stderr.isatty():
        print("Starting the bot. If it builds first, that can take minutes.", file=sys.stderr)
    async with aclosing(check(command, chosen, options.timeout)) as coming:
        async for result in coming:
            results.append(result)
            if not options.json:
                print(_as_text(result))
    passed = sum(result.passed for result in results)
    warnings = sum(result.is_warning for result in results)
    failed = len(results) - passed - warnings
    if options.json:
        print(json.dumps({"passed": not failed, "scenarios": [_as_json(r) for r in results]}))
    else:
        print(f"{passed} passed, {failed} failed" + f", {warnings} warned" * bool(warnings))
    return 1 if failed else 0


def _as_json(result: ScenarioResult) -> dict[str, object]:
    return {
        "name": result.scenario.name,
        "passed": result.passed or result.is_warning,
        "did": result.did,
        "expected": result.expected,
        "output": result.output,
    } | ({"warning": True} if result.is_warning else {})


def _as_text(result: ScenarioResult) -> str:
    about = result.scenario.about if result.tried else result.did
    mark = "pass" if result.passed else "warn" if result.is_warning else "FAIL"
    lines = [f"{mark}  {result.scenario.name:16}{about}"]
    if result.tried and not result.passed:
        for label, text in (("happened:", result.did), ("expected:", result.expected)):
            lines += textwrap.wrap(
                text, 100, initial_indent=f"      {label} ", subsequent_indent=" " * 16
            )
        lines.append("      its last output:" if result.output else "      It printed nothing.")
        lines += [f"      | {line}" for line in result.output]
    return "\n".join(lines)
