"""A real server with a ladder, in the test's process, whose clock the test moves."""

import asyncio

from elf import v1 as pb
from elf_server.storage import entrants
from elf_server.storage.database import editing
from tests.server.rig import Member, Rig, eventually

NAMES = ["Anna", "Ben", "Cem", "Dua", "Eva"]


class LadderRig(Rig):
    async def open(self, password="", **settings):
        settings = pb.Settings(**{"seats": 3, "move_seconds": 3, "round_limit": 1} | settings)
        await self.start(password, ladder=settings)

    def invite(self, *names):
        with editing(self.data) as database:
            self.house_key = entrants.house_key(database)
            return entrants.invite(database, names)

    def revoke(self, name):
        with editing(self.data) as database:
            assert entrants.revoke(database, name)

    async def enter(self, name, version="v1", **fields):
        """With the key of that name, or else as that house bot."""
        key = self.keys.get(name, self.house_key)
        fields = {"password": key, "ready": True, "bot": True} | fields
        member = await self.join(version if name in self.keys else name, "ladder", **fields)
        await member.watch()
        return member

    async def until(self, condition, step=0.1):
        """Lets the ladder's clock tick."""
        return await eventually(lambda: condition() or self.clock.advance(step))

    async def drawn(self, *members):
        """They come back in the order of their seats."""
        games = lambda: [t for t in self.registry.open.values() if t.state.game]  # noqa: E731
        before = games()
        await self.until(lambda: [each for each in games() if each not in before])
        views = [await each.until(lambda view: view.phase > pb.PHASE_WAITING) for each in members]
        return [member for _, member in sorted(zip([v.seat for v in views], members, strict=True))]

    async def rated_game(self, names=NAMES[:3], **fields):
        members = [await self.enter(name, **fields) for name in names]
        await self.drawn(*members)
        return members

    async def standings(self):
        return {each.name: each for each in (await self.call("ListStandings")).standings}

    async def games(self, player=""):
        return list((await self.call("ListGames", player=player)).games)

    async def tick(self, seconds):
        self.clock.advance(seconds)
        await asyncio.sleep(0)
        await self.call("ListTables")  # By its answer, the moves of the clock are made.

    def member(self, token):
        return Member(self, token)
