"""The guests' evenings. One outlasts its tabs, so a reload or a dead link costs nothing."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Protocol

from elf import v1 as pb
from elf_rules.names import fold
from elf_rules.settings import MIN_PLAYERS
from elf_sdk import Connection, Refused, Unreachable
from elf_session.errors import Mistake
from elf_session.evening import Evening, Manner
from elf_session.log import News
from elf_session.past_games import Placing
from elf_session.place import Keeper, Place
from elf_web.drawing import table_path
from elf_web.guests import Guest, Guests, PastGame
from elf_web.passes import Passes
from elf_words.language import _, language_in_use

BOTS_PER_GUEST, BOTS_IN_ALL = 10, 200
BOTS_ALWAYS = MIN_PLAYERS - 1  # However many the others have, a guest gets enough for a game.
BOTS_WAIT_SECONDS = 30  # Less than a server keeps the seat, or they would start a game alone.
KEPT_SECONDS, MOST_KEPT = 900, 100  # For evenings with no tab and no bot.


class Watcher(Protocol):
    def hear(self, news: News) -> None: ...

    def go(self, path: str) -> None:
        """With no path, the page is loaded anew."""


class Evenings:
    def __init__(self, connect: Callable[[], Connection], guests: Guests) -> None:
        self.connect, self.guests = connect, guests
        self.passes = Passes()
        self.all: list[GuestEvening] = []  # The one that had a tab last is last.

    def at(self, guest: Guest, place: Place) -> "GuestEvening":
        found = next((each for each in self.all if each.evening.place is place), None)
        return found or GuestEvening(self, guest, place)

    async def move(self, old: Guest, new: Guest) -> None:
        """All that one browser's guest has goes to another's."""
        for place in filter(None, [new.place_at(each.table) for each in old.places]):
            await self.at(new, place).evening.leave()
        for each in [each for each in self.all if each.guest is old]:
            each.guest = new
            each.send_tabs("/")
        new.name, new.helped = old.name, list({*old.helped, *new.helped})
        new.places += old.places
        new.games = sorted({*old.games, *new.games}, key=lambda game: -game.finished)
        old.places, old.games = [], []
        for guest in (new, old):
            self.guests.save(guest)

    async def wake_bots(self) -> None:
        """After a restart: those whom other people wait for, while their own guest is away."""
        async with self.connect() as connection:
            tables = {each.name: each for each in await connection.list_tables()}
        for guest in self.guests.with_bots():
            for place in guest.places:
                players = tables.get(place.table, pb.Table()).players
                names = [player.name for player in players if player.name in place.bots]
                # The guest may be of another server, which must not see their tokens.
                if any(fold(player.name) == fold(place.name) for player in players) and names:
                    for name in names:
                        self.at(guest, place).evening.bots.take_up(name)

    async def close(self) -> None:
        await asyncio.gather(*(each.close() for each in self.all))


class GuestEvening(Keeper):
    """The guest is connected exactly while it has a tab. All its tabs show the same."""

    def __init__(self, evenings: Evenings, guest: Guest, place: Place) -> None:
        self.guest = guest
        self.evening = Evening(evenings.connect, place, self, self._tell_tabs, Manner())
        self.sent: dict[str, asyncio.Task[None]] = {}  # By the page's id, since it may send again.
        self._evenings, self._table, self._language = evenings, place.table, language_in_use()
        self._tabs: set[Watcher] = set()
        self._is_spare = asyncio.Event()
        self._task = asyncio.create_task(self._while_away())
        evenings.all.append(self)

    @contextmanager
    def shown_in(self, tab: Watcher) -> Iterator[None]:
        if is_translated := self._language != language_in_use():
            self._language = language_in_use()
            self.send_tabs("")
            self.evening.retell()
        if is_translated or not self._tabs:
            self._task.cancel()
            self._task = asyncio.create_task(self._while_there())
        self._tabs.add(tab)
        try:
            yield
        finally:
            self._tabs.discard(tab)
            if not self._tabs:
                self._task.cancel()
                self._task = asyncio.create_task(self._while_away())

    async def close(self) -> None:
        self._task.cancel()
        await asyncio.wait([self._task])
        await self.evening.close()

    # As a `Keeper`

    def save(self) -> None:
        place = self.evening.place
        self._evenings.guests.keep(self.guest, place)
        if not place.token:
            self._is_spare.set()
            self.send_tabs("/")
        elif place.table != self._table:  # Others had taken its name.
            self._table = place.table
            self.send_tabs(table_path(place.table))

    async def keep_game(self, record: pb.GameRecord, placing: Placing | None) -> None:
        if placing:
            past = PastGame(record.game_id, record.finished_at.seconds, placing)
            self._evenings.guests.note_game(self.guest, past)

    def check_room_for_bot(self) -> None:
        """Those who play on for others, at a table that the guest has left, are not theirs."""
        owners = [each for each in self._evenings.all for _bot in each.evening.bots.running]
        own = [each for each in owners if each.guest is self.guest and each.evening.place.token]
        if len(own) >= BOTS_PER_GUEST:
            raise Mistake(_("A guest can have {limit} bots.").format(limit=BOTS_PER_GUEST))
        if len(own) >= BOTS_ALWAYS and len(owners) >= BOTS_IN_ALL:
            raise Mistake(_("Too many bots are playing here. Try again later."))

    def issue_pass(self) -> str:
        return self._evenings.passes.issue(self.guest)

    def _tell_tabs(self, news: News) -> None:
        for tab in self._tabs:
            tab.hear(news)

    def send_tabs(self, path: str) -> None:
        for tab in self._tabs:
            tab.go(path)

    async def _while_there(self) -> None:
        self._is_spare.clear()
        try:
            await self.evening.follow()
        except Refused as refused:
            self.send_tabs(f"{table_path(self._table)}?lost={refused.reason}")
            self.evening.place.token = ""
            self.save()

    async def _while_away(self) -> None:
        evenings, bots = self._evenings.all, self.evening.bots
        evenings.append(evenings.pop(evenings.index(self)))
        idle = [each for each in evenings if not (each._tabs or each.evening.bots.running)]
        for each in idle[:-MOST_KEPT]:
            each._is_spare.set()
        if bots.running:
            await asyncio.sleep(BOTS_WAIT_SECONDS)
            with suppress(Refused, Unreachable):
                await bots.rest()
        while bots.running:
            await asyncio.wait(bots.running.values())
        with suppress(TimeoutError):
            async with asyncio.timeout(KEPT_SECONDS):
                await self._is_spare.wait()
        evenings.remove(self)
        await self.evening.close()
