"""Reads moves, offers and house rules from a page's forms. Any text at all may come."""

from google.protobuf.message import DecodeError
from starlette.datastructures import QueryParams

from elf import v1 as pb
from elf_web.errors import Mistake
from elf_words.house_rules import SETTINGS
from elf_words.language import _
from elf_words.refusals import REFUSALS

PASS = pb.Move(pass_turn=pb.PassTurn())


def number(text: str | None) -> int | None:
    text = (text or "").strip()
    return int(text) if text.isdecimal() and len(text) < 10 else None


def read_move(view: pb.View, fields: QueryParams) -> pb.Move:
    """Raises `Mistake`. A deal may still have the wrong number of cards."""
    seats, stones = len(view.players), view.settings.stones
    if view.phase == pb.PHASE_PREDICT:
        return pb.Move(predict=pb.Predict(stones=_numbers(fields, seats, stones)))
    if view.phase == pb.PHASE_DEAL and view.prompt.drawn:
        return pb.Move(deal=pb.Deal(seats=_numbers(fields, stones, seats - 1)))
    if view.phase == pb.PHASE_DEAL:
        counts = enumerate(_numbers(fields, seats, stones))
        return pb.Move(deal=pb.Deal(seats=[seat for seat, n in counts for _card in range(n)]))
    for move in view.prompt.choices:
        side_fits = not move.HasField("play") or move.play.side == number(fields.get("side"))
        if side_fits and choice_of(move) == fields.get("choice", "").removesuffix("-all"):
            return move
    raise Mistake(_(REFUSALS[pb.REASON_ILLEGAL_MOVE]))


def choice_of(move: pb.Move) -> str:
    """How a form names one of a prompt's choices. A card's side is a field of its own."""
    match move.WhichOneof("kind"):
        case "play":
            return card_choice(move.play.card)
        case "award":
            return str(move.award.seat)
        case "challenge":
            challenge = move.challenge
            return str(challenge.from_seat) if challenge.HasField("from_seat") else "middle"
    return "pass"


def card_choice(card: pb.Card) -> str:
    return f"{card.rank}-{card.suit}"


def pile_of(move: pb.Move, piles: list[list[pb.Card]]) -> list[pb.Card] | None:
    """The first that has the move's card."""
    return next((pile for pile in piles if choice_of(move) in map(card_choice, pile)), None)


def read_settings(fields: QueryParams) -> pb.Settings:
    settings = pb.Settings()
    for setting in SETTINGS:
        value = number(fields.get(setting.field, "").strip() or "0")
        if value is None or value not in setting.values:
            raise Mistake(f"{_(setting.label)}: {setting.choices()}")
        setting.set(settings, value)
    return settings


def offer_code(offer: pb.Offer) -> str:
    return offer.SerializeToString(deterministic=True).hex()


def read_offer(code: str) -> pb.Offer:
    """An empty offer, which the rules refuse, if that is no offer's code."""
    try:
        return pb.Offer.FromString(bytes.fromhex(code))
    except (ValueError, DecodeError):
        return pb.Offer()


def _numbers(fields: QueryParams, count: int, highest: int) -> list[int]:
    read = [number(text or "0") for text in fields.getlist("n")]
    numbers = [each for each in read if each is not None and each <= highest]
    if not len(numbers) == len(read) == count:
        raise Mistake(_("Each number must be from 0 to {highest}.").format(highest=highest))
    return numbers
