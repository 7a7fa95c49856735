"""A game without a server, for tournaments, look-ahead and replays."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Self

from elf import v1 as pb
from elf_rules import legal, offers
from elf_rules.actions import read_move
from elf_rules.facts import Fact, Passed, Played
from elf_rules.lookahead import UNKNOWN_MOVE, copy_state, shallow_copy, state_that_fits
from elf_rules.redact import events
from elf_rules.redact.events import Versions
from elf_rules.redact.records import make_record
from elf_rules.redact.views import Person, game_view
from elf_rules.state import MadeMove, State


@lru_cache(8192, typed=True)
def _shared_versions(fact: Played | Passed, made_by: pb.MadeBy.ValueType) -> Versions:
    """Nearly all events of a long game are these, and a message of its own takes a kilobyte."""
    return Versions(events.what_everyone_learns(fact, made_by), {})


class Game:
    """One game, on the same rules and the same redaction as the server's.

    `players` gives each seat's name, or a `RecordedPlayer`. `seed` is 32 bytes.
    """

    def __init__(
        self, settings: pb.Settings, players: Sequence[str | pb.RecordedPlayer], seed: bytes
    ) -> None:
        people = [Person(p) if isinstance(p, str) else Person(p.name, p.bot) for p in players]
        self._begin(State(settings, len(players), seed), people)

    @classmethod
    def from_view(
        cls,
        view: pb.View,
        seed: bytes,
        events: Iterable[pb.Event] = (),
        predictions: Sequence[Sequence[int]] = (),
    ) -> "Game":
        """A game in which the viewer would see just this. `seed` draws the cards that they do not.

        With their `events`, played cards lie under the deck, as they must. The others have
        predicted the default, unless `predictions` has a guess for each seat.
        """
        people = [
            Person(
                p.name,
                p.bot,
                p.ready,
                p.connected,
                p.stand_in,
                p.hurried,
                hears_offers=p.hears_offers,
            )
            for p in view.players
        ]
        game = cls.__new__(cls)
        game._begin(state_that_fits(view, seed, events, predictions), people)
        return game

    def copy(self) -> Self:
        """No move in one changes the other."""
        copy = shallow_copy(self)
        copy._state = copy_state(self._state)
        return copy

    __copy__ = copy

    def __deepcopy__(self, _: object) -> "Game":
        return self.copy()

    def _begin(self, state: State, people: list[Person]) -> None:
        self._state, self._people = state, people
        self._events = [Versions(events.started(self._state, self._people), {})]
        # Many games are played with nobody reading the events, so they are built when asked for.
        self._untold: list[tuple[list[Fact], pb.MadeBy.ValueType]] = []

    def waiting_for(self) -> list[int]:
        """The seats that must decide now. It is empty when the game is over."""
        return legal.waiting_for(self._state)

    def apply(
        self, seat: int, move: pb.Move, made_by: pb.MadeBy.ValueType = pb.MADE_BY_PLAYER
    ) -> None:
        """Makes the move, or raises `Refusal` and changes nothing."""
        self._apply(MadeMove(seat, read_move(move), made_by))

    def make_offer(self, seat: int, offer: pb.Offer) -> int:
        """Takes its `to_seat`, `give` and `ask`, and gives its id. Or raises `Refusal`."""
        offers.check_offer(self.view(), seat, offer)
        offered = self._state.pacts.make(seat, offer, len(self._state.moves))
        self._note([offered], pb.MADE_BY_UNSPECIFIED)
        return offered.offer.id

    def answer_offer(self, seat: int, offer_id: int, accept: bool) -> None:
        """Accepts or declines an offer, or withdraws the seat's own. Or raises `Refusal`."""
        self._check_seat(seat)
        pacts = self._state.pacts
        if offers.check_answer(
            self.view(), seat, offers.find_offer(pacts.offers, offer_id), accept
        ):
            answered = pacts.answer(seat, offer_id, accept, len(self._state.moves))
            self._note([answered], pb.MADE_BY_UNSPECIFIED)

    def hear_offers(self, seat: int, hears: bool = True) -> None:
        """Says in everyone's view whether that seat answers offers."""
        self._check_seat(seat)
        self._people[seat] = replace(self._people[seat], hears_offers=hears)  # Copies share it.

    def view(self, seat: int | None = None) -> pb.View:
        """What that seat may know, with its prompt and choices. A spectator has no seat."""
        self._check_seat(seat)
        return game_view(self._state, self._people, seat)

    def events(self, seat: int | None = None, after: int = 0) -> Sequence[pb.Event]:
        """That seat's events with a number above `after`. The first is `started`."""
        self._check_seat(seat)
        for facts, made_by in self._untold:
            self._events += (self._versions(fact, made_by) for fact in facts)
        self._untold.clear()
        copies, after = pb.WatchResponse().events, max(after, 0)
        for number, (public, by_seat) in enumerate(self._events[after:], after + 1):
            copies.append(public if seat is None else by_seat.get(seat, public))
            copies[-1].number = number
        return copies

    def record(self) -> pb.GameRecord:
        """The record of the finished game."""
        if UNKNOWN_MOVE in self._state.moves[:1]:
            raise ValueError("A game that was made from a view has no record: its past is unknown.")
        return make_record(self._state, self._people)

    def _apply(self, move: MadeMove) -> None:
        legal.check(self._state, move.seat, move.action)
        self._note(self._state.perform(move), move.made_by)

    def _note(self, facts: list[Fact], made_by: pb.MadeBy.ValueType) -> None:
        self._untold.append((facts, made_by))

    def _versions(self, fact: Fact, made_by: pb.MadeBy.ValueType) -> Versions:
        if isinstance(fact, (Played, Passed)):
            return _shared_versions(fact, made_by)
        return events.of_fact(self._state, fact, made_by)

    def _check_seat(self, seat: int | None) -> None:
        if seat is not None and not 0 <= seat < len(self._people):
            raise ValueError(f"There is no seat {seat} among {len(self._people)} players.")
