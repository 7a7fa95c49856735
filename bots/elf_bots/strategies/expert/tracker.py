"""Follows a game by its events."""

from typing import NamedTuple

from elf import v1 as pb
from elf_bots.strategies.expert import steps
from elf_bots.strategies.expert.notes import Notes
from elf_bots.strategies.expert.position import (
    AWARD,
    CHALLENGE,
    DEAL,
    DUEL,
    NOBODY,
    Position,
    holder_in,
)
from elf_bots.strategies.expert.steps import Step
from elf_rules.cards import VALUES, new_deck

_PHASES = {"dealt": DEAL, "challenged": CHALLENGE, "played": DUEL, "passed": DUEL, "awarded": AWARD}


def card_values(settings: pb.Settings) -> tuple[int, ...]:
    return tuple(VALUES[card] for card in new_deck(settings.deck, settings.stones))


class Deed(NamedTuple):
    """A step that a player chose, in a position where they hold a typical hand."""

    position: Position
    step: Step


class Tracker:
    """In `position`, hands and deck have the right sizes, but their values are made up."""

    def __init__(self, settings: pb.Settings, first_challenger: int) -> None:
        self._values = sorted(card_values(settings))
        self.position = Position(settings, self._values[:], first_challenger)
        self.notes = Notes(self.position)
        self.returned: list[list[int]] = []  # By round: the cards that went under the deck.
        self.deeds: list[list[Deed]] = [[] for _ in range(settings.seats)]  # By seat.
        self.absent = [False] * settings.seats  # The clock or the stand-in made their last move.

    def expects(self, event: pb.Event) -> bool:
        """Whether this move can come next. After a power cut, a server may tell some again."""
        position, kind = self.position, event.WhichOneof("kind") or ""
        return (
            _PHASES.get(kind) == position.phase
            and getattr(event, kind).seat == position.turn
            and (position.phase != DUEL or bool(position.hands[position.turn]))
        )

    def follow(self, event: pb.Event) -> None:
        position, seat = self.position, self.position.turn
        hand, values = position.hands[seat], self._values
        hand[:] = [values[len(values) * (2 * i + 1) // (2 * len(hand))] for i in range(len(hand))]
        step = self._step(event, hand)
        self.absent[seat] = event.made_by != pb.MADE_BY_PLAYER
        if not self.absent[seat]:
            self.deeds[seat].append(Deed(position.copy(), step))
        if step.kind == steps.AWARDS:
            self.returned.append(position.played)
        if step.kind == steps.DEALS:  # A step cannot say every deal exactly.
            self.notes.take_down(position, step)
            position.deal(list(enumerate(event.dealt.counts)))
        else:
            self.notes.follow(position, step)

    def _step(self, event: pb.Event, hand: list[int]) -> Step:
        """A card that is played is first put into the hand, for the one most like it."""
        match event.WhichOneof("kind"):
            case "dealt":
                dealer, counts = event.dealt.seat, event.dealt.counts
                others = [seat for seat, count in enumerate(counts) if count and seat != dealer]
                return Step(steps.DEALS, others[0] if len(others) == 1 else NOBODY, counts[dealer])
            case "challenged":
                return Step(steps.CHALLENGES, holder_in(event.challenged))
            case "played":
                value, helps = event.played.card.value, event.played.side == pb.SIDE_FOR
                place = min(range(len(hand)), key=lambda place: abs(hand[place] - value))
                hand[place] = value
                hand.sort()
                kind = steps.PLAYS_FOR if helps else steps.PLAYS_AGAINST
                return Step(kind, NOBODY, hand.index(value))
            case "awarded":
                return Step(steps.AWARDS, event.awarded.to_seat)
        return Step(steps.PASSES)
