"""Measuring a stretch of play, and printing what came out."""

import statistics
import time
from collections.abc import Callable, Sequence
from typing import NamedTuple

from benchmarks.processes import Child, Server


class Length(NamedTuple):
    turns: int  # Fresh starts.
    laps: int  # For each start, where contenders play in turn.


class Stretch(NamedTuple):
    moves: int
    server_seconds: float
    player_seconds: float
    errors: int
    latencies: list[float]

    @property
    def microseconds_per_move(self) -> float:
        return self.server_seconds / self.moves * 1e6

    def latency(self, percent: int) -> float:
        """In milliseconds."""
        return statistics.quantiles(self.latencies, n=100)[percent - 1] * 1000


def measure(server: Server, players: Child, play: Callable[[], object]) -> Stretch:
    before, server_cpu, player_cpu = players.ask(), server.cpu_seconds(), players.cpu_seconds()
    play()
    after = players.ask()
    return Stretch(
        after["moves"] - before["moves"],
        server.cpu_seconds() - server_cpu,
        players.cpu_seconds() - player_cpu,
        after.get("errors", 0),
        after.get("latencies", []),
    )


def measure_for(server: Server, players: Child, warm_up: float, seconds: float) -> Stretch:
    players.ask()
    time.sleep(warm_up)
    return measure(server, players, lambda: time.sleep(seconds))


def show(what: str, values: Sequence[float], unit: str) -> float:
    """Prints the median and the quartiles, and gives the median."""
    median = statistics.median(values)
    digits = 0 if median >= 100 else 1 if median >= 10 else 2
    spread = ""
    if len(values) > 1:
        low, _, high = statistics.quantiles(values, method="inclusive")
        spread = f"  ({low:.{digits}f} to {high:.{digits}f})"
    print(f"  {what:<52}{median:>8.{digits}f} {unit}{spread}", flush=True)
    return median


def judge(what: str, value: float, at_most: float | None = None, at_least: float = 0) -> None:
    met = value >= at_least and (at_most is None or value <= at_most)
    target = f"≥ {at_least:g}" if at_most is None else f"≤ {at_most:g}"
    print(f"  {what:<52}{value:>8.2f}  target {target}: {'met' if met else 'MISSED'}", flush=True)
