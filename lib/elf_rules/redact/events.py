"""What a viewer may know of what has happened."""

from collections.abc import Sequence
from typing import NamedTuple

from elf import v1 as pb
from elf_rules import facts
from elf_rules.cards import card_message
from elf_rules.redact.views import Person
from elf_rules.state import State


class Versions(NamedTuple):
    """One event, as everyone gets it, and as those get it who may know more."""

    public: pb.Event
    by_seat: dict[int, pb.Event]


# In the game


def started(state: State, people: Sequence[Person]) -> pb.Event:
    event = pb.Started(
        settings=state.settings,
        players=[person.name for person in people],
        commitment=state.commitment,
        deck_size=len(state.deck),
    )
    return pb.Event(started=event)


def of_fact(state: State, fact: facts.Fact, made_by: pb.MadeBy.ValueType) -> Versions:
    versions = Versions(what_everyone_learns(fact, made_by), {})

    def only_for(seat: int) -> pb.Event:
        if seat not in versions.by_seat:
            versions.by_seat[seat] = pb.Event()
            versions.by_seat[seat].CopyFrom(versions.public)
        return versions.by_seat[seat]

    match fact:
        case facts.Predicted(seat, stones):
            only_for(seat).predicted.stones.extend(stones)
        case facts.Dealt(dealer, _, cards, receivers):
            for card, receiver in sorted(zip(cards, receivers, strict=True)):
                only_for(receiver).dealt.cards.append(card_message(card))
            only_for(dealer).dealt.seats.extend(receivers)
            if state.settings.sighted_deal:
                only_for(dealer).dealt.drawn.extend(map(card_message, cards))
    return versions


def what_everyone_learns(fact: facts.Fact, made_by: pb.MadeBy.ValueType) -> pb.Event:
    match fact:
        case facts.Predicted(seat, _, first_challenger):
            predicted = pb.Predicted(seat=seat, first_challenger=first_challenger)
            return pb.Event(made_by=made_by, predicted=predicted)
        case facts.Dealt(seat, round, _, receivers, players):
            counts = map(receivers.count, range(players))
            return pb.Event(made_by=made_by, dealt=pb.Dealt(seat=seat, round=round, counts=counts))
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
        case facts.Offered(offer):
            return pb.Event(offered=pb.Offered(offer=offer))
        case facts.Answered(offer_id, seat, accept):
            return pb.Event(answered=pb.Answered(offer_id=offer_id, seat=seat, accept=accept))
        case facts.Settled(offer_id, seat, outcome):
            return pb.Event(settled=pb.Settled(offer_id=offer_id, seat=seat, outcome=outcome))
        case facts.Finished(result):
            return pb.Event(finished=pb.Finished(result=result))


# At a table


def joined(person: Person, seat: int | None) -> pb.Event:
    event = pb.Joined(name=person.name, seat=seat, bot=person.bot, ready=person.ready)
    event.claim = person.is_claim
    return pb.Event(joined=event)


def left(person: Person, seat: int | None, timed_out: bool) -> pb.Event:
    event = pb.Left(name=person.name, seat=seat, timed_out=timed_out, claim=person.is_claim)
    return pb.Event(left=event)


def voted(voter: Person, motion: pb.Motion.ValueType, name: str, yes: bool) -> pb.Event:
    return pb.Event(voted=pb.Voted(voter=voter.name, motion=motion, name=name, yes=yes))


def decided(motion: pb.Motion.ValueType, name: str, carried: bool) -> pb.Event:
    return pb.Event(decided=pb.Decided(motion=motion, name=name, carried=carried))


def returned(person: Person, admitted_by: Sequence[str]) -> pb.Event:
    return pb.Event(returned=pb.Returned(name=person.name, admitted_by=admitted_by))


def settings_changed(person: Person, settings: pb.Settings) -> pb.Event:
    return pb.Event(settings_changed=pb.SettingsChanged(name=person.name, settings=settings))


def presence(person: Person, seat: int, connected: bool) -> pb.Event:
    event = pb.Presence(
        seat=seat,
        name=person.name,
        ready=person.ready,
        connected=connected,
        stand_in=person.stand_in,
        hurried=person.hurried,
        has_left=person.has_left,
    )
    return pb.Event(presence=event)


def said(
    people: Sequence[Person],
    name: str,
    seat: int | None,
    text: str,
    to: list[int],
    remark: pb.Remark.ValueType = pb.REMARK_UNSPECIFIED,
) -> Versions:
    """With seats in `to` it is a whisper. All see it happen; sender and receivers get its text."""
    names = [people[receiver].name for receiver in to]
    heard = pb.Event(said=pb.Said(name=name, seat=seat, to=names, text=text, remark=remark))
    if not to:
        return Versions(heard, {})
    seen = pb.Event(said=pb.Said(name=name, seat=seat, to=names))
    return Versions(seen, {hearer: heard for hearer in [seat, *to] if hearer is not None})
