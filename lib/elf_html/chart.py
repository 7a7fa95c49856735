"""Where a series of numbers lies in a chart."""

from collections.abc import Sequence

WIDTH, HEIGHT = 300, 100
MOST_POINTS = 600


def x(index: int, count: int) -> float:
    return round(WIDTH * index / max(count - 1, 1), 1)


def y(value: float, highest: float) -> float:
    return round(HEIGHT * (1 - value / (highest or 1)), 1)


def points(values: Sequence[float], highest: float) -> str:
    """For an SVG polyline. A very long series is thinned out, and keeps its last value."""
    shown = range(len(values) - 1, -1, -1 - len(values) // MOST_POINTS)
    return " ".join(f"{x(at, len(values))},{y(values[at], highest)}" for at in reversed(shown))
