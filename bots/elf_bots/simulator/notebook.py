"""From the events and views of a real game to a position."""

from elf import v1 as pb
from elf_bots.simulator import memory, rules
from elf_bots.simulator.position import (
    LOWEST,
    NOBODY,
    VALUES,
    Pair,
    Position,
    Seat,
    table_for,
)
from elf_rules import outlook


class Notebook:
    """The memory comes from the events, and all else from the view.

    So events that are missing, or that no game could have had, spoil only the memory.
    """

    def __init__(self) -> None:
        self._unread: list[pb.Event] = []
        self._last_number = 0
        self._position: Position | None = None

    def add(self, event: pb.Event) -> None:
        """Several seats may share a notebook, for it reads only what is public, and that once."""
        if event.HasField("started"):
            self._unread, self._last_number, self._position = [], 0, None
        if event.made_by and not 0 < event.number <= self._last_number:
            self._unread.append(event)
            self._last_number = event.number

    def position(self, view: pb.View) -> Position:
        """As the view's seat knows it. The next call changes it."""
        if self._position is None or len(self._position.seats) != len(view.players):
            self._position = new_position(view.settings)
        position = self._position
        _drop_draft(position)
        for event in self._unread:
            _follow(position, event)
        self._unread.clear()
        _copy_table(position, view)
        _copy_duel(position, view)
        copy_own(position, view)
        return position


def new_position(settings: pb.Settings) -> Position:
    seats = range(settings.seats)
    position = Position(
        table_for(settings), [Seat() for _ in seats], [[Pair() for _ in seats] for _ in seats]
    )
    rules.start(position)
    return position


def _drop_draft(position: Position) -> None:
    if position.table.phase == pb.PHASE_DEAL:
        for seat in position.seats:
            seat.dealt = 0
    position.table.parts = 0


def _follow(position: Position, event: pb.Event) -> None:
    table, kind = position.table, event.WhichOneof("kind") or "passed"
    table.turn = getattr(event, kind).seat
    match kind:
        case "dealt":
            table.round, table.challenger = event.dealt.round, table.turn
            for receiver, count in enumerate(event.dealt.counts):
                if count:
                    rules.deal(position, receiver, count)
        case "challenged":
            rules.challenge(position, holder_in(event.challenged))
        case "played":
            rules.play(position, event.played.card.value, event.played.side == pb.SIDE_FOR)
        case "passed":
            rules.pass_turn(position)
        case "awarded":
            rules.award(position, event.awarded.to_seat)


def holder_in(message: pb.Challenge | pb.Challenged | pb.Duel) -> int:
    return message.from_seat if message.HasField("from_seat") else NOBODY


def _copy_table(position: Position, view: pb.View) -> None:
    table = position.table
    table.phase, table.round, table.deck_size = view.phase, view.round, view.deck_size
    table.challenger = view.challenger if view.HasField("challenger") else NOBODY
    table.turn = view.turn if view.HasField("turn") else NOBODY
    table.middle = view.middle - (view.HasField("duel") and holder_in(view.duel) == NOBODY)
    for number, stones in enumerate(outlook.stones_after(view, None)):
        seat = position.seats[number]
        seat.cards = view.players[number].hand_size
        if seat.stones != stones:
            seat.stones = stones
            memory.note_stones(position, number)


def _copy_duel(position: Position, view: pb.View) -> None:
    table, duel = position.table, view.duel
    table.holder = holder_in(duel)
    table.defender = duel.defender if duel.HasField("defender") else NOBODY
    table.total_for, table.total_against = duel.total_for, duel.total_against
    table.plays = len(duel.plays)
    table.last_player = duel.plays[-1].seat if duel.plays else NOBODY


def copy_own(position: Position, view: pb.View) -> None:
    """The secrets of the view's seat."""
    table, own = position.table, position.seats[view.seat]
    own.has_predicted, own.hand = bool(view.prediction), [0] * VALUES
    for card in view.hand:
        own.hand[card.value - LOWEST] += 1
    for other, pair in enumerate(position.pairs[view.seat]):
        pair.predicted = view.prediction[other] if view.prediction else 0
    if view.HasField("prompt"):
        table.turn = view.seat
    if drawn := view.prompt.drawn:
        table.drawn[: table.n] = sorted((card.value for card in drawn), reverse=True)
