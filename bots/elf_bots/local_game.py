"""Strategies play one game in this process, on the server's rules and redaction."""

from collections.abc import Sequence
from typing import Protocol

from elf import v1 as pb
from elf_bots import turn
from elf_bots.names import seat_name
from elf_bots.strategy import Strategy
from elf_rules import Game


def new_game(settings: pb.Settings, seats: int, seed: bytes) -> Game:
    players = [pb.RecordedPlayer(name=seat_name(seat), bot=True) for seat in range(seats)]
    return Game(settings, players, seed)


class Viewable(Protocol):
    def view(self, seat: int) -> pb.View: ...
    def events(self, seat: int, after: int) -> Sequence[pb.Event]: ...


class LocalSeat:
    """Gives a strategy in this process what its seat may know of a game."""

    def __init__(self, game: Viewable, seat: int, strategy: Strategy) -> None:
        self._game = game
        self._seat = seat
        self._strategy = strategy
        # Events cost more than the rest of a move, so only a strategy that reads them gets them.
        self._observes = getattr(strategy.observe, "__func__", None) is not Strategy.observe
        self._last_event = 0

    def catch_up(self) -> None:
        if self._observes and (events := self._game.events(self._seat, self._last_event)):
            self._last_event = events[-1].number
            turn.tell(self._strategy, events)

    def decide(self) -> pb.Move:
        self.catch_up()
        return turn.ask(self._strategy, self._game.view(self._seat))


def play_local_game(settings: pb.Settings, strategies: Sequence[Strategy], seed: bytes) -> Game:
    game = new_game(settings, len(strategies), seed)
    seats = [LocalSeat(game, seat, strategy) for seat, strategy in enumerate(strategies)]
    while waiting := game.waiting_for():
        game.apply(waiting[0], seats[waiting[0]].decide())
    for seat in seats:
        seat.catch_up()
    return game
