"""How the server bears many tables, many finished games, a crowd, and a flood."""

from contextlib import ExitStack

from benchmarks import flooder, processes
from benchmarks.figures import Length, Stretch, judge, measure_for, show


def many_tables(length: Length) -> None:
    """2,000 tables with a move every 2 s each, on one core, against 200."""
    stretches: dict[int, list[Stretch]] = {200: [], 2000: []}
    memory = []
    for _ in range(length.turns):
        for tables, found in stretches.items():
            with processes.elf_server() as server:
                server.run_on(processes.SERVER_CORE)
                with processes.players(server, tables, "--pace", 2) as players:
                    players.run_on(processes.OTHER_CORES)
                    found.append(measure_for(server, players, 12, 40))
                    if tables == 2000:
                        memory.append(server.megabytes())
    few, many = stretches.values()
    low = show("CPU per move at 200 tables", [s.microseconds_per_move for s in few], "µs")
    high = show("CPU per move at 2,000 tables", [s.microseconds_per_move for s in many], "µs")
    show("moves a second at 2,000 tables", [s.moves / 40 for s in many], "")
    show("median latency", [s.latency(50) for s in many], "ms")
    slow = [s.latency(99) for s in many]
    show("99th percentile", slow, "ms")
    show("memory", memory, "MiB")
    judge("2,000 / 200 tables", high / low, at_most=1.3)
    judge("errors", sum(s.errors for s in many), at_most=0)
    judge("worst 99th percentile, ms", max(slow), at_most=100)
    judge("most memory, MiB", max(memory), at_most=1024)


def slow_disk(length: Length) -> None:
    """200 tables with a move every 2 s each, when each flush takes 20 ms longer."""
    stretches = []
    for _ in range(length.turns):
        with (
            processes.elf_server_on_slow_disk(20) as server,
            processes.players(server, 200, "--pace", 2) as players,
        ):
            stretches.append(measure_for(server, players, 10, 40))
    show("moves a second", [s.moves / 40 for s in stretches], "")
    show("median latency", [s.latency(50) for s in stretches], "ms")
    judge("errors", sum(s.errors for s in stretches), at_most=0)
    judge("worst 99th percentile, ms", max(s.latency(99) for s in stretches), at_most=150)


def many_games(length: Length) -> None:
    """Memory after 20,000 finished games of one round, against 2,000. It runs once."""
    with (
        processes.elf_server() as server,
        processes.players(server, 20, "--endless", "--round-limit", 1) as players,
    ):
        players.ask(games=2_000)
        early = show("after 2,000 games", [server.megabytes()], "MiB")
        players.ask(games=20_000)
        late = show("after 20,000 games", [server.megabytes()], "MiB")
    judge("20,000 / 2,000 games", late / early, at_most=1.2)


def spectators(length: Length) -> None:
    """Latency at 20 tables with 20 moves a second each, when one has 200 spectators."""
    stretches: dict[bool, list[Stretch]] = {False: [], True: []}
    flags = "--pace", 0.05, "--endless", "--round-limit", 1000
    for _ in range(length.turns):
        for crowded, found in stretches.items():
            with ExitStack() as stack:
                server = stack.enter_context(processes.elf_server())
                players = stack.enter_context(processes.players(server, 20, *flags))
                players.ask()
                if crowded:
                    stack.enter_context(processes.crowd(server)).ask()
                found.append(measure_for(server, players, 3, 10))
    for name, percent in ("median", 50), ("99th percentile", 99):
        alone = show(f"{name}, no spectators", [s.latency(percent) for s in stretches[False]], "ms")
        crowd = show(f"{name}, with them", [s.latency(percent) for s in stretches[True]], "ms")
        judge(f"{name}, with / without", crowd / alone, at_most=2)


def flood(length: Length) -> None:
    """Latency of Watch and Act at 4 tables with a 2 s clock, while one connection floods."""
    flags = "--watch-and-act", "--pace", 0.02, "--clock", 2, "--endless", "--round-limit", 1000
    for kind in flooder.KINDS:
        with (
            processes.elf_server() as server,
            processes.players(server, 4, *flags) as players,
            processes.flooder(server, kind) as careless,
        ):
            careless.process.nice(5)  # It stands for another machine, and must not starve the rest.
            calm, memory = measure_for(server, players, 2, 3), server.megabytes()
            careless.ask()
            flooded = measure_for(server, players, 0, 4 * length.turns)
            print(f" {kind}: {careless.ask()['calls']} calls")
            show("memory gained", [server.megabytes() - memory], "MiB")
            show("slowest move", [max(flooded.latencies) * 1000], "ms")
            limit = max(3 * show("99th percentile, calm", [calm.latency(99)], "ms"), 50)
            judge("99th percentile, flooded, ms", flooded.latency(99), at_most=round(limit))
            judge("moves made by the clock", players.ask()["timed_out"], at_most=0)
