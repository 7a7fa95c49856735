"""The page that shows who gave stones to whom, who robbed whom and who backed whom."""

from elf_client.table.large import draw_history
from elf_client.table.scene import Scene
from elf_client.ui.reader import Reader
from elf_client.ui.text import paragraphs, rule, wrap
from elf_words import status
from elf_words.history import how_to_read
from elf_words.language import _
from elf_words.offers import round_offers
from elf_words.text import Line, Span, Text, join, line


class HistoryPage(Reader):
    closing_keys = ("g", "q")

    def __init__(self, scene: Scene) -> None:
        super().__init__()
        self._scene = scene

    def lines(self, width: int) -> list[Line]:
        scene = self._scene
        turn = Span(_("Your turn"), "chosen") if scene.question else ""
        lines = [rule(width, Span(_("Who gave what"), "strong"), turn), *draw_history(scene, width)]
        if pacts := round_offers(scene.view):
            lines += [[], *paragraphs(pacts, width, 2)]
        return [*lines, [], *wrap(how_to_read(), width)]

    def spoken(self) -> list[Text]:
        view, history = self._scene.view, self._scene.history
        texts: list[Text] = [
            line(status.player_name(view, seat), ": ", join("; ", clauses), ".")
            for seat in range(len(view.players))
            if (clauses := history.about(view, seat))
        ]
        return [*(texts or [_("No stone has been given yet.")]), *round_offers(view)]
