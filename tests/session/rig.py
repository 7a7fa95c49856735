"""A person's evening at a real server, with no screen."""

import asyncio
from contextlib import asynccontextmanager
from functools import partial

from elf import v1 as pb
from elf_sdk import Connection
from elf_session.evening import Evening, Manner
from elf_session.place import Keeper, Place
from elf_words.text import plain


class Person(Keeper):
    def __init__(self, address, place, **manner):
        self.news, self.placings = [], []
        self._changed = asyncio.Event()
        connect = partial(Connection, address, patience=None)
        self.evening = Evening(
            connect, place, self, self._hear, Manner(**{"paced": False} | manner)
        )
        self.come()

    def _hear(self, news):
        self.news.append(news)
        self._changed.set()

    async def keep_game(self, _record, placing):
        self.placings.append(placing)

    def come(self):
        self.following = asyncio.create_task(self.evening.follow())

    async def go(self):
        self.following.cancel()
        await asyncio.wait([self.following])

    @property
    def view(self):
        return self.evening.sitting.view

    @property
    def selection(self):
        return self.evening.sitting.selection

    @property
    def log(self):
        return [plain(entry.text) for entry in self.evening.log.entries]

    async def until(self, holds):
        try:
            async with asyncio.timeout(30):
                while not holds():
                    self._changed.clear()
                    await self._changed.wait()
        except TimeoutError:
            raise AssertionError(f"waited in vain after: {self.log[-9:]}") from None

    def confirm(self):
        selection = self.selection
        return self.evening.make_move(selection.view.prompt.id, selection.move, selection.stays_out)

    async def play_until(self, holds):
        while True:
            await self.until(lambda: holds() or self.selection)
            if holds():
                return
            await self.confirm()


@asynccontextmanager
async def person(server, name="ann", table="kitchen", settings=None, watch=False, **manner):
    place = Place(table, name, watch=watch)
    place.settings = pb.Settings(**settings or {}).SerializeToString().hex()
    async with Connection(server.address) as connection:
        place.move_to(await place.join(connection))
    someone = Person(server.address, place, **manner)
    try:
        await someone.until(lambda: someone.view.phase)
        yield someone
    finally:
        await someone.go()
        await someone.evening.close()
