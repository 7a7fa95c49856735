"""The prediction. It is final, so it is asked twice."""

from elf import v1 as pb
from elf_client.language import _, is_no, is_yes
from elf_client.questions.grid import Grid
from elf_client.ui.page import KeyHint
from elf_client.ui.text import Span, Text


class Predict(Grid):
    def __init__(self, view: pb.View) -> None:
        super().__init__(view)
        self.column = _("you predict")

    def select(self, move: pb.Move) -> None:
        self.numbers = list(move.predict.stones)
        self.step = 0

    def move(self) -> pb.Move:
        return pb.Move(predict=pb.Predict(stones=self.numbers))

    def confirm(self) -> pb.Move | None:
        if self.step:
            return self.move()
        self.step = 1
        return None

    def instruction(self) -> str:
        if self.step:
            return _("A prediction is final. Is this yours: {numbers}?").format(
                numbers=self.summary()
            )
        return _("Predict in secret: how many stones will each player hold at the end?")

    def outlook(self) -> Text:
        if self.step:
            return Span(_("Enter confirms it. Esc lets you change it."), "notice")
        text = _("The closest prediction wins. Yours places {sum} of the {stones} stones.")
        return text.format(sum=sum(self.numbers), stones=self.view.settings.stones)

    def key_hints(self) -> list[KeyHint]:
        if self.step:
            return [KeyHint("Enter", _("confirm"), "enter"), KeyHint("Esc", _("change"), "escape")]
        return [
            KeyHint("↑↓", _("player")),
            KeyHint("←→ 0-9", _("stones")),
            KeyHint("Enter", _("predict"), "enter"),
        ]

    def press(self, key: str) -> bool:
        if self.step and is_yes(key):
            return True
        self.step = 0
        return super().press(key)

    def how_to_type(self) -> str:
        return _("Type yes or no.") if self.step else super().how_to_type()

    def read(self, text: str) -> bool:
        if self.step and is_yes(text):
            return True
        if self.step and is_no(text):
            self.step = 0
            return False
        super().read(text)
        self.step = 0
        return True
