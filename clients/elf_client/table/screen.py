"""The table on the full screen: the board, a panel for what is going on, and the log."""

from itertools import zip_longest

from elf import v1 as pb
from elf_client.table.board import draw_board, piles
from elf_client.table.result import draw_predictions, result_panel
from elf_client.table.scene import Scene
from elf_client.ui.text import cell, pad, paragraphs, rule, spread, window, wrap
from elf_words import status
from elf_words.cards import card_line
from elf_words.house_rules import describe_settings
from elf_words.language import _
from elf_words.result import tally
from elf_words.text import Line, Span, Text, join, line

WIDE = 140  # From this many columns on, the log has a column of its own.
CHAT_STAYS = 20  # The latest chat line stays in sight for so many entries of the log.
PANEL_LINES = 4  # Kept free, so that the log does not jump from move to move.


def draw_table(scene: Scene, width: int, height: int) -> list[Line]:
    many_columns = scene.view.phase == pb.PHASE_FINISHED and len(scene.view.players) > 12
    if width < WIDE or many_columns:
        lines = _draw_game(scene, width, height, log_lines=3)
        room = height - len(lines)
        closing = [rule(width)] if room > 7 else []
        return (
            lines + pad(_draw_log(scene, width, room - len(closing)), room - len(closing)) + closing
        )
    left = width * 5 // 8
    game = pad(_draw_game(scene, left, height, log_lines=0), height)
    log = _draw_log(scene, width - left - 3, height)
    return [line(cell(a, left), " │ ", b) for a, b in zip_longest(game, log, fillvalue=line())]


def _draw_game(scene: Scene, width: int, height: int, log_lines: int) -> list[Line]:
    finished = scene.view.phase == pb.PHASE_FINISHED
    header = [_header(scene.view, width)]
    header += wrap(Span(scene.banner, "warning"), width) if scene.banner else []
    panel = result_panel(scene, width) if finished else _panel(scene, width, height)
    if scene.lesson:
        panel += [rule(width, _("Tutorial")), *wrap(Span(scene.lesson, "stone"), width)]
    room = height - len(header) - len(panel)
    wanted = len(scene.view.players) + (2 if finished else 1)
    if wanted > room - min(log_lines, 2):  # The log yields a line sooner than the board scrolls.
        room -= 0 if finished else log_lines
    room = max(room, 3)
    board = draw_predictions(scene, width, room) if finished else draw_board(scene, width, room)
    airy = [rule(width)] if len(board) < (room - log_lines if height > 30 else min(8, room)) else []
    return [*header, *airy, *board, *panel]


def _header(view: pb.View, width: int) -> Line:
    parts: list[Text] = [Span("Elf Steine", "strong")] if width > 70 else []
    parts.append(view.table)
    if view.round:
        parts.append(_("round {round}").format(round=view.round))
    if not view.HasField("seat"):
        parts.append(_("watching"))
    if view.phase == pb.PHASE_WAITING:
        return join(" · ", parts)
    return spread(join(" · ", parts), piles(view, width), width)


def _panel(scene: Scene, width: int, height: int) -> list[Line]:
    view, question = scene.view, scene.question
    if view.phase == pb.PHASE_WAITING:
        return _waiting_panel(scene, width)
    turn = Span(_("Your turn"), "chosen") if question else Span(status.waiting_for(view))
    left = status.time_left(view, scene.age, own=bool(question))
    clock = line(" · ", Span(left, "warning")) if left else []
    lines = wrap(status.duel_score(view), width) if view.HasField("duel") else []
    if question:
        lines += wrap(Span(question.instruction(), "strong"), width)
        lines += _around_choice(wrap(question.picker(), width), max(height // 7, 1))
        lines += wrap(question.preview(), width)
    if view.hand and not (question and view.phase == pb.PHASE_DUEL):
        lines += wrap(line(_("Your hand:"), " ", card_line(view.hand)), width)[: height // 7]
    if warning := status.end_warning(view):
        lines += wrap(Span(warning, "warning"), width)
    heading = rule(width, line(turn, clock), status.error_now(view))
    return [heading, *pad(lines, max(len(lines), PANEL_LINES))]


def _around_choice(lines: list[Line], room: int) -> list[Line]:
    chosen = [i for i, spans in enumerate(lines) if any(span.style == "chosen" for span in spans)]
    return [lines[i] for i in window(len(lines), room, chosen[0])] if chosen else []


def _waiting_panel(scene: Scene, width: int) -> list[Line]:
    view = scene.view
    settings = [
        Span(text, "notice" if changed else "", "?")
        for text, changed in describe_settings(view.settings, len(view.players)).items()
    ]
    texts: list[Text] = [join("   ", settings), tally(scene.wins), *scene.remarks]
    if view.spectators:
        texts.append(_("Watching: {names}").format(names=", ".join(view.spectators[:10])))
    if scene.seat is not None and not view.players[scene.seat].ready:
        texts.append(Span(_("Press Enter when you are ready."), "strong"))
    return [rule(width, status.waiting_for(view)), *paragraphs(filter(None, texts), width)]


def _draw_log(scene: Scene, width: int, height: int) -> list[Line]:
    if height < 2:
        return []
    end = len(scene.log) - scene.log_back
    lines = paragraphs(scene.log[max(end - height, 0) : end], width, 2)[1 - height :]
    if scene.last_said is not None and not scene.log_back and end - scene.last_said < CHAT_STAYS:
        since = paragraphs(scene.log[scene.last_said :], width, 2)
        if len(since) >= height > 2:  # A few moves would push it out of a short log unread.
            said = wrap(scene.log[scene.last_said], width, 2)[: max(height - 2, 1)]
            lines[: len(said)] = said
    newer = _("↓ {count} more").format(count=scene.log_back) if scene.log_back else ""
    return [rule(width, right=newer), *lines]
