"""The prediction. It is final, so it is asked twice."""

from elf_client.questions.grid import Grid
from elf_client.ui.page import KeyHint
from elf_words.language import N_, _, is_no, is_yes
from elf_words.text import Span, Text


class Predict(Grid):
    column, unit, verb = N_("you predict"), N_("stones"), N_("predict")

    def confirm(self) -> bool:
        was_asked, self.follow_up = self.follow_up, True
        return was_asked

    def instruction(self) -> str:
        text = _("A prediction is final. Is this yours: {numbers}?")
        return text.format(numbers=self.summary()) if self.follow_up else super().instruction()

    def preview(self) -> Text:
        if self.follow_up:
            return Span(_("Enter confirms it. Esc lets you change it."), "notice")
        return super().preview()

    def key_hints(self) -> list[KeyHint]:
        if self.follow_up:
            return [KeyHint("Enter", _("confirm"), "enter"), KeyHint("Esc", _("change"), "escape")]
        return super().key_hints()

    def press(self, key: str) -> bool:
        self.follow_up = False
        return super().press(key)

    def how_to_type(self) -> str:
        return _("Type yes or no.") if self.follow_up else super().how_to_type()

    def read(self, text: str) -> bool:
        if self.follow_up and is_yes(text):
            return True
        if self.follow_up and is_no(text):
            self.follow_up = False
            return False
        super().read(text)
        self.follow_up = False
        return True
