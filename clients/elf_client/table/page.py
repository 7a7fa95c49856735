"""The page on which a game is played. It knows no network: a subclass feeds it and sends moves."""

import asyncio
import time
from collections.abc import Hashable
from copy import deepcopy

from elf import v1 as pb
from elf_client.errors import Mistake
from elf_client.questions import question_for
from elf_client.questions.deal import keep_all, share_evenly
from elf_client.questions.duel import PASS, DuelTurn
from elf_client.questions.question import Question
from elf_client.table import spoken
from elf_client.table.history import HistoryPage
from elf_client.table.offering import Offering, how_to_answer
from elf_client.table.scene import Scene
from elf_client.table.screen import draw_table
from elf_client.ui.page import Handlers, KeyHint, Page, Value
from elf_rules.offers import duties, open_to
from elf_session.pace import Pace
from elf_words.house_rules import describe_settings
from elf_words.language import _
from elf_words.likely_offers import takes_offers
from elf_words.log import LogWriter
from elf_words.offers import breach_warning, word_keeping_move
from elf_words.text import Line, Span, Text

LOG_STEP = 3  # Entries for each PgUp.
PLAIN_BACKLOG = 30  # Plain mode retells no more than this, on joining late and for /log.
ROW_STEP = 8


class GamePage(Page[Value]):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.scene = Scene(pb.View())
        self.pace = Pace()
        self._log_writer = LogWriter(name)
        self._offering = Offering(self)
        self.whisperer = ""  # Who last whispered to the player.
        self._timer: asyncio.TimerHandle | None = None
        self._last_move = 0.0
        self._answered = 0  # A view that is already on its way may still show this prompt.

    def send(self, prompt_id: int, move: pb.Move) -> None:
        """Makes the move, or raises `Mistake`."""
        raise NotImplementedError

    def send_offer(self, round: int, offer: pb.Offer) -> None:
        raise NotImplementedError

    def send_answer(self, offer_id: int, accept: bool) -> None:
        raise NotImplementedError

    def view_changed(self) -> None:
        """For a subclass to fill in the rest of the scene."""

    @property
    def is_finished(self) -> bool:
        return self.scene.view.phase == pb.PHASE_FINISHED

    # What comes from the table

    def receive(self, response: pb.PlayResponse, after_break: bool = False) -> None:
        """What happened before the first view, or during a break in the link, is shown at once."""
        at_once = after_break or not self.scene.view.phase or self.terminal.plain
        if after_break:
            self._answered = 0  # A power cut may have taken the move back.
        view, writer = response.view, self._log_writer
        writer.sum_up_passes = not self.terminal.plain  # A printed line cannot be changed.
        writer.own = view.players[view.seat].name if view.HasField("seat") else writer.own
        self.log(self.pace.feed(response, time.monotonic()))
        self._pass_if_staying_out(view)
        question = self.scene.question  # Talk must not take it away, not even for a moment.
        is_asked = question is not None and question.view.prompt.id == view.prompt.id
        self._move_on(everything=at_once or is_asked or self.scene.offer_menu is not None)

    def skip_ahead(self) -> None:
        self._move_on(everything=True)

    def start_afresh(self) -> None:
        """Forgets all that came from the table. The next response begins with its first event."""
        old = self.scene
        self.scene = Scene(pb.View(), remarks=old.remarks, wins=old.wins, link=old.link)
        self.pace, self._log_writer, self._answered = Pace(), LogWriter(self._log_writer.own), 0
        if self._timer:
            self._timer.cancel()

    def announce(self, text: str) -> None:
        """Something that must not be missed: it rings, and stays in the log."""
        self.scene.log.append([Span(text, "warning")])
        self.scene.last_said = len(self.scene.log) - 1
        self.terminal.tell(text)
        self.terminal.ring()
        self.terminal.refresh()

    def _move_on(self, everything: bool = False) -> None:
        if self._timer:
            self._timer.cancel()
        now = time.monotonic()
        self.log(self.pace.take(now, everything))
        scene, view = self.scene, self.pace.view
        scene.view, scene.passed = view, self._log_writer.passed
        if self.pace.is_behind or view.prompt.id in (0, self._answered):
            scene.question = None
        elif not scene.question or scene.question.view.prompt.id != view.prompt.id:
            scene.question, scene.row = question_for(view, scene.last_card), None
            self.notice = self.notice if self.field else ""
            if now - self._last_move > 1:  # The player may have looked away by now.
                self.terminal.ring()
        elif duties(view, view.seat) != duties(scene.question.view, view.seat):
            # The player's own pact has come about. What is selected stays, unless it breaks that.
            kept, scene.question = scene.question, question_for(view, scene.last_card)
            if not breach_warning(view, kept.move(), scene.last_card):
                scene.question, kept.view = kept, deepcopy(view)
        if self.is_finished:
            scene.offer_menu = None
        elif scene.offer_menu:
            scene.offer_menu.update(view)
        offered = takes_offers(view) and open_to(view, view.seat)
        self.title = _("Your turn") if scene.question else _("An offer") if offered else ""
        self.view_changed()
        self.terminal.refresh()
        if self.pace.is_behind and self.is_open:
            self._timer = asyncio.get_running_loop().call_later(self.pace.due() - now, self._tick)

    def _pass_if_staying_out(self, view: pb.View) -> None:
        """At once, however many moves are still to be shown. A pact that wants a card ends it."""
        scene = self.scene
        if (view.round, view.phase) != (scene.staying_out, pb.PHASE_DUEL):
            scene.staying_out = 0
        elif view.prompt.id not in (0, self._answered):
            if breach_warning(view, PASS, scene.last_card):
                scene.staying_out = 0
            else:
                self.send(view.prompt.id, PASS)
                self._answered = view.prompt.id

    def _tick(self) -> None:
        with self.catching_errors():
            self._move_on()

    def log(self, events: list[pb.Event]) -> None:
        scene, before, writer = self.scene, len(self.scene.log), self._log_writer
        for event in events:
            scene.history.take(event)
            if entry := writer.tell(event):
                if writer.sums_up:
                    scene.log.pop()
                if event.said.text:
                    scene.last_said = len(scene.log)
                scene.log.append(entry)
        for entry in scene.log[before:] if scene.view.phase else scene.log[-PLAIN_BACKLOG:]:
            self.terminal.tell(entry)
        if scene.log_back:
            scene.log_back += len(scene.log) - before
        for event in filter(writer.is_for_viewer, events):
            self.whisperer = event.said.name or self.whisperer
            if scene.view.phase:
                self._call_attention(event)

    def _call_attention(self, event: pb.Event) -> None:
        view = self.pace.latest
        if event.HasField("said"):
            self.terminal.ring()
        for offer in open_to(view, view.seat):
            if offer.id == event.offered.offer.id:
                self.terminal.ring()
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
        if isinstance(question, DuelTurn) and question.may_pass:
            handlers["pass"] = lambda _argument: self._suggest(question, PASS)
            handlers["out"] = lambda _argument: self._suggest(question, None)
        if scene.staying_out and not scene.offer_menu:
            handlers["in"] = lambda _argument: setattr(scene, "staying_out", 0)
        if question and view.phase == pb.PHASE_DEAL:
            handlers["keep"] = lambda _argument: self._suggest(question, keep_all(view))
            handlers["even"] = lambda _argument: self._suggest(question, share_evenly(view))
        if view.round:
            handlers["history"] = lambda _argument: self.start(self._show_history())
        if self.pace.is_behind:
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
        self.scene.age = time.monotonic() - self.pace.view_time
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
        self.scene.age = time.monotonic() - self.pace.view_time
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
                self.reselect()  # An empty line must work.
                raise

    def reselect(self) -> None:
        if question := self.scene.question:
            question.select(word_keeping_move(self.scene.view, self.scene.last_card))

    def _confirm(self, question: Question) -> None:
        if move := question.confirm():
            self._make(question, move)

    def _suggest(self, question: Question, move: pb.Move | None) -> None:
        """No move is to stay out. The full screen waits for Enter; plain mode has had it."""
        if move is not None:
            question.select(move)
        elif isinstance(question, DuelTurn):
            question.stay_out()
        if self.terminal.plain:
            self._confirm(question)

    def _make(self, question: Question, move: pb.Move) -> None:
        self.send(question.view.prompt.id, move)
        self._answered = question.view.prompt.id
        self._last_move = time.monotonic()
        if isinstance(question, DuelTurn) and question.stays_out:
            self.scene.staying_out = question.view.round
        self.scene.log_back = 0
        self._move_on()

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
            self.terminal.tell(entry)
        self._scroll_log(LOG_STEP)

    def _scroll_board(self, step: int) -> None:
        scene = self.scene
        row = scene.focus if scene.row is None else scene.row
        scene.row = min(max(row + step, 0), len(scene.view.players) - 1)

    def _scroll_log(self, step: int) -> None:
        self.scene.log_back = max(min(self.scene.log_back + step, len(self.scene.log) - 1), 0)
