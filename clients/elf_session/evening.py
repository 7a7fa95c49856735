"""Follows a person's place from game to game: through breaks, the result and the rematch.

It is where to begin reading. `intents.py` has what the person can do.
"""

import asyncio
import math
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from elf import v1 as pb
from elf_rules.actions import move_message, read_move
from elf_sdk import Connection, Refused, Seat, Unreachable
from elf_session.bots import Bots
from elf_session.ending import Ending, fetch_ending
from elf_session.errors import Mistake
from elf_session.log import Listener, Log, News
from elf_session.outbox import Outbox, Sending
from elf_session.past_games import placing_of
from elf_session.place import Keeper, Place
from elf_session.selection import PASS
from elf_session.sitting import Sitting
from elf_session.stream import Stream
from elf_session.tables import SEAT_GONE
from elf_words import status
from elf_words.language import _
from elf_words.refusals import explain
from elf_words.result import rematch_status
from elf_words.review import move_words
from elf_words.text import Span, fill, plain

STALE_SECONDS = 3600  # Whoever comes so long after the result wants a new game.
RESULT_SECONDS = 5  # A watcher sees it for so long, even if the next game has begun.
RETRY_SECONDS = FLUSH_SECONDS = 1


class Manner(NamedTuple):
    paced: bool = True  # See `Sitting`.
    lingers: bool = True  # A person stays at the result, to talk and look on. A script does not.
    most_behind: float = math.inf  # The seconds by which what is shown may lag.
    sits_again: bool = True  # It takes a new seat if the one that it came for is gone or stale.


class Evening:
    def __init__(
        self,
        connect: Callable[[], Connection],
        place: Place,
        keeper: Keeper,
        listener: Listener,
        manner: Manner,
    ) -> None:
        """`connect` gives a new connection. The server shares itself out by connection."""
        self.place, self.keeper, self._manner = place, keeper, manner
        self.log, self.outbox = Log(), Outbox()
        self.bots = Bots(place, keeper, connect, self.announce)
        self.ending: Ending | None = None  # Of the game that is shown.
        self.wants_ready: bool | None = None  # What they have said, until the view shows it.
        self._connection, self._listener = connect(), listener
        self._next: Stream | None = None  # At the result: a place at the next game's table.
        self._moved = asyncio.Event()  # `stream` is another.
        self._following = asyncio.Lock()
        self._going: asyncio.TimerHandle | None = None
        self._asked: set[tuple[pb.Motion.ValueType, str]] = set()
        self._is_rewound = self._is_leaving = self._is_warned = False
        self.stream = self._open(self._connection.seat(place.token, place.table))

    # What is to be shown

    @property
    def address(self) -> str:
        return self._connection.address

    @property
    def sitting(self) -> Sitting:
        return self.stream.sitting

    @property
    def next_table(self) -> pb.View | None:
        return self._next.sitting.latest if self._next and self._next.sitting.latest.phase else None

    @property
    def talking_seat(self) -> Seat:
        """After the result, the talk goes on at the next table."""
        return (self._next or self.stream).seat

    @property
    def is_link_down(self) -> bool:
        return any(stream.linked is False for stream in (self.stream, self._next) if stream)

    @property
    def has_clock(self) -> bool:
        """Whether what is shown changes by the second."""
        views = filter(None, (self.sitting.view, self.sitting.latest, self.next_table))
        parts = (each for v in views for each in (v, v.prompt, *v.players))
        is_late = bool(self.outbox.on_its_way(0) or self._connection.trouble)
        return is_late or any(each.HasField("time_left") for each in parts)

    @property
    def is_ready(self) -> bool:
        me = self.sitting.me
        return bool(me and me.ready) if self.wants_ready is None else self.wants_ready

    @property
    def warning(self) -> str:
        """What the person must see, whatever else they look at."""
        if trouble := self._connection.trouble:
            return explain(trouble)
        return (self._next or self.stream).sitting.warning

    @property
    def rematch_status(self) -> str:
        if self._next and (view := self.next_table):
            return rematch_status(view, self._next.sitting.age)
        return ""

    def redraw(self) -> None:
        self._listener(News())

    def notify(self, text: str) -> None:
        self._listener(News(alert=text))

    def announce(self, text: str) -> None:
        """Something that must not be missed: it rings, and stays in the log."""
        entry = self.log.add([Span(text, "warning")], is_talk=True)
        self._listener(News([entry], ring="notice", alert=text))

    def retell(self) -> None:
        """The person reads another language now."""
        self.log.clear()
        for stream in filter(None, (self.stream, self._next)):
            stream.sitting.retell()

    # Following the place

    async def follow(self) -> None:
        """The person is connected while this runs. It can be cancelled, and called again.

        It ends when they have left, and raises `Refused` if they have lost the place.
        """
        async with self._following:  # The last call may still be hanging up.
            try:
                while not self._is_leaving:
                    await self._follow_game(self.stream)
            finally:
                await self.outbox.flush(FLUSH_SECONDS)  # A move needs its stream.
                await asyncio.gather(*(each.stop() for each in (self.stream, self._next) if each))

    async def _follow_game(self, stream: Stream) -> None:
        self._moved.clear()
        try:
            if await self._until_moved(stream):
                await self._at_result(stream)
        except Refused as refused:
            await self._recover(stream, refused)

    async def close(self) -> None:
        """The seats stay taken, the bots' too."""
        self._next = None
        await self.outbox.close()
        await self.bots.pause()
        self.sitting.close()
        await self._connection.close()

    async def _until_moved(self, stream: Stream) -> bool:
        """Reads it. True if it came to its result first."""
        moved = asyncio.create_task(self._moved.wait())
        try:
            await asyncio.wait([stream.start(), moved], return_when=asyncio.FIRST_COMPLETED)
        finally:
            moved.cancel()
        if self._moved.is_set():
            return False
        stream.start().result()
        return True

    async def _recover(self, stream: Stream, refused: Refused) -> None:
        if self._is_leaving:
            return
        sitting = stream.sitting
        waited_in_vain = refused.reason == pb.REASON_TABLE_DROPPED and not sitting.me
        if refused.reason == pb.REASON_REMOVED:
            raise refused
        if refused.reason not in SEAT_GONE:
            self._go_to(self._open(self._connection.seat(self.place.token, self.place.table)))
            self.log.clear()
            self.announce(explain(refused))
            await asyncio.sleep(RETRY_SECONDS)
        elif waited_in_vain or (not stream.linked and (self._manner.sits_again or sitting.events)):
            await self._sit_again()
        else:
            raise refused  # Who is hurried out of a seat must not just sit down again.

    async def _sit_again(self) -> None:
        self._go_to(self._open(await self.place.join(self._connection)))

    async def _at_result(self, stream: Stream) -> None:
        if self.ending is None:  # By the outbox, it gets done even if the person goes at once.
            keeping = self.outbox.send("", partial(self._keep_game, stream))
            keeping.add_done_callback(self._report)
            if stream.sitting.came_at_result:
                await asyncio.wait([keeping])
                if stream is self.stream and self.ending is None:
                    return await (self._sit_again() if self._manner.sits_again else self.leave())
        if self._manner.lingers and stream is self.stream:
            await self._look_on(stream)
        await self._moved.wait()

    async def _keep_game(self, stream: Stream) -> None:
        """Sets `ending`, unless the result is stale."""
        sitting, view, age = stream.sitting, stream.sitting.latest, 0.0
        ending = await fetch_ending(self._connection, view, sitting.events)
        if record := ending.record:
            age = time.time() - record.finished_at.seconds
            levels = dict.fromkeys(self.place.bots, self.place.level)
            has_played = sitting.me and record.result == view.result
            placing = placing_of(record, view.seat, levels) if has_played else None
            await self.keeper.keep_game(record, placing)
        is_stale = sitting.came_at_result and (age > STALE_SECONDS or not self._manner.lingers)
        if stream is self.stream and not is_stale:
            self.ending = ending
            self.redraw()

    async def _look_on(self, stream: Stream) -> None:
        """A latecomer has asked for a seat, and so takes one at once."""
        only_looks = self.place.watch or stream.sitting.me is not None
        is_kept = self._next is not None  # From before a break, and so perhaps no longer there.
        try:
            if self._next is None:
                seat = await self._next_place(stream.seat, only_looks)
                if stream is not self.stream:
                    return
                self._next = self._open(seat)
                self._next.sitting.only_talk = True
                if not only_looks:  # The others are waiting for them.
                    stream.sitting.pace.catch_up(time.monotonic())
            await self._until_moved(self._next)
        except (Refused, Unreachable):
            self._next = None
            self.redraw()
            if is_kept:
                await self._look_on(stream)

    async def _next_place(self, seat: Seat, only_looks: bool) -> Seat:
        seat = await seat.rematch(spectator=True)
        if not only_looks:
            await seat.ask_for_seat()
        return seat

    async def go_to_rematch(self, finished: Stream) -> None:
        """Takes a seat there if there is one. The place at that table stays connected."""
        if finished is self.stream:
            seat = await self._next_place(finished.seat, only_looks=False)
            looking, self.place.watch = self._next, False
            if finished is self.stream:
                is_same = looking is not None and looking.seat.token == seat.token
                self._go_to(looking if looking and is_same else self._open(seat))
                if looking and not is_same:
                    await looking.stop()

    def go_along(self) -> None:
        """To the next table as it is, without a seat."""
        if self._next:
            self._go_to(self._next)

    def _go_to(self, stream: Stream) -> None:
        self.sitting.close()
        self.stream, self._next, self.ending, self.wants_ready = stream, None, None, None
        stream.sitting.only_talk = False
        if stream.seat.token != self.place.token:
            self.place.move_to(stream.seat)
            self.keeper.save()
        self._moved.set()
        self._changed(stream)

    def _open(self, seat: Seat) -> Stream:
        return Stream(seat, self._new_sitting(), self._changed, self._rewind)

    def _new_sitting(self) -> Sitting:
        return Sitting(self.place.name, self.log, self._listener, self._manner.paced)

    def _rewind(self, lost: Sitting) -> Sitting:
        self.log.clear()
        self._is_rewound, self.wants_ready = True, None
        sitting = self._new_sitting()
        sitting.only_talk = lost.only_talk
        return sitting

    def _changed(self, stream: Stream) -> None:
        sitting = stream.sitting
        if self._is_rewound:
            self._is_rewound = False
            self.announce(_(status.REWOUND))
        if stream is self._next:
            self._go_along_if_due(stream)
        elif stream is self.stream and stream.linked:
            self._keep_up(sitting)
        self._call_if_needed()
        self.redraw()

    def _go_along_if_due(self, following: Stream) -> None:
        """When its game has begun. Who has a seat there must go at once."""
        if following is not self._next or following.sitting.latest.phase <= pb.PHASE_WAITING:
            return
        now = time.monotonic()
        if following.sitting.me or (
            not self.sitting.me and now > self.sitting.result_since + RESULT_SECONDS
        ):
            self._go_to(following)
        elif not (self.sitting.me or self._going):
            self.sitting.pace.catch_up(now)
            self._going = asyncio.get_running_loop().call_later(0.5, self._go_later, following)

    def _go_later(self, following: Stream) -> None:
        self._going = None
        self._go_along_if_due(following)

    def _call_if_needed(self) -> None:
        """Rings once for each new warning, and for each vote that the person is asked for."""
        asked = {(each.motion, each.name) for each in self.sitting.matters if each.takes_no}
        warning = (self._next or self.stream).sitting.warning
        is_new = bool(warning) and not self._is_warned
        if is_new or asked - self._asked:
            self._listener(News(ring="notice", alert=warning * is_new))
        self._asked, self._is_warned = asked, bool(warning)

    def _keep_up(self, sitting: Sitting) -> None:
        """Does what the latest view calls for, without the person."""
        view = sitting.latest
        if sitting.me and self.wants_ready in (sitting.me.ready, sitting.said_ready):
            self.wants_ready = None
        if self._manner.most_behind < math.inf and sitting.pace.is_behind:
            sitting.pace.catch_up(time.monotonic(), self._manner.most_behind)
        if view.table not in ("", self.place.table):  # Newcomers took its name while it was idle.
            self.place.table = view.table
            self.keeper.save()
        settings = view.settings.SerializeToString().hex()
        if view.phase == pb.PHASE_WAITING and settings != self.place.settings:
            self.place.settings = settings
            self.keeper.save()
        if sitting.owes_pass:
            self.make_move(view.prompt.id, PASS, stay_out=True).add_done_callback(self._report)
        if self.bots.lacking(view):
            self.outbox.send("", self.seat_bots).add_done_callback(self._report)

    def _report(self, sending: Sending) -> None:
        try:
            with suppress(asyncio.CancelledError):
                sending.result()
        except Mistake as mistake:
            self.announce(str(mistake))

    # For `intents.py`

    async def seat_bots(self) -> None:
        await self.bots.seat(self.sitting.latest)

    def make_move(self, prompt: int, move: pb.Move, stay_out: bool = False) -> Sending:
        """Makes that very move for that very prompt, whatever is selected by now."""
        sitting = self.sitting
        is_new = sitting.answer(prompt, move, stay_out)
        label = move_words(sitting.latest, move) if is_new else ""
        return self.outbox.send(
            label, partial(self._deliver, self.stream, sitting, prompt, move, is_new)
        )

    async def _deliver(
        self, stream: Stream, sitting: Sitting, prompt: int, move: pb.Move, is_new: bool
    ) -> None:
        if is_new and not sitting.is_closed:
            await stream.seat.act(prompt, move)
        made = await sitting.decided(prompt)
        if made is None:
            raise Mistake(_("Your move was not made. Look at the table again."))
        if made != read_move(move):
            text = _("Your move came too late. This was played for you: {move}.")
            self.announce(plain(fill(text, move=move_words(sitting.latest, move_message(made)))))

    async def leave(self, bots_play_on: bool = False) -> None:
        """Gives the place up. Bots go first, or they might start a game alone."""
        self._is_leaving, sitting = True, self.sitting
        self._moved.set()
        people = sum(not player.bot for player in sitting.latest.players)
        with suppress(Refused):
            if not (bots_play_on and sitting.is_playing and people > 1):
                await self.bots.unseat()
            await asyncio.gather(*(each.seat.leave() for each in (self.stream, self._next) if each))
        self.place.token = ""
        self.keeper.save()
