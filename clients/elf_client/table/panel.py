"""The panel beneath the board: what is going on, and what the player is asked."""

from typing import TypeAlias

from elf import v1 as pb
from elf_client.questions.duel import DuelTurn
from elf_client.questions.question import Question
from elf_client.table.large import boxes
from elf_client.table.offer_menu import OfferMenu
from elf_client.table.scene import Scene
from elf_client.ui.text import aimed, pad, paragraphs, rule, unstyled, window, wrap
from elf_session.likely_offers import offers_to_answer
from elf_words import status
from elf_words.cards import by_value, hand_line, pile_span
from elf_words.house_rules import describe_settings
from elf_words.language import _
from elf_words.offers import round_offers, view_offer_line
from elf_words.result import tally
from elf_words.text import Line, Span, Text, join, line

PANEL_LINES = 4  # Kept free, so that the log does not jump from move to move.
MOST_PACTS = 4
ALWAYS, URGENT, USEFUL, HELPFUL, SPARE = range(5)  # Where room is short, the last go first.
Block: TypeAlias = tuple[int, list[Line]]


def draw_panel(scene: Scene, width: int, room: int, large: bool) -> list[Line]:
    """A rule with labels, and as much as fits in `room` lines, that rule included."""
    view, question = scene.view, scene.question
    if view.phase == pb.PHASE_WAITING:
        heading, blocks = _waiting(scene, width)
    else:
        turn: Text = Span(_("Your turn"), "chosen") if question else status.waiting_for(view)
        left = status.time_left(view, scene.age, own=bool(question))
        menu = Span(scene.offer_menu.heading(), "alert") if scene.offer_menu else ""
        labels: list[Text] = [menu, turn, Span(left, "warning") if left else ""]
        error = status.error_now(view, short=width < 76 or bool(menu))
        heading = rule(width, join(" · ", filter(None, labels)), error)
        blocks = _playing(scene, width, room - 1, large)
    for rank in (SPARE, HELPFUL, USEFUL, URGENT):
        for block in reversed([block for block in blocks if block[0] == rank]):
            if sum(len(lines) for _rank, lines in blocks) >= room:
                blocks.remove(block)
    lines = [text for _rank, part in blocks for text in part]
    least = min(PANEL_LINES + 3 * large, room - 2) if view.phase != pb.PHASE_WAITING else 0
    return [heading, *pad(lines, max(len(lines), least))]


def _playing(scene: Scene, width: int, room: int, large: bool) -> list[Block]:
    view, question = scene.view, scene.question

    def block(rank: int, text: Text, style: str = "") -> Block:
        text = Span(unstyled(text), style) if style else text
        return rank, wrap(text, width) if unstyled(text) else []

    blocks = [block(USEFUL, status.duel_score(view))] if view.HasField("duel") else []
    if scene.offer_menu:
        return [*blocks, *_menu(scene.offer_menu, width, room), block(SPARE, _hand(view))]
    incoming = offers_to_answer(view)
    pacts = round_offers(view, but=incoming)
    blocks += [block(SPARE if i else HELPFUL, pact) for i, pact in enumerate(pacts[:MOST_PACTS])]
    if question:
        rank = SPARE if view.phase == pb.PHASE_DUEL else USEFUL
        blocks.append(
            block(URGENT if question.follow_up else rank, question.instruction(), "strong")
        )
        blocks.append((ALWAYS, _picker(question, width, room, large)))
        blocks += [
            block(USEFUL, question.preview()),
            block(URGENT, question.selection.breach, "warning"),
        ]
    elif scene.staying_out:
        blocks.append(block(URGENT, _("You pass for the rest of this duel."), "strong"))
    if view.hand and not isinstance(question, DuelTurn):
        cards = boxes([pile_span(pile) for pile in by_value(view.hand)], width)
        blocks.append((URGENT, cards) if large else block(URGENT, _hand(view)))
    blocks.append(block(USEFUL, status.end_warning(view), "warning"))
    for offer in incoming[:2]:
        text = Span(unstyled(line(view_offer_line(view, offer), " ", _("Y or N?"))), "alert")
        lines = [aimed(part, "y") for part in wrap(text, width)]
        blocks.append((ALWAYS if offer is incoming[0] else HELPFUL, lines))
    return blocks


def _menu(menu: OfferMenu, width: int, room: int) -> list[Block]:
    consequence = wrap(menu.consequence(), width)
    rows = menu.rows(width, max(min(room - len(consequence) - 1, 9), 2))
    return [(ALWAYS, rows), (URGENT, consequence)]


def _hand(view: pb.View) -> Text:
    return line(_("Your hand:"), " ", hand_line(view.hand)) if view.hand else ""


def _picker(question: Question, width: int, room: int, large: bool) -> list[Line]:
    if isinstance(question, DuelTurn) and large:
        return [*boxes(question.cards(), width), *wrap(question.other_choices(), width)]
    lines = wrap(question.picker(), width)
    if isinstance(question, DuelTurn):  # A hand is never cut off.
        apart = paragraphs([question.hand(), question.other_choices()], width)
        return min(apart, lines, key=len)
    chosen = [i for i, spans in enumerate(lines) if any(span.style == "chosen" for span in spans)]
    if not chosen:
        return []
    return [lines[i] for i in window(len(lines), max(room // 4, 1), chosen[0])]


def _waiting(scene: Scene, width: int) -> tuple[Line, list[Block]]:
    view = scene.view
    settings = {} if view.rated else describe_settings(view.settings, len(view.players))
    spans = [Span(text, "notice" if changed else "", "c") for text, changed in settings.items()]
    chosen = [span for span in spans if span.style]
    to_come = status.still_to_come(view, scene.age)
    texts: list[tuple[int, Text]] = [
        (SPARE, join("   ", [span for span in spans if not span.style])),
        (URGENT, join("   ", chosen)),
        (USEFUL, _("Still to come: {names}.").format(names=to_come) if to_come else ""),
        (HELPFUL, tally(view)),
        *((USEFUL, remark) for remark in scene.remarks),
        (HELPFUL, status.spectators(view)),
    ]
    if scene.seat is not None and not view.players[scene.seat].ready:
        texts.append((ALWAYS, Span(_("Press Enter when you are ready."), "strong")))
    left = status.time_left(view, scene.age, own=False)
    heading = rule(width, status.waiting_for(view), Span(left, "warning"))
    return heading, [(rank, paragraphs([text], width)) for rank, text in texts if text]
