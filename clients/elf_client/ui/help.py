"""The keys and the rules."""

from elf_client.ui.commands import COMMANDS, key_name
from elf_client.ui.frame import draw_hints
from elf_client.ui.page import KeyHint
from elf_client.ui.reader import Reader
from elf_client.ui.text import cell, paragraphs, wrap
from elf_words.language import _
from elf_words.rules import rules, tips
from elf_words.text import Line, Span, Text, line


class Help(Reader):
    closing_keys = ("?", "f1", "q")

    def __init__(self, particulars: list[Text]) -> None:
        super().__init__()
        self._rules = [*rules(), "", tips(), *particulars]

    def lines(self, width: int) -> list[Line]:
        return [*_keys_in_short(width), [], *paragraphs(self._rules, width), [], *_keys(width)]

    def spoken(self) -> list[Text]:
        return [*self._rules, "", *_typed_commands()]


def _keys_in_short(width: int) -> list[Line]:
    hints = [KeyHint("Enter", _("confirm")), KeyHint("←→↑↓", _("select"))]
    hints += [KeyHint(key_name(command.keys[0]), _(command.label)) for command in COMMANDS]
    return draw_hints(hints, width)


def _keys(width: int) -> list[Line]:
    rows = [
        ("Enter", _("Confirm what is selected. At first that is the default move.")),
        ("←→ ↑↓ 0-9", _("Select. Or click; a second click confirms.")),
        ("2-9 0", _("In a duel: select a card by its value. 0 and 1 are the tens.")),
        ("F A", _("In a duel: select for or against.")),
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
