"""Other players at a guest's table, who move only when a test tells them to."""

import asyncio
from contextlib import aclosing

from elf import v1 as pb


class Friend:
    def __init__(self, seat):
        self.seat, self.view, self.events = seat, pb.View(), []
        self.policy = None  # With one, it answers each prompt with `policy(view)`, unless None.
        self._changed = asyncio.Event()
        self.task = asyncio.create_task(self._follow())

    async def _follow(self):
        async with aclosing(self.seat.follow(offers=True)) as responses:
            async for response in responses:
                self.view = response.view
                self.events += response.events
                await self.play(self.policy)
                self._changed.set()

    async def close(self):
        self.task.cancel()
        await asyncio.gather(self.task, return_exceptions=True)

    async def play(self, policy):
        self.policy = policy
        if policy and self.view.prompt.id and (move := policy(self.view)):
            await self.move(move)

    async def move(self, move=None):
        await self.until(lambda view: view.prompt.id)
        prompt = self.view.prompt
        self.view = pb.View.FromString(self.view.SerializeToString())
        self.view.ClearField("prompt")
        await self.seat.act(prompt.id, move or prompt.default_move)

    async def until(self, holds, seconds=30):
        async with asyncio.timeout(seconds):
            while not (self.view.phase and holds(self.view)):
                self._changed.clear()
                await self._changed.wait()
        return self.view

    def saw(self, kind):
        return [getattr(event, kind) for event in self.events if event.HasField(kind)]


def default(view):
    return view.prompt.default_move


def fight(view):
    """Plays its highest card, against where it may."""
    plays = [move for move in view.prompt.choices if move.HasField("play")]
    has_played = any(play.seat == view.seat for play in view.duel.plays)
    return plays[-1] if plays and not has_played else default(view)
