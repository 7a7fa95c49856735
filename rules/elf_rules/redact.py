"""Builds every view, event and record. A secret leaves through here or not at all.

Each message starts empty, and gains only what its viewer may know. Nothing is copied and then
cleaned, so a secret added to the state stays hidden until a line here reveals it.

Protobuf messages that are encoded and joined read as one. That lets the parts that never change,
such as a card in a hand, be encoded once.
"""

from collections.abc import Collection, Iterable, Sequence
from functools import cache, lru_cache
from typing import Protocol

from elf import v1 as pb
from elf_rules import facts, legal
from elf_rules.actions import Action, move_message
from elf_rules.cards import FACES, card_message
from elf_rules.duel import Duel
from elf_rules.refusal import Refusal
from elf_rules.state import State, Step

RECORD_FORMAT = 1


class Person(Protocol):
    """What everyone knows about whoever has a seat or watches."""

    name: str
    bot: bool
    ready: bool
    connected: bool
    stand_in: bool
    hurried: bool
    has_left: bool


# Views


def add_players(to: pb.View | pb.Table, people: Sequence[Person], state: State | None) -> None:
    add = to.players.add
    for seat, who in enumerate(people):
        known = _flags(who.bot, who.ready, who.connected, who.stand_in, who.hurried)
        if state is not None:
            predicted = bool(state.predictions[seat])
            known += _holdings(state.stones[seat], len(state.hands[seat]), predicted)
        player = add()
        player.MergeFromString(known)
        player.name = who.name


def add_game(view: pb.View, state: State, seat: int | None) -> None:
    """Adds the game as that seat sees it. A spectator has no seat."""
    _add_what_everyone_knows(view, state)
    if seat is not None:
        _add_what_one_seat_knows(view, state, seat)


def _add_what_everyone_knows(view: pb.View, state: State) -> None:
    view.settings.CopyFrom(state.settings)
    view.commitment = state.commitment
    view.phase = state.phase
    view.middle = state.middle
    view.deck_size = len(state.deck)
    view.round = state.round
    if state.challenger is not None:
        view.challenger = state.challenger
    if state.turn is not None:
        view.turn = state.turn
    if state.duel is not None:
        _add_duel(view.duel, state.duel)
    if state.result is not None:
        view.result.CopyFrom(state.result)


def _add_duel(to: pb.Duel, duel: Duel) -> None:
    to.SetInParent()
    to.MergeFromString(b"".join(map(_duel_play, duel.plays)))
    to.total_for = duel.total_for
    to.total_against = duel.total_against
    if duel.from_seat is not None:
        to.from_seat = duel.from_seat
    if duel.defender is not None:
        to.defender = duel.defender


def _add_what_one_seat_knows(view: pb.View, state: State, seat: int) -> None:
    hand = b"".join([_IN_HAND[card] for card in state.hands[seat]])
    view.MergeFromString(_own(seat, state.predictions[seat]) + hand)
    if prompt_id := legal.prompt_id(state, seat):
        prompt = view.prompt
        prompt.id = prompt_id
        choices = b"".join(map(_choice, legal.choices(state, seat)))
        prompt.MergeFromString(_default(legal.default_action(state, seat)) + choices)
        if state.phase == pb.PHASE_DEAL and state.settings.sighted_deal:
            prompt.drawn.extend(map(card_message, state.deck[: state.n]))


_IN_HAND = [pb.View(hand=[card_message(card)]).SerializeToString() for card in range(len(FACES))]


@cache
def _flags(bot: bool, ready: bool, connected: bool, stand_in: bool, hurried: bool) -> bytes:
    return pb.Player(
        bot=bot, ready=ready, connected=connected, stand_in=stand_in, hurried=hurried
    ).SerializeToString()


@cache
def _holdings(stones: int, cards: int, predicted: bool) -> bytes:
    return pb.Player(stones=stones, hand_size=cards, has_predicted=predicted).SerializeToString()


@cache
def _duel_play(play: facts.Played) -> bytes:
    message = pb.DuelPlay(seat=play.seat, card=card_message(play.card), side=play.side)
    return pb.Duel(plays=[message]).SerializeToString()


@lru_cache(4096)
def _own(seat: int, prediction: tuple[int, ...]) -> bytes:
    return pb.View(seat=seat, prediction=prediction).SerializeToString()


@lru_cache(4096)
def _default(action: Action) -> bytes:
    return pb.Prompt(default_move=move_message(action)).SerializeToString()


@cache
def _choice(action: Action) -> bytes:
    return pb.Prompt(choices=[move_message(action)]).SerializeToString()


# Events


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

    def between(self, after: int, upto: int, viewer: int | None) -> bytes:
        """The viewer's events with these numbers, as an encoded `WatchResponse`."""
        events = self._public[after:upto]
        if viewer is not None and (own := self._private.get(viewer)):
            events = list(map(own.get, range(after, after + len(events)), events))
        return b"".join(events)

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
            self._confide(event, hearers)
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
                self._tell(_open_event(fact, made_by))

    def _predicted(self, fact: facts.Predicted, made_by: pb.MadeBy.ValueType) -> None:
        predicted = pb.Predicted(seat=fact.seat, first_challenger=fact.first_challenger)
        event = pb.Event(made_by=made_by, predicted=predicted)
        self._tell(event)
        event.predicted.stones.extend(fact.stones)
        self._confide(event, [self._viewers[fact.seat]])

    def _dealt(self, fact: facts.Dealt, made_by: pb.MadeBy.ValueType) -> None:
        shares: list[list[int]] = [[] for _ in self._viewers]
        for card, receiver in sorted(zip(fact.cards, fact.receivers, strict=True)):
            shares[receiver].append(card)
        dealt = pb.Dealt(seat=fact.seat, round=fact.round, counts=map(len, shares))
        public = pb.Event(made_by=made_by, dealt=dealt)
        self._tell(public)
        for seat, share in enumerate(shares):
            if not share and seat != fact.seat:
                continue
            event = pb.Event()
            event.CopyFrom(public)
            event.dealt.MergeFromString(b"".join([_DEALT[card] for card in share]))
            if seat == fact.seat:
                event.dealt.seats.extend(fact.receivers)
                if self._sighted_deal:
                    event.dealt.drawn.extend(map(card_message, fact.cards))
            self._confide(event, [self._viewers[seat]])

    def _tell(self, event: pb.Event) -> None:
        self._public.append(_numbered(event, len(self._public) + 1))

    def _confide(self, event: pb.Event, viewers: Iterable[int]) -> None:
        """These viewers get this in place of the last event."""
        encoded = _numbered(event, len(self._public))
        for viewer in viewers:
            self._private.setdefault(viewer, {})[len(self._public) - 1] = encoded


_DEALT = [pb.Dealt(cards=[card_message(card)]).SerializeToString() for card in range(len(FACES))]


def _numbered(event: pb.Event, number: int) -> bytes:
    response = pb.WatchResponse()
    copy = response.events.add()
    copy.CopyFrom(event)
    copy.number = number
    return response.SerializeToString()


@lru_cache(4096, typed=True)
def _open_event(
    fact: facts.Challenged | facts.Played | facts.Passed | facts.DuelEnded | facts.Awarded,
    made_by: pb.MadeBy.ValueType,
) -> pb.Event:
    """The event of a fact with no secret in it."""
    match fact:
        case facts.Challenged(seat, from_seat):
            challenged = pb.Challenged(seat=seat, from_seat=from_seat)
            return pb.Event(made_by=made_by, challenged=challenged)
        case facts.Played(seat, card, side):
            played = pb.Played(seat=seat, card=card_message(card), side=side)
            return pb.Event(made_by=made_by, played=played)
        case facts.Passed(seat):
            return pb.Event(made_by=made_by, passed=pb.Passed(seat=seat))
        case facts.DuelEnded(winner, side, total_for, total_against):
            ended = pb.DuelEnded(
                winner=winner, side=side, total_for=total_for, total_against=total_against
            )
            return pb.Event(duel_ended=ended)
        case facts.Awarded(seat, to_seat, from_seat):
            awarded = pb.Awarded(seat=seat, to_seat=to_seat, from_seat=from_seat)
            return pb.Event(made_by=made_by, awarded=awarded)


# Records


def make_record(state: State, people: Sequence[Person]) -> pb.GameRecord:
    """Every move, and the seed. It holds every secret, so there is none before the end."""
    if state.result is None:
        raise Refusal(pb.REASON_GAME_NOT_OVER, "The game is not over, so it has no record yet.")
    record = pb.GameRecord(
        format_version=RECORD_FORMAT,
        settings=state.settings,
        players=[pb.RecordedPlayer(name=person.name, bot=person.bot) for person in people],
        commitment=state.commitment,
        result=state.result,
    )
    record.MergeFromString(b"".join(map(_recorded, state.steps)))
    return record


@lru_cache(4096)
def _recorded(step: Step) -> bytes:
    move = pb.RecordedMove(seat=step.seat, move=move_message(step.action), made_by=step.made_by)
    return pb.GameRecord(moves=[move]).SerializeToString()
