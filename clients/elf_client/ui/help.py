"""The keys and the rules."""

from elf_client.ui.commands import COMMANDS, key_name
from elf_client.ui.frame import draw_hints
from elf_client.ui.page import Handlers, KeyHint, Page
from elf_client.ui.text import cell, paragraphs, rule, wrap
from elf_words.language import _
from elf_words.rules import rules, tips
from elf_words.text import Line, Span, Text, line

READABLE_WIDTH = 100


class Help(Page[None]):
    def __init__(self, particulars: list[Text]) -> None:
        super().__init__()
        self._rules = [*rules(), "", tips(), *particulars]
        self._top = 0
        self._room = self._last_top = 0  # As last drawn.

    async def run(self) -> None:
        if self.terminal.plain:
            for text in [*self._rules, "", *_typed_commands()]:
                self.terminal.tell(text)
            self.close(None)

    def asking(self) -> str | None:
        return None if self.terminal.plain else "help"

    def handlers(self) -> Handlers:
        return {"back": lambda _argument: self.close(None)}

    def draw(self, width: int, height: int) -> list[Line]:
        readable = min(width, READABLE_WIDTH)
        lines = [*_keys_in_short(readable), [], *paragraphs(self._rules, readable)]
        lines += [[], *_keys(readable)]
        self._room = height - 1
        self._last_top = max(len(lines) - self._room, 0)
        self._top = min(self._top, self._last_top)
        more = _("↓ more") if self._top < self._last_top else ""
        return [*lines[self._top :][: self._room], rule(width, right=more)]

    def key_hints(self) -> list[KeyHint]:
        return [KeyHint("↑↓", _("scroll")), KeyHint(key_name("space"), _("next page"), "space")]

    def takes_letter(self, key: str) -> bool:
        return key.lower() == "q"

    def press(self, key: str) -> None:
        pages = {"pageup": -1, "pagedown": 1, "space": 1}.get(key, 0)
        step = {"up": -1, "down": 1}.get(key, pages * self._room)
        self._top = min(max(self._top + step, 0), self._last_top)
        if key.lower() in ("enter", "?", "f1", "q"):
            self.close(None)


def _keys_in_short(width: int) -> list[Line]:
    hints = [KeyHint("Enter", _("confirm")), KeyHint("←→↑↓", _("select"))]
    hints += [KeyHint(key_name(command.keys[0]), _(command.label)) for command in COMMANDS]
    return draw_hints(hints, width)


def _keys(width: int) -> list[Line]:
    rows = [
        ("Enter", _("Confirm what is selected. At first that is the default move.")),
        ("←→ ↑↓ 0-9", _("Select. Or click; a second click confirms.")),
        *((key_name(command.keys[0]), _(command.help)) for command in COMMANDS),
        ("/", _("Type a command, such as /w NAME TEXT. Tab completes commands and names.")),
    ]
    lines = [line(Span(_("The keys"), "strong"))]
    for key, text in rows:
        lines += wrap(line(cell(Span(key, "key"), 11), text), width, 11)
    return lines


def _typed_commands() -> list[Text]:
    lines: list[Text] = [_("An empty line takes the default. These commands work too:")]
    for command in COMMANDS:
        if not command.screen_only:
            argument = f" {_(command.argument)}" if command.argument else ""
            lines.append(f"{command.typed}{argument}: {_(command.help)}")
    return lines
