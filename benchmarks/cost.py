"""What a move costs."""

import os
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack
from typing import TypeAlias

from benchmarks import processes
from benchmarks.figures import Length, judge, measure, measure_for, show
from elf import v1 as pb
from elf_arena.supervisor import work_here
from elf_arena.tournament import Bot, Tournament

StartServer: TypeAlias = Callable[[], AbstractContextManager[processes.Server]]
StartPlayers: TypeAlias = Callable[[processes.Server, int], processes.Child]
Contenders: TypeAlias = dict[str, tuple[StartServer, StartPlayers]]

TABLES = 20
LAP_SECONDS = 0.3
PATHS: dict[str, StartPlayers] = {
    "fast path": processes.players,
    "every move": lambda server, tables: processes.players(server, tables, "--every-move"),
    "Watch and Act": lambda server, tables: processes.players(server, tables, "--watch-and-act"),
}


def per_move(length: Length) -> None:
    """Server CPU per move, beside boardgame.io and bare grpc.aio."""
    contenders: Contenders = {
        **{f"Elf Steine, {path}": (processes.elf_server, bots) for path, bots in PATHS.items()},
        "boardgame.io": (processes.boardgame_io_server, processes.boardgame_io_players),
        "bare grpc.aio": (processes.floor_server, processes.players),
        "bare grpc.aio, scheduled as our server is": (
            lambda: processes.floor_server("--calm-scheduler"),
            processes.players,
        ),
    }
    for title, server_cores, player_cores in (
        ("the server on a core of its own", processes.SERVER_CORE, processes.OTHER_CORES),
        ("server and players on the same cores", processes.CORES, processes.CORES),
    ):
        print(f" with {title}")
        costs = _costs(contenders, length, server_cores, player_cores)
        fast, every, unary, rival, floor, _ = (show(name, costs[name], "µs") for name in costs)
        judge("fast path / boardgame.io", fast / rival, at_most=0.65)
        judge("fast path / bare grpc.aio", fast / floor, at_most=1.6)
        judge("every move / boardgame.io", every / rival, at_most=1.0)
        show("Watch and Act / boardgame.io", [unary / rival], "")


def _costs(
    contenders: Contenders, length: Length, server_cores: list[int], player_cores: list[int]
) -> dict[str, list[float]]:
    """A machine's speed drifts. So all contenders stay up, and each plays for a moment in turn."""
    costs: dict[str, list[float]] = {name: [] for name in contenders}
    for _ in range(length.turns):
        with ExitStack() as stack:
            # All start before any is suspended: after five silent seconds a server hangs up.
            servers = [stack.enter_context(start()) for start, _ in contenders.values()]
            pairs = {
                name: (server, stack.enter_context(contenders[name][1](server, TABLES)))
                for name, server in zip(contenders, servers, strict=True)
            }
            for _server, players in pairs.values():
                players.ask()
            for server, players in pairs.values():
                players.process.suspend()
                server.run_on(server_cores)
                players.run_on(player_cores)
            for lap in range(-length.laps // 2, length.laps):  # Those below zero warm up.
                for name, (server, players) in pairs.items():
                    players.process.resume()
                    stretch = measure_for(server, players, 0.05, LAP_SECONDS)
                    players.process.suspend()
                    if lap >= 0:
                        costs[name].append(stretch.microseconds_per_move)
    return costs


def late_rounds(length: Length) -> None:
    """Server CPU per move late in a game, against early."""
    early, late = [], []
    flags = "--endless", "--gated", "--round-limit", 200
    for _ in range(length.turns):
        with processes.elf_server() as server, processes.players(server, 40, *flags) as players:
            players.ask(round=5)
            early.append(measure(server, players, lambda: players.ask(round=15)))
            players.ask(round=100)
            late.append(measure(server, players, lambda: players.ask(round=110)))
    first = show("ten rounds from round 5", [s.microseconds_per_move for s in early], "µs")
    last = show("ten rounds from round 100", [s.microseconds_per_move for s in late], "µs")
    judge("round 100 / round 5", last / first, at_most=1.3)


def in_process(length: Length) -> None:
    """Games of `random` bots per CPU second: in the arena, against through the server."""
    arena, served, games = [], [], 300
    for turn in range(length.turns):
        tournament = Tournament((Bot("random", "random"),) * 4, pb.Settings(seats=4), turn)
        began = sum(os.times()[:4])  # With the worker's, once it has ended.
        played = work_here(tournament, "play", range(games), workers=1)
        moves = sum(sum(each.outcome.decisions) for each in played)
        arena.append(games / (sum(os.times()[:4]) - began))
        with processes.elf_server() as server, processes.players(server, TABLES) as players:
            stretch = measure_for(server, players, 2, 6)
        # Counting moves avoids the error of games that are under way at either end.
        seconds = stretch.server_seconds + stretch.player_seconds
        served.append(stretch.moves / (moves / games) / seconds)
    here = show("in the arena", arena, "games")
    there = show("through the server, with the bots' CPU", served, "games")
    judge("arena / server", here / there, at_least=8)
