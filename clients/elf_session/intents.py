"""What a person can do at a table, beside selecting and making a move.

Each raises `Mistake` at once, or gives a `Sending`. Doing one twice does no more than doing it
once: it says what shall be, or has a `request_id`. So a page may send again what may be lost.
"""

import asyncio
from collections.abc import Sequence
from functools import partial

from elf import v1 as pb
from elf_rules.names import chat_line, player_name
from elf_sdk import Refused
from elf_session.errors import Mistake, refusal_is_mistake
from elf_session.evening import Evening
from elf_session.outbox import Sending
from elf_session.review import advice_words, advise
from elf_session.sitting import Sitting
from elf_session.tables import STRATEGIES
from elf_words.language import _
from elf_words.refusals import REFUSALS


def say(evening: Evening, text: str, to: Sequence[str] = (), request_id: str = "") -> Sending:
    with refusal_is_mistake():
        text = chat_line(text)  # A very long one would not even be refused.
    return evening.outbox.send(text, lambda: evening.talking_seat.say(text, to, request_id))


def make_offer(evening: Evening, round: int, offer: pb.Offer, request_id: str = "") -> Sending:
    call = partial(evening.stream.seat.make_offer, round, offer, request_id)
    return evening.outbox.send(_("your offer"), call)


def answer_offer(evening: Evening, offer_id: int, accept: bool) -> Sending:
    call = partial(evening.stream.seat.answer_offer, offer_id, accept)
    return evening.outbox.send(_("accept") if accept else _("decline"), call)


def set_ready(evening: Evening, ready: bool = True) -> Sending:
    """In a game, this takes the seat back from the stand-in."""
    seat, me = evening.stream.seat, evening.sitting.me
    is_news = me is not None and (me.ready != ready or evening.wants_ready is not None)
    evening.wants_ready = ready if is_news else None

    async def call() -> None:
        try:
            if ready:
                await evening.seat_bots()  # Or the game might start without them.
            await seat.set_ready(ready)
        except BaseException:
            evening.wants_ready = None
            raise

    return evening.outbox.send(_("ready") if ready else _("not ready"), call)


def hurry(evening: Evening) -> Sending:
    seat = evening.stream.seat

    async def call() -> None:
        await seat.hurry()
        evening.notify(_("Whoever the table is waiting for now has a countdown."))

    return evening.outbox.send(_("hurry"), call)


def ask_for_seat(evening: Evening) -> Sending:
    evening.place.watch = False
    evening.keeper.save()
    return evening.outbox.send(_("Sit down"), evening.stream.seat.ask_for_seat)


def vote(evening: Evening, motion: pb.Motion.ValueType, name: str, yes: bool = True) -> Sending:
    seat = evening.stream.seat

    async def call() -> None:
        try:
            await seat.vote(name, motion, yes)
        except Refused as refused:
            if refused.reason != pb.REASON_NO_SUCH_PLAYER:  # Then others have settled it.
                raise

    return evening.outbox.send(_("your vote"), call)


def change_rules(evening: Evening, settings: pb.Settings, only: Sequence[str]) -> Sending:
    """Changes those fields, and keeps what others have done to the rest meanwhile."""
    seat = evening.stream.seat

    async def call() -> None:
        if only:
            await seat.change_settings(settings, only)

    return evening.outbox.send(_("House rules"), call)


def add_bot(evening: Evening, name: str) -> Sending:
    """`Bots.next_name` gives a name."""
    with refusal_is_mistake():
        evening.bots.add(player_name(name), _waiting_table(evening.sitting))
    return evening.outbox.send(_("add bot"), evening.seat_bots)


def remove_bot(evening: Evening, name: str) -> Sending:
    _waiting_table(evening.sitting)
    return evening.outbox.send(_("remove bot"), evening.bots.remove(name))


def set_level(evening: Evening, level: str) -> Sending:
    _waiting_table(evening.sitting)
    if level not in STRATEGIES:
        raise Mistake(_("One of: {words}.").format(words=", ".join(map(_, STRATEGIES))))
    evening.place.level = level
    evening.keeper.save()

    async def call() -> None:
        await evening.bots.pause()
        await evening.seat_bots()

    return evening.outbox.send(_("bot level"), call)


def rematch(evening: Evening) -> Sending:
    return evening.outbox.send(_("rematch"), partial(evening.go_to_rematch, evening.stream))


async def ask_for_hint(evening: Evening) -> None:
    """Selects the move that the expert would make in the person's place."""
    sitting = evening.sitting
    if (selection := sitting.selection) and sitting.is_against_bots:
        advice = await asyncio.to_thread(advise, selection.view, list(sitting.events))
        selection.select(advice.move, advice_words(selection.view, advice))
        evening.redraw()


def _waiting_table(sitting: Sitting) -> pb.View:
    if sitting.latest.phase != pb.PHASE_WAITING or not sitting.me:
        raise Mistake(_("That works only before the game starts."))
    if sitting.latest.rated:
        raise Mistake(_(REFUSALS[pb.REASON_RATED]))
    return sitting.latest
