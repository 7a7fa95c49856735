"""The page of a game at a server's table: what the player can do there, and when."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Hashable
from contextlib import suppress
from enum import Enum, auto
from functools import partial

from elf import v1 as pb
from elf_client.errors import Back, Failure, Mistake, Quit
from elf_client.network.bots import Bots
from elf_client.online.chat import Chat
from elf_client.online.connect import refusal_is_mistake
from elf_client.online.hint import give_hint
from elf_client.online.next_table import NextTable
from elf_client.online.quit import quit_page
from elf_client.online.record import keep_record
from elf_client.online.stream import SeatStream
from elf_client.online.waiting import Waiting
from elf_client.pages.finished_game import show_finished_game
from elf_client.table import spoken
from elf_client.table.page import GamePage
from elf_client.ui.page import Handlers, KeyHint
from elf_sdk import Connection, Seat
from elf_words import status
from elf_words.language import _, is_yes
from elf_words.result import rematch_status, wins_of
from elf_words.text import Text


class Exit(Enum):
    REMATCH = auto()
    GIVE_UP = auto()  # Quit, and let the stand-in play at once.
    STALE = auto()  # The game of a saved seat ended while the player was away.


class OnlineGame(GamePage[Exit]):
    def __init__(
        self, connection: Connection, seat: Seat, name: str, bots: Bots, solo: bool
    ) -> None:
        super().__init__(name)
        self.resumed = False  # The seat is a saved one.
        self.is_saved = False  # The player can come back to this seat.
        self.next_table = NextTable(seat)
        self._following: asyncio.Task[None] | None = None
        self._next_view_time = 0.0
        self._connection = connection
        self._seat = seat
        self._bots = bots
        self._solo = solo
        self._stream = SeatStream(seat)
        self._record: pb.GameRecord | None = None
        self._chat = Chat(self, seat)
        self._waiting = Waiting(self, connection, seat, bots)
        self._introduced = self._rewound = False

    @property
    def me(self) -> pb.Player | None:
        view = self.pace.latest
        return view.players[view.seat] if view.HasField("seat") else None

    @property
    def is_playing(self) -> bool:
        """Has a seat in a game that has started and not ended."""
        return bool(self.me) and pb.PHASE_WAITING < self.pace.latest.phase < pb.PHASE_FINISHED

    # What comes from the server

    async def run(self) -> None:
        self.start(self._waiting.seat_bots())
        clock = asyncio.create_task(self._keep_time())
        try:
            await self._stream.read(self._take, self._show_break, self._rewind)
            if self._following:
                await self._following
        finally:
            for task in filter(None, (clock, self._following)):
                task.cancel()

    async def _take(self, response: pb.PlayResponse, after_break: bool) -> None:
        view = response.view
        if view.phase == pb.PHASE_FINISHED:
            await self._finish(view)
        elif view.HasField("seat") and not view.players[view.seat].hears_offers:
            view.settings.no_offers = True  # The server is too old for them.
        if after_break:
            self.terminal.tell(_("Connected again."))
        self.receive(response, after_break)
        if self._rewound:
            self._rewound, self._waiting.is_ready = False, bool(self.me and self.me.ready)
            self.announce(_(status.REWOUND))

    def _rewind(self) -> None:
        self._rewound = True
        self.start_afresh()

    async def _keep_time(self) -> None:
        while True:
            await asyncio.sleep(0.5)
            view = self.scene.view
            if any(part.HasField("time_left") for part in (view, view.prompt, *view.players)):
                self.terminal.refresh()
            if self.is_finished and not self.terminal.plain:
                self._show_next_table()
            for name in self._bots.failures():
                self.notify(_("{name} could not play, and is gone.").format(name=name))
                self.start(self._waiting.seat_bots())
                self.view_changed()

    def _show_break(self) -> None:
        self.view_changed()
        self.terminal.refresh()

    async def _finish(self, view: pb.View) -> None:
        is_stale = self.resumed and not (self.scene.view.phase or self._rewound)
        # A server that is too old to keep the tally would give a seat for looking on.
        looks_on = view.wins and self.terminal.interactive and not is_stale
        if looks_on or self.next_table.reserve:
            self.pace.catch_up(time.monotonic())
            self._following = asyncio.create_task(self.next_table.follow(self._hear_next_table))
        levels = dict.fromkeys(self._bots.names, self._bots.level)
        self._record, remarks = await keep_record(self._connection, view, self._stream, levels)
        if not view.wins:
            self.scene.wins.update(view.players[seat].name for seat in view.result.winners)
        self.scene.remarks = remarks
        if not self.terminal.plain:
            self.terminal.exit_messages += remarks[1:]
        if is_stale:
            self.close(Exit.STALE)

    def _hear_next_table(self, said: list[pb.Event]) -> None:
        self._chat.seat = self.next_table.place or self._seat
        self._next_view_time = time.monotonic()
        self.log(said)
        self._show_next_table()
        self.terminal.refresh()

    def _show_next_table(self) -> None:
        view, age = self.next_table.view, time.monotonic() - self._next_view_time
        text = rematch_status(view, age) if view.phase else ""
        if text != self.scene.rematch:
            self.scene.rematch = text
            if text and self.is_finished:
                self.terminal.tell(text)
            self.terminal.refresh()

    def view_changed(self) -> None:
        scene, me = self.scene, self.me
        banner = ""
        if not self._stream.linked:
            banner = _(status.RECONNECTING).format(address=self._connection.address)
        elif self._is_stood_in_for:
            banner = _("The stand-in is playing for you. Press any key to take your seat back.")
        elif scene.view.paused:
            banner = _(status.PAUSED)
        if banner and banner != scene.banner:
            self.terminal.tell(banner)
        scene.wins = wins_of(scene.view) or scene.wins
        scene.banner, scene.bot_levels = banner, self._bots.labels()
        if not me and not self._introduced and scene.view.phase and not self.is_finished:
            self._introduced = True  # Plain mode asks a spectator nothing, so this is their start.
            for line in spoken.speak_table(scene):
                self.terminal.tell(line)

    # What the player does

    @property
    def _is_waiting(self) -> bool:
        return self.me is not None and self.scene.view.phase == pb.PHASE_WAITING

    @property
    def _may_talk(self) -> bool:
        return not self.is_finished or self.next_table.place is not None

    @property
    def _is_stood_in_for(self) -> bool:
        return self.is_playing and self.me is not None and self.me.stand_in

    def send(self, prompt_id: int, move: pb.Move) -> None:
        self.start(self._seat.act(prompt_id, move))

    def send_offer(self, round: int, offer: pb.Offer) -> None:
        self.start(_unless_refused(partial(self._seat.make_offer, round, offer)))

    def send_answer(self, offer_id: int, accept: bool) -> None:
        self.start(_unless_refused(partial(self._seat.answer_offer, offer_id, accept)))

    def touch(self) -> None:
        if self._is_stood_in_for:
            self.start(_unless_refused(self._seat.set_ready))

    def asking(self) -> Hashable | None:
        if self._is_waiting and not self._waiting.is_ready:
            return "ready"
        if self._is_stood_in_for:
            return "stand-in"
        return super().asking()

    def handlers(self) -> Handlers:
        handlers, question, events = super().handlers(), self.scene.question, self._stream.events
        if not self.me:
            handlers["back"] = lambda _argument: self.fail(Back())
        if self.is_playing:
            handlers["quit"] = lambda _argument: self.start(self._quit())
        if self.is_finished:
            handlers["rematch"] = lambda _argument: self.close(Exit.REMATCH)
            if record := self._record:
                look_back = partial(show_finished_game, self.terminal, record, self.scene.seat)
                handlers["review"] = lambda _argument: self.start(look_back(review_first=True))
                handlers["replay"] = lambda _argument: self.start(look_back())
            return handlers | (self._chat.handlers(may_whisper=False) if self._may_talk else {})
        handlers |= self._chat.handlers(may_whisper=self.me is not None)
        if self.me and not (self._solo or question):
            handlers["hurry"] = lambda _argument: self.start(self._hurry())
        if self._solo and question and not self.scene.offer_menu:
            handlers["hint"] = lambda _argument: self.start(give_hint(self, question, events))
        if self._is_waiting:
            handlers |= self._waiting.handlers()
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
            self._waiting.set_ready(True)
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
        elif self._is_waiting:
            texts.append(_("Are you ready? /bot adds a bot, and /help tells more. Default: yes."))
        return texts

    def answer(self, text: str) -> None:
        if self.field:
            self._chat.send(text.strip())
        elif self.asking() == "ready" and (is_yes(text) or text in ("", "ready", _("ready"))):
            self._waiting.set_ready(True)
        elif self.is_finished and not text:
            self.fail(Quit())
        elif self.scene.question:
            super().answer(text)
        elif text:
            raise Mistake(_("Type a command, or an empty line. /help lists the commands."))

    def end_of_input(self) -> None:
        cut_short = not self.is_finished and not self.terminal.interactive
        self.fail(Failure(_("The input ended before the game did.")) if cut_short else Quit())

    async def _hurry(self) -> None:
        with refusal_is_mistake():
            await self._seat.hurry()
        self.notify(_("Whoever the table is waiting for now has a countdown."))

    async def _quit(self) -> None:
        with suppress(Back):
            page = quit_page(self._solo, self.is_saved, has_bots=bool(self._bots.names))
            if self.terminal.interactive and await self.terminal.show(page):
                self.close(Exit.GIVE_UP)
            raise Quit


async def _unless_refused(call: Callable[[], Awaitable[object]]) -> None:
    with refusal_is_mistake():
        await call()
