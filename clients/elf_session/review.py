"""What a review and a hint say to the player."""

from elf import v1 as pb
from elf_bots.review.findings import Advice, Review, Verdict
from elf_words.language import _
from elf_words.offers import breach_warning
from elf_words.review import move_words, percent, reason_words
from elf_words.text import Line, Span, fill, line


def advice_words(view: pb.View, advice: Advice) -> Line:
    move, reason = move_words(view, advice.move), reason_words(view, advice.reason)
    return fill(_("Hint: {move}. {reason}"), move=move, reason=reason)


def verdict_words(verdict: Verdict) -> list[Line]:
    """What was played, and any better move with its reason."""
    view, played = verdict.view, move_words(verdict.view, verdict.played)
    text = _("Round {round}, move {number}: {move}. Your chance after it: {chance}.")
    if verdict.played.HasField("predict"):
        text = _("Before the first round: {move}. Your chance after it: {chance}.")
    chance = percent(verdict.win_chance)
    lines = [fill(text, round=view.round, number=verdict.number, move=played, chance=chance)]
    if better := verdict.better:
        text_line = fill(
            _("Better: {move} ({chance}). {reason}"),
            move=move_words(view, better.move),
            chance=Span(percent(better.win_chance), "strong"),
            reason=reason_words(view, better.reason),
        )
        # A pass breaks nothing by itself, so it counts as if a card had just been played.
        breach = breach_warning(view, better.move, last_card=verdict.number)
        lines.append(line(text_line, " ", Span(breach, "warning")) if breach else text_line)
    return lines


def seat_review(review: Review, seat: int) -> list[tuple[str, list[Line]]]:
    """The headings of a seat's review, each with its sentences."""
    prediction = review.predictions[seat]
    sound = [] if prediction.better else [[Span(_("The expert finds nothing clearly better."))]]
    lapses = [text for verdict in review.costliest[seat] for text in verdict_words(verdict)]
    none = [[Span(_("No decision cost you much, by what you could know."))]]
    return [
        (_("The prediction"), verdict_words(prediction) + sound),
        (_("The costliest decisions"), lapses or none),
    ]
