"""One browser tab at a guest's place. It hands the evening what the page sends, and answers."""

import asyncio
from functools import partial

from starlette.datastructures import QueryParams

from elf_session.errors import Mistake
from elf_web.evenings import GuestEvening
from elf_web.table.actions import ACTIONS, Hand
from elf_web.table.scene import Scene
from elf_web.table.viewer import Viewer
from elf_words.language import _

REMEMBERED, MOST_ON_THEIR_WAY = 200, 50


class Tab(Viewer):
    def __init__(self, own: GuestEvening, link: str, sheet: str, is_aside: bool) -> None:
        """One that `is_aside` shows another page, and only says when the guest is wanted."""
        super().__init__(link)
        self.evening = own.evening
        self._own, self._hand = own, Hand(own, sheet)
        self._is_aside = is_aside
        self._path: asyncio.Future[str] = asyncio.get_running_loop().create_future()

    async def run(self) -> str:
        with self._own.shown_in(self):
            self.changed.set()
            return await self._path

    def go(self, path: str) -> None:
        if not self._path.done():
            self._path.set_result(path)

    def scene(self) -> Scene:
        scene = Scene(self.evening, self._link, self._own.guest, self._hand.sheet)
        scene.names = ("aside",) if self._is_aside else scene.names
        return scene

    def act(self, fields: QueryParams) -> None:
        """A page sends again until it has the answer. Each time gets the first time's answer."""
        id, sent = fields.get("id", "")[:64], self._own.sent
        try:
            if id not in sent and (task := self._do(fields)):
                sent[id] = task
        except Mistake as mistake:
            return self._answer(id, str(mistake))
        if id in sent:
            sent[id].add_done_callback(partial(self._answer_when_done, id))
        else:
            self._answer(id)
        for old in [old for old in list(sent)[:-REMEMBERED] if sent[old].done()]:
            del sent[old]

    def _do(self, fields: QueryParams) -> asyncio.Task[None] | None:
        if sum(not task.done() for task in self._own.sent.values()) >= MOST_ON_THEIR_WAY:
            raise Mistake(_("That was too much at once. Wait a moment."))
        action = ACTIONS.get(fields.get("do", ""))
        return (
            action(self._hand, fields)
            if action and self._own.evening.sitting.latest.phase
            else None
        )

    def _answer_when_done(self, id: str, task: asyncio.Task[None]) -> None:
        try:
            if not task.cancelled():
                task.result()
                self._answer(id)
        except Mistake as mistake:
            self._answer(id, str(mistake))

    def _answer(self, id: str, problem: str = "") -> None:
        self.answers.append({"id": id, "problem": problem})
        self.changed.set()
