"""A finished game, move by move, with all hands open."""

import asyncio
from collections.abc import Hashable, Iterator
from contextlib import suppress

from elf import v1 as pb
from elf_client.errors import Back, Failure, Mistake
from elf_client.table import spoken
from elf_client.table.board import name_cell, piles, scrolled, stones
from elf_client.table.scene import Scene
from elf_client.ui.page import Display, Handlers, KeyHint, Page
from elf_client.ui.text import cell, columns, paragraphs, rule, spread, width_of, window
from elf_rules import RecordError
from elf_words import status
from elf_words.cards import card_line, hand_line
from elf_words.language import _, symbols
from elf_words.refusals import explain_record
from elf_words.result import end_reason, verdict
from elf_words.text import Line, Span, Text, join, line
from elf_words.timeline import Still, Timeline

BARS = "▁▂▃▄▅▆▇█"


async def show_replay(terminal: Display, record: pb.GameRecord) -> None:
    timeline = Timeline(record, lazy=True)

    async def read() -> None:
        for position in timeline.read():
            if position % 500 == 499:
                await asyncio.sleep(0)  # A long game must not keep the keys waiting.

    try:
        with suppress(Back):
            await terminal.wait("" if terminal.plain else _("Loading ..."), read, remote=False)
            await terminal.show(Replay(timeline))
    except RecordError as error:
        raise Failure(explain_record(error, record)) from None


def replay_text(record: pb.GameRecord) -> Iterator[Text]:
    """The whole game, for a file or a pipe."""
    timeline = Timeline(record, lazy=True)
    for position in timeline.read():
        yield from timeline.told[position]
        if position and record.moves[position - 1].move.HasField("deal"):
            yield from _spoken_hands(timeline.still(position))
    yield from _spoken_chart(timeline)
    yield from spoken.speak_table(Scene(timeline.still(timeline.last).view))


class Replay(Page[None]):
    def __init__(self, timeline: Timeline) -> None:
        super().__init__()
        self._timeline = timeline
        self._only_chart = False
        self._row = self._rows = 0

    def asking(self) -> Hashable:
        return self._timeline.position if self.terminal.plain else "replay"

    def handlers(self) -> Handlers:
        return super().handlers() | {"chart": lambda _argument: self._show_chart()}

    def draw(self, width: int, height: int) -> list[Line]:
        timeline, view = self._timeline, self._timeline.still().view
        place = _("round {round}, move {move} of {last}").format(
            round=view.round, move=timeline.position, last=timeline.last
        )
        lines = [
            spread(join(" · ", [Span(_("Replay"), "strong"), place]), piles(view, width), width)
        ]
        room, players = height - 6, len(view.players)
        heading, *rows = _hands(timeline, view, width)
        both, self._rows = len(rows) + players + 3 <= room, len(rows)
        if both or not self._only_chart:
            lines += [heading, *scrolled(rows, room - 1, self._row)]
        if both or self._only_chart:
            heading, *rows = _chart(timeline, view, width)
            lines.append(rule(width, _("Error after each round")))
            lines += [heading, *scrolled(rows, room - 2, self._row)]
        latest = timeline.told[max(timeline.position - height, 0) : timeline.position + 1]
        told = [text for texts in latest for text in texts]
        label: Text = status.duel_score(view) if view.HasField("duel") else ""
        if view.phase == pb.PHASE_FINISHED:
            told += [line(end_reason(view)), line(Span(verdict(view), "strong"))]
        return [*lines, rule(width, label), *paragraphs(told, width, 2)[len(lines) + 1 - height :]]

    def key_hints(self) -> list[KeyHint]:
        return [
            KeyHint("←", _("move back"), "left"),
            KeyHint("→", _("move on"), "right"),
            KeyHint("↑↓", _("round"), "down"),
            KeyHint(_("Home"), _("start"), "home"),
            KeyHint(_("End"), _("end"), "end"),
        ]

    def press(self, key: str) -> None:
        timeline = self._timeline
        steps = {"left": -1, "right": 1, "enter": 1, "space": 1}
        steps |= {"home": -timeline.last, "end": timeline.last}
        timeline.go_to(timeline.position + steps.get(key, 0))
        if key in ("up", "pageup", "down", "pagedown"):
            timeline.go_rounds(1 if key.endswith("down") else -1)
        elif key == "tab":
            self._row = self._row + 5 if self._row + 3 < self._rows else 0

    def question(self) -> list[Text]:
        timeline = self._timeline
        texts: list[Text] = [*timeline.told[timeline.position]]
        if timeline.position == timeline.last:
            ending = spoken.speak_table(Scene(timeline.still().view))
            return [*texts, *ending, _("Type the number of a move, or chart. Default: back.")]
        text = _("Move {move} of {last}. Type a move's number, hands or chart. Default: the next.")
        return [*texts, text.format(move=timeline.position, last=timeline.last)]

    def answer(self, text: str) -> None:
        timeline = self._timeline
        if text.casefold() in ("hands", _("hands").casefold()):
            for hand in _spoken_hands(timeline.still()):
                self.terminal.tell(hand)
        elif text.isdecimal() and len(text) < 9:
            timeline.go_to(int(text))
        elif text:
            raise Mistake(_("Type a number from 1 to {last}.").format(last=timeline.last))
        elif timeline.position == timeline.last:
            self.close(None)
        else:
            timeline.go_to(timeline.position + 1)

    def _show_chart(self) -> None:
        self._only_chart = not self._only_chart
        for text in _spoken_chart(self._timeline):
            self.terminal.tell(text)


def _hands(timeline: Timeline, view: pb.View, width: int) -> list[Line]:
    errors, hands = timeline.errors[_rounds_played(view)], timeline.still().hands
    rows: list[list[Text]] = [[" " * 5 + _("player"), _("stones"), _("error"), _("hand")]]
    for seat, player in enumerate(view.players):
        name = name_cell(Scene(view), seat, width)
        hand = hand_line(hands[seat])
        rows.append([name, stones(player.stones), f"{errors[seat]:3}", hand])
    starts = columns([[*row[:-1], ""] for row in rows])
    indent = width_of(starts[0]) if width - width_of(starts[0]) > 24 else 5
    whole = (line(start, row[-1]) for start, row in zip(starts, rows, strict=True))
    return paragraphs(whole, width, indent)


def _chart(timeline: Timeline, view: pb.View, width: int) -> list[Line]:
    """A bar and a number for each seat and round. Brackets mark the round that is shown."""
    names = columns(
        [[" " * 5 + _("round"), ""]]
        + [[name_cell(Scene(view), seat, width), ""] for seat in range(len(view.players))],
        gap=1,
    )
    highest = max(max(map(max, timeline.errors)), 1)
    size, now = max(len(str(highest)), len(str(len(timeline.errors)))) + 2, _rounds_played(view)
    for number in window(len(timeline.errors), (width - width_of(names[0])) // size, now):
        errors = timeline.errors[number]
        names[0] += cell(f"[{number}]" if number == now else f"{number} ", size, right=True)
        for row, error in zip(names[1:], errors, strict=True):
            bar = BARS[error * (len(BARS) - 1) // highest] if symbols.get() else " "
            digits = Span(str(error), "strong" if error == min(errors) else "")
            row += cell(line(digits, Span(bar, "stone")), size, right=True)
    return names


def _rounds_played(view: pb.View) -> int:
    return view.round if view.phase == pb.PHASE_FINISHED else max(view.round - 1, 0)


def _spoken_hands(still: Still) -> list[Text]:
    return [
        line("  ", player.name, ": ", card_line(hand) or _("no cards"))
        for player, hand in zip(still.view.players, still.hands, strict=True)
    ]


def _spoken_chart(timeline: Timeline) -> list[str]:
    return [_("Error after each round") + ":"] + [
        f"  {player.name}: {' '.join(str(errors[seat]) for errors in timeline.errors[1:])}"
        for seat, player in enumerate(timeline.record.players)
    ]
