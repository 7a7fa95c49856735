"""What a guest's tab and the shared screen have in common: an evening, and what the page lacks."""

import asyncio
from typing import Any

from starlette.datastructures import QueryParams

from elf import v1 as pb
from elf_html.drawing import words
from elf_session.evening import Evening
from elf_session.log import Entry, Log, News
from elf_web.table.scene import Scene

LONGEST_LOG = 500


class Viewer:
    def __init__(self, link: str) -> None:
        self.evening: Evening | None = None
        self.changed = asyncio.Event()
        self.answers: list[dict[str, str]] = []  # To what the page has sent.
        self._link = link
        self._news: list[News] = []
        self._sent: dict[str, str] = {}  # The parts that the page has.
        self._edition: tuple[Log, int] | None = None  # Of the log that it has.
        self._has_greeted = False

    async def run(self) -> str:
        """Follows the table. It gives the path to go to, or nothing for loading the page anew."""
        raise NotImplementedError

    def act(self, fields: QueryParams) -> None:
        """Does what the page asks for."""

    def scene(self) -> Scene:
        return Scene(self.evening, self._link)

    def hear(self, news: News) -> None:
        if any(news):
            self._news.append(news)
        self.changed.set()

    def update(self) -> dict[str, Any]:
        """What the page lacks. docs/browser.md lists the keys."""
        if self.evening and self.evening.stream.linked is None:
            return {}  # What it has may be old, and the server will answer in a moment.
        scene, update = self.scene(), dict[str, Any]()
        parts, news, self._news = scene.parts(), self._news, []
        if fresh := {id: part for id, part in parts.items() if self._sent.get(id) != part}:
            update |= {"parts": fresh, "title": scene.title, "game": scene.view.game_id}
        self._sent = parts
        if scene.view.phase and not self._has_greeted:
            self._has_greeted = update["hello"] = True
        if self.evening:
            update |= self._log(self.evening.log, [e for each in news for e in each.entries])
        more = {
            "stones": [_flight(award) for each in news for award in each.awards],
            "ring": next((each.ring for each in news if each.ring), ""),
            "alerts": [each.alert for each in news if each.alert],
            "answers": self.answers,
        }
        self.answers = []
        return update | {key: value for key, value in more.items() if value}

    def _log(self, log: Log, entries: list[Entry]) -> dict[str, Any]:
        if anew := self._edition != (log, log.edition):
            self._edition, entries = (log, log.edition), log.entries
        lines = [(e.number, words(e.text), e.is_talk) for e in entries[-LONGEST_LOG:]]
        return {"log": lines, "anew": anew, "heard": log.heard} if lines or anew else {}


def _flight(award: pb.Awarded) -> tuple[int | str, int]:
    return award.from_seat if award.HasField("from_seat") else "middle", award.to_seat
