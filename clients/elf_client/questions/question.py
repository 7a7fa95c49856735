"""What the table's page needs to know of any decision."""

from abc import ABC, abstractmethod

from elf import v1 as pb
from elf_client.ui.page import KeyHint
from elf_session.selection import Selection
from elf_words.decisions import instruction
from elf_words.text import Line, Text


class Question(ABC):
    follow_up = False  # Some decisions take a second question, and this is it.
    letters = ""  # The keys of its own that are letters.
    column = ""  # The heading of its column on the board, if it has one.

    def __init__(self, selection: Selection) -> None:
        self.selection = selection
        self.names = [player.name for player in selection.view.players]

    @property
    def view(self) -> pb.View:
        return self.selection.view

    @abstractmethod
    def summary(self) -> Text:
        """The selected move in a few words."""

    def instruction(self) -> str:
        return instruction(self.view)

    def confirm(self) -> bool:
        """False if there is more to ask before the move is made."""
        return True

    # For the full screen

    @abstractmethod
    def press(self, key: str) -> bool:
        """Changes the selection. True means a click on what was selected, which confirms it."""

    @abstractmethod
    def key_hints(self) -> list[KeyHint]: ...

    def preview(self) -> Text:
        return self.selection.preview

    def picker(self) -> Line:
        """The things to choose from, where they are not on the board."""
        return []

    def seat(self) -> int | None:
        """The selected seat."""
        return None

    def cell(self, seat: int) -> Text:
        """What stands in its column."""
        return ""

    # For plain mode

    @abstractmethod
    def how_to_type(self) -> str: ...

    @abstractmethod
    def read(self, text: str) -> bool:
        """Selects what was typed. False means that there is more to ask. Raises `Mistake`."""
