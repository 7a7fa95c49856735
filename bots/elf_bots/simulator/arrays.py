"""The dataclasses as NumPy's records, and as rows of numbers."""

from collections.abc import Callable
from dataclasses import fields
from functools import cache
from itertools import chain
from operator import attrgetter
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from elf_bots.simulator.observation import PairSeen, SeatSeen, TableSeen, observe, observe_pairs
from elf_bots.simulator.position import Position
from elf_bots.simulator.secrets import SeatSecrets, reveal

Floats: TypeAlias = NDArray[np.float32]


@cache
def record_type(kind: Any, real: type = np.float32) -> np.dtype[np.void]:
    blank = kind()
    return np.dtype(
        [
            (
                each.name,
                real if each.type in (float, list[float]) else np.int32,
                np.shape(getattr(blank, each.name)),
            )
            for each in fields(kind)
        ],
        align=True,
    )


def width(kind: type) -> int:
    """How many numbers it holds."""
    return record_type(kind).itemsize // 4


def index(kind: type, name: str) -> int:
    """Where among them that field begins."""
    return int(record_type(kind).fields[name][1]) // 4  # type: ignore[index]


def unscaled(rows: Any, name: str) -> Any:
    """That number of the table in each observation, as it was counted."""
    place = index(TableSeen, name)
    return rows[:, place] / observation_layout(1).scales[place]


class Layout(NamedTuple):
    """Of a row of numbers."""

    record: np.dtype[np.void]
    scales: Floats
    whole: NDArray[np.int32]  # -1 where the record holds a whole number, else 0.


@cache
def observation_layout(seats: int, with_pairs: bool = True) -> Layout:
    paired = seats * with_pairs
    parts = [
        ("table", record_type(TableSeen)),
        ("seats", record_type(SeatSeen), seats),
        ("pairs", record_type(PairSeen), (paired, paired)),
    ]
    mosts = _mosts(TableSeen) + _mosts(SeatSeen) * seats + _mosts(PairSeen) * paired**2
    return _layout(np.dtype(parts), mosts)


@cache
def secrets_layout(seats: int) -> Layout:
    parts = [
        ("seats", record_type(SeatSecrets), seats),
        ("predictions", np.float32, (seats, seats)),
    ]
    return _layout(np.dtype(parts), _mosts(SeatSecrets) * seats + [1] * seats**2)


def _layout(record: np.dtype[np.void], mosts: list[int]) -> Layout:
    whole = -(np.ones(1, record).view(np.int32) == 1).astype(np.int32)
    return Layout(record, np.reciprocal(np.array(mosts, np.float32)), whole)


def blank(count: int, layout: Layout) -> tuple[Floats, NDArray[np.void]]:
    """Rows of numbers, and the same memory as records."""
    rows = np.empty((count, len(layout.scales)), np.float32)
    return rows, np.frombuffer(rows.data, layout.record)


def _mosts(kind: Any) -> list[int]:
    return list(np.hstack([each.metadata.get("most", 1) for each in fields(kind)]))


def observation_of(position: Position, viewer: int, with_pairs: bool = True) -> Floats:
    """One row of a batch's observations, without Numba."""
    table, seats = TableSeen(), [SeatSeen() for _ in position.seats]
    observe(position, viewer, table, seats)
    *single, hand, under_the_deck = _values(TableSeen)(table)
    row = [*single, *hand, *under_the_deck, *chain.from_iterable(map(_values(SeatSeen), seats))]
    if with_pairs:
        pairs = [[PairSeen() for _ in seats] for _ in seats]
        observe_pairs(position, viewer, pairs)
        row += chain.from_iterable(map(_values(PairSeen), chain.from_iterable(pairs)))
    return _scaled(row, observation_layout(len(seats), with_pairs))


def secrets_of(position: Position, viewer: int) -> Floats:
    seats = [SeatSecrets() for _ in position.seats]
    predictions = [[0.0] * len(seats) for _ in seats]
    reveal(position, viewer, seats, predictions)
    row = [*chain(*map(_values(SeatSecrets), seats), *predictions)]
    return _scaled(row, secrets_layout(len(seats)))


def _scaled(row: list[float], layout: Layout) -> Floats:
    return (np.array(row, np.float32) * layout.scales).clip(-1, 1)


def copy_of(position: Position) -> Position:
    """Many times as quick as `deepcopy`."""
    table, seats, pairs = position
    return Position(_copy(table), [*map(_copy, seats)], [[*map(_copy, row)] for row in pairs])


def _copy(record: Any) -> Any:
    kind: type = type(record)
    return kind(*[each[:] if type(each) is list else each for each in _values(kind)(record)])


@cache
def _values(kind: Any) -> Callable[[object], tuple[Any, ...]]:
    return attrgetter(*(each.name for each in fields(kind)))
