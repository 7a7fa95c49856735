"""What a viewer may know of a table on a server: the game's view, or who waits; and the clocks."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from elf import v1 as pb
from elf_rules.redact.views import Person, Views
from elf_rules.redact.wire import nester

_as_view = nester(pb.WatchResponse, "view")


class Table(Protocol):
    game_id: str
    name: str
    quick_match: bool
    settings: pb.Settings
    awaited: list[str]
    views: Views | None  # From the start of the game.
    common_view: bytes  # Kept for the next viewer. The table empties it with every change.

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


def table_view(table: Table, clocks: Clocks | None, seat: int | None) -> bytes:
    """That seat's view, as an encoded `WatchResponse`. A spectator has no seat."""
    view = table.common_view = table.common_view or _what_everyone_knows(table)
    if table.views:
        view += table.views.what_only_one_seat_knows(seat)
    else:
        view += pb.View(seat=seat).SerializeToString()
    if clocks is not None:
        view = _with_clocks(pb.View.FromString(view), clocks).SerializeToString()
    return _as_view(view)


def table_listing(table: Table) -> pb.Table:
    view = pb.View.FromString(table.common_view or _what_everyone_knows(table))
    return pb.Table(
        name=table.name,
        phase=view.phase,
        settings=view.settings,
        players=view.players,
        quick_match=table.quick_match,
    )


def _what_everyone_knows(table: Table) -> bytes:
    view = table.views.what_everyone_knows() if table.views else _waiting(table).SerializeToString()
    if table.spectators:
        view += pb.View(spectators=[who.name for who in table.spectators]).SerializeToString()
    return view


def _waiting(table: Table) -> pb.View:
    view = pb.View(
        game_id=table.game_id,
        table=table.name,
        settings=table.settings,
        phase=pb.PHASE_WAITING,
        awaited=table.awaited,
    )
    for who in table.players:
        view.players.add(
            name=who.name,
            bot=who.bot,
            ready=who.ready,
            connected=who.connected,
            hurried=who.hurried,
        )
    return view


def _with_clocks(view: pb.View, clocks: Clocks) -> pb.View:
    def show(on: pb.View | pb.Player | pb.Prompt, *seconds: float | None) -> None:
        if running := [left for left in seconds if left is not None]:
            on.time_left.FromMilliseconds(round(min(running) * 1000))

    view.paused = clocks.paused
    show(view, clocks.decision)
    for seat in clocks.away.keys() | clocks.hurried.keys():
        show(view.players[seat], clocks.away.get(seat), clocks.hurried.get(seat))
    if view.HasField("prompt"):
        show(view.prompt, clocks.decision, clocks.hurried.get(view.seat))
    return view
