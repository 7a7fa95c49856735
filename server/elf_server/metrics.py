"""Counts what the server does, and serves it to Prometheus if asked."""

import itertools
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sized
from typing import TYPE_CHECKING

from elf_server.startup_error import StartupError

if TYPE_CHECKING:
    from prometheus_client import Metric

_BUCKETS = (0.00005, 0.0001, 0.00025, 0.0005, 0.001, 0.0025, 0.01, 0.025, 0.1, 0.25, 1.0)


class Metrics:
    """Plain numbers, because prometheus_client's own counters take a lock on every move."""

    def __init__(self) -> None:
        self.tables: Sized = ()
        self.streams = 0
        self.moves = 0
        self.refusals: Counter[str] = Counter()
        self._latencies = [0] * (len(_BUCKETS) + 1)
        self._latency_sum = 0.0

    def count_move(self, seconds: float) -> None:
        self.moves += 1
        self._latencies[bisect_left(_BUCKETS, seconds)] += 1
        self._latency_sum += seconds

    def serve(self, address: str, port: int) -> int:
        """Serves /metrics from a thread, and gives the port."""
        from prometheus_client import CollectorRegistry, ProcessCollector, start_http_server

        registry = CollectorRegistry()
        registry.register(self)
        ProcessCollector(registry=registry)
        try:
            server, _ = start_http_server(port, address, registry)
        except OSError as error:
            message = f"Cannot serve metrics on port {port}: {error.strerror}."
            raise StartupError(f"{message} Choose another --metrics-port.") from None
        return server.server_port

    def collect(self) -> Iterator["Metric"]:
        from prometheus_client import core

        yield core.GaugeMetricFamily("elf_tables", "Open tables.", len(self.tables))
        yield core.GaugeMetricFamily("elf_streams", "Open Watch and Play streams.", self.streams)
        yield core.CounterMetricFamily("elf_moves", "Moves stored, by anyone.", self.moves)
        refusals = core.CounterMetricFamily("elf_refusals", "Refusals.", labels=["reason"])
        for reason, count in dict(self.refusals).items():
            refusals.add_metric([reason], count)
        yield refusals
        bounds = [*map(str, _BUCKETS), "+Inf"]
        yield core.HistogramMetricFamily(
            "elf_move_latency_seconds",
            "From reading a move to having it written and applied.",
            buckets=list(zip(bounds, itertools.accumulate(self._latencies), strict=True)),
            sum_value=self._latency_sum,
        )
