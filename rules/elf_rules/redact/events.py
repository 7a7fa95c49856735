"""What a viewer may know of what has happened."""

from collections.abc import Collection, Iterable, Sequence
from functools import cache, lru_cache

from elf import v1 as pb
from elf_rules import facts
from elf_rules.cards import Card, card_message
from elf_rules.redact.views import Person
from elf_rules.redact.wire import nester
from elf_rules.state import State

_PAGE_EVENTS = 2048
_PAGE_BYTES = 256 * 1024


class Story:
    """A table's events: each as everyone sees it, and again for those who may know more.

    A viewer is any number that stays with one person. Seats will not do, because they shift
    before the start and a whisper must not pass to whoever takes the seat or the name.
    """

    def __init__(self) -> None:
        self._public: list[bytes] = []  # Each is an encoded response with one event.
        self._private: dict[int, dict[int, bytes]] = {}  # By viewer, then by index.
        self._viewers: Sequence[int] = ()  # By seat, from the start.
        self._sighted_deal = False

    def __len__(self) -> int:
        return len(self._public)

    def page(self, after: int, viewer: int | None) -> tuple[bytes, int]:
        """The viewer's next events as an encoded `WatchResponse`, and the number of the last."""
        events = self._public[after : after + _PAGE_EVENTS]
        own = None if viewer is None else self._private.get(viewer)
        if own and next(reversed(own)) >= after:  # Most pages begin after the last private event.
            events = list(map(own.get, range(after, after + len(events)), events))
        while len(page := b"".join(events)) > _PAGE_BYTES:
            del events[len(events) // 2 :]
        return page, after + len(events)

    def joined(self, person: Person, seat: int | None) -> None:
        joined = pb.Joined(name=person.name, seat=seat, bot=person.bot, ready=person.ready)
        self._tell(pb.Event(joined=joined))

    def left(self, person: Person, seat: int | None, timed_out: bool) -> None:
        self._tell(pb.Event(left=pb.Left(name=person.name, seat=seat, timed_out=timed_out)))

    def presence(self, person: Person, seat: int, connected: bool) -> None:
        presence = pb.Presence(
            seat=seat,
            name=person.name,
            ready=person.ready,
            connected=connected,
            stand_in=person.stand_in,
            hurried=person.hurried,
            has_left=person.has_left,
        )
        self._tell(pb.Event(presence=presence))

    def said(
        self, person: Person, seat: int | None, text: str, to: list[str], hearers: Collection[int]
    ) -> None:
        """With names in `to` it is a whisper, and only the `hearers` get its text."""
        event = pb.Event(said=pb.Said(name=person.name, seat=seat, to=to))
        if to:
            self._tell(event)
            event.said.text = text
            self._confide(event.SerializeToString(), hearers)
        else:
            event.said.text = text
            self._tell(event)

    def started(self, state: State, people: Sequence[Person], viewers: Sequence[int]) -> None:
        self._viewers = viewers
        self._sighted_deal = state.settings.sighted_deal
        started = pb.Started(
            settings=state.settings,
            players=[person.name for person in people],
            commitment=state.commitment,
            deck_size=len(state.deck),
        )
        self._tell(pb.Event(started=started))

    def moved(self, outcome: Iterable[facts.Fact], made_by: pb.MadeBy.ValueType) -> None:
        for fact in outcome:
            if isinstance(fact, facts.Predicted):
                self._predicted(fact, made_by)
            elif isinstance(fact, facts.Dealt):
                self._dealt(fact, made_by)
            elif isinstance(fact, facts.Finished):
                self._tell(pb.Event(finished=pb.Finished(result=fact.result)))
            else:
                self._add(_open_event(fact, made_by))

    def _predicted(self, fact: facts.Predicted, made_by: pb.MadeBy.ValueType) -> None:
        predicted = pb.Predicted(seat=fact.seat, first_challenger=fact.first_challenger)
        event = pb.Event(made_by=made_by, predicted=predicted)
        self._tell(event)
        event.predicted.stones.extend(fact.stones)
        self._confide(event.SerializeToString(), [self._viewers[fact.seat]])

    def _dealt(self, fact: facts.Dealt, made_by: pb.MadeBy.ValueType) -> None:
        shares: list[list[Card]] = [[] for _ in self._viewers]
        for card, receiver in sorted(zip(fact.cards, fact.receivers, strict=True)):
            shares[receiver].append(card)
        head = pb.Event(made_by=made_by).SerializeToString()
        counts = map(len, shares)
        public = pb.Dealt(seat=fact.seat, round=fact.round, counts=counts).SerializeToString()
        self._add(head + _as_dealt(public))
        for seat, share in enumerate(shares):
            own = b"".join(map(_dealt_card, share))
            if seat == fact.seat:
                drawn = map(card_message, fact.cards if self._sighted_deal else ())
                own += pb.Dealt(seats=fact.receivers, drawn=drawn).SerializeToString()
            if own:
                self._confide(head + _as_dealt(public + own), [self._viewers[seat]])

    def _tell(self, event: pb.Event) -> None:
        self._add(event.SerializeToString())

    def _add(self, event: bytes) -> None:
        self._public.append(_as_event(_number(len(self._public) + 1) + event))

    def _confide(self, event: bytes, viewers: Iterable[int]) -> None:
        """These viewers get this in place of the last event."""
        number = len(self._public)
        encoded = _as_event(_number(number) + event)
        for viewer in viewers:
            self._private.setdefault(viewer, {})[number - 1] = encoded


_as_event = nester(pb.WatchResponse, "events")
_as_dealt = nester(pb.Event, "dealt")


@lru_cache(4096)
def _number(number: int) -> bytes:
    return pb.Event(number=number).SerializeToString()


@cache
def _dealt_card(card: Card) -> bytes:
    return pb.Dealt(cards=[card_message(card)]).SerializeToString()


@lru_cache(4096, typed=True)
def _open_event(
    fact: facts.Challenged | facts.Played | facts.Passed | facts.DuelEnded | facts.Awarded,
    made_by: pb.MadeBy.ValueType,
) -> bytes:
    """The event of a fact with no secret in it."""
    match fact:
        case facts.Challenged(seat, from_seat):
            challenged = pb.Challenged(seat=seat, from_seat=from_seat)
            event = pb.Event(made_by=made_by, challenged=challenged)
        case facts.Played(seat, card, side):
            played = pb.Played(seat=seat, card=card_message(card), side=side)
            event = pb.Event(made_by=made_by, played=played)
        case facts.Passed(seat):
            event = pb.Event(made_by=made_by, passed=pb.Passed(seat=seat))
        case facts.DuelEnded(winner, side, total_for, total_against):
            ended = pb.DuelEnded(
                winner=winner, side=side, total_for=total_for, total_against=total_against
            )
            event = pb.Event(duel_ended=ended)
        case facts.Awarded(seat, to_seat, from_seat):
            awarded = pb.Awarded(seat=seat, to_seat=to_seat, from_seat=from_seat)
            event = pb.Event(made_by=made_by, awarded=awarded)
    return event.SerializeToString()
