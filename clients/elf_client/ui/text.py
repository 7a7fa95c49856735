"""How to fit styled text into the terminal's columns and lines."""

import re
from collections.abc import Iterable, Sequence

from prompt_toolkit.utils import get_cwidth

from elf_client.ui.charset import printable
from elf_words.language import _
from elf_words.text import Line, Span, Text, join, line


def unstyled(text: Text) -> str:
    return "".join(printable(span.text) for span in line(text))


def width_of(text: Text) -> int:
    characters = unstyled(text)
    return len(characters) if characters.isascii() else sum(map(get_cwidth, characters))


def clip(text: Text, width: int) -> Line:
    """At most `width` columns, with a mark where it was cut."""
    if width_of(text) <= width:
        return line(text)
    room = width - width_of("…")
    spans: Line = []
    for span in line(text):
        head, tail = _split(printable(span.text), room)
        spans.append(span._replace(text=head))
        room -= width_of(head)
        if tail:
            break
    return line(spans, "…")


def cell(text: Text, width: int, right: bool = False) -> Line:
    """Exactly `width` columns."""
    spans = clip(text, width)
    gap = " " * (width - width_of(spans))
    return line(gap, spans) if right else line(spans, gap)


def spread(left: Text, right: Text, width: int, gap: str = " ") -> Line:
    """One text at each end of the line."""
    start = clip(left, max(width - width_of(right) - 1, 0))
    return line(start, gap * (width - width_of(start) - width_of(right)), right)


def rule(width: int, left: Text = "", right: Text = "") -> Line:
    """A horizontal line with labels. If both do not fit, the right one goes."""
    start = line("── ", left, " ") if width_of(left) else []
    end = line(" ", right, " ──") if width_of(right) else []
    return spread(start, end if width_of(start + end) < width else [], width, "─")


def wrap(text: Text, width: int, indent: int = 0) -> list[Line]:
    """Breaks at spaces, but not within something to click. Later lines are indented."""
    lines: list[Line] = [[]]
    used = 0

    def begin_line() -> None:
        nonlocal used
        lines.append([Span(" " * indent)])
        used = indent

    for word in _words(line(text)):
        needed = width_of(word)
        if used + needed > width and unstyled(word).isspace():
            used = width
            continue
        if used + needed > width and indent + needed <= width:
            begin_line()
        for span in word:
            head, tail = _split(span.text, width - used)
            while tail and width > indent + 1:
                lines[-1].append(span._replace(text=head))
                begin_line()
                head, tail = _split(tail, width - used)
            lines[-1].append(span._replace(text=head))
            used += width_of(head)
    return lines


def paragraphs(texts: Iterable[Text], width: int, indent: int = 0) -> list[Line]:
    return [part for text in texts for part in wrap(text, width, indent)]


def columns(rows: Sequence[Sequence[Text]], gap: int = 2) -> list[Line]:
    """A table whose columns are as wide as their widest cell."""
    widths = [max(map(width_of, column)) for column in zip(*rows, strict=True)]
    return [join(" " * gap, [*map(cell, row[:-1], widths), row[-1]]) for row in rows]


def window(count: int, room: int, focus: int) -> range:
    """Which of `count` rows to show, so that `focus` is near the middle."""
    first = max(min(focus - room // 2, count - room), 0)
    return range(first, min(first + room, count))


def pad(lines: list[Line], height: int) -> list[Line]:
    """Exactly `height` lines."""
    return (lines + [[]] * height)[: max(height, 0)]


def aimed(text: Text, target: str) -> Line:
    """The text as something to click. Parts that have a target keep theirs."""
    return [span._replace(target=span.target or target) for span in line(text)]


def option(text: Text, chosen: bool, target: str) -> Line:
    """One of several things to choose from. Brackets show the choice where there is no colour."""
    if chosen:
        return [Span(f"[{unstyled(text)}]", "chosen", target)]
    return aimed(line(" ", text, " "), target)


def _words(spans: Line) -> list[Line]:
    words: list[Line] = []
    before = None
    for span in spans:
        text = printable(span.text)
        for piece in [text] if span.target else re.findall(" +|[^ ]+", text):
            kind = span.target or piece.isspace()
            if kind != before:
                words.append([])
            words[-1].append(span._replace(text=piece))
            before = kind
    return words


def _split(text: str, width: int) -> tuple[str, str]:
    for index, character in enumerate(text):
        width -= get_cwidth(character)
        if width < 0:
            return text[:index], text[index:]
    return text, ""


def beyond(shown: range, count: int) -> str:
    """How many lie above and below those that are shown."""
    hidden = {_("↑ {count} more"): shown.start, _("↓ {count} more"): count - shown.stop}
    return "   ".join(text.format(count=count) for text, count in hidden.items() if count)
