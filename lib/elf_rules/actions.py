"""A move inside the rules: hashable, and free of all that a `Move` message may carry besides."""

from functools import lru_cache
from typing import NamedTuple

from elf import v1 as pb
from elf_rules.cards import card_message, read_card
from elf_rules.refusal import Refusal


class Action(NamedTuple):
    """`kind` is the field that is set in `Move`, and `numbers` is what that field holds.

    predict: stones by seat · deal: receivers · challenge: the holder, or nothing for the middle ·
    play: card and side · pass_turn: nothing · award: the receiver
    """

    kind: str
    numbers: tuple[int, ...] = ()


PASS = Action("pass_turn")
CHALLENGE_MIDDLE = Action("challenge")
_SHORT_BYTES = 12  # A card and its side.


def read_move(move: pb.Move) -> Action:
    """Most moves are one of a few hundred short ones, which are read only once."""
    encoded = move.SerializeToString()
    return _read_short(encoded) if len(encoded) <= _SHORT_BYTES else _read(move)


@lru_cache(4096)
def _read_short(encoded: bytes) -> Action:
    return _read(pb.Move.FromString(encoded))


def _read(move: pb.Move) -> Action:
    match move.WhichOneof("kind"):
        case "pass_turn":
            return PASS
        case "play":
            return Action("play", (read_card(move.play.card), move.play.side))
        case "predict":
            return Action("predict", tuple(move.predict.stones))
        case "deal":
            return Action("deal", tuple(move.deal.seats))
        case "challenge" if move.challenge.HasField("from_seat"):
            return Action("challenge", (move.challenge.from_seat,))
        case "challenge":
            return CHALLENGE_MIDDLE
        case "award":
            return Action("award", (move.award.seat,))
    raise Refusal(
        pb.REASON_EMPTY_MOVE,
        "The move is empty. Set one of predict, deal, challenge, play, pass_turn and award, "
        "even if that message has no fields.",
    )


@lru_cache(4096)
def move_message(action: Action) -> pb.Move:
    """It is shared: copy it, and never change it."""
    numbers = action.numbers
    match action.kind:
        case "predict":
            return pb.Move(predict=pb.Predict(stones=numbers))
        case "deal":
            return pb.Move(deal=pb.Deal(seats=numbers))
        case "challenge":
            return pb.Move(challenge=pb.Challenge(from_seat=numbers[0] if numbers else None))
        case "play":
            side = pb.Side.ValueType(numbers[1])
            return pb.Move(play=pb.Play(card=card_message(numbers[0]), side=side))
        case "award":
            return pb.Move(award=pb.Award(seat=numbers[0]))
        case _:
            return pb.Move(pass_turn=pb.PassTurn())
