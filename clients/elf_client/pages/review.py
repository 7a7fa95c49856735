"""Where a game was won or lost: a seat's chance of winning, and its costliest decisions."""

from collections.abc import Hashable

from elf_bots.review.findings import Review
from elf_client.errors import Back
from elf_client.pages.chance_chart import draw_chances
from elf_client.pages.review_report import review_heading, spoken_review
from elf_client.questions.typed import read_seat
from elf_client.ui.page import Handlers, KeyHint, Page
from elf_client.ui.text import aimed, beyond, paragraphs, rule, window
from elf_session.errors import Mistake
from elf_session.review import seat_review, verdict_words
from elf_words.language import _
from elf_words.review import percent
from elf_words.text import Line, Span, Text, line
from elf_words.timeline import Timeline

MOST_COLUMNS, MOST_CHART_ROWS = 140, 15


class ReviewPage(Page[None]):
    """It closes for the replay, with the timeline just before the selected decision."""

    def __init__(self, timeline: Timeline, review: Review, seat: int, own: int | None) -> None:
        """`own` is the reader's seat, if they played."""
        super().__init__()
        self._timeline = timeline
        self._review = review
        self._seat, self._own = seat, own
        self._cursor = 0  # The prediction, and then the costliest decisions.
        self._select_seat(seat)

    @property
    def _is_own(self) -> bool:
        return self._seat == self._own

    def comment(self, position: int) -> list[Line]:
        """For the replay: the chance at that position, or the verdict on the next move."""
        for verdict in self._review.verdicts(self._seat):
            if verdict.number - 1 == position:
                return verdict_words(verdict, self._is_own)
        if position == self._timeline.last:
            return []
        name, chance = self._timeline.record.players[self._seat].name, self._chances[position]
        text = _("Chance of winning for {name}: {chance}")
        return [line(text.format(name=name, chance=percent(chance)))]

    def asking(self) -> Hashable:
        return self._seat if self.terminal.plain else "review"

    def handlers(self) -> Handlers:
        return super().handlers() | {"replay": lambda _argument: self._replay_from(0)}

    def draw(self, width: int, height: int) -> list[Line]:
        width, timeline = min(width, MOST_COLUMNS), self._timeline
        entries = self._entries(width)
        rows = min(max(height - 4 - sum(map(len, entries)), 3), MOST_CHART_ROWS)
        marks = {
            verdict.number - 1: Span(str(index), self._style(index), f"verdict:{index}")
            for index, verdict in enumerate(self._review.costliest[self._seat], 1)
        }
        own = _("Your chance of winning, by what you knew")
        other = _("Their chance of winning, by what they knew")
        lines = [
            line(Span(review_heading(timeline.record, self._seat), "strong")),
            rule(width, own if self._is_own else other),
            *draw_chances(self._chances, timeline.round_starts[1:], marks, width, rows),
        ]
        for count in range(len(entries), 0, -1):
            shown = window(len(entries), count, self._cursor)
            texts = [text for index in shown for text in entries[index]]
            texts += [line(" " * 4, more)] if (more := beyond(shown, len(entries))) else []
            if len(lines) + len(texts) <= height:
                break
        return lines + texts

    def key_hints(self) -> list[KeyHint]:
        return [
            KeyHint("↑↓", _("select")),
            KeyHint("Enter", _("see it in the replay"), "enter"),
            KeyHint("Tab", _("next player"), "tab"),
        ]

    def press(self, key: str) -> None:
        verdicts = self._review.verdicts(self._seat)
        number = key.removeprefix("verdict:")
        if key in ("enter", f"verdict:{self._cursor}"):
            self._replay_from(verdicts[self._cursor].number - 1)
        elif key in ("up", "down"):
            self._cursor = (self._cursor + (1 if key == "down" else -1)) % len(verdicts)
        elif key in ("tab", "right", "s-tab", "left"):
            step = 1 if key in ("tab", "right") else -1
            self._select_seat((self._seat + step) % len(self._timeline.record.players))
        elif number.isdecimal() and int(number) < len(verdicts):
            self._cursor = int(number)

    def question(self) -> list[Text]:
        how = _("Type a move's number to see it in the replay, or a player's name. Default: back.")
        return [*spoken_review(self._timeline.record, self._review, self._seat, self._is_own), how]

    def answer(self, text: str) -> None:
        record = self._timeline.record
        if not text:
            raise Back
        if not text.isdecimal():
            self._select_seat(read_seat(text, [p.name for p in record.players], self._seat))
        elif len(text) < 9 and 0 < int(text) <= self._timeline.last:
            self._replay_from(int(text) - 1)
        else:
            raise Mistake(_("Type a number from 1 to {last}.").format(last=self._timeline.last))

    def _select_seat(self, seat: int) -> None:
        """A chance holds from the position before the seat's move until its next move."""
        own = self._review.chances(seat)
        self._seat, self._cursor = seat, min(len(self._review.costliest[seat]), 1)
        self._chances = [next(iter(own.values()))]
        for number in range(2, self._timeline.last + 1):
            self._chances.append(own.get(number, self._chances[-1]))

    def _replay_from(self, position: int) -> None:
        self._timeline.go_to(position)
        self.close(None)

    def _entries(self, width: int) -> list[list[Line]]:
        """One for each verdict, with any heading that comes before it."""
        (first, prediction), (second, rest) = seat_review(self._review, self._seat, self._is_own)
        lapses = [
            verdict_words(verdict, self._is_own) for verdict in self._review.costliest[self._seat]
        ]
        entries = [self._entry(i, texts, width) for i, texts in enumerate([prediction, *lapses])]
        if not lapses:
            entries.append([line(" " * 4, text) for text in paragraphs(rest, width - 4)])
        entries[0].insert(0, rule(width, first))
        entries[1].insert(0, rule(width, second))
        return entries

    def _entry(self, index: int, texts: list[Line], width: int) -> list[Line]:
        arrow = "→" if index == self._cursor else " "
        mark = line(arrow, " ", Span(str(index), self._style(index)) if index else " ", " ")
        lines = enumerate(paragraphs(texts, width - 4))
        return [aimed(line(" " * 4 if i else mark, text), f"verdict:{index}") for i, text in lines]

    def _style(self, index: int) -> str:
        return "chosen" if index == self._cursor else "warning"
