"""What a guest can do at a table. A page names one of these in its field `do`."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

from starlette.datastructures import QueryParams

from elf import v1 as pb
from elf_session import intents
from elf_session.errors import Mistake
from elf_session.evening import Evening
from elf_session.likely_offers import likely_offers, takes_offers
from elf_session.outbox import Sending
from elf_session.selection import Selection
from elf_web.evenings import GuestEvening
from elf_web.table import forms
from elf_words.language import _


@dataclass
class Hand:
    """What one tab acts with."""

    own: GuestEvening
    sheet: str  # What is open above the table, as NAME or NAME:DETAIL.

    @property
    def evening(self) -> Evening:
        return self.own.evening

    def is_in_game(self, fields: QueryParams) -> bool:
        return fields.get("game") == self.evening.sitting.latest.game_id

    def in_game(self, fields: QueryParams) -> Evening:
        """What was meant for one game must not land in the next."""
        if not self.is_in_game(fields):
            raise Mistake(_("That came too late: the game is over."))
        return self.evening

    def selection(self, fields: QueryParams) -> Selection | None:
        """If the tap was for its prompt. A late one must not change the next."""
        selection = self.evening.sitting.selection
        is_current = selection and selection.view.prompt.id == forms.number(fields.get("prompt"))
        return selection if is_current and self.is_in_game(fields) else None


Action: TypeAlias = Callable[[Hand, QueryParams], Sending | None]
ACTIONS: dict[str, Action] = {}


def action(function: Action) -> Action:
    ACTIONS[function.__name__] = function
    return function


@action
def select(hand: Hand, fields: QueryParams) -> None:
    if selection := hand.selection(fields):
        forms.select(selection, fields.get("name", ""), fields.get("value", ""))
        hand.evening.redraw()


@action
def hint(hand: Hand, fields: QueryParams) -> Sending | None:
    return (
        asyncio.create_task(intents.ask_for_hint(hand.evening)) if hand.selection(fields) else None
    )


@action
def move(hand: Hand, fields: QueryParams) -> Sending:
    """The button has the whole move. What is selected by now does not matter."""
    evening, guest = hand.in_game(fields), hand.own.guest
    phase, prompt = evening.sitting.latest.phase, forms.number(fields.get("prompt")) or 0
    code, _colon, stay_out = fields.get("value", "").partition(":")
    sending = evening.make_move(prompt, forms.decode(pb.Move, code), bool(stay_out))
    if phase not in guest.helped:
        guest.helped.append(phase)
        hand.own.save()
    return sending


@action
def join_in(hand: Hand, _fields: QueryParams) -> None:
    hand.evening.sitting.join_in()


@action
def skip(hand: Hand, _fields: QueryParams) -> None:
    hand.evening.sitting.skip_ahead()


@action
def sheet(hand: Hand, fields: QueryParams) -> None:
    """The likeliest offer is selected once, and stays so while the game goes on."""
    hand.sheet, view = fields.get("value", ""), hand.evening.sitting.latest
    if hand.sheet == "offer" and takes_offers(view) and (likely := likely_offers(view)):
        hand.sheet += ":" + forms.encode(likely[0])
    elif hand.sheet == "move":
        hand.sheet += ":" + hand.own.issue_pass()


@action
def vote(hand: Hand, fields: QueryParams) -> Sending:
    way, motion, name = [*fields.get("value", "").split(":", 2), "", ""][:3]
    known = pb.Motion.ValueType(forms.number(motion) or 0)
    return intents.vote(hand.in_game(fields), known, name, way == "yes")


@action
def sit(hand: Hand, _fields: QueryParams) -> Sending:
    return intents.ask_for_seat(hand.evening)


@action
def ready(hand: Hand, fields: QueryParams) -> Sending:
    return intents.set_ready(hand.in_game(fields), fields.get("value") != "no")


@action
def hurry(hand: Hand, fields: QueryParams) -> Sending:
    return intents.hurry(hand.in_game(fields))


@action
def say(hand: Hand, fields: QueryParams) -> Sending:
    to = list(filter(None, fields.getlist("to")))
    return intents.say(hand.evening, fields.get("text", "").strip(), to, fields.get("id", ""))


@action
def offer(hand: Hand, fields: QueryParams) -> Sending:
    round, _colon, code = fields.get("value", "").partition(":")
    made, id = forms.decode(pb.Offer, code), fields.get("id", "")
    return intents.make_offer(hand.in_game(fields), forms.number(round) or 0, made, id)


@action
def accept(hand: Hand, fields: QueryParams) -> Sending:
    return intents.answer_offer(hand.in_game(fields), forms.number(fields.get("value")) or 0, True)


@action
def decline(hand: Hand, fields: QueryParams) -> Sending:
    return intents.answer_offer(hand.in_game(fields), forms.number(fields.get("value")) or 0, False)


@action
def settings(hand: Hand, fields: QueryParams) -> Sending:
    return intents.change_rules(hand.in_game(fields), *forms.read_settings(fields))


@action
def add_bot(hand: Hand, fields: QueryParams) -> Sending:
    return intents.add_bot(hand.in_game(fields), fields.get("value", ""))


@action
def remove_bot(hand: Hand, fields: QueryParams) -> Sending:
    return intents.remove_bot(hand.in_game(fields), fields.get("value", ""))


@action
def level(hand: Hand, fields: QueryParams) -> Sending:
    return intents.set_level(hand.in_game(fields), fields.get("value", ""))


@action
def rematch(hand: Hand, fields: QueryParams) -> Sending | None:
    return intents.rematch(hand.evening) if hand.is_in_game(fields) else None


@action
def leave(hand: Hand, _fields: QueryParams) -> Sending:
    return asyncio.create_task(hand.evening.leave(bots_play_on=True))
