"""What a guest can do at a table. A page names one of these in its field `do`."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Protocol, TypeAlias

from starlette.datastructures import QueryParams

from elf import v1 as pb
from elf_bots.review.reviewer import advise
from elf_rules.offers import check_offer
from elf_sdk import Refused
from elf_session.review import advice_words
from elf_web import seating
from elf_web.errors import Mistake
from elf_web.guests import Guest, Place
from elf_web.site import Site
from elf_web.table import forms
from elf_web.table.feed import Feed
from elf_web.table.scene import is_against_bots
from elf_words.decisions import deal_problem
from elf_words.language import _
from elf_words.likely_offers import likely_offers, takes_offers
from elf_words.tables import STRATEGIES
from elf_words.text import Text


@dataclass
class Choices:
    """What the guest has chosen in one tab."""

    prompt: int = 0  # The one that `selected` is for.
    selected: pb.Move | Mistake | None = None
    answered: int = 0  # A view that is already on its way may still show this prompt.
    out_of_round: int = 0  # They pass for the rest of this round's duel.
    sheet: str = ""
    selects_out: bool = False  # The selected pass is for the whole duel.
    hint: Text = ""
    is_imposed: bool = False  # The page must show `selected`, whatever is selected there.

    def select(self, view: pb.View, selected: pb.Move | Mistake, hint: Text = "") -> None:
        self.prompt, self.selected = view.prompt.id, selected
        self.hint, self.selects_out = hint, False


class Actor(Protocol):
    site: Site
    guest: Guest
    place: Place
    choices: Choices
    following: Feed | None

    async def seat_bots(self, view: pb.View) -> None: ...


Action: TypeAlias = Callable[[Actor, Feed, QueryParams], Awaitable[None]]
ACTIONS: dict[str, Action] = {}


def action(function: Action) -> Action:
    ACTIONS[function.__name__] = function
    return function


@action
async def select(tab: Actor, feed: Feed, fields: QueryParams) -> None:
    if view := _asking(feed, fields):
        try:
            tab.choices.select(view, forms.read_move(view, fields))
        except Mistake as mistake:
            tab.choices.select(view, mistake)
        tab.choices.selects_out = fields.get("choice") == "pass-all"


@action
async def preset(tab: Actor, feed: Feed, fields: QueryParams) -> None:
    if (view := _asking(feed, fields)) and view.phase == pb.PHASE_DEAL:
        keep = pb.Move(deal=pb.Deal(seats=[view.seat] * view.settings.stones))
        tab.choices.select(
            view, keep if fields.get("value") == "keep" else view.prompt.default_move
        )
        tab.choices.is_imposed = True


@action
async def hint(tab: Actor, feed: Feed, fields: QueryParams) -> None:
    if (view := _asking(feed, fields)) and is_against_bots(view):
        advice = await asyncio.to_thread(advise, view, list(feed.events))
        tab.choices.select(view, advice.move, advice_words(view, advice))
        tab.choices.is_imposed = True


@action
async def move(tab: Actor, feed: Feed, fields: QueryParams) -> None:
    if not (view := _asking(feed, fields)) or tab.choices.answered == view.prompt.id:
        return
    chosen = forms.read_move(view, fields)
    if chosen.HasField("deal") and (problem := deal_problem(view, chosen.deal.seats)):
        raise Mistake(problem)
    tab.choices.answered = view.prompt.id
    if fields.get("choice") == "pass-all":
        tab.choices.out_of_round = view.round
    await feed.seat.act(view.prompt.id, chosen)
    if view.phase not in tab.guest.helped:
        tab.guest.helped.append(view.phase)
        tab.site.guests.save(tab.guest)


@action
async def rejoin_duel(tab: Actor, _feed: Feed, _fields: QueryParams) -> None:
    tab.choices.out_of_round = 0


@action
async def skip(_tab: Actor, feed: Feed, _fields: QueryParams) -> None:
    feed.move_on(everything=True)


@action
async def sheet(tab: Actor, feed: Feed, fields: QueryParams) -> None:
    """The likeliest offer is selected once, and stays so while the game goes on."""
    tab.choices.sheet, view = fields.get("value", ""), feed.pace.latest
    if tab.choices.sheet == "offer" and takes_offers(view) and (likely := likely_offers(view)):
        tab.choices.sheet += ":" + forms.offer_code(likely[0])


@action
async def ready(tab: Actor, feed: Feed, fields: QueryParams) -> None:
    """In a game, this takes the seat back from the stand-in."""
    await tab.seat_bots(feed.pace.latest)  # Or the game might start without them.
    await feed.seat.set_ready(fields.get("value") != "no")


@action
async def hurry(_tab: Actor, feed: Feed, _fields: QueryParams) -> None:
    await feed.seat.hurry()
    raise Mistake(_("Whoever the table is waiting for now has a countdown."))


@action
async def say(tab: Actor, feed: Feed, fields: QueryParams) -> None:
    if text := fields.get("text", "").strip():
        await (tab.following or feed).seat.say(text, list(filter(None, fields.getlist("to"))))


@action
async def offer(_tab: Actor, feed: Feed, fields: QueryParams) -> None:
    view, made = feed.pace.latest, forms.read_offer(fields.get("offer", ""))
    round = forms.number(fields.get("round")) or 0
    check_offer(view, view.seat, made, round)
    await feed.seat.make_offer(round, made)


@action
async def accept(_tab: Actor, feed: Feed, fields: QueryParams) -> None:
    await feed.seat.answer_offer(forms.number(fields.get("value")) or 0, True)


@action
async def decline(_tab: Actor, feed: Feed, fields: QueryParams) -> None:
    await feed.seat.answer_offer(forms.number(fields.get("value")) or 0, False)


@action
async def settings(_tab: Actor, feed: Feed, fields: QueryParams) -> None:
    await feed.seat.change_settings(forms.read_settings(fields))


@action
async def add_bot(tab: Actor, feed: Feed, _fields: QueryParams) -> None:
    if _is_waiting(feed):
        tab.site.bots.add(tab.guest, tab.place, feed.pace.latest)
        await tab.seat_bots(feed.pace.latest)


@action
async def remove_bot(tab: Actor, feed: Feed, fields: QueryParams) -> None:
    if _is_waiting(feed) and (name := fields.get("value", "")) in tab.place.bots:
        await tab.site.bots.unseat(tab.guest, tab.place, [name], for_good=True)


@action
async def level(tab: Actor, feed: Feed, fields: QueryParams) -> None:
    if _is_waiting(feed) and (wanted := fields.get("value", "")) in STRATEGIES:
        tab.place.level = wanted
        await tab.site.bots.pause(tab.place)
        tab.site.guests.save(tab.guest)
        await tab.seat_bots(feed.pace.latest)


@action
async def rematch(tab: Actor, feed: Feed, _fields: QueryParams) -> None:
    try:
        seat = await feed.seat.rematch()
    except Refused as refused:
        if refused.reason not in (pb.REASON_GAME_STARTED, pb.REASON_TABLE_FULL):
            raise
        seat = await feed.seat.rematch(spectator=True)
    tab.place.table, tab.place.watch = seat.table, False
    tab.place.bots = dict.fromkeys(tab.place.bots, "")
    tab.site.guests.move(tab.guest, tab.place, seat.token)


@action
async def leave(tab: Actor, _feed: Feed, _fields: QueryParams) -> None:
    async def go() -> None:
        async with tab.site.connect() as connection:
            await seating.leave(tab.site, connection, tab.guest, tab.place)
            if tab.following:
                await connection.seat(tab.following.seat.token).leave()

    await asyncio.shield(go())  # It outlasts the tab, which ends as the place does.


def _asking(feed: Feed, fields: QueryParams) -> pb.View | None:
    """The view, if the form is for its prompt. A late tap must not answer the next."""
    view = feed.pace.latest
    is_current = fields.get("prompt") == f"{view.game_id}-{view.prompt.id}"
    return view if view.prompt.id and is_current else None


def _is_waiting(feed: Feed) -> bool:
    return feed.pace.latest.phase == pb.PHASE_WAITING and feed.pace.latest.HasField("seat")
