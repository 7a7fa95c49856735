"""The page on which a player votes."""

from contextlib import suppress
from typing import Any

from elf import v1 as pb
from elf_client.errors import Back
from elf_client.pages.menu import Item, Menu
from elf_client.ui.page import Page
from elf_session import intents
from elf_session.evening import Evening
from elf_session.motions import removable
from elf_words.language import _
from elf_words.motions import proposal


async def vote(page: Page[Any], evening: Evening) -> None:
    """What the table asks comes first, so Enter says yes to it, and removes nobody by a slip."""
    items: list[Item[tuple[pb.Motion.ValueType, str, bool] | None]] = []
    for matter in evening.sitting.matters:
        items.append(Item(matter.proposal, matter.text, (matter.motion, matter.name, True)))
        if matter.takes_no:
            items.append(Item(_("No"), "", (matter.motion, matter.name, False)))
    if not items:
        items.append(Item(_("Back"), "", None))
    for name in removable(evening.sitting.latest):
        removal = pb.MOTION_REMOVE, name, True
        if all(each.value != removal for each in items):
            items.append(Item(proposal(pb.MOTION_REMOVE, name), "", removal))
    with suppress(Back):
        if chosen := await page.terminal.show(_Ballot(_("The table decides"), items=items)):
            await intents.vote(evening, *chosen)


class _Ballot(Menu[tuple[pb.Motion.ValueType, str, bool] | None]):
    @property
    def is_aside(self) -> bool:
        return True
