"""A game at a server's table: the stream, chat, bots and the ways to leave."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Coroutine, Hashable
from contextlib import aclosing, suppress
from enum import Enum, auto

from elf import v1 as pb
from elf_client.language import _, is_yes
from elf_client.network.bots import Bots
from elf_client.network.errors import explain
from elf_client.pages.menu import Confirmation, Item
from elf_client.pages.replay import show_replay
from elf_client.questions import Question
from elf_client.storage.preferences import remember
from elf_client.storage.records import save_record
from elf_client.table import chat, spoken
from elf_client.table.hint import expert_move
from elf_client.table.page import GamePage
from elf_client.table.proof import check_shuffle
from elf_client.ui.page import Actions, Back, Failure, Field, KeyHint, Mistake, Quit
from elf_client.ui.text import Text, fill, unstyled
from elf_rules.settings import most_players
from elf_sdk import Connection, Refused, Seat

RECORD_SECONDS = 5  # The result waits no longer than this for the record.


class Exit(Enum):
    REMATCH = auto()
    GIVE_UP = auto()  # Quit, and let the stand-in play at once.
    STALE = auto()  # The game of a saved seat ended while the player was away.


class OnlineGame(GamePage[Exit]):
    def __init__(self, connection: Connection, seat: Seat, bots: Bots, solo: bool) -> None:
        super().__init__()
        self.resumed = False  # The seat is a saved one.
        self.at_result: Callable[[], Coroutine[None, None, None]] | None = None
        self._connection = connection
        self._seat = seat
        self._bots = bots
        self._solo = solo
        self._events: list[pb.Event] = []
        self._record: pb.GameRecord | None = None
        self._linked = True
        self._said_ready = False
        self._introduced = False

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
        self.start(self._seat_bots())
        clock = asyncio.create_task(self._keep_time())
        try:
            async with aclosing(self._seat.follow(on_link=self._link_changed)) as responses:
                async for response in responses:
                    self._events += response.events
                    if response.view.phase == pb.PHASE_FINISHED:
                        await self._finish(response.view)
                    self.receive(response)
        finally:
            clock.cancel()

    async def _keep_time(self) -> None:
        while True:
            await asyncio.sleep(0.5)
            view = self.scene.view
            if any(part.HasField("time_left") for part in (view, view.prompt, *view.players)):
                self.terminal.refresh()
            for name in self._bots.failures():
                self.notify(_("{name} could not play, and is gone.").format(name=name))
                self.view_changed()

    def _link_changed(self, linked: bool) -> None:
        self._linked = linked
        if linked:
            self.terminal.tell(_("Connected again."))
        self.view_changed()
        self.terminal.refresh()

    async def _finish(self, view: pb.View) -> None:
        if self.at_result:
            self.pace.catch_up(time.monotonic())
            self.start(self.at_result())
        remarks = [_("The server gave no record, so the shuffle is not checked.")]
        with suppress(Refused, TimeoutError):
            async with asyncio.timeout(RECORD_SECONDS):
                self._record = await self._connection.get_game(view.game_id)
            remarks = [check_shuffle(self._record, view, self._events), save_record(self._record)]
        self.scene.wins.update(view.players[seat].name for seat in view.result.winners)
        self.scene.remarks = remarks
        if not self.terminal.plain:
            self.terminal.farewell += remarks[1:]
        if self.resumed and not self.scene.view.phase:
            self.close(Exit.STALE)

    def view_changed(self) -> None:
        scene, me = self.scene, self.me
        banner = ""
        if not self._linked:
            text = _("Reconnecting to {address} ... The game goes on from where it was.")
            banner = text.format(address=self._connection.address)
        elif self._is_stood_in_for:
            banner = _("The stand-in is playing for you. Press any key to take your seat back.")
        elif scene.view.paused:
            banner = _("The game is paused until a player is back.")
        if banner and banner != scene.banner:
            self.terminal.tell(banner)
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
    def _is_stood_in_for(self) -> bool:
        return self.is_playing and self.me is not None and self.me.stand_in

    def send(self, prompt_id: int, move: pb.Move) -> None:
        self.start(self._seat.act(prompt_id, move))

    def touch(self) -> None:
        if self._is_stood_in_for:
            self.start(self._call(self._seat.set_ready()))

    def asking(self) -> Hashable | None:
        if self._is_waiting and not self._said_ready:
            return "ready"
        if self._is_stood_in_for:
            return "stand-in"
        return super().asking()

    def actions(self) -> Actions:
        actions, question = super().actions(), self.scene.question
        if not self.me:
            actions["back"] = lambda _argument: self.fail(Back())
        if self.is_playing:
            actions["quit"] = lambda _argument: self.start(self._confirm_quit())
        if self.is_finished:
            actions["rematch"] = lambda _argument: self.close(Exit.REMATCH)
            if record := self._record:
                actions["replay"] = lambda _argument: self.start(show_replay(self.terminal, record))
            return actions
        actions["say"] = self._say
        if self.me:
            actions["whisper"] = self._whisper
        if self.me and not (self._solo or question):
            actions["hurry"] = lambda _argument: self.start(self._hurry())
        if self._solo and question:
            actions["hint"] = lambda _argument: self.start(self._hint(question))
        if self._is_waiting:
            actions["bot"] = lambda _argument: self._add_bot()
            if self._bots.names:
                actions["unbot"] = lambda _argument: self._remove_bot()
                actions["level"] = self._set_level
            if self._said_ready:
                actions["unready"] = lambda _argument: self._set_ready(False)
        return actions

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
            self.field = None if key == "escape" else self.field
            if key in ("pageup", "pagedown"):
                super().press(key)
        elif key == "/" and not self.is_finished:
            self._open_chat("/")
        elif key == "enter" and self.asking() == "ready":
            self._set_ready(True)
        elif key == "enter" and self.is_finished:
            self.notify(_("R joins the rematch, and Q quits."))
        else:
            super().press(key)

    def completions(self, text: str) -> list[str]:
        others = [player.name for player in self.pace.latest.players if player != self.me]
        return chat.completions(text, self.commands(), others)

    def question(self) -> list[Text]:
        if self._is_stood_in_for:
            return [_("An empty line takes your seat back.")]
        texts = super().question()
        if self.is_finished:
            texts.append(_("Type rematch for another game, or replay. Default: quit."))
        elif self._is_waiting:
            texts.append(_("Are you ready? /bot adds a bot, and /help tells more. Default: yes."))
        return texts

    def answer(self, text: str) -> None:
        if self.field:
            self._send_chat(text.strip())
        elif self.asking() == "ready" and (is_yes(text) or text in ("", "ready", _("ready"))):
            self._set_ready(True)
        elif self.is_finished and not text:
            self.fail(Quit())
        elif self.scene.question:
            super().answer(text)
        elif text:
            raise Mistake(_("Type a command, or an empty line. /help lists the commands."))

    def end_of_input(self) -> None:
        cut_short = not self.is_finished and not self.terminal.interactive
        self.fail(Failure(_("The input ended before the game did.")) if cut_short else Quit())

    def _set_ready(self, ready: bool) -> None:
        async def tell_server() -> None:
            if ready:
                await self._seat_bots()  # Or the game might start without them.
            await self._call(self._seat.set_ready(self._said_ready))

        self._said_ready = ready
        self.start(tell_server())

    def _add_bot(self) -> None:
        view = self.pace.latest
        taken = {player.name for player in view.players} | set(self._bots.names)
        if len(taken) >= most_players(view.settings):
            raise Mistake(_("Every seat at this table is taken."))
        self._bots.add([*taken, *view.spectators])
        self.start(self._seat_bots())

    def _remove_bot(self) -> None:
        self._bots.names.pop()
        self.start(self._seat_bots())

    def _set_level(self, typed: str) -> None:
        self._bots.set_level(typed)
        remember("level", self._bots.level)
        self.start(self._seat_bots())

    async def _seat_bots(self) -> None:
        def is_seated(name: str) -> bool:
            return any(player.name == name for player in self.pace.latest.players)

        self.scene.bot_levels = self._bots.labels()
        await self._bots.seat(self._seat.table, is_seated)
        self.view_changed()

    async def _hurry(self) -> None:
        await self._call(self._seat.hurry())
        self.notify(_("Whoever the table is waiting for now has a countdown."))

    async def _hint(self, question: Question) -> None:
        move = await asyncio.to_thread(expert_move, question.view, list(self._events))
        if question is self.scene.question:
            question.select(move)
            text = _("The expert would choose: {move}. It is selected now.")
            self.notify(unstyled(fill(text, move=question.summary())))

    async def _confirm_quit(self) -> None:
        text = _("Start elf-client with the same host and name, and you are back in this game.")
        items: list[Item[Exit | None]] = [
            Item(_("Quit"), _("the table waits a while, then the stand-in plays"), None),
            Item(_("Quit and give up"), _("the stand-in plays at once"), Exit.GIVE_UP),
        ]
        if self._solo:
            text, items = _("This solo game will be lost."), [Item(_("Quit"), "", None)]
        elif self._bots.names:
            text += " " + _("Your bots leave with you, and the stand-in plays for them.")
        if self.terminal.interactive:
            with suppress(Back):
                if exit := await self.terminal.show(
                    Confirmation(_("Quit this game?"), [text], items)
                ):
                    self.close(exit)
                raise Quit
        else:
            raise Quit

    # Chat

    def _open_chat(self, start: str) -> None:
        self.field = Field(_("Say:"), chat=True)
        self.draft = self.draft or start

    def _send_chat(self, text: str) -> None:
        field, self.field, self.draft = self.field, None, ""
        try:
            if text.startswith("/"):
                self.obey(text)
            elif text:
                self._say(text)
        except Mistake:
            self.field, self.draft = field, text
            raise

    def _say(self, text: str) -> None:
        if text:
            self.start(self._speak(text, [], text))
        elif self.terminal.plain:
            raise Mistake(_("To talk, type /say and your text."))
        else:
            self._open_chat("")

    def _whisper(self, argument: str) -> None:
        if argument or self.terminal.plain:
            name, text = chat.split_whisper(argument, [p.name for p in self.pace.latest.players])
            self.start(self._speak(text, [name], f"/w {argument}"))
        else:
            self._open_chat("/w ")

    async def _speak(self, text: str, to: list[str], typed: str) -> None:
        try:
            await self._call(self._seat.say(text, to))
        except Mistake:
            self.draft = self.draft or typed  # It is there again when the chat is next opened.
            raise

    async def _call(self, call: Awaitable[None]) -> None:
        try:
            await call
        except Refused as refused:
            raise Mistake(explain(refused)) from None
