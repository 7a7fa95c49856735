"""Reads moves, offers and house rules from a page's forms. Any text at all may come."""

from typing import TypeVar

from google.protobuf.message import DecodeError, Message
from starlette.datastructures import QueryParams

from elf import v1 as pb
from elf_session.errors import Mistake
from elf_session.selection import Selection
from elf_words.house_rules import SETTINGS
from elf_words.language import _

Kind = TypeVar("Kind", bound=Message)


def number(text: str | None) -> int | None:
    text = (text or "").strip()
    return int(text) if text.isdecimal() and len(text) < 10 else None


def select(selection: Selection, name: str, value: str) -> None:
    """Takes what was done to one control of templates/table/decision.html."""
    presets = {
        "keep": selection.keep_all,
        "even": selection.share_evenly,
        "out": selection.stay_out,
    }
    if (index := number(name)) is not None:
        selection.set_number(index, number(value) or 0)
    elif name == "side":
        selection.select_side(pb.SIDE_FOR if value == "for" else pb.SIDE_AGAINST)
    elif value in presets:
        presets[value]()
    for move in selection.view.prompt.choices:
        if (name, value) == ("choice", choice_of(move)) and move.play.side in (0, selection.side):
            selection.select(move)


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


def read_settings(fields: QueryParams) -> tuple[pb.Settings, list[str]]:
    """Also gives the names of those that were sent."""
    settings, sent = pb.Settings(), [setting for setting in SETTINGS if setting.field in fields]
    for setting in sent:
        value = number(fields[setting.field])
        if value is None or value not in setting.values:
            raise Mistake(f"{_(setting.label)}: {setting.choices()}")
        setting.set(settings, value)
    return settings, [setting.field for setting in sent]


def encode(message: Message) -> str:
    return message.SerializeToString(deterministic=True).hex()


def decode(kind: type[Kind], code: str) -> Kind:
    """An empty one, which the rules refuse, if that is no such code."""
    try:
        return kind.FromString(bytes.fromhex(code))
    except (ValueError, DecodeError):
        return kind()
