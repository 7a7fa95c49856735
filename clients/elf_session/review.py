"""The review and the hint: working them out without holding up the screen, and what they say."""

import asyncio
import time
from collections.abc import AsyncIterator, Iterable, Sequence
from contextlib import asynccontextmanager
from importlib import import_module

from elf import v1 as pb
from elf_bots.review.findings import Advice, Review, Verdict
from elf_words.language import _
from elf_words.names import name_span, names_of
from elf_words.offers import breach_warning
from elf_words.review import move_words, percent, reason_words, replay_move_words
from elf_words.text import Line, Span, fill, line

SLICE_SECONDS, REST_SECONDS = 0.004, 0.002  # In a rest, the keys and other tables get their turn.


class Turns:
    """All slow work that shares one of these takes one slice at a time, in the order of asking."""

    def __init__(self) -> None:
        self._lock = asyncio.Lock()

    @asynccontextmanager
    async def take(self) -> AsyncIterator[None]:
        async with self._lock:
            await asyncio.sleep(REST_SECONDS)
            yield

    async def in_slices(self, steps: Iterable[object]) -> None:
        steps, is_done = iter(steps), False
        while not is_done:
            async with self.take():
                until = time.monotonic() + SLICE_SECONDS
                is_done = all(time.monotonic() < until for _step in steps)


async def review_of(
    record: pb.GameRecord, seats: Iterable[int] | None = None, turns: Turns | None = None
) -> Review:
    await asyncio.to_thread(import_module, "elf_bots.review.reviewer")  # NumPy takes a moment.
    from elf_bots.review.reviewer import reviewing

    await (turns or Turns()).in_slices(reviewing(record, review := Review([], {}, {}), seats))
    return review


def advise(view: pb.View, events: Sequence[pb.Event]) -> Advice:
    from elf_bots.review import reviewer  # Call it in a thread, for the same reason.

    return reviewer.advise(view, events)


def advice_words(view: pb.View, advice: Advice) -> Line:
    move, reason = move_words(view, advice.move), reason_words(view, advice.reason)
    return fill(_("Hint: {move}. {reason}"), move=move, reason=reason)


def verdict_words(verdict: Verdict, is_own: bool) -> list[Line]:
    """What was played, and any better move with its reason. `is_own` if its player reads it."""
    view, name = verdict.view, name_span(names_of(verdict.view), verdict.view.seat)
    texts = (
        _("Round {round}, move {number}: {move}. Your chance after it: {chance}."),
        _("Round {round}, move {number}: {move}. Chance for {name} after it: {chance}."),
    )
    if verdict.played.HasField("predict"):
        texts = (
            _("Before the first round: {move}. Your chance after it: {chance}."),
            _("Before the first round: {move}. Chance for {name} after it: {chance}."),
        )
    played = fill(
        texts[0] if is_own else texts[1],
        round=view.round,
        number=verdict.number,
        move=replay_move_words(view, verdict.played, is_own, was_made=True),
        name=name,
        chance=percent(verdict.win_chance),
    )
    if not (better := verdict.better):
        return [played]
    advice = fill(
        _("Better: {move} ({chance}). {reason}"),
        move=replay_move_words(view, better.move, is_own, was_made=False),
        chance=Span(percent(better.win_chance), "strong"),
        reason=reason_words(view, better.reason, is_own),
    )
    # A pass breaks nothing by itself, so it counts as if a card had just been played.
    if breach := breach_warning(view, better.move, last_card=verdict.number):
        breach = breach if is_own else _("This breaks the word of {name}.").format(name=name.text)
        advice = line(advice, " ", Span(breach, "warning"))
    return [played, advice]


def seat_review(review: Review, seat: int, is_own: bool) -> list[tuple[str, list[Line]]]:
    """The headings of a seat's review, each with its sentences."""
    prediction = review.predictions[seat]
    sound = [] if prediction.better else [[Span(_("The expert finds nothing clearly better."))]]
    lapses = [text for each in review.costliest[seat] for text in verdict_words(each, is_own)]
    none = fill(
        _("No decision cost you much, by what you could know.")
        if is_own
        else _("No decision cost {name} much, by what they could know."),
        name=name_span(names_of(prediction.view), seat),
    )
    return [
        (_("The prediction"), verdict_words(prediction, is_own) + sound),
        (_("The costliest decisions"), lapses or [none]),
    ]
