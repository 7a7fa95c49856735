"""What a viewer may know of a table on a server: the game's view, or who waits; and the clocks."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from elf import v1 as pb
from elf_rules.redact.views import Person, add_person, game_view
from elf_rules.state import State


class Table(Protocol):
    game_id: str
    name: str
    quick_match: bool
    settings: pb.Settings
    awaited: list[str]
    game: State | None
    wins: dict[str, int]

    @property
    def players(self) -> Sequence[Person]: ...

    @property
    def spectators(self) -> Sequence[Person]: ...


class Clocks(NamedTuple):
    """The seconds that are left. All of it is public."""

    paused: bool
    decision: float | None
    away: dict[int, float]  # By seat.
    hurried: dict[int, float]


def table_view(table: Table, seat: int | None, clocks: Clocks | None = None) -> pb.View:
    """That seat's view. A spectator has no seat."""
    if table.game is not None:
        view = game_view(table.game, table.players, seat)
    else:
        view = pb.View(
            phase=pb.PHASE_WAITING, settings=table.settings, awaited=table.awaited, seat=seat
        )
        for person in table.players:
            add_person(view, person)
    add_table(view, table)
    if clocks is not None:
        add_clocks(view, clocks)
    return view


def table_listing(table: Table) -> pb.Table:
    view = table_view(table, seat=None)
    return pb.Table(
        name=table.name,
        phase=view.phase,
        settings=view.settings,
        players=view.players,
        quick_match=table.quick_match,
    )


def add_table(view: pb.View, table: Table) -> None:
    view.game_id, view.table = table.game_id, table.name
    for name, games in table.wins.items():
        view.wins.add(name=name, games=games)
    view.spectators.extend(person.name for person in table.spectators)


def add_clocks(view: pb.View, clocks: Clocks) -> None:
    def show(on: pb.View | pb.Player | pb.Prompt, *seconds: float | None) -> None:
        if running := [left for left in seconds if left is not None]:
            on.time_left.FromMilliseconds(round(min(running) * 1000))

    view.paused = clocks.paused
    show(view, clocks.decision)
    for seat in clocks.away.keys() | clocks.hurried.keys():
        show(view.players[seat], clocks.away.get(seat), clocks.hurried.get(seat))
    if view.HasField("prompt"):
        show(view.prompt, clocks.decision, clocks.hurried.get(view.seat))
