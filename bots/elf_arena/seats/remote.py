"""The referee's end of a seat's process: it asks, keeps the time, and believes nothing."""

import pickle
import select
import socket
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NoReturn

from google.protobuf.message import DecodeError

from elf import v1 as pb
from elf_arena.confinement.copies import player_in_copy
from elf_arena.confinement.usage import refused_at_a_bound
from elf_arena.game import ArenaGame
from elf_arena.seats.cell import Cell, Cells
from elf_arena.seats.link import HEAD, LONGEST_DEED, Ask, Deed, Order, frame
from elf_arena.tournament import ArenaError, Bot
from elf_bots.fault import TRACEBACK_LETTERS
from elf_bots.outside_bot import TIMEOUTS_IF_BUILDING, last_lines
from elf_bots.stopwatch import LONGEST_TICK, TICK_SECONDS
from elf_bots.strategy import EXIT_SECONDS
from elf_rules import Refusal

START_TIMEOUTS, START_SECONDS = 3, 10  # To load or to join it has the longer of the two.
IDLE_SECONDS = 0.05  # Of CPU time out of its turn. Then it is stopped until it is asked again.
PROBLEM_LETTERS = 700
_SENSELESS = "sent what is no move. It must leave the arena's socket alone."


class SeatFault(Exception):
    """The text completes "The bot ...". If it `is_unfit`, it is a sentence of its own."""

    def __init__(self, problem: str, traceback: str = "", is_unfit: bool = False) -> None:
        super().__init__(problem)
        self.traceback = traceback
        self.is_unfit = is_unfit


class Watch:
    """All processes of one game. While the referee waits for one, it looks after the others too."""

    def __init__(self, cells: Cells, timeout: float) -> None:
        self.cells = cells
        self.timeout = timeout
        self.seats: dict[int, RemoteSeat] = {}
        self.lost_seconds = 0.0  # While this process was stopped.
        self._ticked = time.monotonic()

    def wait(self, link: socket.socket, to_write: bool = False) -> bool:
        """Whether the link is ready. It says no after each tick."""
        if (passed := (now := time.monotonic()) - self._ticked) >= TICK_SECONDS:
            self._ticked = now
            self.lost_seconds += max(passed - LONGEST_TICK, 0)
            for seat in self.seats.values():
                seat.tick(min(passed, LONGEST_TICK))
            return False
        wardens = self.cells.wardens
        files: list[Any] = [*wardens]
        reading, writing = (files, [link]) if to_write else ([*files, link], [])
        readable, writable, _ = select.select(reading, writing, [], TICK_SECONDS - passed)
        for file in readable:
            if file is not link and not wardens[file].answer():
                del wardens[file]
        was_stopped = time.monotonic() - self._ticked > LONGEST_TICK
        return (link in readable or bool(writable)) and not was_stopped


class RemoteSeat:
    """Answers as a `LocalSeat` does, or raises `SeatFault`. By then its processes are gone."""

    def __init__(
        self, watch: Watch, game: ArenaGame, seat: int, bot: Bot, is_build: bool = False
    ) -> None:
        self.cell = Cell(watch.cells, bot, is_build)
        self.hears_offers = False
        self.words: list[str] = []
        self.files: list[str] = []
        self.fault: SeatFault | None = None  # It can come about out of its turn.
        self._spent = 0.0  # Over this question, as far as the ticks have shown.
        self._watch = watch
        self._game = game
        self._seat = seat
        self._bot = bot
        self._is_build = is_build
        self._observes = True
        self._last_event = 0
        self._received = b""
        self._is_waited_for = False
        self._since: float | None = None  # When it was asked, if that was since the last tick.
        self._idle_cpu = 0.0
        self._limit, self._deed = 0.0, ""
        self._progress, self._extensions = (0, 0.0), 0
        watch.seats[seat] = self

    def start(self, seed: int, table: str, may_build: bool = False) -> None:
        cell, bot, timeout = self.cell, self._bot, self._watch.timeout
        player = "" if self._is_build and not bot.is_program else player_in_copy(bot)
        order = Order(
            player, cell.folder, cell.variables, cell.role, self._seat, seed, table, timeout
        )
        self._extensions = TIMEOUTS_IF_BUILDING - 1 if may_build else 0
        limit, deed = (
            max(START_TIMEOUTS * timeout, START_SECONDS),
            "join" if bot.is_program else "load",
        )
        words, *self.files = _text(self._ask(Ask.START, order, Deed.READY, limit, deed)).split("\0")
        self.words = words.split()
        self._observes, self.hears_offers = "observes" in self.words, "hears" in self.words

    def decide(self, get_answers: Callable[[], None]) -> pb.Move:
        timeout = self._watch.timeout
        body = self._ask(Ask.DECIDE, None, Deed.MOVE, timeout, "decide", get_answers)
        move: pb.Move = self._parse(pb.Move, body)
        return move

    def answer(self, offer: pb.Offer) -> None:
        self._ask(Ask.ANSWER, offer.SerializeToString(), Deed.DONE, self._watch.timeout, "decide")

    def catch_up(self) -> None:
        """At the end of the game."""
        if self._observes:
            limit = self._watch.timeout + 2 * EXIT_SECONDS * self._bot.is_program
            self._ask(Ask.END, None, Deed.DONE, limit, "decide")
        self.finish()

    def finish(self) -> None:
        if self.fault:
            raise self.fault
        if bound := self.cell.broken_bound(is_last=True):
            self._fail(bound)  # It may be within the bound again when that measures.
        self.cell.end()

    def tick(self, passed: float) -> None:
        """While a confined entry wants a core it is charged its CPU time, and so no other's."""
        cell, since, self._since = self.cell, self._since, None
        if cell.has_ended:
            return
        before = cell.usage.cpu_seconds if cell.usage else 0
        problem = cell.broken_bound()
        used = max(cell.usage.cpu_seconds - before, 0) if cell.usage else 0
        if self._is_waited_for:
            if not cell.usage or self._is_build:
                self._spent += min(passed, time.monotonic() - since) if since else passed
            elif not since:
                self._spent += used if cell.usage.awaits_a_core() else max(used, passed)
        elif not since:
            self._idle_cpu += used
            if self._idle_cpu > max(self._watch.timeout, START_SECONDS * TICK_SECONDS):
                problem = f"thought out of its turn for more than {self._watch.timeout:g} s."
            elif self._idle_cpu > IDLE_SECONDS:
                cell.freeze()
        if problem:
            cell.end()
            self.fault = SeatFault(problem)

    def _ask(
        self,
        ask: Ask,
        more: object,
        ending: Deed,
        limit: float,
        deed: str,
        get_answers: Callable[[], None] | None = None,
    ) -> bytes:
        self._spent, self._limit, self._deed, self._since = 0.0, limit, deed, time.monotonic()
        while True:
            kind, body = self._exchange(ask, more)
            if kind == ending:
                return body
            if kind in (Deed.FAULT, Deed.UNFIT):
                problem, _, trace = self.cell.plain(_text(body)).partition("\0")
                self._fail(problem[:PROBLEM_LETTERS], trace, kind == Deed.UNFIT)
            if ending == Deed.READY:
                self._fail(_SENSELESS)
            try:
                ask, more = Ask.REPLY, self._carry_out(kind, body)
            except Refusal as refusal:
                ask, more = Ask.REPLY, refusal
            else:
                if kind == Deed.OFFER and get_answers:
                    get_answers()

    def _carry_out(self, kind: int, body: bytes) -> int:
        game, seat = self._game, self._seat
        if kind == Deed.OFFER:
            return game.make_offer(seat, self._parse(pb.Offer, body))
        if kind == Deed.ANSWER:
            answer = self._parse(pb.AnswerOfferRequest, body)
            game.answer_offer(seat, answer.offer_id, answer.accept)
        elif kind == Deed.SAY and self._bot.is_program:
            line = self._parse(pb.SayRequest, body)
            game.say(seat, line.text, line.to)
        elif kind == Deed.CHECK:
            game.copy().apply(seat, self._parse(pb.Move, body))
        else:
            self._fail(_SENSELESS)
        return 0

    def _parse(self, kind: Any, body: bytes) -> Any:
        try:
            (message := kind.FromString(body)).DiscardUnknownFields()
        except DecodeError:
            self._fail(_SENSELESS)
        return message

    def _exchange(self, ask: Ask, more: object) -> tuple[int, bytes]:
        """Tells it the news, and waits for its next deed. Its clock runs only here."""
        if self.fault:
            raise self.fault
        events = []
        if self._observes:
            events = [
                e.SerializeToString() for e in self._game.events(self._seat, self._last_event)
            ]
            self._last_event += len(events)
        view = self._game.encoded_view(self._seat)
        unsent = frame(ask, pickle.dumps((view, events, more)))
        self.cell.thaw()
        self._is_waited_for, self._idle_cpu = True, 0.0
        try:
            while unsent:
                try:
                    unsent = unsent[self.cell.link.send(unsent) :]
                except BlockingIOError:
                    self._await(to_write=True)
            if self._received:  # It talks ahead, and that must not keep the clock from ticking.
                self._await(to_write=True)
            while not (deed := self._received and self._take_deed()):
                self._await()
                self._receive()
            return deed
        except (ConnectionError, EOFError):
            self._fail(None)
        finally:
            self._is_waited_for = False

    def _await(self, to_write: bool = False) -> None:
        while not self._watch.wait(self.cell.link, to_write):
            if self.fault:
                raise self.fault
            if self._spent >= self._limit and not self._extend():
                problem = f"did not {self._deed} within {self._limit:g} s."
                self._fail(problem, self._where_it_hangs())

    def _receive(self) -> None:
        cell = self.cell
        if cell.role and not cell.warden:  # No code of the entry's has run yet.
            data, files, *_ = socket.recv_fds(cell.link, HEAD.size + 2, 1)
            if not files:
                cell.end()
                why = "".join(last_lines(cell.printed)[-1:])
                raise ArenaError(f"An entry could not be confined. {why}")
            cell.appoint_warden(files[0], int.from_bytes(data[HEAD.size :]))
        elif data := cell.link.recv(LONGEST_DEED):
            self._received += data
        else:
            raise EOFError

    def _take_deed(self) -> tuple[int, bytes] | None:
        if len(data := self._received) < HEAD.size:
            return None
        kind, length = HEAD.unpack_from(data)
        if length > LONGEST_DEED:
            self._fail(f"sent a move or an offer of more than {LONGEST_DEED // 1024} KiB.")
        if len(data) < (end := HEAD.size + length):
            return None
        self._received = data[end:]
        return kind, data[HEAD.size : end]

    def _extend(self) -> bool:
        """A build gets more time while it prints or works."""
        before, self._progress = self._progress, self.cell.progress()
        is_busy = self._progress[0] > before[0] or self._progress[1] - before[1] > self._limit / 20
        if is_extended := is_busy and self._extensions > 0:
            self._extensions, self._spent = self._extensions - 1, 0
        return is_extended

    def _where_it_hangs(self) -> str:
        if not self._bot.is_program:
            self.cell.ask_where_it_hangs()
            until = self._spent + 2 * LONGEST_TICK  # On its own clock: the machine may be busy.
            while not self.fault and self._spent < until:  # It needs the warden to answer.
                with suppress(OSError):
                    if self._watch.wait(self.cell.link):
                        said = self.cell.link.recv(LONGEST_DEED)
                        return self.cell.plain(_text(said[HEAD.size :])).partition("\0")[2]
        return ""

    def _fail(self, problem: str | None, trace: str = "", is_unfit: bool = False) -> NoReturn:
        """With no `problem`, it has died. A broken bound is the cause of all else that failed."""
        if not self.fault:
            bound = self.cell.broken_bound(is_last=True)
            status = self.cell.end()
            lines = last_lines(self.cell.printed)
            if problem is None:
                problem = f"ended its process with status {status}."
            if self.cell.role:
                bound = bound or refused_at_a_bound(f"{problem} {lines[-1:]}", self.cell.bounds)
            if self._bot.is_program and lines:
                problem += f" Its last line: {lines[-1]}"
            trace = trace[: 2 * TRACEBACK_LETTERS] or "".join(f"{line}\n" for line in lines)
            self.fault = SeatFault(bound or problem or "failed.", trace, is_unfit and not bound)
        raise self.fault


def _text(body: bytes) -> str:
    return body.decode("utf-8", "replace")
