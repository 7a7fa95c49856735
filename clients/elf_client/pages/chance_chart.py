"""A seat's chance of winning over a whole game, as a chart."""

from collections.abc import Sequence

from elf_client.ui.text import cell, width_of
from elf_words.language import _, symbols
from elf_words.review import percent
from elf_words.text import Line, Span, line

BARS = " ▁▂▃▄▅▆▇█"


def draw_chances(
    chances: Sequence[float], rounds: Sequence[int], marks: dict[int, Span], width: int, rows: int
) -> list[Line]:
    """`chances` has one for each position. Beneath it are the `marks` and the rounds' starts."""
    labels = {0: percent(1), rows // 2: percent(0.5) if rows % 2 else "", rows - 1: percent(0)}
    margin = max(map(width_of, [*labels.values(), _("round")])) + 1
    room = width - margin - 1
    shown = [chances[column * len(chances) // room] for column in range(room)]

    def column_of(position: int) -> int:
        return min(-(-position * room // len(chances)), room - 1)

    lines = []
    for row in range(rows):
        bars = "".join(_bar(chance * rows - (rows - 1 - row)) for chance in shown)
        label = cell(labels.get(row, ""), margin - 1, right=True)
        lines.append(line(label, " │", Span(bars, "stone")))
    numbers = {column_of(start): Span(str(number)) for number, start in enumerate(rounds, 1)}
    placed = {column_of(position): mark for position, mark in marks.items()}
    return [
        *lines,
        line(cell(_("round"), margin + 1), _along(numbers, room, gap=1)),
        *([line(" " * (margin + 1), _along(placed, room, gap=0, shift=True))] if marks else []),
    ]


def _bar(filled: float) -> str:
    if not symbols.get():
        return "#" if filled >= 0.5 else " "
    return BARS[round(min(max(filled, 0), 1) * (len(BARS) - 1))]


def _along(labels: dict[int, Span], room: int, gap: int, shift: bool = False) -> Line:
    """Each label at its column. One that has no room there is shifted, or else left out."""
    spans: Line = []
    free = 0
    for column, label in sorted(labels.items()):
        start, used = max(column, free) if shift else column, width_of(spans)
        if free <= start <= room - width_of(label):
            spans += line(" " * (start - used), label)
            free = start + width_of(label) + gap
    return spans
