"""The page on which a game is played. It draws a `Sitting`, and a subclass sends what is done."""

from collections.abc import Callable, Hashable

from elf import v1 as pb
from elf_client.questions import question_for
from elf_client.questions.question import Question
from elf_client.table import spoken
from elf_client.table.history import HistoryPage
from elf_client.table.offering import Offering, how_to_answer
from elf_client.table.scene import Scene
from elf_client.table.screen import draw_table
from elf_client.ui.page import Handlers, KeyHint, Page, Value
from elf_session.errors import Mistake
from elf_session.likely_offers import offers_to_answer
from elf_session.log import News
from elf_session.selection import PASS, Selection
from elf_session.sitting import Sitting
from elf_words.house_rules import describe_settings
from elf_words.language import _
from elf_words.text import Line, Span, Text

LOG_STEP = 3  # Entries for each PgUp.
PLAIN_BACKLOG = 30  # Plain mode retells no more than this, on joining late and for /log.
ROW_STEP = 8


class GamePage(Page[Value]):
    def __init__(self) -> None:
        super().__init__()
        self.scene = Scene(pb.View())
        self.whisperer = ""  # Who last whispered to the player.
        self._offering = Offering(self)

    @property
    def sitting(self) -> Sitting:
        raise NotImplementedError

    def send(self, selection: Selection) -> None:
        """Makes the move, or raises `Mistake`."""
        raise NotImplementedError

    def send_offer(self, round: int, offer: pb.Offer) -> None:
        raise NotImplementedError

    def send_answer(self, offer_id: int, accept: bool) -> None:
        raise NotImplementedError

    def fill_scene(self) -> None:
        """For a subclass to add the rest."""

    @property
    def is_finished(self) -> bool:
        return self.scene.view.phase == pb.PHASE_FINISHED

    # What comes from the table

    def hear(self, news: News) -> None:
        with self.catching_errors():
            for entry in news.entries[-PLAIN_BACKLOG:] if news.is_backlog else news.entries:
                self.terminal.tell(entry.text)
            if self.scene.log_back:
                self.scene.log_back += len(news.entries)
            for event in news.calls:
                self._take_call(event, news.is_backlog)
            if news.alert and not (
                news.entries or news.ring
            ):  # Those are in the log or the banner.
                self.notify(news.alert)
            if news.ring:
                self.terminal.ring()
            if self.scene.offer_menu and self.sitting.pace.is_behind:
                return self.skip_ahead()
            self._set_scene()
            self.fill_scene()
            self.terminal.refresh()

    def skip_ahead(self) -> None:
        self.sitting.skip_ahead()

    def _set_scene(self) -> None:
        scene, sitting, view = self.scene, self.sitting, self.sitting.view
        if scene.history is not sitting.history:  # Another game.
            scene.row, scene.column, scene.log_back, scene.offer_menu = None, 0, 0, None
        scene.view, scene.history, scene.passed = view, sitting.history, sitting.writer.passed
        scene.log, scene.staying_out = sitting.log.entries, bool(sitting.staying_out)
        if sitting.selection is None:
            scene.question = None
        elif not scene.question or scene.question.selection is not sitting.selection:
            scene.question, scene.row = question_for(sitting.selection), None
            self.notice = self.notice if self.field else ""
        if self.is_finished:
            scene.offer_menu = None
        elif scene.offer_menu:
            scene.offer_menu.update(view)
        offered = offers_to_answer(view)
        self.title = _("Your turn") if scene.question else _("An offer") if offered else ""

    def _take_call(self, event: pb.Event, is_old: bool) -> None:
        view, self.whisperer = self.sitting.latest, event.said.name or self.whisperer
        for offer in offers_to_answer(view):
            if offer.id == event.offered.offer.id and not is_old:
                self.terminal.tell(how_to_answer(view, offer))

    # What the player does

    def asking(self) -> Hashable | None:
        if self.scene.offer_menu:
            return self.scene.offer_menu
        if question := self.scene.question:
            return question, question.follow_up
        return "result" if self.is_finished else None

    def handlers(self) -> Handlers:
        handlers = super().handlers() | self._offering.handlers()
        scene, view = self.scene, self.scene.view
        question = None if scene.offer_menu else scene.question
        if view.phase not in (pb.PHASE_WAITING, pb.PHASE_FINISHED):
            del handlers["back"]
        if question and (selection := question.selection).may_pass:
            handlers["pass"] = self._suggesting(question, lambda: selection.select(PASS))
            handlers["out"] = self._suggesting(question, selection.stay_out)
        if scene.staying_out and not scene.offer_menu:
            handlers["in"] = lambda _argument: self.sitting.join_in()
        if question and view.phase == pb.PHASE_DEAL:
            handlers["keep"] = self._suggesting(question, question.selection.keep_all)
            handlers["even"] = self._suggesting(question, question.selection.share_evenly)
        if view.round:
            handlers["history"] = lambda _argument: self.start(self._show_history())
        if self.sitting.pace.is_behind:
            handlers["skip"] = lambda _argument: self.skip_ahead()
        if self.terminal.plain or (len(view.players) > 9 and not scene.offer_menu):
            handlers["players"] = lambda _argument: self._show_players()
        if not self.is_finished or self.terminal.plain:
            handlers["log"] = lambda _argument: self._show_log()
        return handlers

    def help(self) -> list[Text]:
        settings = describe_settings(self.scene.view.settings)
        return ["", Span(_("At this table"), "strong"), *settings]

    @property
    def is_aside(self) -> bool:
        return bool(self.scene.offer_menu or (self.field and self.scene.question))

    def draw(self, width: int, height: int) -> list[Line]:
        self.scene.age = self.sitting.age
        return draw_table(self.scene, width, height) if self.scene.view.phase else []

    def key_hints(self) -> list[KeyHint]:
        if menu := self.scene.offer_menu:
            return [*menu.key_hints(), KeyHint("Esc", _("close"), "escape")]
        return self.scene.question.key_hints() if self.scene.question else []

    def takes_letter(self, key: str) -> bool:
        question = None if self.scene.offer_menu else self.scene.question
        return super().takes_letter(key) or bool(question and key.lower() in question.letters)

    def press(self, key: str) -> None:
        scene, question = self.scene, self.scene.question
        if key in ("pageup", "pagedown"):
            self._scroll_log(LOG_STEP if key == "pageup" else -LOG_STEP)
        elif (menu := scene.offer_menu) and key == "escape":
            scene.offer_menu = None
        elif menu:
            if key == "enter" or menu.press(key):
                self._offering.confirm(menu)
        elif key == "tab" and not (question and question.column):
            self._show_players()
        elif question:
            scene.row = None
            if key == "enter" or question.press(key):
                self._confirm(question)
        elif key == "enter":
            self.skip_ahead()
        elif key in ("up", "down"):
            self._scroll_board(ROW_STEP // 2 * (1 if key == "down" else -1))
        elif key in ("left", "right") and self.is_finished:
            column = scene.column + (4 if key == "right" else -4)
            scene.column = min(max(column, 0), len(scene.view.players) - 4)

    def scroll(self, step: int, target: str) -> None:
        if target.partition(":")[0] in ("seat", "tab", "less", "more"):
            self._scroll_board(2 * step)
        else:
            self._scroll_log(-step)

    def question(self) -> list[Text]:
        self.scene.age = self.sitting.age
        if self.scene.question:
            return spoken.speak_question(self.scene, self.scene.question)
        return spoken.speak_table(self.scene)

    def answer(self, text: str) -> None:
        question = self.scene.question
        if question is None:
            raise Mistake(_("Nothing is asked of you now. /help lists the commands."))
        if not text or question.read(text):
            try:
                self._confirm(question)
            except Mistake:
                question.selection.reset()  # An empty line must work.
                raise

    def _confirm(self, question: Question) -> None:
        if question.confirm():
            self.send(question.selection)
            self.scene.log_back = 0

    def _suggesting(self, question: Question, select: Callable[[], None]) -> Callable[[str], None]:
        """The full screen waits for Enter; plain mode has had it."""

        def suggest(_argument: str) -> None:
            question.follow_up = False
            select()
            if self.terminal.plain:
                self._confirm(question)

        return suggest

    async def _show_history(self) -> None:
        await self.terminal.show(HistoryPage(self.scene))

    def _show_players(self) -> None:
        scene = self.scene
        if self.terminal.plain:
            for text in spoken.speak_table(scene):
                self.terminal.tell(text)
        elif scene.row is not None and scene.row >= len(scene.view.players) - ROW_STEP // 2:
            scene.row = 0
        else:
            self._scroll_board(ROW_STEP)

    def _show_log(self) -> None:
        for entry in self.scene.log[-PLAIN_BACKLOG:]:
            self.terminal.tell(entry.text)
        self._scroll_log(LOG_STEP)

    def _scroll_board(self, step: int) -> None:
        scene = self.scene
        row = scene.focus if scene.row is None else scene.row
        scene.row = min(max(row + step, 0), len(scene.view.players) - 1)

    def _scroll_log(self, step: int) -> None:
        self.scene.log_back = max(min(self.scene.log_back + step, len(self.scene.log) - 1), 0)
