"""Strategies play one game in this process, on the server's rules and redaction."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from typing import Protocol

from elf import v1 as pb
from elf_bots import turn
from elf_bots.names import seat_name
from elf_bots.strategy import Strategy, hears_offers, overrides
from elf_rules import Game, Refusal, offers


def new_game(settings: pb.Settings, seats: int, seed: bytes) -> Game:
    players = [pb.RecordedPlayer(name=seat_name(seat), bot=True) for seat in range(seats)]
    return Game(settings, players, seed)


class Playable(Protocol):
    def view(self, seat: int | None = None) -> pb.View: ...
    def make_offer(self, seat: int, offer: pb.Offer) -> int: ...
    def answer_offer(self, seat: int, offer_id: int, accept: bool) -> None: ...
    def events(self, seat: int, after: int) -> Sequence[pb.Event]: ...


class LocalSeat:
    """Gives a strategy in this process what its seat may know of a game."""

    def __init__(self, game: Playable, seat: int, strategy: Strategy) -> None:
        self._game = game
        self._seat = seat
        self._strategy = strategy
        # Events cost more than the rest of a move, so only a strategy that reads them gets them.
        self._observes = overrides(strategy, "observe")
        self._makes_offers = overrides(strategy, "make_offer")
        self.hears_offers = hears_offers(strategy)
        self._last_event = 0

    def catch_up(self) -> None:
        if self._observes and (events := self._game.events(self._seat, self._last_event)):
            self._last_event = events[-1].number
            turn.tell(self._strategy, events)

    def decide(self, get_answers: Callable[[], None] = lambda: None) -> pb.Move:
        """If the strategy makes an offer first, `get_answers` is called."""
        view = self.look()
        if self._makes_offers and (offer := turn.ask_for_offer(self._strategy, view)):
            with suppress(Refusal):  # A command has just bound itself otherwise.
                self._game.make_offer(self._seat, offer)
            get_answers()
            view = self.look()
        while True:
            move = turn.ask(self._strategy, view)
            try:
                for offer in offers.endangered(view, move):
                    self._game.answer_offer(self._seat, offer.id, accept=False)
            except Refusal:  # It has just been accepted.
                view = self.look()
            else:
                return move

    def answer(self, offer: pb.Offer) -> None:
        accept = turn.ask_for_answer(self._strategy, self.look(), offer)
        with suppress(Refusal):  # A command was quicker.
            self._game.answer_offer(self._seat, offer.id, accept)

    def look(self) -> pb.View:
        self.catch_up()
        return self._game.view(self._seat)


def answers_due(game: Playable, hearing: Collection[int]) -> Iterator[tuple[int, pb.Offer]]:
    """Who of these seats must answer which offer, clockwise from its maker, while it is open."""
    for place, offer in enumerate((view := game.view()).offers):
        for seat in offers.addressees(view, offer):
            if seat in hearing and offer.state == pb.OFFER_STATE_OPEN:
                yield seat, offer
                now = game.view().offers[place : place + 1]
                if not now or now[0].id != offer.id or now[0].state != pb.OFFER_STATE_OPEN:
                    break


def play_local_game(settings: pb.Settings, strategies: Sequence[Strategy], seed: bytes) -> Game:
    game = new_game(settings, len(strategies), seed)
    seats = [LocalSeat(game, seat, strategy) for seat, strategy in enumerate(strategies)]
    hearing = [number for number, seat in enumerate(seats) if seat.hears_offers]
    for number in hearing:
        game.hear_offers(number)

    def get_answers() -> None:
        for number, offer in answers_due(game, hearing):
            seats[number].answer(offer)

    while waiting := game.waiting_for():
        game.apply(waiting[0], seats[waiting[0]].decide(get_answers))
    for seat in seats:
        seat.catch_up()
    return game
