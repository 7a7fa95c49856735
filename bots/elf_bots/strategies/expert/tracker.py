"""Follows a game by its events."""

from elf import v1 as pb
from elf_bots.strategies.expert.position import AWARD, CHALLENGE, DEAL, DUEL, Position, holder_in
from elf_rules.cards import VALUES, new_deck

_PHASES = {"dealt": DEAL, "challenged": CHALLENGE, "played": DUEL, "passed": DUEL, "awarded": AWARD}


def card_values(settings: pb.Settings) -> tuple[int, ...]:
    return tuple(VALUES[card] for card in new_deck(settings.deck, settings.stones))


class Tracker:
    """In `position`, hands and deck have the right sizes, but their values mean nothing."""

    def __init__(self, settings: pb.Settings, first_challenger: int) -> None:
        self.values = card_values(settings)
        self.position = Position(settings, list(self.values), first_challenger)
        self.returned: list[list[int]] = []  # By round: the cards that went under the deck.

    def expects(self, event: pb.Event) -> bool:
        """Whether this move can come next. After a power cut, a server may tell some again."""
        position, kind = self.position, event.WhichOneof("kind") or ""
        return (
            _PHASES.get(kind) == position.phase
            and getattr(event, kind).seat == position.turn
            and (position.phase != DUEL or bool(position.hands[position.turn]))
        )

    def follow(self, event: pb.Event) -> None:
        position = self.position
        match event.WhichOneof("kind"):
            case "dealt":
                position.deal(list(enumerate(event.dealt.counts)))
            case "challenged":
                position.challenge(holder_in(event.challenged))
            case "played":
                position.hands[position.turn][0] = event.played.card.value
                position.play(0, event.played.side == pb.SIDE_FOR)
            case "passed":
                position.pass_turn()
            case "awarded":
                self.returned.append(position.played)
                position.award(event.awarded.to_seat)
