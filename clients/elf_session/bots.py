"""The bots that a person has added. They play in this process, each on a connection of its own."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial

from elf import v1 as pb
from elf_bots import turn
from elf_bots.catalog import load_strategy
from elf_bots.fault import StrategyFault
from elf_bots.seated import play_seat
from elf_bots.strategies.characters import character_of, played_by
from elf_bots.strategy import Strategy
from elf_rules.names import fold
from elf_rules.settings import most_players
from elf_sdk import Connection, Refused, Seat, Unreachable
from elf_session.errors import Mistake
from elf_session.place import Keeper, Place
from elf_session.tables import STRATEGIES
from elf_words.language import _
from elf_words.names import bot_name, names_of
from elf_words.remarks import REMARKS


class Bots:
    """`place.bots` is what the person wants, and `seat` brings that about.

    Their tokens are kept with the place, so that they come back with the person. They go to the
    rematch by themselves, and recall the games that any of them has played since this was made.
    """

    def __init__(
        self,
        place: Place,
        keeper: Keeper,
        connect: Callable[[], Connection],
        announce: Callable[[str], None],
    ) -> None:
        self.running: dict[str, asyncio.Task[None]] = {}  # By name.
        self._place, self._keeper, self._connect, self._announce = place, keeper, connect, announce
        self._changing = asyncio.Lock()
        self._records: dict[str, bytes | None] = {}  # By game, oldest first. None until fetched.
        self._newcomers: set[str] = set()  # They have yet to introduce themselves.
        self._fetching = asyncio.Lock()

    def next_name(self, view: pb.View) -> str:
        return bot_name(
            [*names_of(view), *view.spectators, *view.awaited, *self._place.bots, self._place.name]
        )

    def add(self, name: str, view: pb.View) -> None:
        place = self._place
        if name not in place.bots:
            if len({*names_of(view), *view.awaited, *place.bots, place.name}) >= most_players(
                view.settings
            ):
                raise Mistake(_("Every seat at this table is taken."))
            place.bots[name] = ""
            self._keeper.save()

    def lacking(self, view: pb.View) -> list[str]:
        """Those who could play at that table, and do not."""
        if not (self._place.token and view.HasField("seat")) or view.HasField("result"):
            return []
        return [
            name
            for name, token in self._place.bots.items()
            if name not in self.running
            and (view.phase == pb.PHASE_WAITING or (token and name in names_of(view)))
        ]

    async def seat(self, view: pb.View) -> None:
        """Takes up the bots that have a seat in that view, and seats the others."""
        async with self._changing:
            bots = self._place.bots
            for name in filter(bots.__contains__, self.lacking(view)):
                if not (bots[name] and name in names_of(view)):
                    name, token = await self._join(name, view)
                    if name not in bots:  # It was removed meanwhile.
                        await self._free(name, token)
                        continue
                    bots[name] = token
                    self._keeper.save()
                self.take_up(name)

    def take_up(self, name: str) -> None:
        """It plays the seat whose token the place has."""
        self.running[name] = asyncio.create_task(self._play(name))

    def remove(self, name: str) -> Callable[[], Awaitable[None]]:
        """It is no longer wanted. Gives the call that frees its seat."""
        token = self._place.bots.pop(name, "")
        self._keeper.save()
        return partial(self._free, name, token)

    async def unseat(self) -> None:
        """They are still wanted, and `seat` finds them new seats."""
        async with self._changing:
            for name, token in list(self._place.bots.items()):
                await self._free(name, token)
                self._place.bots[name] = ""
                self._keeper.save()

    async def pause(self) -> None:
        """They keep their seats, and `seat` takes them up again."""
        await asyncio.gather(*map(self._stop, list(self.running)))

    async def rest(self) -> None:
        """While their person is away they leave a waiting table, and play on only with people."""
        async with self._connect() as connection:
            tables = await connection.list_tables()
        for table in tables:
            if table.name == self._place.table and table.phase == pb.PHASE_WAITING:
                await self.unseat()
            elif table.name == self._place.table and sum(not p.bot for p in table.players) == 1:
                await self.pause()

    async def _join(self, name: str, view: pb.View) -> tuple[str, str]:
        """Gives its name and its token. One that gets no seat is no longer wanted."""
        place, taken = self._place, [*names_of(view), *view.spectators, *self._place.bots]
        try:
            self._keeper.check_room_for_bot()
            async with self._connect() as connection:
                if token := place.bots[name]:  # The view may be older than its seat.
                    with suppress(Refused):
                        await connection.seat(token).set_ready()
                        return name, token
                while True:
                    try:
                        seat = await connection.join(name, place.table, ready=True, bot=True)
                        self._newcomers.add(name)
                        return name, seat.token
                    except Refused as refused:
                        if refused.reason != pb.REASON_NAME_TAKEN:
                            raise
                    place.bots.pop(name, None)
                    taken.append(name := bot_name(taken))
                    place.bots[name] = ""
        except (Mistake, Refused):
            place.bots.pop(name, None)
            self._keeper.save()
            raise

    async def _play(self, name: str) -> None:
        bots = self._place.bots
        try:
            level = await asyncio.to_thread(load_strategy, STRATEGIES[self._place.level])
            make = partial(self._strategy, played_by(character_of(name), level))
            async with self._connect() as connection:
                while bots.get(name):
                    seat = connection.seat(bots[name])
                    await self._introduce(name, seat)
                    await self._fetch_records(connection)
                    try:
                        result = await play_seat(seat, make(), make)
                        self._records.setdefault(result.game_id, None)
                        await self._go_on(name, seat, result)
                    except StrategyFault:
                        bots.pop(name, None)
                        self._announce(_("{name} could not play, and is gone.").format(name=name))
                        await seat.leave()
        except Refused as refused:
            if refused.reason == pb.REASON_REMOVED:
                bots.pop(name, None)
                self._keeper.save()
        except Unreachable:
            pass  # `seat` tries again.
        finally:
            if self.running.get(name) is asyncio.current_task():
                del self.running[name]

    async def _introduce(self, name: str, seat: Seat) -> None:
        if name in self._newcomers:
            self._newcomers.remove(name)
            remark = character_of(name).introduction
            with suppress(Refused):
                await seat.say(REMARKS[remark], remark=remark)

    def _strategy(self, kind: type[Strategy]) -> Strategy:
        return turn.remind(turn.make(kind, None), filter(None, self._records.values()))

    async def _fetch_records(self, connection: Connection) -> None:
        """At every level, since the next game may be at another."""
        async with self._fetching:
            for game_id in [each for each, record in self._records.items() if record is None]:
                try:
                    record = await connection.get_game(game_id)
                    self._records[game_id] = record.SerializeToString()
                except Refused:  # They can play on without a record that the server has lost.
                    del self._records[game_id]

    async def _go_on(self, name: str, seat: Seat, result: pb.View) -> None:
        """To the rematch, if that awaits their person. Otherwise it must not wait for them."""
        place, token = self._place, ""
        async with self._changing:
            if place.token and any(
                fold(p.name) == fold(place.name) and not p.stand_in for p in result.players
            ):
                with suppress(Refused):
                    token = (await seat.rematch(ready=True)).token
            if not token:
                await seat.leave()
            place.bots[name] = token
            self._keeper.save()

    async def _free(self, name: str, token: str) -> None:
        if token:
            await self._stop(name)
            async with self._connect() as connection:
                await connection.seat(token).leave()

    async def _stop(self, name: str) -> None:
        if task := self.running.pop(name, None):
            task.cancel()
            await asyncio.wait([task])
