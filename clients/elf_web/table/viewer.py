"""What a guest's tab and the shared screen have in common: a feed, and what to send the page."""

import asyncio
import math
import time
from typing import Any

from starlette.datastructures import QueryParams

from elf import v1 as pb
from elf_sdk import Connection, Seat
from elf_web.drawing import table_path
from elf_web.site import Site
from elf_web.table.feed import Feed, Log
from elf_web.table.scene import Scene
from elf_words import status
from elf_words.language import _
from elf_words.result import rematch_status


class Viewer:
    """It has a stream only while `run` runs, and so only while its browser is there."""

    def __init__(self, site: Site, connection: Connection, link: str) -> None:
        self.site = site
        self.connection = connection
        self.changed = asyncio.Event()
        self.log = Log()
        self.feed: Feed | None = None
        self.following: Feed | None = None
        self.is_reached = True
        self.answers: list[dict[str, Any]] = []  # To the page's forms, or only a sentence.
        self._link = link
        self._sent: dict[str, str] = {}

    async def run(self) -> str:
        """Follows the table. It gives the path to go to, or nothing for starting again."""
        raise NotImplementedError

    async def act(self, fields: QueryParams) -> None:
        """Does what the page asks for."""

    def new_feed(self, seat: Seat, name: str) -> Feed:
        return Feed(seat, name, self.log, self.changed.set)

    def scene(self) -> Scene:
        feed = self.feed
        view = feed.pace.view if feed else pb.View()
        scene = Scene(view, self._link + (table_path(view.table) if view.table else "/"))
        if feed:
            scene.age = time.monotonic() - feed.pace.view_time
            scene.passed, scene.history = feed.writer.passed, feed.history
            scene.is_behind = feed.pace.is_behind
        scene.recent = [text for _number, text, _is_talk in self.log.lines[-8:]]
        if self.following and (pace := self.following.pace).latest.phase:
            scene.following = pace.latest
            scene.rematch = rematch_status(pace.latest, time.monotonic() - pace.view_time)
        if not self.is_reached or any(not f.linked for f in (feed, self.following) if f):
            scene.banner = _("Reconnecting ...")
        elif view.paused:
            scene.banner = _(status.PAUSED)
        return scene

    def update(self) -> dict[str, Any]:
        """What the page lacks. docs/browser.md lists the keys."""
        if self.feed:
            self.feed.move_on()
        scene, update = self.scene(), dict[str, Any]()
        if scene.view.phase or scene.banner or (not self.feed and not scene.place):
            parts = scene.parts()
            if fresh := {id: part for id, part in parts.items() if self._sent.get(id) != part}:
                update |= {"parts": fresh, "title": scene.title}
            self._sent = parts
        if lines := self.log.take_unsent():
            update["log"] = lines
            update["said"] = self.log.said
        for feed in filter(None, (self.feed, self.following)):
            if feed.awards:
                update["stones"], feed.awards = list(map(_flight, feed.awards)), []
            if feed.rings:
                update["ring"], feed.rings = True, False
        if self.answers:
            update["answers"], self.answers = self.answers, []
        return update

    def seconds_to_next_update(self) -> float:
        if not self.feed:
            return math.inf
        pace, now = self.feed.pace, time.monotonic()
        views = [feed.pace.view for feed in (self.feed, self.following) if feed]
        has_clock = any(each.HasField("time_left") for v in views for each in (v, *v.players))
        due = pace.due() - now if pace.is_behind else math.inf
        return max(min(due, 0.5 if has_clock else math.inf), 0)


def _flight(award: pb.Awarded) -> tuple[int | str, int]:
    return award.from_seat if award.HasField("from_seat") else "middle", award.to_seat
