"""One stream from the server, as the viewer gets to see it: at a human pace, and told."""

import time
from collections.abc import Awaitable, Callable
from contextlib import aclosing

from markupsafe import Markup

from elf import v1 as pb
from elf_html.drawing import words
from elf_sdk import Seat
from elf_session.pace import Pace
from elf_words import status
from elf_words.history import History
from elf_words.language import _
from elf_words.log import LogWriter
from elf_words.text import Line, Span

LONGEST_LOG = 500


class Log:
    """The latest sentences. Each has a number, so that a page gets only those that it lacks."""

    def __init__(self) -> None:
        self.lines: list[tuple[int, Markup, bool]] = []  # With whether someone said it.
        self.unsent = 0  # The first number that the page does not have as it is now.
        self.said = 0  # How often others have spoken.
        self._next = 0

    def add(self, text: Line, is_talk: bool = False, replaces: bool = False) -> None:
        if replaces and self.lines:
            self._next = self.lines.pop()[0]
            self.unsent = min(self.unsent, self._next)
        self.lines.append((self._next, words(text), is_talk))
        self._next += 1
        del self.lines[:-LONGEST_LOG]

    def take_unsent(self) -> list[tuple[int, Markup, bool]]:
        count, self.unsent = self._next - self.unsent, self._next
        return self.lines[-count:] if count else []


class Feed:
    """`changed` is called whenever there is something new to draw."""

    def __init__(self, seat: Seat, name: str, log: Log, changed: Callable[[], None]) -> None:
        self.seat = seat
        self.linked = True
        self.only_talk = False  # The next game's table, while the viewer still reads the result.
        self.awards: list[pb.Awarded] = []  # Those whose stone is yet to fly.
        self.rings = False  # There is a whisper or an offer for the viewer.
        self._name = name
        self._log = log
        self._changed = changed
        self._forget()

    def _forget(self) -> None:
        self.pace, self.history, self.writer = Pace(), History(), LogWriter(self._name)
        self.writer.sum_up_passes = True
        self.events: list[pb.Event] = []

    async def run(self, on_view: Callable[[pb.View], Awaitable[None]] | None = None) -> None:
        """Until the result has come. It may not be shown yet."""
        rewound = False

        def rewind() -> None:
            nonlocal rewound
            rewound = True

        following = self.seat.follow(offers=True, on_link=self._on_link, on_rewind=rewind)
        async with aclosing(following) as responses:
            async for response in responses:
                if rewound:
                    self._forget()
                self._take(response)
                if rewound:
                    rewound = False
                    self._log.add([Span(_(status.REWOUND), "warning")], is_talk=True)
                if on_view:
                    await on_view(response.view)

    def move_on(self, everything: bool = False) -> None:
        events = self.pace.take(time.monotonic(), everything)
        self._tell(events)
        if not everything:
            self.awards += [event.awarded for event in events if event.HasField("awarded")]

    def _on_link(self, linked: bool) -> None:
        if not linked:  # It counts as back with the next view.
            self.linked = False
            self._changed()

    def _take(self, response: pb.PlayResponse) -> None:
        view, is_backlog = response.view, not (self.linked and self.pace.latest.phase)
        if view.HasField("seat"):
            self.writer.own = view.players[view.seat].name  # As the server spells it.
        at_once = not self.pace.is_behind and _are_by_people(response)
        self.linked = True
        self.events += response.events
        self._tell(self.pace.feed(response, time.monotonic()))
        if is_backlog or at_once or self.only_talk:
            self.move_on(everything=True)
        if is_backlog:
            self.rings = False
        elif at_once:
            self.awards += [each.awarded for each in response.events if each.HasField("awarded")]
        self._changed()

    def _tell(self, events: list[pb.Event]) -> None:
        for event in events:
            self.history.take(event)
            text, is_talk = self.writer.tell(event), bool(event.said.text)
            if text and (event.HasField("said") or not self.only_talk):
                self._log.add(text, is_talk, replaces=self.writer.sums_up)
                self._log.said += is_talk and event.said.name != self.writer.own
                self.rings |= self.writer.is_for_viewer(event)


def _are_by_people(response: pb.PlayResponse) -> bool:
    """A person's move has a human pace already, and is not held back."""
    moves = [event for event in response.events if event.made_by]
    return bool(moves) and all(
        event.made_by == pb.MADE_BY_PLAYER
        and (kind := event.WhichOneof("kind"))
        and not response.view.players[getattr(event, kind).seat].bot
        for event in moves
    )
