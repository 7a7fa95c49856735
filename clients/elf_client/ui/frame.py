"""A whole screen: the page, its notice and the bar of keys."""

from typing import Any, NamedTuple

from elf_client.ui.commands import key_name
from elf_client.ui.page import KeyHint, Page
from elf_client.ui.text import aimed, clip, wrap
from elf_words.language import _
from elf_words.text import Line, Span, join, line

MIN_COLUMNS, MIN_ROWS = 40, 14
LOW_ROWS = 20  # Below this the keys get one line, and else two.


class Frame(NamedTuple):
    """From top to bottom. The page's field, if it has one, lies below the body."""

    body: list[Line]
    notice: list[Line]
    keys: list[Line]


def draw_frame(page: Page[Any], columns: int, rows: int) -> Frame:
    if columns < MIN_COLUMNS or rows < MIN_ROWS:
        text = _("Make the window at least {columns} by {rows}.")
        return Frame(wrap(text.format(columns=MIN_COLUMNS, rows=MIN_ROWS), columns)[:rows], [], [])
    width = columns - 2
    notice = wrap(Span(page.notice, "notice"), width)[:4] if page.notice else []
    if page.field and not notice and (completions := page.completions(page.draft)):
        typed = page.draft[: page.draft.find(" ") + 1]
        notice = [line("Tab: ", join(" ", (text.removeprefix(typed) for text in completions)))]
    keys = _key_bar(page, width, 1 if rows < LOW_ROWS else 2)
    height = rows - len(notice) - len(keys) - bool(page.field)
    parts = (page.draw(width, height)[:height], notice, keys)
    return Frame(*([line(" ", clip(text, width)) for text in part] for part in parts))


def draw_hints(hints: list[KeyHint], width: int) -> list[Line]:
    buttons = [aimed(line(Span(key, "key"), " ", label), to or key) for key, label, to in hints]
    return wrap(join("   " if width > 100 else "  ", buttons), width)


def _key_bar(page: Page[Any], width: int, room: int) -> list[Line]:
    own = page.key_hints()
    hints = list(own)
    for command in page.key_commands():
        key = command.keys[0]
        typed = page.field is not None and key.isalpha() and len(key) == 1
        if not (typed or command.unlisted) and key not in (hint.target for hint in hints):
            hints.append(KeyHint(key_name(key), _(command.label), key))
    without_log = [hint for hint in hints if hint.target != "pageup"]
    if len(draw_hints(without_log, width)) < len(draw_hints(hints, width)):
        hints = without_log  # That key is not worth a line of the log.

    def having(*targets: str) -> list[KeyHint]:
        return [hint for target in targets for hint in hints if hint.target == target]

    # These get their room first. Anyone guesses what up and down do in a list.
    first = [*having("?", "enter", "escape"), *(hint for hint in own if hint.key != "↑↓")]
    first += [*having(*"yn", *"q" * (room > 1), *"bort"), *hints]
    shown: list[KeyHint] = []
    for hint in dict.fromkeys(first):
        more = [each for each in hints if each == hint or each in shown]
        shown = more if len(draw_hints(more, width)) <= room else shown
    return draw_hints(shown, width)
