"""A finished game, move by move, with all hands and predictions open."""

import asyncio
from collections.abc import Callable, Hashable, Iterator

from elf import v1 as pb
from elf_client.errors import Back
from elf_client.pages.chance_chart import BARS
from elf_client.table import spoken
from elf_client.table.board import NARROW, name_cell, piles, scrolled, stones
from elf_client.table.scene import Scene
from elf_client.ui.commands import key_name
from elf_client.ui.page import Handlers, KeyHint, Page
from elf_client.ui.text import cell, columns, paragraphs, rule, spread, width_of, window
from elf_session.errors import Mistake
from elf_session.pace import pause_before
from elf_words import status
from elf_words.cards import card_line, hand_line
from elf_words.language import _, symbols
from elf_words.result import end_reason, verdict
from elf_words.text import Line, Span, Text, join, line
from elf_words.timeline import Still, Timeline

LEAST_ROOM_FOR_HAND = 24


def replay_text(record: pb.GameRecord) -> Iterator[Text]:
    """The whole game, for a file or a pipe."""
    timeline = Timeline(record, lazy=True)
    for position in timeline.read():
        yield from timeline.told[position]
        if position == len(record.players):
            yield from _spoken_predictions(record)
        if position and record.moves[position - 1].move.HasField("deal"):
            yield from _spoken_hands(timeline.still(position))
    yield from _spoken_chart(timeline)
    yield from spoken.speak_table(Scene(timeline.still(timeline.last).view))


class Replay(Page[None]):
    """It closes for the review."""

    def __init__(self, timeline: Timeline) -> None:
        super().__init__()
        self.comment: Callable[[int], list[Line]] = lambda _position: []  # The review's.
        self._timeline = timeline
        self._only_chart = self._only_predictions = False
        self._both_fit = True  # A prediction and a hand, side by side.
        self._playing: asyncio.TimerHandle | None = None
        self._row = self._rows = 0

    async def run(self) -> None:
        try:
            await asyncio.Future()
        finally:
            self._pause()

    def asking(self) -> Hashable:
        return self._timeline.position if self.terminal.plain else "replay"

    def handlers(self) -> Handlers:
        handlers = super().handlers()
        handlers["review"] = lambda _argument: self.close(None)
        handlers["autoplay"] = lambda _argument: self._play_or_pause()
        handlers["chart"] = lambda _argument: self._show_chart()
        if self.terminal.plain or not self._both_fit:
            handlers["predictions"] = lambda _argument: self._show_predictions()
        return handlers

    def draw(self, width: int, height: int) -> list[Line]:
        timeline = self._timeline
        view, position = timeline.still().view, timeline.position
        place = _("round {round}, move {move} of {last}").format(
            round=view.round, move=position, last=timeline.last
        )
        title = [Span(_("Replay"), "strong")] * (width > 70)
        lines = [spread(join(" · ", [*title, place]), piles(view, width), width)]
        comment = [[Span(span.text, "stone") for span in text] for text in self.comment(position)]
        comment = paragraphs(comment, width)
        room, players = max(height - 6 - len(comment) // 2, 4), len(view.players)
        heading, *rows = self._players(view, width)
        both, self._rows = len(rows) + players + 3 <= room, len(rows)
        if both or not self._only_chart:
            lines += [heading, *scrolled(rows, room - 1, self._row)]
        if both or self._only_chart:
            heading, *rows = _chart(timeline, view, width)
            lines.append(rule(width, _("Error after each round")))
            lines += [heading, *scrolled(rows, room - 2, self._row)]
        latest = timeline.told[max(position - height, 0) : position + 1]
        told = [text for texts in latest for text in texts]
        label: Text = status.duel_score(view) if view.HasField("duel") else ""
        if view.phase == pb.PHASE_FINISHED:
            told += [line(end_reason(view)), line(Span(verdict(view), "strong"))]
        below = [*paragraphs(told, width, 2), *comment]
        return [*lines, rule(width, label), *below[len(lines) + 1 - height :]]

    def key_hints(self) -> list[KeyHint]:
        play = KeyHint(key_name("space"), _("pause") if self._playing else _("autoplay"), "space")
        rounds = KeyHint("↑↓", _("round"), "down")
        if self._both_fit:
            steps = KeyHint("←", _("move back"), "left"), KeyHint("→", _("move on"), "right")
            return [*steps, play, rounds]
        other = KeyHint("P", _("hands") if self._only_predictions else _("predictions"), "p")
        return [KeyHint("←→", _("move"), "right"), other, play, rounds]

    def press(self, key: str) -> None:
        timeline = self._timeline
        steps = {"left": -1, "right": 1, "enter": 1}
        steps |= {"home": -timeline.last, "end": timeline.last}
        timeline.go_to(timeline.position + steps.get(key, 0))
        if key in ("up", "pageup", "down", "pagedown"):
            timeline.go_rounds(1 if key.endswith("down") else -1)
        elif key == "tab":
            self._row = self._row + 5 if self._row + 3 < self._rows else 0
        if key != "tab":
            self._pause()

    def question(self) -> list[Text]:
        timeline = self._timeline
        position = timeline.position
        texts: list[Text] = [*timeline.told[position], *self.comment(position)]
        how = _(
            "Move {move} of {last}. Type a move's number, hands, predictions, chart, autoplay or "
            "review. Default: the next."
        ).format(move=position, last=timeline.last)
        if position == timeline.last:
            texts += spoken.speak_table(Scene(timeline.still().view))
            how = _("Type the number of a move, chart or review. Default: back.")
        return [*texts, how]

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
            raise Back
        else:
            timeline.go_to(timeline.position + 1)

    def _show_chart(self) -> None:
        self._only_chart = not self._only_chart
        for text in _spoken_chart(self._timeline):
            self.terminal.tell(text)

    def _show_predictions(self) -> None:
        self._only_chart, self._only_predictions = False, not self._only_predictions
        for text in _spoken_predictions(self._timeline.record):
            self.terminal.tell(text)

    def _play_or_pause(self) -> None:
        timeline = self._timeline
        if self.terminal.plain:  # Its reader sets the pace.
            for texts in timeline.told[timeline.position + 1 : timeline.last]:
                for text in texts:
                    self.terminal.tell(text)
            timeline.go_to(timeline.last)
        elif self._playing:
            self._pause()
        else:
            timeline.go_to(timeline.position % timeline.last)
            self._play_on()

    def _play_on(self) -> None:
        timeline, self._playing = self._timeline, None
        timeline.go_to(timeline.position + 1)
        if timeline.position < timeline.last:
            seconds = pause_before(timeline.record.moves[timeline.position].move)
            self._playing = asyncio.get_running_loop().call_later(seconds, self._play_on)
        self.terminal.refresh()

    def _pause(self) -> None:
        if self._playing:
            self._playing.cancel()
        self._playing = None

    def _players(self, view: pb.View, width: int) -> list[Line]:
        """Where a prediction and a hand do not fit side by side, a key chooses."""
        timeline, seats = self._timeline, range(len(view.players))
        errors, dots = timeline.errors[_rounds_played(view)], 6 if width > NARROW else 3
        table: list[list[Text]] = [
            [" " * 5 + _("player"), *(name_cell(Scene(view), seat, width) for seat in seats)],
            [cell(_("stones"), 3 + dots), *(stones(p.stones, dots) for p in view.players)],
            [_("error"), *(f"{error:3}" for error in errors)],
            [_("predicted"), *(_prediction(timeline.record, view, seat) for seat in seats)],
            [_("hand"), *map(hand_line, timeline.still().hands)],
        ]
        needed = sum(max(map(width_of, column)) + 2 for column in table[:-1])
        if self._both_fit != (width - needed >= LEAST_ROOM_FOR_HAND):
            self._both_fit = not self._both_fit
            self.terminal.refresh()  # The keys were drawn before this was known.
        if not self._both_fit:
            del table[-1 if self._only_predictions else -2]
        starts = columns([[*row, ""] for row in zip(*table[:-1], strict=True)])
        indent = width_of(starts[0]) if width - width_of(starts[0]) >= LEAST_ROOM_FOR_HAND else 5
        return paragraphs(map(line, starts, table[-1]), width, indent)


def _prediction(record: pb.GameRecord, view: pb.View, seat: int) -> Line:
    """A number stands out while it is right."""
    pairs = zip(record.result.predictions[seat].stones, view.players, strict=True)
    return join(" ", (Span(str(said), "for" if said == p.stones else "") for said, p in pairs))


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
            bar = BARS[1 + error * (len(BARS) - 2) // highest] if symbols.get() else " "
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


def _spoken_predictions(record: pb.GameRecord) -> list[str]:
    return [
        f"  {player.name}: {_('predicted')} {' '.join(map(str, prediction.stones))}"
        for player, prediction in zip(record.players, record.result.predictions, strict=True)
    ]


def _spoken_chart(timeline: Timeline) -> list[str]:
    return [_("Error after each round") + ":"] + [
        f"  {player.name}: {' '.join(str(errors[seat]) for errors in timeline.errors[1:])}"
        for seat, player in enumerate(timeline.record.players)
    ]
