"""What the table's page needs to know of any decision."""

from abc import ABC, abstractmethod

from elf import v1 as pb
from elf_client.ui.page import KeyHint
from elf_client.ui.text import Line, Text


class Question(ABC):
    step = 0  # Some decisions take a second question.
    column = ""  # The heading of its column on the board, if it has one.

    def __init__(self, view: pb.View) -> None:
        self.view = view
        self.names = [player.name for player in view.players]

    @abstractmethod
    def select(self, move: pb.Move) -> None: ...

    @abstractmethod
    def move(self) -> pb.Move:
        """The selected move. Raises `Mistake` if the rules would refuse it."""

    @abstractmethod
    def summary(self) -> Text:
        """The selected move in a few words."""

    @abstractmethod
    def instruction(self) -> str: ...

    def confirm(self) -> pb.Move | None:
        """The move to send, or None if there is more to ask."""
        return self.move()

    # For the full screen

    @abstractmethod
    def press(self, key: str) -> bool:
        """Changes the selection. True means a click on what was selected, which confirms it."""

    @abstractmethod
    def key_hints(self) -> list[KeyHint]: ...

    @abstractmethod
    def outlook(self) -> Text:
        """What the selected move would lead to."""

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
