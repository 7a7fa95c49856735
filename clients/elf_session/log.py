"""All that a person has been told this evening, and what is new."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias

from elf import v1 as pb
from elf_words.text import Line

LONGEST = 5000


class Entry(NamedTuple):
    number: int
    text: Line
    is_talk: bool  # Someone said it, or it must not be missed.


class Log:
    def __init__(self) -> None:
        self.entries: list[Entry] = []
        self.heard = 0  # How often others have spoken.
        self.edition = 0  # How often it has begun anew.

    def add(self, text: Line, is_talk: bool = False, sums_up: bool = False) -> Entry:
        """One that `sums_up` the last takes its place, and its number."""
        number = self.entries[-1].number + 1 if self.entries else 0
        if sums_up and self.entries and not self.entries[-1].is_talk:
            number = self.entries.pop().number
        self.entries.append(entry := Entry(number, text, is_talk))
        del self.entries[:-LONGEST]
        return entry

    def clear(self) -> None:
        self.entries, self.heard, self.edition = [], 0, self.edition + 1


class News(NamedTuple):
    """What has just happened. With nothing in it, there is only something new to draw."""

    entries: Sequence[Entry] = ()
    is_backlog: bool = False  # It happened before the person came.
    awards: Sequence[pb.Awarded] = ()  # Those that the person sees being made.
    calls: Sequence[pb.Event] = ()  # Whispers to them, and offers that they may accept.
    ring: str = (
        ""  # What needs their attention: their "turn", a "whisper", an "offer" or a "notice".
    )
    alert: str = ""  # For a notice. It may be in an entry too.


Listener: TypeAlias = Callable[[News], None]
