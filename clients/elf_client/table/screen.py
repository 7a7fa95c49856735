"""The table on the full screen: the board, a panel for what is going on, and the log."""

from functools import partial
from itertools import zip_longest

from elf import v1 as pb
from elf_client.table.board import draw_board, piles
from elf_client.table.large import draw_duel, draw_history
from elf_client.table.panel import draw_panel
from elf_client.table.result import draw_predictions, result_panel
from elf_client.table.scene import Scene
from elf_client.ui.qr_code import beside_code
from elf_client.ui.text import aimed, cell, clip, pad, paragraphs, rule, spread, wrap
from elf_session.tables import has_room
from elf_words.language import _
from elf_words.rules import rules, tips
from elf_words.text import Line, Span, Text, join, line

WIDE = 140  # From this many columns on, the log has a column of its own.
CHAT_STAYS = 20  # The latest chat line stays in sight for so many entries of the log.
ALWAYS_SEEN = 5  # So many players stay on the board, whatever the panel has to give up.
LARGE_LINES = 20  # With so many lines beside the board and the log, cards are drawn as cards.
LOG_LINES = 10  # The log has these before anything is drawn large.


def draw_table(scene: Scene, width: int, height: int) -> list[Line]:
    link = scene.link if has_room(scene.view) else ""
    return beside_code(link, partial(_draw_table, scene), width, height)


def _draw_table(scene: Scene, width: int, height: int) -> list[Line]:
    many_columns = scene.view.phase == pb.PHASE_FINISHED and len(scene.view.players) > 12
    if width < WIDE or many_columns:
        lines = _draw_game(scene, width, height, log_lines=3)
        lines += _spare(scene, width, height - len(lines) - LOG_LINES - 2)
        room = height - len(lines)
        closing = [rule(width)] if room > 7 else []
        room -= len(closing)
        return lines + pad(_draw_log(scene, width, room), room) + closing
    left = width * 5 // 8
    game = _draw_game(scene, left, height, log_lines=0)
    game = pad(game + _spare(scene, left, height - len(game)), height)
    log = _draw_log(scene, width - left - 3, height)
    return [line(cell(a, left), " │ ", b) for a, b in zip_longest(game, log, fillvalue=line())]


def _draw_game(scene: Scene, width: int, height: int, log_lines: int) -> list[Line]:
    view, players = scene.view, len(scene.view.players)
    finished = view.phase == pb.PHASE_FINISHED
    header = [_header(view, width)]
    header += wrap(Span(scene.banner, "warning"), width) if scene.banner else []
    if scene.matter:
        header += [aimed(part, "v") for part in wrap(Span(scene.matter, "alert"), width)]
    lesson = wrap(Span(scene.lesson, "stone"), width) if scene.lesson else []
    lesson = [rule(width, _("Tutorial")), *lesson] if lesson and height > 16 else lesson
    spare = height - players - len(lesson) - (LOG_LINES if log_lines else 0)
    large = spare >= LARGE_LINES and width >= 70 and bool(view.round) and not finished
    least = 1 + finished + min(players, ALWAYS_SEEN + 1)  # The last line may count the others.
    if 16 < height > players + 10:  # There is room for all, and for the log.
        least = 1 + finished + players + log_lines
    room = height - len(header) - least - len(lesson) - (_fresh_chat(scene) is not None)
    panel = result_panel(scene, width, room) if finished else draw_panel(scene, width, room, large)
    panel = [*([rule(width), *draw_duel(view, width)] if large else []), *panel, *lesson]
    room = height - len(header) - len(panel)
    if players + 1 > room - min(log_lines, 2) and not finished:
        room = max(room - log_lines, min(room, least))  # The log yields before the board scrolls.
    room = max(room, 3)
    board = draw_predictions(scene, width, room) if finished else draw_board(scene, width, room)
    airy = len(board) < (room - log_lines if height > 30 else min(8, room - 3))
    return [*header, *[rule(width)] * airy, *board, *panel]


def _spare(scene: Scene, width: int, room: int) -> list[Line]:
    """The history, and then the rules, as far as there is room."""
    lines: list[Line] = []
    if scene.view.round:
        lines = [rule(width, _("Who gave what")), *draw_history(scene, width)]
    if len(lines) > room:
        more = aimed(line(_("↓ more"), " (G)"), "g")
        return [*lines[: room - 1], more] * (room > 4)
    heading, *texts = rules()
    for told in ([*texts, "", tips()], texts):
        if len(both := [*lines, rule(width, heading), *paragraphs(told, width)]) <= room:
            return both
    return lines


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


def _fresh_chat(scene: Scene) -> int | None:
    """The log's entry of the latest chat line, while that stays in sight."""
    fresh = range(max(len(scene.log) - CHAT_STAYS + 1, 0), len(scene.log))
    said = (index for index in reversed(fresh) if scene.log[index].is_talk)
    return None if scene.log_back else next(said, None)


def _draw_log(scene: Scene, width: int, height: int) -> list[Line]:
    said, end = _fresh_chat(scene), len(scene.log) - scene.log_back
    texts = [entry.text for entry in scene.log[max(end - height, 0) : end]]
    since_said = [] if said is None else [entry.text for entry in scene.log[said:]]
    if height < 3:  # Entries say more than a rule.
        if since_said:
            return paragraphs([since_said[0], *since_said[1:][-1:]], width)[: max(height, 0)]
        return [clip(text, width) for text in texts]
    lines = paragraphs(texts, width, 2)[1 - height :]
    # A few moves would push it out of a short log unread.
    if len(paragraphs(since_said, width, 2)) >= height:
        kept = wrap(since_said[0], width, 2)[: height - 2]
        lines[: len(kept)] = kept
    newer = _("↓ {count} more").format(count=scene.log_back) if scene.log_back else ""
    return [rule(width, right=newer), *lines]
