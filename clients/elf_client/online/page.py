"""The page of a place at a server's table: what the player can do there, and when."""

import asyncio
import re
from collections.abc import Callable, Hashable
from contextlib import suppress
from functools import partial

from elf import v1 as pb
from elf_client.errors import Back, Quit
from elf_client.online.chat import Chat
from elf_client.online.keeper import FileKeeper
from elf_client.online.quit import quit_page
from elf_client.online.voting import vote
from elf_client.online.waiting import waiting_handlers
from elf_client.pages.finished_game import show_finished_game
from elf_client.table import spoken
from elf_client.table.page import GamePage
from elf_client.ui.page import Handlers, KeyHint
from elf_client.ui.text import unstyled
from elf_sdk import Connection
from elf_session import intents
from elf_session.errors import Failure, Mistake
from elf_session.evening import Evening, Manner
from elf_session.log import News
from elf_session.motions import removable
from elf_session.selection import Selection
from elf_session.sitting import Sitting
from elf_words import status
from elf_words.language import _, is_yes
from elf_words.text import Text


class OnlineGame(GamePage[bool]):
    """Gives whether the player gives the seat up. Otherwise its game had long been over."""

    def __init__(
        self, connect: Callable[[], Connection], keeper: FileKeeper, manner: Manner, solo: bool
    ) -> None:
        super().__init__()
        self.evening = Evening(connect, keeper.place, keeper, self.hear, manner)
        self._keeper, self._solo = keeper, solo
        self._chat = Chat(self, self.evening)
        self._introduced = self._was_down = False
        self._told: list[str] = []

    @property
    def sitting(self) -> Sitting:
        return self.evening.sitting

    # What comes from the server

    async def run(self) -> None:
        clock = asyncio.create_task(self._keep_time())
        try:
            await self.evening.follow()
            self.close(False)
        finally:
            clock.cancel()

    async def _keep_time(self) -> None:
        while True:
            await asyncio.sleep(0.5)
            if self.evening.has_clock or self.scene.banner:
                self.hear(News())

    def fill_scene(self) -> None:
        scene, evening, place = self.scene, self.evening, self.evening.place
        if self._was_down and not evening.is_link_down:
            self.terminal.tell(_("Connected again."))
        self._was_down = evening.is_link_down
        banner, rematch = self._banner(), evening.rematch_status
        key = "/" + _("vote") if self.terminal.plain else "V"
        asked = [f"{m.text} {key}: {m.proposal}" for m in self.sitting.matters[:1]]
        matter, texts = "".join(asked), [banner, *asked, rematch * self.is_finished]
        told, self._told = self._told, [re.sub(r"\d+ s\b", "", text) for text in texts]
        for text, gist in zip(texts, self._told, strict=True):
            if text and gist not in told:  # Plain mode must not count a clock down.
                self.terminal.tell(text)
        scene.banner, scene.matter, scene.rematch = banner, matter, rematch
        if (top := self.terminal.page) and top is not self and evening.warning:
            top.notice = evening.warning
        label = _("your bot, {level}").format(level=_(place.level))
        scene.bot_levels = dict.fromkeys(place.bots, label)
        scene.remarks = self._keeper.remarks
        if ending := evening.ending:
            scene.remarks = [
                _(ending.shuffle),
                *(self._keeper.records[-1:] if ending.record else ()),
            ]
        if not (self._introduced or self.is_finished) and scene.view.phase:
            self._introduced = True  # Plain mode asks a spectator nothing, so this is their start.
            for line in [] if self.sitting.me else spoken.speak_table(scene):
                self.terminal.tell(line)

    def _banner(self) -> str:
        evening, texts = self.evening, []
        if evening.warning:
            texts.append(evening.warning)
        elif evening.is_link_down:
            texts.append(_(status.RECONNECTING).format(address=evening.address))
        elif self._is_stood_in_for:
            texts.append(
                _("The stand-in is playing for you. Press any key to take your seat back.")
            )
        elif self.scene.view.paused:
            texts.append(_(status.PAUSED))
        if late := [unstyled(label)[:40] for label in evening.outbox.on_its_way()]:
            texts.append(_(status.ON_ITS_WAY).format(what="; ".join(late[:3])))
        return " ".join(texts)

    # What the player does

    @property
    def _is_waiting(self) -> bool:
        return self.sitting.me is not None and self.scene.view.phase == pb.PHASE_WAITING

    @property
    def _may_talk(self) -> bool:
        is_open = not self.is_finished or self.evening.next_table is not None
        return is_open and not self.sitting.latest.rated

    @property
    def _is_stood_in_for(self) -> bool:
        me = self.sitting.me
        return self.sitting.is_playing and me is not None and me.stand_in and not me.forfeit

    def send(self, selection: Selection) -> None:
        prompt = selection.view.prompt.id
        self.see_to(self.evening.make_move(prompt, selection.move, selection.stays_out))

    def send_offer(self, round: int, offer: pb.Offer) -> None:
        self.see_to(intents.make_offer(self.evening, round, offer))

    def send_answer(self, offer_id: int, accept: bool) -> None:
        self.see_to(intents.answer_offer(self.evening, offer_id, accept))

    def touch(self) -> None:
        if self._is_stood_in_for and not self.evening.outbox.on_its_way(0):
            self.see_to(intents.set_ready(self.evening))

    def asking(self) -> Hashable | None:
        if self._is_waiting and not self.evening.is_ready:
            return "ready"
        if self._is_stood_in_for:
            return "stand-in"
        return None if self.is_finished and not self.evening.ending else super().asking()

    def handlers(self) -> Handlers:
        handlers, question, me = super().handlers(), self.scene.question, self.sitting.me
        if not me:
            handlers["back"] = lambda _argument: self.fail(Back())
        if self.sitting.is_playing:
            handlers["quit"] = lambda _argument: self.start(self._quit())
        if self.is_finished:
            handlers["rematch"] = lambda _argument: self.see_to(intents.rematch(self.evening))
            if self.evening.ending and (record := self.evening.ending.record):
                look_back = partial(show_finished_game, self.terminal, record, self.scene.seat)
                handlers["review"] = lambda _argument: self.start(look_back(review_first=True))
                handlers["replay"] = lambda _argument: self.start(look_back())
            return handlers | (self._chat.handlers(may_whisper=False) if self._may_talk else {})
        if self.sitting.latest.rated:
            return handlers
        handlers |= self._chat.handlers(may_whisper=me is not None)
        if self.sitting.matters or removable(self.sitting.latest):
            handlers["vote"] = lambda _argument: self.start(vote(self, self.evening))
        if not me and self.evening.place.watch:
            handlers["sit"] = lambda _argument: self.see_to(intents.ask_for_seat(self.evening))
        if me and not (self._solo or question):
            handlers["hurry"] = lambda _argument: self.see_to(intents.hurry(self.evening))
        if question and self.sitting.is_against_bots and not self.scene.offer_menu:
            handlers["hint"] = lambda _argument: self.start(self._hint())
        if self._is_waiting:
            handlers |= waiting_handlers(self, self.evening)
        return handlers

    def key_hints(self) -> list[KeyHint]:
        if self.field:
            return [
                KeyHint("Enter", _("send"), "enter"),
                KeyHint("Tab", _("complete")),
                KeyHint("Esc", _("close"), "escape"),
            ]
        if self.asking() == "ready":
            return [KeyHint("Enter", _("ready"), "enter")]
        return super().key_hints()

    def press(self, key: str) -> None:
        if self.field:
            if key == "escape":
                self._chat.close()
            elif key in ("pageup", "pagedown"):
                super().press(key)
        elif key == "/" and self._may_talk:
            self._chat.open("/")
        elif key == "enter" and self.asking() == "ready":
            self.see_to(intents.set_ready(self.evening))
        elif key == "enter" and self.is_finished:
            self.notify(_("R joins the rematch, and Q quits."))
        else:
            super().press(key)

    def takes_letter(self, key: str) -> bool:
        return self._is_stood_in_for or super().takes_letter(key)

    def stray_text(self) -> None:
        if self._may_talk:
            self.notify(_("That does nothing here. To talk, press T first."))

    def paste(self, text: str) -> None:
        if self._may_talk:
            self._chat.open("")
            self.draft += text

    def completions(self, text: str) -> list[str]:
        return self._chat.completions(text)

    def question(self) -> list[Text]:
        if self._is_stood_in_for:
            return [_("An empty line takes your seat back.")]
        texts = super().question()
        if self.is_finished:
            texts.append(_("Type rematch for another game, review or replay. Default: quit."))
        elif self._is_waiting and self.sitting.latest.rated:
            texts.append(_("Are you ready? Default: yes."))
        elif self._is_waiting:
            texts.append(_("Are you ready? /bot adds a bot, and /help tells more. Default: yes."))
        return texts

    def answer(self, text: str) -> None:
        if self.field:
            self._chat.send(text.strip())
        elif self.asking() == "ready" and (is_yes(text) or text in ("", "ready", _("ready"))):
            self.see_to(intents.set_ready(self.evening))
        elif self.is_finished and not text:
            self.fail(Quit())
        elif self.scene.question:
            super().answer(text)
        elif text:
            raise Mistake(_("Type a command, or an empty line. /help lists the commands."))

    def end_of_input(self) -> None:
        cut_short = not self.is_finished and not self.terminal.interactive
        self.fail(Failure(_("The input ended before the game did.")) if cut_short else Quit())

    async def _hint(self) -> None:
        question = self.scene.question
        await intents.ask_for_hint(self.evening)
        if question and question is self.scene.question:
            question.follow_up = False
            self.notify(unstyled(question.selection.hint))

    async def _quit(self) -> None:
        with suppress(Back):
            has_bots, is_rated = bool(self.evening.place.bots), self.sitting.latest.rated
            page = quit_page(self._solo, self._keeper.is_saved, has_bots, is_rated)
            if self.terminal.interactive and await self.terminal.show(page):
                self.close(True)
            raise Quit
