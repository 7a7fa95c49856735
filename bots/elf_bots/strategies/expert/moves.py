"""Turns a step into the move that the server takes."""

from elf import v1 as pb
from elf_bots.strategies.expert import steps
from elf_bots.strategies.expert.position import NOBODY, Position
from elf_bots.strategies.expert.steps import Step


def as_move(step: Step, view: pb.View) -> pb.Move:
    match step.kind:
        case steps.DEALS:
            return pb.Move(deal=pb.Deal(seats=_receivers(step, view)))
        case steps.CHALLENGES:
            holder = None if step.seat == NOBODY else step.seat
            return pb.Move(challenge=pb.Challenge(from_seat=holder))
        case steps.PASSES:
            return pb.Move(pass_turn=pb.PassTurn())
        case steps.AWARDS:
            return pb.Move(award=pb.Award(seat=step.seat))
    side = pb.SIDE_FOR if step.kind == steps.PLAYS_FOR else pb.SIDE_AGAINST
    return pb.Move(play=pb.Play(card=view.hand[step.number], side=side))


def _receivers(step: Step, view: pb.View) -> list[int]:
    receivers = [seat for seat, count in step.shares(Position.seen_in(view)) for _ in range(count)]
    if drawn := view.prompt.drawn:  # Our share comes first, so it gets the highest cards.
        places = sorted(range(len(drawn)), key=lambda place: -drawn[place].value)
        return [seat for _, seat in sorted(zip(places, receivers, strict=True))]
    return receivers
