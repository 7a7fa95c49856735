"""The result on the full screen: each prediction beneath the real stones."""

from elf_client.table.board import name_cell, scrolled
from elf_client.table.scene import Scene
from elf_client.ui.text import aimed, cell, columns, paragraphs, rule, width_of
from elf_words.language import _
from elf_words.result import (
    SHUFFLE_CHECKED,
    end_reason,
    own_place,
    ranking,
    tally,
    verdict,
    winning_seats,
)
from elf_words.text import Line, Span, Text, join, line


def draw_predictions(scene: Scene, width: int, height: int) -> list[Line]:
    result, order = scene.view.result, ranking(scene.view.result)
    left: list[list[Text]] = [[" " * 5 + _("predicted by"), _("error"), ""]]
    left.append([Span(" " * 5 + _("real stones"), "stone"), "", ""])
    for seat in order:
        mark = Span(" " + _("(wins)"), "for") if seat in winning_seats(scene.view) else ""
        error = Span(f"{result.errors[seat]:3}", "strong")
        left.append([name_cell(scene, seat, width), line(error, mark), ""])
    labels = columns(left)

    headings, widths = _headings(scene, width - width_of(labels[0]))
    seats = _visible(widths, width - width_of(labels[0]), scene.column)
    grid: list[list[Text]] = [list(headings), [Span(str(n), "stone") for n in result.stones]]
    for seat in order:
        pairs = zip(result.predictions[seat].stones, result.stones, strict=True)
        grid.append([Span(str(said), "for" if said == held else "") for said, held in pairs])
    labels[0] += aimed("←" * (seats.start > 0), "left")
    start = width_of(labels[1]) + 1
    lines = [
        line(cell(label, start), join(" ", (cell(row[s], widths[s], right=True) for s in seats)))
        for label, row in zip(labels, grid, strict=True)
    ]
    lines[0] += aimed("→" * (seats.stop < len(widths)), "right")
    rows = [aimed(row, f"seat:{seat}") for seat, row in zip(order, lines[2:], strict=True)]
    return [*lines[:2], *scrolled(rows, height - 2, scene.row or 0)]


def result_panel(scene: Scene, width: int, room: int) -> list[Line]:
    """Where room is short, the record's path goes first. A doubt about the shuffle stays."""
    view = scene.view
    headline = join(" ", [Span(verdict(view), "strong"), *filter(None, [own_place(view)])])
    rematch = Span(scene.rematch, "notice") if scene.rematch else ""
    texts: list[Text] = [headline, end_reason(view), *scene.remarks, tally(view), rematch]
    for spare in [*scene.remarks[1:], end_reason(view), _(SHUFFLE_CHECKED), tally(view)]:
        if spare in texts and len(paragraphs(filter(None, texts), width)) >= room:
            texts.remove(spare)
    return [rule(width, _("Result")), *paragraphs(filter(None, texts), width)]


def _headings(scene: Scene, room: int) -> tuple[list[str], list[int]]:
    """The players' names where they fit, or else the numbers of their seats."""
    names = [player.name for player in scene.view.players]
    each = (room - 2) // len(names) - 1
    if each >= min(max(map(width_of, names)), 8):
        return names, [min(max(width_of(name), 2) + 1, each) for name in names]
    return [str(seat + 1) for seat in range(len(names))], [min(max(each, 2), 4)] * len(names)


def _visible(widths: list[int], room: int, first: int) -> range:
    count = len(widths) if sum(widths) + len(widths) <= room else max((room - 1) // 3, 1)
    first = max(min(first, len(widths) - count), 0)
    return range(first, min(first + count, len(widths)))
