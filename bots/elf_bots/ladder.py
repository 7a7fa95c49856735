"""`elf-bot --ladder`: game after game, whatever becomes of one of them."""

import asyncio
import itertools
import os
import subprocess
from collections import deque
from collections.abc import AsyncGenerator, Awaitable, Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import TypeAlias

from elf import v1 as pb
from elf_bots import turn
from elf_bots.catalog import load_strategy
from elf_bots.command_line import printable
from elf_bots.fault import StrategyFault
from elf_bots.group import LEAVE_SECONDS, task_group
from elf_bots.outside_bot import PROTO_FOLDER, why_not_runnable
from elf_bots.seated import play_seat
from elf_bots.strategy import Strategy
from elf_process.family import APART, Family, new_mark
from elf_rules.ladder import FAST_GAMES, HOUSE_BOTS, REST_SECONDS, TABLE
from elf_sdk import Connection, Refused, Seat

FAILURES_IN_A_ROW = 5  # Then it stops: every further game would be lost too.
HOUSE_TICKETS = 10  # Of each bot. They fill the largest table.
RETRY_SECONDS = 1
LONG_WAIT_SECONDS = 30
_PASSING = pb.REASON_TABLE_DROPPED, pb.REASON_SEAT_FREED, pb.REASON_UNKNOWN_TOKEN

Tell: TypeAlias = Callable[[str], None]
# Plays one game under that label, and gives what went wrong in the bot, if anything did.
Play: TypeAlias = Callable[[str], Awaitable[str]]


async def rated_games(
    connection: Connection, label: Callable[[], str], play: Play, tell: Tell
) -> AsyncGenerator[pb.GameSummary, None]:
    """Gives each of the entrant's games once it is over, which a forfeited one is only later."""
    name, version, failures = (await connection.get_entrant()).name, "", 0
    latest = partial(connection.list_games, FAILURES_IN_A_ROW, name)
    told = deque((game.game_id for game in await latest()), maxlen=100)
    rest = f"No result yet. After {FAST_GAMES} games, a version rests for up to {REST_SECONDS} s."
    while failures < FAILURES_IN_A_ROW:
        if version != (version := label()):
            tell(f"{name} is on the ladder at {connection.address}, with the version {version}.")
        timer = asyncio.get_running_loop().call_later(LONG_WAIT_SECONDS, tell, rest)
        try:
            problem = await play(version)
        finally:
            timer.cancel()
        games = [game for game in reversed(await latest()) if game.game_id not in told]
        for game in games:
            told.append(game.game_id)
            yield game
        failures = failures + 1 if problem else 0
        if problem:
            tell(problem)
        if problem or not games:
            await asyncio.sleep(RETRY_SECONDS)
    raise ValueError(f"The bot failed {failures} times in a row. Mend it, and start again.")


def as_strategy(connection: Connection, kind: type[Strategy], seed: int | None, tell: Tell) -> Play:
    games, was_up = itertools.count(), True

    def on_link(is_up: bool) -> None:
        nonlocal was_up
        if was_up != (was_up := is_up):
            tell("The server is back." if is_up else "The server does not answer. Trying again.")

    async def play(version: str) -> str:
        make = partial(turn.make, kind, seed, next(games))
        strategy = make()  # One that fails takes no seat.
        try:
            await _play(await _join(connection, version), strategy, make, on_link)
        except StrategyFault as fault:
            return f"The strategy {printable(str(fault))}"
        return ""

    return play


def as_program(command: Sequence[str], variables: dict[str, str]) -> Play:
    """It is started for each game, as `elf-check` starts it. What it prints goes to stderr."""

    async def play(version: str) -> str:
        mark = new_mark()
        env = (
            {"ELF_PROTO": PROTO_FOLDER, **os.environ}
            | variables
            | {"ELF_TABLE": TABLE, "ELF_NAME": version, mark: "1"}
        )
        try:
            process = subprocess.Popen(
                command, env=env, stdin=subprocess.DEVNULL, stdout=2, **APART
            )
        except OSError as error:
            why = f"{error.strerror}.{why_not_runnable(command[0])}"
            raise ValueError(f"Cannot run {command[0]}: {why}") from None
        family = Family(process.pid, mark)
        try:
            status = await asyncio.to_thread(process.wait)
        finally:
            family.kill()
        return f"The program ended with the status {status}." if status else ""

    return play


async def play_for_the_house(connection: Connection, tell: Tell) -> None:
    """Each house bot plays any number of games at once. When a ticket is drawn, it gets another."""

    async def play(seat: Seat, kind: type[Strategy]) -> None:
        make = partial(turn.make, kind, None)
        try:
            await _play(seat, make(), make)
        except StrategyFault as fault:
            tell(f"A house bot {printable(str(fault))}")
        finally:
            seat.started.set()

    async def keep_ticket(name: str, kind: type[Strategy]) -> None:
        while True:
            seat = await _join(connection, name)
            group.create_task(play(seat, kind))
            await seat.started.wait()

    if (await connection.get_entrant()).name not in HOUSE_BOTS:
        raise ValueError("--house needs the key that elf-server --house-key prints.")
    kinds = {name: load_strategy(name) for name in HOUSE_BOTS}
    async with task_group() as group:
        for name in HOUSE_BOTS * HOUSE_TICKETS:
            group.create_task(keep_ticket(name, kinds[name]))


async def _join(connection: Connection, name: str) -> Seat:
    while True:
        try:
            return await connection.join(name, TABLE, ready=True, bot=True)
        except Refused as refused:
            if refused.reason != pb.REASON_TOO_MANY_TABLES:
                raise
        await asyncio.sleep(RETRY_SECONDS)


async def _play(
    seat: Seat,
    strategy: Strategy,
    renew: Callable[[], Strategy],
    on_link: Callable[[bool], None] = lambda _: None,
) -> None:
    """A seat that it cannot play is left, so that nobody waits for it."""
    try:
        await play_seat(seat, strategy, renew, on_link)
    except Refused as refused:
        if refused.reason not in _PASSING:
            raise
    except (StrategyFault, asyncio.CancelledError):
        with suppress(TimeoutError, Refused):
            await asyncio.wait_for(seat.leave(), LEAVE_SECONDS)
        raise
