"""The form for a table's house rules."""

import re
from collections.abc import Awaitable, Callable

from elf import v1 as pb
from elf_client.ui.page import KeyHint, Page
from elf_client.ui.text import aimed, beyond, columns, option, rule, window, wrap
from elf_rules.settings import most_players
from elf_session.errors import Mistake
from elf_words.house_rules import SETTINGS, Setting
from elf_words.language import _
from elf_words.text import Line, Span, Text, line


class HouseRules(Page[None]):
    """It changes `settings`. If `submit` raises `Mistake`, the form stays as it is filled in."""

    def __init__(
        self,
        table: str,
        settings: pb.Settings,
        verb: str,
        submit: Callable[[pb.Settings], Awaitable[object]],
    ) -> None:
        super().__init__()
        self._heading = _("House rules for {table}").format(table=table)
        self._settings = settings
        self._verb = verb
        self._submit = submit
        self._cursor = 0
        self._digits = ""  # Typed so far. "1" is no number of seats, but may become "12".

    def asking(self) -> str | None:
        return None if self.tasks else "rules"

    @property
    def is_aside(self) -> bool:
        return True

    def draw(self, width: int, height: int) -> list[Line]:
        rows: list[list[Text]] = []
        for index, setting in enumerate(SETTINGS):
            chosen = index == self._cursor
            value = (chosen and self._digits) or setting.describe(setting.get(self._settings))
            rows.append([_(setting.label), option(value, chosen, "")])
        lines = [aimed(row, f"row:{index}") for index, row in enumerate(columns(rows))]
        shown = window(len(lines), height - 5, self._cursor)
        return [
            line(Span(self._heading, "strong")),
            rule(width),
            *(lines[index] for index in shown),
            rule(width, right=beyond(shown, len(lines))),
            *wrap(SETTINGS[self._cursor].explain(), width),
        ]

    def key_hints(self) -> list[KeyHint]:
        return [
            KeyHint("↑↓", _("select")),
            KeyHint("←→ 0-9", _("change"), "right"),
            KeyHint("Enter", self._verb, "enter"),
        ]

    def press(self, key: str) -> None:
        setting = SETTINGS[self._cursor]
        if key.isdecimal() and setting.is_number:
            longer = self._digits + key
            self._digits = longer if int(longer) <= setting.values[-1] else key
            return
        if key == "backspace" and len(self._digits) > 1:
            self._digits = self._digits[:-1]
            return
        if self._digits and key not in ("backspace", "delete"):
            setting.set(self._settings, _read_value(setting, self._digits))
        self._digits = ""
        if key in ("left", "right", f"row:{self._cursor}"):
            setting.set(self._settings, setting.step(setting.get(self._settings), key != "left"))
        elif key in ("backspace", "delete"):
            setting.set(self._settings, 0)
        elif key in ("up", "down"):
            self._cursor = (self._cursor + (1 if key == "down" else -1)) % len(SETTINGS)
        elif key.startswith("row:"):
            self._cursor = int(key[4:])
        elif key == "enter" and not self.tasks:
            self.answer("")

    def paste(self, text: str) -> None:
        for digit in text.strip() if text.strip().isdecimal() else "":
            self.press(digit)

    def question(self) -> list[Text]:
        lines: list[Text] = ["", self._heading]
        for number, setting in enumerate(SETTINGS, 1):
            value = setting.describe(setting.get(self._settings))
            lines.append(f"{number}. {_(setting.label)}: {value}. {setting.explain()}")
        how = _("To change one, type its number and a value, like 2 13. Default: {verb}.")
        return [*lines, how.format(verb=self._verb)]

    def answer(self, text: str) -> None:
        if text:
            setting, value = _read_setting(text)
            setting.set(self._settings, _read_value(setting, value))
        elif self._settings.seats > most_players(pb.Settings(stones=self._settings.stones)):
            raise Mistake(_("There must be more stones than seats."))
        else:
            self.start(self._send())

    async def _send(self) -> None:
        await self._submit(self._settings)
        self.close(None)


def _read_setting(text: str) -> tuple[Setting, str]:
    for number, setting in enumerate(SETTINGS, 1):
        names = "|".join([str(number), setting.field, re.escape(_(setting.label))])
        if found := re.fullmatch(rf"(?:{names})[\s.:=]+(.+)", text, re.IGNORECASE):
            return setting, found[1]
    raise Mistake(_("Type the number of a setting and its value, like 2 13."))


def _read_value(setting: Setting, text: str) -> int:
    if setting.is_number and text.isdecimal():
        fitting = [value for value in setting.values if str(value) == (text.lstrip("0") or "0")]
    else:
        fitting = [v for v in setting.words if text.casefold() in setting.describe(v).casefold()]
    if not fitting:
        raise Mistake(f"{_(setting.label)}: {setting.choices()}")
    return fitting[0]
