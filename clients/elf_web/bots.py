"""The bots that guests have added. They play in this process, each on a connection of its own."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from elf import v1 as pb
from elf_bots.catalog import load_strategy
from elf_bots.fault import StrategyFault
from elf_bots.seated import play_seat
from elf_bots.strategy import new_strategy
from elf_rules.settings import most_players
from elf_sdk import Connection, Refused, Unreachable
from elf_web.errors import Mistake
from elf_web.guests import Guest, Guests, Place
from elf_words.language import _
from elf_words.names import bot_name
from elf_words.tables import STRATEGIES

BOTS_PER_GUEST, BOTS_PER_ADDRESS, BOTS_IN_ALL = 10, 40, 200
ABSENCE_SECONDS = 30  # Less than a server keeps the seat, or they would start a game alone.


class _Running(NamedTuple):
    guest: str
    address: str
    task: asyncio.Task[None]


class Bots:
    """`place.bots` is what a guest wants, and `seat` brings that about."""

    def __init__(self, connect: Callable[[], Connection], guests: Guests) -> None:
        self._connect = connect
        self._guests = guests
        self._running: dict[str, _Running] = {}  # By token.
        self._absences: dict[int, asyncio.Task[None]] = {}  # By the place's identity.

    def add(self, guest: Guest, place: Place, view: pb.View) -> None:
        taken = {*(player.name for player in view.players), *place.bots, place.name}
        if len(taken) >= most_players(view.settings):
            raise Mistake(_("Every seat at this table is taken."))
        place.bots[bot_name([*taken, *view.spectators])] = ""
        self._guests.save(guest)

    async def seat(self, guest: Guest, place: Place, address: str, view: pb.View) -> None:
        """Takes up the bots that have a seat in that view, and seats the others."""
        seated = {player.name for player in view.players if player.bot}
        async with place.changing:
            for name, token in list(place.bots.items()):
                if token in self._running or not place.token:
                    continue
                if not (token and name in seated):
                    if view.phase != pb.PHASE_WAITING:
                        continue
                    token = await self._join(guest, place, address, name)
                task = asyncio.create_task(self._play(token, place.level))
                self._running[token] = _Running(guest.id, address, task)

    async def unseat(
        self, guest: Guest, place: Place, names: list[str], for_good: bool = False
    ) -> None:
        async with place.changing, self._connect() as connection:
            for name in names:
                if token := place.bots.get(name):
                    await self._stop(token)
                    await connection.seat(token).leave()
                    place.bots[name] = ""
                if for_good:
                    place.bots.pop(name, None)
            self._guests.save(guest)

    async def pause(self, place: Place) -> None:
        """They keep their seats, and `seat` takes them up again."""
        async with place.changing:
            for token in list(place.bots.values()):
                await self._stop(token)

    def owner_went(self, guest: Guest, place: Place) -> None:
        if earlier := self._absences.pop(id(place), None):
            earlier.cancel()
        if place.bots:
            self._absences[id(place)] = asyncio.create_task(self._after_absence(guest, place))

    async def close(self) -> None:
        """They keep their seats, and come back with their guests."""
        tasks = [*self._absences.values(), *(bot.task for bot in self._running.values())]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    async def _join(self, guest: Guest, place: Place, address: str, name: str) -> str:
        try:
            self._check_room(guest, address)
            async with self._connect() as connection:
                if token := place.bots[name]:  # The view may be older than its seat.
                    with suppress(Refused):
                        await connection.seat(token).set_ready()
                        return token
                seat = await connection.join(name, place.table, ready=True, bot=True)
            place.bots[name] = seat.token
            return seat.token
        except (Mistake, Refused):
            place.bots.pop(name, None)
            raise
        finally:
            self._guests.save(guest)

    def _check_room(self, guest: Guest, address: str) -> None:
        running = self._running.values()
        if sum(bot.guest == guest.id for bot in running) >= BOTS_PER_GUEST:
            raise Mistake(_("A guest can have {limit} bots.").format(limit=BOTS_PER_GUEST))
        from_there = sum(bot.address == address for bot in running)
        if from_there >= BOTS_PER_ADDRESS or len(running) >= BOTS_IN_ALL:
            raise Mistake(_("Too many bots are playing here. Try again later."))

    async def _play(self, token: str, level: str) -> None:
        try:
            kind = await asyncio.to_thread(load_strategy, STRATEGIES[level])
            async with self._connect() as connection:
                seat = connection.seat(token)
                try:
                    await play_seat(seat, new_strategy(kind))
                except StrategyFault as fault:
                    logging.error("A bot has failed, and the stand-in plays for it: it %s", fault)
                await seat.leave()  # The rematch must not wait for it.
        except (Refused, Unreachable):
            pass  # Its seat is gone.
        finally:
            self._running.pop(token, None)

    async def _stop(self, token: str) -> None:
        if bot := self._running.pop(token, None):
            bot.task.cancel()
            await asyncio.wait([bot.task])

    async def _after_absence(self, guest: Guest, place: Place) -> None:
        """They leave a waiting table, and rest in a game in which no other person plays."""
        await asyncio.sleep(ABSENCE_SECONDS)
        del self._absences[id(place)]
        with suppress(Refused, Unreachable):
            async with self._connect() as connection:
                tables = await connection.list_tables()
            for table in tables:
                if table.name != place.table or place.tabs:
                    continue
                if table.phase == pb.PHASE_WAITING:
                    await self.unseat(guest, place, list(place.bots))
                elif place.token and sum(not player.bot for player in table.players) == 1:
                    await self.pause(place)
