"""A real server with a real `elf-web`, and a table there."""

import os
from contextlib import AsyncExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

from drivers.friends import Friend
from drivers.guest import Guest
from elf import v1 as pb
from elf_process.server import ChildServer
from elf_process.web import ChildWeb


class Site(NamedTuple):
    server: ChildServer
    web: ChildWeb
    log: Path
    password: str

    def crash(self, process):
        process.kill()
        with _home(self.log.parent):
            process.start()


def _home(folder):
    return patch.dict(
        os.environ, XDG_DATA_HOME=str(folder), WIN_PD_OVERRIDE_LOCAL_APPDATA=str(folder)
    )


@contextmanager
def running_site(folder, *flags, password=""):
    with ChildServer(folder / "server", *flags, password=password) as server:
        web = ChildWeb(folder / "web.log", server.address, password=password)
        with _home(folder):
            web.start()
        try:
            yield Site(server, web, folder / "web.log", password)
        finally:
            web.stop()


class Rig(AsyncExitStack):
    def __init__(self, site, connection, table):
        super().__init__()
        self.site, self.connection, self.table = site, connection, table
        self.url, self.path = f"http://{site.web.address}", f"/table/{table}"

    def guest(self, **headers):
        guest = Guest(self.url, headers)
        self.push_async_callback(guest.close)
        return guest

    async def make_table(self, **settings):
        await self.connection.create_table(self.table, pb.Settings(first_challenger=0, **settings))

    async def friend(self, name, policy=None, **how):
        friend = Friend(await self.connection.join(name, self.table, ready=True, **how))
        friend.policy = policy
        self.push_async_callback(friend.close)
        await friend.until(bool)
        return friend

    async def seat(self, name, **headers):
        """A guest's open tab at the table."""
        guest = self.guest(**headers)
        await guest.get(self.path)
        await guest.post(self.path, name=name)
        return await guest.open(self.table)

    async def game(self, policy=None, bot=False, **settings):
        """Ann's tab in seat 0, and two friends. All must now predict, and Ann will deal first."""
        await self.make_table(**settings)
        ann = await self.seat("Ann")
        friends = [await self.friend(name, policy, bot=bot) for name in ("Bob", "Cy")]
        await ann.do("ready")
        await ann.see("Predict in secret")
        return ann, *friends
