"""What a viewer may know of a table on a server: the game's view, or who waits; and the clocks."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from elf import v1 as pb
from elf_rules.redact.views import Person, add_person, game_view
from elf_rules.state import State


class Ballot(NamedTuple):
    motion: pb.Motion.ValueType
    name: str
    yes: list[str]
    no: list[str]
    needed: int


class Table(Protocol):
    game_id: str
    name: str
    quick_match: bool
    is_abandoned: bool
    is_rated: bool
    settings: pb.Settings
    game: State | None
    wins: dict[str, int]

    @property
    def players(self) -> Sequence[Person]: ...

    @property
    def spectators(self) -> Sequence[Person]: ...

    def expected(self) -> Sequence[Person]: ...

    def ballots(self) -> Sequence[Ballot]: ...


class Waits(NamedTuple):
    """For one person: the seconds that are left, and those of their away time that have run."""

    away: float | None = None
    hurried: float | None = None
    away_for: float | None = None


class Clocks(NamedTuple):
    """All of it is public."""

    paused: bool
    decision: float | None
    players: dict[int, Waits]  # By seat.
    expected: dict[str, Waits]  # By name.
    ballots: dict[tuple[pb.Motion.ValueType, str], float]  # By motion and name.


def table_view(table: Table, seat: int | None, clocks: Clocks | None = None) -> pb.View:
    """That seat's view. A spectator has no seat."""
    if table.game is not None:
        view = game_view(table.game, table.players, seat)
    else:
        view = pb.View(phase=pb.PHASE_WAITING, settings=table.settings, seat=seat)
        for person in table.players:
            add_person(view, person)
        for person in table.expected():
            view.awaited.append(person.name)
            view.expected.add(name=person.name, connected=person.connected, hurried=person.hurried)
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
        expected=view.expected,
        round=view.round,
        abandoned=table.is_abandoned,
    )


def add_table(view: pb.View, table: Table) -> None:
    view.game_id, view.table, view.rated = table.game_id, table.name, table.is_rated
    for name, games in table.wins.items():
        view.wins.add(name=name, games=games)
    for person in table.spectators:
        if not person.is_claim:  # Its name is a player's.
            view.spectators.append(person.name)
        if person.wants_seat:
            (view.claims if person.is_claim else view.wanting_seats).append(person.name)
    for motion, name, yes, no, needed in table.ballots():
        view.ballots.add(motion=motion, name=name, yes=yes, no=no, needed=needed)


def add_clocks(view: pb.View, clocks: Clocks) -> None:
    def show(on: pb.View | pb.Player | pb.Prompt | pb.Ballot, *seconds: float | None) -> None:
        if running := [left for left in seconds if left is not None]:
            on.time_left.FromMilliseconds(round(min(running) * 1000))

    view.paused = clocks.paused
    show(view, clocks.decision)
    people = [(view.players[seat], waits) for seat, waits in clocks.players.items()]
    people += [(each, clocks.expected.get(each.name, Waits())) for each in view.expected]
    for player, waits in people:
        show(player, waits.away, waits.hurried)
        if waits.away_for is not None:
            player.away_for.FromMilliseconds(round(waits.away_for * 1000))
    for ballot in view.ballots:
        show(ballot, clocks.ballots.get((ballot.motion, ballot.name)))
    if view.HasField("prompt"):
        show(view.prompt, clocks.decision, clocks.players.get(view.seat, Waits()).hurried)
